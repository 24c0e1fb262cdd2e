"""The words of a question that are meant as a name, though the facts have no such name."""

import re
from collections.abc import Sequence

from hybridsp.lexicon.general import NAME_PREPOSITIONS, RANKING_PHRASES
from hybridsp.lexicon.phrasing import EDGE, UNKNOWN, VERB, Phrasing
from hybridsp.lexicon.question import places_of
from hybridsp.lexicon.thesaurus import is_plural, relatives

_ENDING_OF_A_PLAIN_WORD = re.compile(r"(?:ment|[st]ion|ity|ness|ing|age|ship|ly|ous)$")


def unknown_name(phrasing: Phrasing, strange: Sequence[int]) -> str:
    """Among the `strange` words: those with a capital or, failing that, in a name's place."""
    question = phrasing.question
    tokens = question.tokens
    linked = places_of(question.mentions)
    unlinked = [place for place in strange if place and place not in linked]
    has_lower = any(token.text.islower() for token in tokens)
    if has_lower and any(token.text[0].isupper() and token.text != "I" for token in tokens[1:]):
        places = [place for place in unlinked if tokens[place].text[0].isupper()]
    else:
        places = _closing_object(phrasing, unlinked)
    return " ".join(tokens[place].text for place in places)


def _closing_object(phrasing: Phrasing, unlinked: Sequence[int]) -> list[int]:
    """A bare singular after the last preposition or verb, as in "the height of everest"."""
    start = size = len(phrasing.words)
    while start - 1 in unlinked and _may_be_a_name(phrasing, start - 1):
        start -= 1
    before = phrasing.class_at(start - 1)
    if before == EDGE or any(
        span.stop == start and len(span) > 1 for span in phrasing.occurrences(RANKING_PHRASES)
    ):
        return []
    is_relation = before == VERB and bool(phrasing.suggestions[start - 1])
    takes_a_name = is_relation or phrasing.words[start - 1] in NAME_PREPOSITIONS
    is_in_an_operator = any(t.end == start and t.end - t.start > 1 for t in phrasing.listed)
    return list(range(start, size)) if takes_a_name and not is_in_an_operator else []


def _may_be_a_name(phrasing: Phrasing, place: int) -> bool:
    word = phrasing.words[place]
    is_plain = is_plural(word) or relatives(word) or _ENDING_OF_A_PLAIN_WORD.search(word)
    return phrasing.classes[place] == UNKNOWN and not is_plain
