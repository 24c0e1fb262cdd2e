"""What the decoder can copy from a question: linked constants, or with no facts, spans of words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from hybridsp.actions import Choice, constant_of
from hybridsp.lexicon import Match, Mention, Question
from hybridsp.logic.terms import Const, Term, constants
from hybridsp.logic.values import Entity

_MAX_NAME_WORDS = 12
# Picking blindly among more bearers of a name than this would only crowd the beam.
_MAX_BEARERS = 8
# A few examples may never show that the "York" of "New York" is rarely meant.
_DOUBTFUL_MATCHES = (Match.NESTED, Match.COMMON, Match.PARTIAL)
_DOUBT = -2.0
_CASES: dict[str, Callable[[str], str]] = {"lower": str.lower, "as typed": str, "title": str.title}


class Offer(NamedTuple):
    constant: Const | Choice
    start: int
    end: int
    """`[start, end)` in tokens."""
    clues: tuple[str, ...]
    """What is known of it, apart from its words."""
    prior: float = 0.0
    """Added to the score that the network learns to give it."""


@dataclass(frozen=True)
class NameStyle:
    """How forms write a name where no knowledge base does: `new_mexico` or `New Mexico`."""

    separator: str
    case: str

    def __post_init__(self) -> None:
        if self.case not in _CASES:
            raise ValueError(f"unknown letter case {self.case!r}")

    def write(self, text: str) -> Entity:
        return Entity(self.separator.join(_CASES[self.case](text).split()))


def offers(question: Question, style: NameStyle | None) -> list[Offer]:
    """Given a style, any short span may be a name."""
    linked = [offer for mention in question.mentions for offer in _mention_offers(mention)]
    return linked + (list(_span_offers(question, style)) if style else [])


def mention_clues(mention: Mention) -> tuple[str, ...]:
    sort, match = f"sort {mention.sort.name}", f"match {mention.match}"
    return sort, match, f"{sort}, {match}"


def best_style(examples: Iterable[tuple[Question, Term]]) -> NameStyle:
    """The style in which the most names of the forms can be copied from their questions."""
    copied = Counter({NameStyle(*style): 0 for style in product("_ ", _CASES)})
    for question, form in examples:
        texts = [text for _, _, text in _spans(question)]
        for style in copied:
            copied[style] += len(set(map(style.write, texts)).intersection(constants(form)))
    return copied.most_common(1)[0][0]


def _mention_offers(mention: Mention) -> Iterator[Offer]:
    start, end, clues = mention.start, mention.end, mention_clues(mention)
    prior = _DOUBT if mention.match in _DOUBTFUL_MATCHES else 0.0
    yield Offer(constant_of(mention.values), start, end, clues, prior)
    if 1 < len(mention.values) <= _MAX_BEARERS:
        for value in mention.values:
            yield Offer(Const(value), start, end, (*clues, "one bearer"), prior + _DOUBT)


def _span_offers(question: Question, style: NameStyle) -> Iterator[Offer]:
    for start, end, text in _spans(question):
        yield Offer(Const(style.write(text)), start, end, (f"length {end - start}",))


def _spans(question: Question) -> Iterator[tuple[int, int, str]]:
    for start, first in enumerate(question.tokens):
        for end, last in enumerate(question.tokens[start : start + _MAX_NAME_WORDS], start + 1):
            yield start, end, question.text[first.start : last.end]
