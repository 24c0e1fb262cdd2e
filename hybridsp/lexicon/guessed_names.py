"""The spans of a question that are part of a name, or a misspelling of one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybridsp.kb.arrays import Codes
from hybridsp.kb.schema import Schema
from hybridsp.lexicon.linking_words import COMMON_WORDS
from hybridsp.lexicon.name_index import NameIndex
from hybridsp.lexicon.names import Name, short_forms
from hybridsp.lexicon.question import Match, Mention
from hybridsp.lexicon.tokens import inflections, words
from hybridsp.lexicon.typos import is_slip_alone, is_slip_in_context, most_edits
from hybridsp.lexicon.wording import Wording
from hybridsp.logic.values import Entity, Sort, Value

# Words that more names than this share do not point to any of them.
_MAX_CANDIDATES = 200
_MAX_BEARERS_OF_A_SORT = 8
_MAX_BEARERS = 16
# Of a word that nothing marks as a name: anywhere in the name, or as a first name or surname.
_MAX_BEARERS_OF_A_WORD = 2
_MAX_BEARERS_OF_AN_END_WORD = 5
_MAX_PERSONAL_NAME_WORDS = 3
_MIN_LETTERS_OF_A_MISSPELLED_PART = 7

_Span = tuple[int, int]


class _Fit(NamedTuple):
    """How a span's words lie in a name. The least is the best."""

    slips: int
    is_partial: bool
    is_scattered: bool


class _Word:
    """A word of the question, and the words of names that it may stand for."""

    def __init__(self, index: NameIndex, typed: str, *, is_free: bool) -> None:
        """A word that is not free has a meaning already, and is taken as it is."""
        self.typed, self.is_free = typed, is_free
        self.forms = inflections(typed) if is_free else (typed,)
        self._index = index
        self._edits = most_edits(typed) if is_free else 0

    @cached_property
    def slips(self) -> set[str]:
        near = self._index.words_near(self.typed, self._edits) if self._edits else ()
        return {known for known in near if is_slip_in_context(self.typed, known)}

    @cached_property
    def is_known(self) -> bool:
        return bool(self._exact_holders.any())

    def holders(self, forgiving: bool) -> NDArray[np.bool]:
        """For each name, whether it has the word."""
        return self._near_holders if forgiving and self.slips else self._exact_holders

    def narrow(self, places: Codes, forgiving: bool) -> Codes:
        return places[self.holders(forgiving)[places]] if len(places) else places

    @cached_property
    def _exact_holders(self) -> NDArray[np.bool]:
        return self._index.having(self.forms)

    @cached_property
    def _near_holders(self) -> NDArray[np.bool]:
        return self._index.having([*self.forms, *self.slips])


