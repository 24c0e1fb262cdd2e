"""CCG parsing beside nltk.ccg, with one lexicon, from words to every reduced meaning.

    python benchmarks/ccg_speed.py

nltk is timed with application alone, its fastest setting that parses these phrases, and on the
shorter ones also with its default rules. Ours always has all its rules. Every meaning that nltk
finds and whose sorts fit must be one of ours, and the reverse.
"""

import random
import re
import statistics
from collections.abc import Sequence
from functools import partial
from typing import Any

from nltk.ccg import chart as nltk_chart
from nltk.ccg import lexicon as nltk_lexicon
from timing import command_line, print_header, print_row, timed

from hybridsp.ccg import read_entries
from hybridsp.ccg.chart import Beam, Chart, Leaf, Quota
from hybridsp.ccg.derivation import meaning_of
from hybridsp.ccg.senses import Head, Sense
from hybridsp.ccg.steps import Step, Steps
from hybridsp.ccg.templates import Templates
from hybridsp.kb import KnowledgeBase
from hybridsp.logic.canonical import canonical
from hybridsp.logic.reduction import beta_normal
from hybridsp.logic.sorts import infer_sorts
from hybridsp.logic.terms import Term
from hybridsp.notation import read

# In the syntax that both read.
LEXICON = r"""
texas := NP : texas
utah := NP : utah
oregon := NP : oregon
states := N : \x.state(x)
cities := N : \x.city(x)
capitals := N : \x.capital(x)
in := (N\N)/NP : \y.\F.\x.(F(x) & located_in(x,y))
in := (N\N)/N : \G.\F.\x.(F(x) & exists y.(G(y) & located_in(x,y)))
with := (N\N)/N : \G.\F.\x.(F(x) & exists y.(G(y) & located_in(y,x)))
that := (N\N)/(S\NP) : \G.\F.\x.(F(x) & G(x))
border := (S\NP)/NP : \y.\x.border(x,y)
border := (S\NP)/N : \G.\x.exists y.(G(y) & border(x,y))
"""
PHRASES = 40
DEPTHS = (1, 2, 3, 4)
MAX_DEPTH_FOR_DEFAULT_RULES = 2
WORD_SCORE = 100.0
BEAM = Beam(size=200, margin=0.5)  # room for every reading, and none for a relaxed rule


class Ours:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._steps = Steps([], [sort.name for sort in kb.schema.sorts])
        self._senses: dict[str, list[Sense]] = {}
        templates = Templates(kb.schema)
        for entry in read_entries(LEXICON, kb):
            sense = templates.sense(entry, Head("", ""))
            assert sense
            self._senses.setdefault(entry.phrase[0], []).append(sense)

    def parse(self, words: Sequence[str]) -> list[Term]:
        leaves = [
            (WORD_SCORE, Leaf(at, at + 1, sense, []))
            for at, word in enumerate(words)
            for sense in self._senses[word]
        ]
        items = Chart(self._steps, self._score, BEAM, Quota()).parse(leaves, len(words))
        whole = (item for item in items if item.score == WORD_SCORE * len(words))
        return [beta_normal(meaning_of(item)) for item in whole]

    @staticmethod
    def _score(step: Step, functor: Head, argument: Head) -> float:
        return -(step.is_ill_sorted or step.rule[0] == "~")


def nltk_meanings(parser: Any, words: Sequence[str]) -> list[Any]:
    return [tree.label()[0].semantics() for tree in parser.parse(words)]


def phrase(chance: random.Random, noun: str, depth: int) -> str:
    """A noun with so many modifiers, each inside the one before."""
    name = chance.choice(["texas", "utah", "oregon"])
    if noun != "states":
        return f"{noun} in {phrase(chance, 'states', depth - 1) if depth > 1 else name}"
    if depth > 1 and chance.random() < 0.4:
        return f"states with {phrase(chance, chance.choice(['cities', 'capitals']), depth - 1)}"
    return f"states that border {phrase(chance, noun, depth - 1) if depth > 1 else name}"


def main() -> None:
    clock = command_line(__doc__).parse_args().clock
    kb, chance = KnowledgeBase.load(), random.Random(0)
    ours = Ours(kb)
    written = re.sub(r"(.*) := (.*) : (.*)", r"\1 => \2 {\3}", LEXICON)
    lexicon = nltk_lexicon.fromstring(f":- N, S, NP\n{written}", include_semantics=True)
    rule_sets = {"application": nltk_chart.ApplicationRuleSet, "default": nltk_chart.DefaultRuleSet}
    ratios: dict[str, list[float]] = {name: [] for name in rule_sets}
    print_header("Words", "hybridsp, ms", *(f"nltk, {name}: ms (÷ ours)" for name in rule_sets))
    for depth in DEPTHS:
        nouns = chance.choices(["states", "cities", "capitals"], k=PHRASES)
        phrases = [phrase(chance, noun, depth).split() for noun in nouns]
        own, meanings = timed(ours.parse, phrases, clock)
        cells = dict.fromkeys(rule_sets, "")
        for name, rules in rule_sets.items():
            if name == "default" and depth > MAX_DEPTH_FOR_DEFAULT_RULES:
                continue
            parser = nltk_chart.CCGChartParser(lexicon, rules)
            peer, expressions = timed(partial(nltk_meanings, parser), phrases, clock)
            cells[name] = f"{peer / 1000:.2f} ({peer / own:.1f})"
            ratios[name].append(peer / own)
            if name == "application":
                check(phrases, meanings, expressions, kb)
        print_row(f"{sum(map(len, phrases)) / PHRASES:.1f}", f"{own / 1000:.2f}", *cells.values())
    means = map(statistics.geometric_mean, ratios.values())
    print_row("Geometric mean", "", *(f"({mean:.1f})" for mean in means))


def check(
    phrases: list[list[str]], ours: list[list[Term]], theirs: list[list[Any]], kb: KnowledgeBase
) -> None:
    for words, meanings, expressions in zip(phrases, ours, theirs, strict=True):
        forms = (read(str(found), "lambda", kb) for found in expressions)
        fitting = {form for form in forms if infer_sorts(form, kb.schema)}
        if not fitting or fitting != set(map(canonical, meanings)):
            raise SystemExit(f"the meanings of {' '.join(words)!r} differ")


if __name__ == "__main__":
    main()
