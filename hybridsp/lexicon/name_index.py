"""Finding names by their spelling, by their words, and by words spelled nearly so."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from itertools import count

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.arrays import Arrays, Codes, Multimap
from hybridsp.kb.texts import TextIndex, Texts
from hybridsp.lexicon.names import (
    Name,
    category_codes,
    key_owners,
    short_forms,
    spellings,
    squash,
)
from hybridsp.lexicon.tokens import words
from hybridsp.logic.values import Value

# Stored arrays outlive the code: a change to them, to tokens or to `squash` needs a new name.
_ARRAYS = "names-2"


class NameIndex:
    def __init__(self, kb: KnowledgeBase) -> None:
        arrays = kb.derived(_ARRAYS, lambda: _build(kb))
        self._dictionary = kb.dictionary
        self._codes, self._is_category = arrays["codes"], arrays["is_category"]
        self._spellings = Texts.unpack("spellings", arrays)
        self._by_spelling = TextIndex(arrays["by_spelling"])
        self._by_word = Multimap.unpack("by_word", arrays)
        self._owners = Multimap.unpack("owners", arrays)
        self._words = Texts.unpack("words", arrays)
        self._word_places = TextIndex(arrays["word_places"])
        self._word_lengths, self._word_letters = arrays["word_lengths"], arrays["word_letters"]

    def names(self, places: Codes) -> list[Name]:
        values = self._dictionary.decode(self._codes[places])
        flags = self._is_category[places].tolist()
        return list(map(Name, values, self._spellings.take(places), flags))

    def spelled(self, squashed: str) -> tuple[list[Name], list[Name]]:
        """The names that squash to this; then those with a short form that does, in that form."""
        places = self._by_spelling.candidates(squashed)
        names = self.names(np.array(places)) if places else []
        return [name for name in names if squash(name.spelling) == squashed], [
            name._replace(spelling=form)
            for name in names
            for form in short_forms(name.spelling)
            if squash(form) == squashed
        ]

    def owners(self, text: Value) -> list[Value]:
        """The entities that a text singles out, as an abbreviation or a serial number does."""
        code = self._dictionary.find(text)
        return [] if code is None else self._dictionary.decode(self._owners[code].astype(np.int64))

    def having(self, wanted: Collection[str]) -> NDArray[np.bool]:
        """For each name, whether it has any of these words."""
        has = np.zeros(len(self._codes), bool)
        for word in wanted:
            for place in self._word_places.candidates(word):
                if self._words[place] == word:
                    has[self._by_word[place]] = True
        return has

    def words_near(self, word: str, edits: int) -> list[str]:
        """The words of names within so many insertions, deletions, replacements and swaps."""
        low, high = self._word_lengths.searchsorted([len(word) - edits, len(word) + edits + 1])
        letters, own = self._word_letters[low:high], _letter_sets([word])[0]
        # An edit adds at most one letter and drops at most one, which rules out nearly all words.
        near = np.flatnonzero(np.bitwise_count(letters & ~own) <= edits)
        near = near[np.bitwise_count(own & ~letters[near]) <= edits]
        candidates = self._words.take(low + near)
        found = process.extract_iter(word, candidates, scorer=OSA.distance, score_cutoff=edits)
        return [known for known, distance, _ in found if distance]


def _build(kb: KnowledgeBase) -> Arrays:
    named = list(spellings(kb))
    codes = np.array([code for code, _ in named], np.int64)
    texts = [spelling for _, spelling in named]
    return {
        "codes": codes,
        "is_category": np.isin(codes, category_codes(kb)),
        **Texts.pack("spellings", texts),
        **Multimap.pack("owners", *key_owners(kb)),
        "by_spelling": _by_spelling(texts),
        **_word_arrays(texts),
    }


def _by_spelling(texts: Iterable[str]) -> NDArray[np.uint64]:
    squashed, places = [], array("q")
    for place, text in enumerate(texts):
        for form in (text, *short_forms(text)):
            squashed.append(squash(form))
            places.append(place)
    return TextIndex.pack(squashed, np.array(places, np.int64))


def _word_arrays(texts: Iterable[str]) -> Arrays:
    """The words of all names, shortest first, and for each the names that have it."""
    numbers: dict[str, int] = defaultdict(count().__next__)

    @cache
    def numbered(chunk: str) -> tuple[int, ...]:
        return tuple(numbers[word] for word in words(chunk))

    occurrences, sizes = array("i"), array("i")
    for text in texts:
        own = {number for chunk in text.split() for number in numbered(chunk)}
        occurrences.extend(own)
        sizes.append(len(own))
    vocabulary = sorted(numbers, key=len)
    place_of = np.argsort([numbers[word] for word in vocabulary])
    return {
        **Texts.pack("words", vocabulary),
        "word_places": TextIndex.pack(vocabulary, np.arange(len(vocabulary))),
        **Multimap.pack("by_word", place_of[occurrences], np.arange(len(sizes)).repeat(sizes)),
        "word_lengths": np.array(list(map(len, vocabulary)), np.int64),
        "word_letters": _letter_sets(vocabulary),
    }


def _letter_sets(vocabulary: list[str]) -> NDArray[np.uint32]:
    """For each word, a bit for each of its letters. Beyond a to z, letters share bits."""
    letters = np.frombuffer("".join(vocabulary).encode("utf-32-le"), np.uint32)
    owners = np.arange(len(vocabulary)).repeat(np.array(list(map(len, vocabulary)), np.int64))
    sets = np.zeros(len(vocabulary), np.uint32)
    np.bitwise_or.at(sets, owners, np.uint32(1) << (letters % 32))
    return sets