class GuessedNames:
    """Grows a span from each telling word, for as long as some name has all of its words."""

    def __init__(
        self, index: NameIndex, schema: Schema, wording: Wording, found: Sequence[Mention]
    ) -> None:
        self._index = index
        self._schema = schema
        self._wording = wording
        self._taken = [(m.start, m.end) for m in found if m.match is not Match.COMMON]
        self._named = {place for start, end in self._taken for place in range(start, end)}
        self._words = [
            _Word(index, token.word, is_free=wording.is_telling(place) and place not in self._named)
            for place, token in enumerate(wording.tokens)
        ]

    def mentions(self) -> Iterator[Mention]:
        """The longest guesses. A span is read as a typo only if it fits no name as it is."""
        candidates = self._spans(forgiving=False), self._spans(forgiving=True)
        guessed: list[_Span] = []
        for span in sorted({*chain(*candidates)}, key=lambda span: (span[0] - span[1], span)):
            if any(_intrudes(span, taken) for taken in self._taken):
                continue
            if any(self._outdoes(outer, span) for outer in guessed):
                continue
            guesses = (
                list(self._guess(*span, spans[span])) for spans in candidates if span in spans
            )
            if mentions := next(filter(None, guesses), None):
                guessed.append(span)
                yield from mentions

    def _spans(self, *, forgiving: bool) -> dict[_Span, Codes]:
        """The spans whose words few names share, with the places of those names."""
        spans = {}
        for anchor in filter(self._is_anchor, range(len(self._words))):
            leftward: Codes = np.flatnonzero(self._words[anchor].holders(forgiving))
            for start in range(anchor, -1, -1):
                places = leftward = self._words[start].narrow(leftward, forgiving)
                for last in range(anchor, len(self._words)):
                    places = self._words[last].narrow(places, forgiving)
                    if not len(places):
                        break
                    if len(places) <= _MAX_CANDIDATES:
                        spans[start, last + 1] = places
        return spans

    def _is_anchor(self, place: int) -> bool:
        wording = self._wording
        if any(start <= place < end and end - start > 1 for start, end in self._taken):
            return False
        return wording.is_telling(place) and (
            place not in self._named or wording.stands_out(place, place + 1)
        )

    def _guess(self, start: int, end: int, places: Codes) -> Iterator[Mention]:
        is_marked = end - start > 1 or self._wording.stands_out(start, end)
        if not is_marked and self._words[start].is_known and len(places) > _MAX_BEARERS:
            return
        fits = [(fit, n) for n in self._index.names(places) if (fit := self._fit(start, end, n))]
        if not fits:
            return
        best = min(fit for fit, _ in fits)
        names = [name for fit, name in fits if fit == best]
        is_whole_typo = best.slips and not best.is_partial
        if not (is_marked or is_whole_typo or self._singles_out(start, [n for _, n in fits])):
            return
        match = Match.TYPO if best.slips else Match.PARTIAL
        for sort, values in self._few_bearers(names):
            yield Mention(start, end, values, sort, match)

    def _fit(self, start: int, end: int, name: Name) -> _Fit | None:
        forms = [words(form) for form in (name.spelling, *short_forms(name.spelling))]
        fits = (self._fit_words(start, end, form) for form in forms)
        plausible = (fit for fit in fits if fit and self._is_plausible(start, end, name, fit))
        return min(plausible, default=None)

    def _fit_words(self, start: int, end: int, name: Sequence[str]) -> _Fit | None:
        """Pairs each word of the span with a word of the name."""
        positions: list[int] = []
        slips = 0
        for place in range(start, end):
            after = positions[-1] + 1 if positions else 0
            unused = [p for p in chain(range(after, len(name)), range(after)) if p not in positions]
            forms = self._words[place].forms
            exact = [p for p in unused if name[p] in forms]
            paired = exact or [p for p in unused if self._is_slip(start, end, place, name[p])]
            if not paired:
                return None
            positions.append(paired[0])
            slips += not exact
        is_scattered = positions != list(range(positions[0], positions[0] + len(positions)))
        return _Fit(slips, len(positions) < len(name), is_scattered)

    def _is_slip(self, start: int, end: int, place: int, known: str) -> bool:
        word = self._words[place]
        if known not in word.slips:
            return False
        others = (other for other in range(start, end) if other != place)
        if not all(map(self._wording.is_common, others)):
            return True
        return not (word.is_known or known in COMMON_WORDS) and is_slip_alone(word.typed, known)

    def _is_plausible(self, start: int, end: int, name: Name, fit: _Fit) -> bool:
        wording, span = self._wording, range(start, end)
        if fit.is_scattered and (fit.slips or not all(map(wording.is_telling, span))):
            return False
        if fit.slips and end - start == 1:
            return self._may_be_a_lone_typo(start, name, fit)
        if not fit.is_partial:
            return True
        if end - start == 1:
            return len(wording.tokens[start].word) > 2
        if fit.slips and sum(map(wording.is_telling, span)) <= fit.slips:
            return False
        return all(
            not wording.is_common(edge) or wording.stands_out(edge, edge + 1)
            for edge in (start, end - 1)
        )

    def _may_be_a_lone_typo(self, place: int, name: Name, fit: _Fit) -> bool:
        """Beside another unknown word with a capital, it is rather part of an unknown name."""
        wording = self._wording
        if fit.is_partial and len(self._words[place].typed) < _MIN_LETTERS_OF_A_MISSPELLED_PART:
            return False
        if wording.is_played_down(place, place + 1):
            return not name.expects_capital
        beside = (other for other in (place - 1, place + 1) if 0 <= other < len(self._words))
        return not any(self._words[p].is_free and wording.stands_out(p, p + 1) for p in beside)

    def _few_bearers(self, names: Sequence[Name]) -> Iterator[tuple[Sort, tuple[Value, ...]]]:
        """The bearers of each name, unless the span leaves too many names to choose from."""
        labels = {name.spelling for name in names if isinstance(name.value, Entity)}
        names = [n for n in names if isinstance(n.value, Entity) or n.spelling not in labels]
        by_sort: dict[Sort, dict[str, list[Value]]] = defaultdict(lambda: defaultdict(list))
        for name in names:
            by_sort[self._schema.sort_of(name.value)][name.spelling].append(name.value)
        offered = 0
        for sort, bearers in sorted(by_sort.items(), key=lambda item: len(item[1])):
            offered += len(bearers)
            if len(bearers) <= _MAX_BEARERS_OF_A_SORT and offered <= _MAX_BEARERS:
                groups = (tuple(dict.fromkeys(values)) for values in bearers.values())
                yield from ((sort, values) for values in dict.fromkeys(groups))

    def _singles_out(self, place: int, names: Sequence[Name]) -> bool:
        """Whether a word that nothing marks as a name still points to these."""
        phrases = {words(name.spelling) for name in names}
        word = self._wording.tokens[place].word
        is_end_word = all(
            len(phrase) <= _MAX_PERSONAL_NAME_WORDS and word in (phrase[0], phrase[-1])
            for phrase in phrases
        )
        if not self._wording.is_played_down(place, place + 1):
            limit = _MAX_BEARERS_OF_AN_END_WORD if is_end_word else _MAX_BEARERS_OF_A_WORD
            return len(phrases) <= limit
        fits_case = not any(name.expects_capital for name in names)
        return len(phrases) <= _MAX_BEARERS_OF_A_WORD and (is_end_word or fits_case)

    def _outdoes(self, outer: _Span, inner: _Span) -> bool:
        """Whether one span holds the other, and a word more that cannot belong to the schema."""
        wording = self._wording
        extra = chain(range(outer[0], inner[0]), range(inner[1], outer[1]))
        holds = outer[0] <= inner[0] and inner[1] <= outer[1]
        return holds and any(wording.is_telling(p) or wording.is_common(p) for p in extra)


def _intrudes(guess: _Span, taken: _Span) -> bool:
    """Whether a guess lies within a sure name, or cuts through it."""
    return guess == taken or any(taken[0] < edge < taken[1] for edge in guess)
