"""Signs that a form's constants are not the ones that the question means."""

import re
from collections.abc import Container, Iterable, Iterator

from hybridsp.hybrid.doubts.doubt import LASTING, Doubt
from hybridsp.lexicon import Match, Mention
from hybridsp.lexicon.coverage import Coverage, Parts
from hybridsp.lexicon.general import QUALIFIERS
from hybridsp.lexicon.names import squash
from hybridsp.lexicon.phrasing import EDGE, NUMBER, Asks, Phrasing
from hybridsp.lexicon.question import GUESSED_MATCHES
from hybridsp.lexicon.thesaurus import is_plural
from hybridsp.lexicon.tokens import words
from hybridsp.logic.operators import ORDERINGS
from hybridsp.logic.terms import Term, constants
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Kind, Value

_DAY_IN_DIGITS = re.compile(r"\d+[-/.]\d+[-/.]\d")
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])\d+(?:\.\d{3})*,\d\d?(?![,.]?\d)")
_THOUSANDS_POINT = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def doubtful_constants(coverage: Coverage, parts: Parts, rivals: Iterable[Term]) -> Iterator[Doubt]:
    """The `rivals` are the other forms worth a thought."""
    phrasing = coverage.phrasing
    elsewhere = {value for rival in rivals for value in constants(rival)} - parts.constants.keys()
    for mention in coverage.mentions(parts):
        bearers = mention.values
        if mention.sort.kind is Kind.ENTITY and len(parts.constants.keys() & bearers) > 1:
            typed = phrasing.question.typed(mention.start, mention.end)
            yield Doubt("namesakes", f'"{typed}" names {len(bearers)} things; all are included')
        yield from _guessed_name(phrasing, mention)
        yield from _other_bearers(phrasing, mention, elsewhere)
        yield from _other_days(phrasing, mention)


def doubtful_numbers(phrasing: Phrasing, parts: Parts) -> Iterator[Doubt]:
    """Numbers as much of the world writes them, or put to a use that their neighbours deny."""
    profiles, operators = phrasing.vocabulary.profiles, parts.operators.keys()
    if found := _DECIMAL_COMMA.search(phrasing.question.text):
        spelled = found[0].replace(".", "").replace(",", ".")
        yield Doubt(
            "decimal comma", f'"{found[0]}" is read as two numbers; for one, write {spelled}'
        )
    measures = [p.name for p in parts.predicates if Kind.NUMBER in profiles.kinds.get(p.name, ())]
    counts_unasked = "count" in operators and phrasing.asks is not Asks.NUMBER
    counts_unasked &= profiles.identifiers.isdisjoint(measures)
    for place, word in enumerate(phrasing.words):
        if phrasing.classes[place] != NUMBER:
            continue
        if _THOUSANDS_POINT.fullmatch(word):
            whole = int(word.replace(".", ""))
            if any(profiles.is_near(m, whole) > profiles.is_near(m, float(word)) for m in measures):
                yield Doubt(LASTING, f'"{word}" is read as {float(word):g}; or write {whole}')
        if phrasing.class_at(place - 1) == "than" and operators.isdisjoint((*ORDERINGS, "not")):
            yield Doubt("than", f"the form compares nothing with {word}")
        if counts_unasked and _numbers_a_thing(phrasing, place):
            quoted = phrasing.question.quoted(place - 1, place + 1)
            yield Doubt(phrasing.words[place - 1], f"the form takes {quoted} for a count")


def _numbers_a_thing(phrasing: Phrasing, place: int) -> bool:
    """As the 3 of "the status of order 3" does."""
    is_singular = place > 0 and not is_plural(phrasing.words[place - 1])
    ends_the_phrase = phrasing.class_at(place + 1) in (EDGE, "s", "be", "have")
    return is_singular and ends_the_phrase and phrasing.is_a_class(place - 1)


def _guessed_name(phrasing: Phrasing, mention: Mention) -> Iterator[Doubt]:
    """Mexico is not New Mexico, though Ada may well be Ada Lee."""
    value = mention.values[0]
    if any(value in m.values for m in phrasing.question.mentions if m.match not in GUESSED_MATCHES):
        return
    typed = phrasing.question.typed(mention.start, mention.end)
    name = phrasing.vocabulary.label(value) if isinstance(value, Entity) else str(value)
    if mention.match is Match.TYPO:
        if squash(typed) != squash(name):
            yield Doubt(typed.lower(), f'"{typed}" was taken for {name}')
        return
    is_marked = mention.end - mention.start > 1 or mention.sort.name in phrasing.vocabulary.people
    is_marked |= typed[0].isupper() and not any(_alternatives(phrasing, mention))
    if not is_marked or QUALIFIERS.intersection(words(name)).difference(words(typed)):
        yield Doubt(typed.lower(), f'"{typed}" is only part of the name {name}')


def _other_bearers(
    phrasing: Phrasing, mention: Mention, elsewhere: Container[Value]
) -> Iterator[Doubt]:
    """A name that something of another sort bears as well, where no word says which is meant."""
    beside = phrasing.suggestions[max(mention.start - 2, 0) : mention.end + 1]
    if any(t.head == Predicate(mention.sort.name, 1) for word in beside for t in word):
        return
    for other in _alternatives(phrasing, mention):
        is_rival = other.sort.kind is Kind.ENTITY and other.sort != mention.sort
        if is_rival and other.values[0] in elsewhere:
            choice = f"the {mention.sort.name} or the {other.sort.name}"
            typed = phrasing.question.typed(mention.start, mention.end)
            yield Doubt(LASTING, f'"{typed}" may be {choice}')


def _other_days(phrasing: Phrasing, mention: Mention) -> Iterator[Doubt]:
    """Digits that can be read as two days, as 03/04/2020 can."""
    typed = phrasing.question.typed(mention.start, mention.end)
    if mention.sort.kind is not Kind.DATE or not _DAY_IN_DIGITS.match(typed):
        return
    for other in _alternatives(phrasing, mention):
        if other.sort == mention.sort:
            days = " or ".join(sorted(f"{m.values[0]:%Y-%m-%d}" for m in (mention, other)))
            yield Doubt(LASTING, f'"{typed}" may be {days}; write it so, or set date_order')


def _alternatives(phrasing: Phrasing, mention: Mention) -> Iterator[Mention]:
    """The other readings of the same words that match as well."""
    own = mention.start, mention.end, mention.match
    others = (other for other in phrasing.question.mentions if other != mention)
    return (other for other in others if (other.start, other.end, other.match) == own)
