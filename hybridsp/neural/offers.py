"""What the decoder can copy from a question: linked constants, or with no facts, spans of words."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from string import capwords
from typing import NamedTuple

from hybridsp.actions import Choice, constant_of
from hybridsp.folding import fold
from hybridsp.lexicon import Match, Mention
from hybridsp.logic.terms import Const, Term, constants
from hybridsp.logic.values import Entity
from hybridsp.neural.words import Words

_MAX_NAME_WORDS = 18
# Picking blindly among more bearers of a name than this would only crowd the beam.
_MAX_BEARERS = 8
# A few examples may never show that the "York" of "New York" is rarely meant.
_DOUBTFUL_MATCHES = (Match.NESTED, Match.COMMON, Match.PARTIAL, Match.TYPO)
_DOUBT = -2.0
_LISTED = 2.0
_LONG = 3
_CASES: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "as typed": str,
    "title": str.title,
    "title, unless it has capitals": lambda text: capwords(text) if text.islower() else text,
}


class Offer(NamedTuple):
    constant: Const | Choice
    places: range
    clues: tuple[str, ...]
    """What is known of it, apart from its words."""
    prior: float = 0.0
    """Added to the score that the network learns to give it."""
    listed_as: str = ""
    """Its name in the gazetteer."""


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


def offers(
    words: Words, style: NameStyle | None, known: Mapping[str, Const], listed: Container[str]
) -> list[Offer]:
    """Given a style, any short span may be a name.

    `known` are the names in the training forms, folded, and `listed` those of the gazetteer.
    """
    linked = [o for mention in words.question.mentions for o in _mention_offers(mention, words)]
    return linked + (list(_span_offers(words, style, known, listed)) if style else [])


def listed_name(text: str) -> str:
    return "".join(text.casefold().split())


def mention_clues(mention: Mention) -> tuple[str, ...]:
    sort, match = f"sort {mention.sort.name}", f"match {mention.match}"
    return sort, match, f"{sort}, {match}"


def best_style(examples: Iterable[tuple[Words, Term]]) -> NameStyle:
    """The style in which the most names of the forms can be copied from their questions."""
    copied = Counter({NameStyle(*style): 0 for style in product("_ ", _CASES)})
    for words, form in examples:
        texts = [text for _, text in _spans(words)]
        for style in copied:
            copied[style] += len(set(map(style.write, texts)).intersection(constants(form)))
    return copied.most_common(1)[0][0]


def _mention_offers(mention: Mention, words: Words) -> Iterator[Offer]:
    places, clues = words.of_tokens(mention.start, mention.end), mention_clues(mention)
    rivals = [m for m in words.question.mentions if replace(m, values=mention.values) == mention]
    if mention != rivals[0]:  # the examples may show which way round 4/1/1817 is meant
        clues += ("later reading",)
    prior = _DOUBT if mention.match in _DOUBTFUL_MATCHES else 0.0
    yield Offer(constant_of(mention.values), places, clues, prior)
    if 1 < len(mention.values) <= _MAX_BEARERS:
        for value in mention.values:
            yield Offer(Const(value), places, (*clues, "one bearer"), prior + _DOUBT)


def _span_offers(
    words: Words, style: NameStyle, known: Mapping[str, Const], listed: Container[str]
) -> Iterator[Offer]:
    for places, text in _spans(words):
        written = style.write(text)
        constant = known.get(fold(written.id)) or Const(written)
        offer = Offer(constant, places, (f"length {len(places)}",))
        if (name := listed_name(text)) in listed:
            clues = (*offer.clues, f"listed, length {min(len(places), _LONG)}")
            offer = offer._replace(clues=clues, prior=_LISTED, listed_as=name)
        yield offer


def _spans(words: Words) -> Iterator[tuple[range, str]]:
    for start, first in enumerate(words.tokens):
        for end, last in enumerate(words.tokens[start:], start + 1):
            text = words.question.text[first.start : last.end]
            if (
                end - start > _MAX_NAME_WORDS and " " in text
            ):  # an address is one word of many marks
                break
            yield range(start, end), text
