"""The spans of a question that spell a name in full, or as people shorten or inflect it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from hybridsp.kb.schema import Schema
from hybridsp.lexicon.name_index import NameIndex
from hybridsp.lexicon.names import MAX_NAME_WORDS, Name, may_be_a_key, squash
from hybridsp.lexicon.question import Match, Mention
from hybridsp.lexicon.tokens import words
from hybridsp.lexicon.wording import Wording
from hybridsp.logic.values import Entity, Sort, Value

_DIGITS = re.compile(r"\d+")
_POSSESSIVE = re.compile(r"['’]s$", re.IGNORECASE)
_CONTRACTED_NOT = re.compile("n['’]t", re.IGNORECASE)
_PLURAL_ENDINGS = (
    (re.compile(r"(?<=\D\D)s$"), ""),
    (re.compile(r"(?<=[hosxz])es$"), ""),
    (re.compile(r"ies$"), "y"),
)

_Reading = tuple[Value, Match]


class WholeNames:
    def __init__(self, index: NameIndex, schema: Schema, wording: Wording) -> None:
        self._index = index
        self._schema = schema
        self._wording = wording

    def mentions(self) -> Iterator[Mention]:
        """For each span and sort, the bearers that match best."""
        length, reach = len(self._wording.tokens), 0
        for start in range(length):
            if _CONTRACTED_NOT.fullmatch(self._wording.tokens[start].text):
                continue
            for end in range(min(start + MAX_NAME_WORDS, length), start, -1):
                by_sort: dict[Sort, dict[Match, list[Value]]] = defaultdict(dict)
                for value, match in self._readings(start, end, is_taken=start < reach):
                    by_sort[self._schema.sort_of(value)].setdefault(match, []).append(value)
                for sort, matches in by_sort.items():
                    best = min(matches, key=list(Match).index)
                    reach = max(reach, 0 if best is Match.COMMON else end)
                    yield Mention(start, end, tuple(dict.fromkeys(matches[best])), sort, best)

    def _readings(self, start: int, end: int, *, is_taken: bool) -> Iterator[_Reading]:
        """Words that a longer name has taken are read only as they stand."""
        squashed = squash(self._wording.typed(start, end))
        full, shortened = self._index.spelled(squashed)
        if full:
            readings = self._full(start, end, full)
            yield from (r for r in readings if not (is_taken and r[1] is Match.TYPO))
        if shortened and not is_taken:
            taken = {self._schema.sort_of(name.value) for name in full}
            others = (name for name in shortened if self._schema.sort_of(name.value) not in taken)
            yield from self._shortened(start, end, others)
        yield from self._plural(start, end, squashed, full)

    def _full(self, start: int, end: int, names: list[Name]) -> Iterator[_Reading]:
        wording, typed = self._wording, self._wording.typed(start, end)
        meets_capitals = wording.stands_out(start, end) and not typed.islower()
        meets_capitals &= not all(name.spelling.islower() for name in names)
        for name in names:
            if not _is_written_alike(typed, name.spelling):
                if _is_respaced(typed, name.spelling) and self._may_be_respaced(start, end):
                    yield name.value, Match.TYPO
            elif wording.reads_as_common(start, end):
                # "in" is not the abbreviation of Indiana, though "IN" is
                if isinstance(name.value, Entity):
                    yield name.value, Match.COMMON
            elif wording.reads_as_schema(start, end) and not name.is_category:
                yield name.value, Match.COMMON
            else:
                is_outdone = meets_capitals and name.spelling.islower()
                yield name.value, Match.CASELESS if is_outdone else self._by_case(start, end, name)
                for owner in self._index.owners(name.value) if may_be_a_key(name) else ():
                    yield owner, Match.KEY

    def _shortened(self, start: int, end: int, names: Iterable[Name]) -> Iterator[_Reading]:
        wording = self._wording
        if wording.reads_as_common(start, end) or wording.reads_as_schema(start, end):
            return
        telling = sum(map(wording.is_telling, range(start, end)))
        for name in names:
            if not _is_written_alike(wording.typed(start, end), name.spelling):
                continue
            if wording.stands_out(start, end) or (
                telling and (end - start > 1 or name.is_category)
            ):
                yield name.value, self._by_case(start, end, name)
            elif telling and not wording.is_played_down(start, end):
                yield name.value, Match.PARTIAL

    def _plural(self, start: int, end: int, squashed: str, full: list[Name]) -> Iterator[_Reading]:
        """As "comedies" is of Comedy. One word must be a category, or "films" would be a title."""
        wording = self._wording
        if not squashed.endswith("s") or wording.is_common(end - 1):
            return
        if wording.reads_as_schema(start, end) or (full and end - start > 1):
            return
        if any(name.is_category for name in full):
            return
        for plural, singular in _PLURAL_ENDINGS:
            if found := plural.search(squashed):
                for name in self._index.spelled(squashed[: found.start()] + singular)[0]:
                    is_a_kind = name.is_category or end - start > 1
                    if is_a_kind and len(words(name.spelling)) == end - start:
                        yield name.value, Match.EXACT

    def _by_case(self, start: int, end: int, name: Name) -> Match:
        is_off = name.expects_capital and self._wording.is_played_down(start, end)
        return Match.CASELESS if is_off else Match.EXACT

    def _may_be_respaced(self, start: int, end: int) -> bool:
        """Spiderman may be typed "Spider man", but Indiana is not "in Diana"."""
        wording = self._wording
        has_common_edge = wording.is_common(start) or wording.is_common(end - 1)
        is_telling = any(map(wording.is_telling, range(start, end)))
        return is_telling and not has_common_edge and not wording.is_played_down(start, end)


def _is_written_alike(typed: str, spelling: str) -> bool:
    """Of two texts that squash alike, whether they differ only in punctuation."""
    if words(typed) == words(spelling):
        return True
    chunks = [list(filter(None, map(squash, text.split()))) for text in (typed, spelling)]
    return chunks[0] == chunks[1] and _is_respaced(typed, spelling)


def _is_respaced(typed: str, spelling: str) -> bool:
    """Moving a break is harmless, except in "1-2" for 12 or "Queen's" for Queens."""
    return _DIGITS.findall(typed) == _DIGITS.findall(spelling) and not _POSSESSIVE.search(typed)
