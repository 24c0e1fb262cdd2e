"""Times linking on generated names, and counts how often the name that was meant is linked.

    python benchmarks/linking.py [NAMES]        # a million by default

The names are people's and titles, of made-up words whose frequencies are skewed as real ones are.
Times are CPU time, and leave out loading the facts.
"""

import os
import random
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from generated import LABEL, TYPE
from timing import plain_command_line

from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon import Linker, Match
from hybridsp.logic.values import Entity

QUESTIONS = 300
SYLLABLES = [
    onset + vowel + coda
    for onset in (*"bcdfghjklmnprstvwz", "br", "ch", "gr", "sh", "st")
    for vowel in "aeiou"
    for coda in ("", "", "l", "n", "r", "s")
]
SHAPES = {
    "{first} {last}": ("person", 6),
    "{first} {first2} {last}": ("person", 1),
    "The {word} of {last}": ("work", 1),
    "{word} in the {word2}": ("work", 1),
    "{word} {word2} {last} (Live)": ("work", 1),
}


def generate(count: int, rng: random.Random) -> list[tuple[str, str]]:
    """Each name, with its class."""

    def drawn(vocabulary: int, syllables: tuple[int, ...]) -> list[str]:
        lengths = rng.choices(syllables, k=vocabulary)
        words = ["".join(rng.choices(SYLLABLES, k=length)).title() for length in lengths]
        weights = list(accumulate(1 / (rank + 50) for rank in range(vocabulary)))
        return rng.choices(words, cum_weights=weights, k=count)

    firsts, lasts = drawn(count // 50 + 1, (2,)), drawn(count, (2, 3))
    words = drawn(count // 20 + 1, (1, 2, 3))
    shapes = rng.choices(list(SHAPES), [weight for _, weight in SHAPES.values()], k=count)
    return [
        (
            shape.format(
                first=firsts[n],
                first2=firsts[n - 1],
                last=lasts[n],
                word=words[n],
                word2=words[n - 1],
            ),
            SHAPES[shape][0],
        )
        for n, shape in enumerate(shapes)
    ]


def misspelled(name: str, rng: random.Random) -> str:
    """One letter of the longest word dropped, doubled, replaced or swapped, but not the first."""
    word = max(name.removesuffix(" (Live)").split(), key=len)
    at = rng.randrange(1, len(word) - 1)
    one, other = word[at : at + 2]
    slip = rng.choice([other, one + one + other, "x" + other, other + one])
    return name.replace(word, word[:at] + slip + word[at + 2 :], 1)


def report(
    label: str, linker: Linker, cases: list[tuple[str, Entity]], write: Callable[[str], str]
) -> None:
    times, found, offered = [], 0, 0
    for name, entity in cases:
        text = f"Which of the people who worked with {write(name)} was born after 1950?"
        start = time.process_time()
        mentions = linker.link(text).mentions
        times.append(1000 * (time.process_time() - start))
        found += any(entity in mention.values for mention in mentions)
        offered += sum(m.match not in (Match.NESTED, Match.LITERAL) for m in mentions)
    median, slow = np.percentile(times, [50, 99])
    print(
        f"{label:16}{median:6.1f} ms, 99th percentile {slow:5.1f} ms; "
        f"linked {found / len(cases):6.1%}, among {offered / len(cases):.1f} mentions"
    )


def opened(label: str, path: Path) -> Linker:
    kb = KnowledgeBase.load(path)
    start = time.process_time()
    linker = Linker(kb)
    linker.link("Who is first?")
    print(f"{label:16}{time.process_time() - start:6.3f} s")
    return linker


def main() -> None:
    arguments = plain_command_line(__doc__)
    arguments.add_argument("names", type=int, nargs="?", default=1_000_000)
    rng = random.Random(0)
    names = generate(arguments.parse_args().names, rng)
    with TemporaryDirectory() as folder:
        os.environ["HYBRIDSP_CACHE"] = folder
        path = Path(folder) / "names.nt"
        with path.open("w", encoding="utf-8") as file:
            for number, (name, kind) in enumerate(names):
                subject = f"<http://example.org/{number}>"
                file.write(f"{subject} <{TYPE}> <http://example.org/{kind}> .\n")
                file.write(f'{subject} <{LABEL}> "{name}" .\n')
        opened("first start", path)
        linker = opened("later start", path)
        chosen = rng.sample(range(len(names)), QUESTIONS)
        cases = [(names[n][0], Entity(f"http://example.org/{n}")) for n in chosen]
        longer = [case for case in cases if case[0].count(" ") > 1 and " in " not in case[0]]
        report("as spelled", linker, cases, str)
        report("lower case", linker, cases, str.lower)
        report("one typo", linker, cases, lambda name: misspelled(name, rng))
        report("no first word", linker, longer, lambda name: name.split(maxsplit=1)[1])


if __name__ == "__main__":
    main()
