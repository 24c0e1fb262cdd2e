"""Examples made ready to learn from. Forms and answers differ only in the test of "right"."""

from collections import Counter
from dataclasses import dataclass

from hybridsp.data.answers import GoldAnswer
from hybridsp.execution import Denotation
from hybridsp.lexicon import Question
from hybridsp.logic.terms import Atom, Const, Op, Term, subterms

_WEIGHT_OF_A_VAGUE_ANSWER = 0.3
_REWARD_PER_DIFFERENCE = 0.1


@dataclass(frozen=True)
class Lesson:
    question: Question
    answer: GoldAnswer | None
    """Given, or that of the form. None only where there are no facts."""
    form: Term | None = None
    """None when learning from answers."""
    type: str | None = None
    mentions: tuple[tuple[int, int], ...] | None = None
    """`[start, end)` character offsets. Like the type, None unless the example gave it."""
    is_vague: bool = False
    """Whether there is only an answer, and one that many wrong forms give too."""

    @property
    def weight(self) -> float:
        return _WEIGHT_OF_A_VAGUE_ANSWER if self.is_vague else 1.0

    def reward(self, form: Term, denotation: Denotation | None) -> float:
        """0 for a wrong answer. A right one earns less the further it is from the given form.

        Forms that mean the same can differ, so a grammar need not reach the very one.
        """
        if form == self.form:
            return 1.0
        if self.answer is None or denotation is None or not self.answer.matches(denotation.items()):
            return 0.0
        if self.form is None:
            return 1.0
        own, given = symbols(form), symbols(self.form)
        return _REWARD_PER_DIFFERENCE ** (1 + (own - given).total() + (given - own).total())


def symbols(form: Term) -> Counter[object]:
    """The predicates, operators and constants, less what merely joins them."""
    found: Counter[object] = Counter()
    for part in subterms(form):
        match part:
            case Atom(name) | Op(name) if name not in ("and", "exists", "="):
                found[name] += 1
            case Const():
                found[part] += 1
    return found
