"""Wordings that ask for what no form can give: a table, two things at once, or arithmetic."""

from collections.abc import Iterator

from hybridsp.lexicon.coverage import Parts
from hybridsp.lexicon.general import INEXPRESSIBLE_PHRASES, MONTHS, OPERATOR_PHRASES
from hybridsp.lexicon.phrasing import LIGHT, NAME, NOUN, NUMBER, PLURAL, UNKNOWN, VERB, Phrasing
from hybridsp.logic.operators import ORDERINGS, SUPERLATIVES

_TOTALS = ("count", "sum", "average", "max", "min")
_ASKING = ("how", "which", "when", "where", "who")
_COMPARING = ("<comparative>", "more", "less", "fewer")
_ROUGHLY = ("about", "around", "approximately", "roughly")
_NOUNS = (NOUN, PLURAL)


def inexpressible(phrasing: Phrasing, parts: Parts) -> Iterator[tuple[range, str]]:
    """Each such span of words, with what it asks for."""
    for span in phrasing.occurrences(INEXPRESSIBLE_PHRASES):
        yield span, "a table, an order or a calculation"
    for place in range(len(phrasing.words)):
        if _groups(phrasing, place, parts):
            yield range(place, place + 2), "a figure for each of several things"
        if _adds_a_request(phrasing, place):
            yield range(place, place + 2), "two things at once"
        if phrasing.words[place] == "how" and phrasing.class_at(place + 2) in _COMPARING:
            yield range(place, place + 3), "a difference"
        if phrasing.words[place] in _ROUGHLY and _is_a_bare_figure(phrasing, place + 1, parts):
            yield range(place, place + 2), "an approximate figure"
        if is_a_bare_month(phrasing, place):
            yield range(place, place + 1), "a month without its year"


def is_a_bare_month(phrasing: Phrasing, place: int) -> bool:
    is_linked = any(m.start <= place < m.end for m in phrasing.question.mentions)
    is_a_time = phrasing.class_at(place - 1) in ("in", "at")
    return phrasing.words[place] in MONTHS and is_a_time and not is_linked


def _is_a_bare_figure(phrasing: Phrasing, place: int, parts: Parts) -> bool:
    """Not as in "tell me about 3 books", or "more than about 3"."""
    is_a_topic = phrasing.class_at(place - 2) in ("pronoun", "which", "how")
    is_compared = not parts.operators.keys().isdisjoint((*ORDERINGS, *SUPERLATIVES))
    return phrasing.class_at(place) == NUMBER and not (is_a_topic or is_compared)


def _groups(phrasing: Phrasing, place: int, parts: Parts) -> bool:
    """As in "sales by region", but not "sales by the agent Ann" or "the top 3 by sales"."""
    word, operators = phrasing.words[place], parts.operators.keys()
    if word == "every":
        return not operators.isdisjoint(_TOTALS)
    is_bare_noun = phrasing.class_at(place + 1) in _NOUNS and not (
        {NAME, NUMBER, "from", "in", "of", "with"} & set(phrasing.classes[place + 2 : place + 4])
    )
    is_passive = phrasing.class_at(place - 1) == VERB and phrasing.class_at(place + 1) == PLURAL
    return word == "by" and is_bare_noun and not is_passive and operators.isdisjoint(SUPERLATIVES)


def _adds_a_request(phrasing: Phrasing, place: int) -> bool:
    word, after = phrasing.words[place], phrasing.class_at(place + 1)
    if word in ("and", "with") and after == "possessive" and phrasing.words[place + 1] != "whose":
        return True
    if word != "and":
        return False
    if after in _ASKING:
        return place > phrasing.opening
    # "The name and price of", "the oldest and youngest": no name or verb has come yet.
    is_in_focus = phrasing.focus is None or place <= phrasing.focus + 1
    is_early = is_in_focus and {NAME, NUMBER}.isdisjoint(phrasing.classes[place - 1 : place + 1])
    noun = place + 1 + (after == "article")
    names_a_thing = phrasing.class_at(noun) in (*_NOUNS, UNKNOWN, LIGHT, "<superlative>", "request")
    return is_early and (names_a_thing or phrasing.words[noun : noun + 1] in OPERATOR_PHRASES)
