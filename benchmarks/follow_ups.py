"""Exact match on the second turns of the MSParS dialogues.

    python benchmarks/follow_ups.py DATA [MODEL] [--part development] [--limit N]

MODEL was trained on single questions, with no facts:

    hybridsp train --supervision forms --notation mspars --data DATA/mspars/train.txt --output MODEL

Without one, the rules for follow-ups are measured alone, over a stand-in that parses whole
questions without fault. Every fifth dialogue is the development part, on which the rules were
chosen; the others are the test part.
"""

import time
from collections import defaultdict
from pathlib import Path
from random import Random
from types import SimpleNamespace

from timing import plain_command_line, print_header, print_row

import hybridsp
from hybridsp.data import read_dialogues
from hybridsp.dialogue.referents import Context
from hybridsp.hybrid import Candidate, Reading
from hybridsp.hybrid.alignment import named_constants
from hybridsp.hybrid.doubts import Habits
from hybridsp.hybrid.model import Grounding, Parse
from hybridsp.hybrid.status import judge
from hybridsp.logic.terms import Atom, Const, Lam, bound, subterms
from hybridsp.notation import read

AFTER_THE_RIGHT_FIRST = "Second, after the right first"


class Faultless:
    """Stands in for a model and its network. It knows one dialogue's names and the predicate that
    the second turn asks for, but not what that is asked of: it takes the name that it is given.
    """

    grounding = Grounding(None)

    def __init__(self, first, second):
        self.network = self
        self._forms = first, second
        atoms = (part for part in subterms(second) if isinstance(part, Atom))
        asked = [a for a in atoms if not any(isinstance(x, Const) for x in a.arguments)]
        self._atom = (asked or [p for p in subterms(second) if isinstance(p, Atom)])[0]

    def judge(self, _question, readings):
        return judge(readings, None, Habits())

    def assess(self, question, _forms):
        return SimpleNamespace(mentions=self._names(question))

    def parse(self, text):
        question = self.grounding.linker.link(text)
        forms = [
            Lam(Atom(self._atom.predicate, (name.head, bound(0))))
            for name in self._names(question)[-1:]
        ]
        readings = [Reading([Candidate(form, {})], 1.0) for form in forms]
        return Parse(question, readings, [], self.judge(question, readings))

    def _names(self, question):
        return [name for form in self._forms for name in named_constants(question, form)]


def marks(trained, dialogue, unrelated):
    """`unrelated` is a whole question that has nothing to do with the dialogue."""
    first, second = dialogue[:2]
    first_form, second_form = (read(turn.form, "mspars") for turn in (first, second))
    parser = trained or hybridsp.Parser(Faultless(first_form, second_form))
    right_context = Context(first.question, first_form)

    def gives(form, result):
        return bool(result.candidates) and result.candidates[0].term == form

    def follows(after):
        return gives(second_form, parser.parse(second.question, k=1, after=after))

    if not trained:
        return {AFTER_THE_RIGHT_FIRST: follows(right_context)}
    parsed = parser.parse(first.question, k=1)
    new_topic = parser.parse(unrelated, k=1, after=right_context)
    return {
        "First turn": gives(first_form, parsed),
        "Second, no context": follows(None),
        "Second, after the parsed first": follows(parsed),
        AFTER_THE_RIGHT_FIRST: follows(right_context),
        "A new topic is left alone": new_topic.understood_as is None,
    }


def main():
    options = plain_command_line(__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("model", type=Path, nargs="?")
    options.add_argument("--part", choices=("test", "development"), default="test")
    options.add_argument("--limit", type=int, help="score a seeded sample of so many dialogues")
    arguments = options.parse_args()

    everything = read_dialogues(arguments.data / "mspars" / "multi_turn.txt")
    is_development = arguments.part == "development"
    dialogues = [d for number, d in enumerate(everything) if (number % 5 == 0) == is_development]
    Random(0).shuffle(dialogues)
    dialogues = dialogues[: arguments.limit]
    trained = arguments.model and hybridsp.Parser.load(arguments.model)
    started, rows, failed = time.process_time(), defaultdict(list), 0
    for dialogue, other in zip(dialogues, dialogues[1:] + dialogues[:1], strict=True):
        try:
            row = marks(trained, dialogue, other[0].question)
        except hybridsp.HybridspError:
            row, failed = {}, failed + 1
        rows[dialogue[0].type].append(row)
    rows = dict(sorted(rows.items())) | {"all": [row for group in rows.values() for row in group]}

    columns = max(rows["all"], key=len)
    print_header(f"Dialogues ({arguments.part})", "Number", *columns)
    for kind, group in rows.items():
        shares = (sum(row.get(column, False) for row in group) / len(group) for column in columns)
        print_row(kind, len(group), *(f"{share:.1%}" for share in shares))
    print(f"\n{failed} could not be read and count as wrong.")
    print(f"{time.process_time() - started:.0f} s of CPU time")


if __name__ == "__main__":
    main()
