"""Choosing the paraphrase pairs that are nearest to the training questions, by Okapi BM25."""

import re
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice

import numpy as np
from numpy.typing import NDArray

# As in rank_bm25's BM25Okapi, whose scores these equal.
K1 = 1.5
B = 0.75
EPSILON = 0.25

_WORD = re.compile(r"\w+")
_CHUNK = 10_000  # documents whose words are held as strings at once
_SPARE = 8  # results beyond a question's share, since other questions take some
_SLACK = 1e-9  # for sums that were added up in another order

Pair = tuple[str, str]
Positions = NDArray[np.int64]
Scores = NDArray[np.float64]


def select(questions: Sequence[str], pairs: Sequence[Pair], count: int) -> list[Pair]:
    """`count` distinct pairs. The questions take turns, each taking the nearest that is left.

    Ties go to the earlier pair, and pairs that match no question come last.
    """
    pairs = list(dict.fromkeys(pairs))
    if not 0 < count < len(pairs):
        return pairs[: max(count, 0)]
    index = Index(words(f"{first} {second}") for first, second in pairs)
    depth = count // max(len(questions), 1) + _SPARE
    turns = deque(_nearest(index, words(question), depth) for question in questions)
    chosen: list[int] = []
    while turns and len(chosen) < count:
        if (position := next(turn := turns.popleft(), None)) is not None:
            index.remove(position)
            chosen.append(position)
            turns.append(turn)
    chosen += islice(filter(index.holds, range(len(pairs))), count - len(chosen))
    return [pairs[position] for position in chosen]


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).casefold())


def _nearest(index: "Index", query: Sequence[str], depth: int) -> Iterator[int]:
    while best := index.best(query, depth).tolist():
        yield from filter(index.holds, best)


class Index:
    """An inverted index that holds each word's share of each document's score."""

    def __init__(self, documents: Iterable[Sequence[str]]) -> None:
        self._codes, occurrences, lengths = _encoded(iter(documents))
        size = len(lengths)
        keys = occurrences * size + np.repeat(np.arange(size), lengths)
        keys, frequencies = np.unique(keys, return_counts=True)
        self._starts = keys.searchsorted(np.arange(len(self._codes) + 1) * size)
        self._documents = keys % size
        holders = np.diff(self._starts)
        idf = np.log(size - holders + 0.5) - np.log(holders + 0.5)
        idf[idf < 0] = EPSILON * idf.sum() / max(len(idf), 1)
        norms = K1 * (1 - B + B * lengths[self._documents] / lengths.mean())
        self._weights = np.repeat(idf, holders) * (frequencies * (K1 + 1) / (frequencies + norms))
        self._ceilings = np.maximum.reduceat(self._weights, self._starts[:-1]).clip(min=0)
        self._penalties = np.zeros(size)
        """Minus infinity for each document that was removed."""

    def remove(self, position: int) -> None:
        """Keep a document out of `best`. The scores of the others stay as they are."""
        self._penalties[position] = -np.inf

    def holds(self, position: int) -> bool:
        return bool(self._penalties[position] == 0)

    def scores(self, query: Sequence[str], positions: Positions) -> Scores:
        total = np.zeros(len(positions))
        for code in self._known(query):
            total += self._shares(code, positions)
        return total

    def best(self, query: Sequence[str], size: int) -> Positions:
        """The documents with the highest scores above zero, the best first.

        This is MaxScore (Turtle and Flood 1995): once the words that are left could not lift an
        unseen document into the best, they are only looked up for the documents still in reach.
        """
        repeats = Counter(self._known(query))
        codes = sorted(repeats, key=lambda code: -repeats[code] * self._ceilings[code])
        reach = sum(repeats[code] * self._ceilings[code] for code in codes)
        partial, floor = self._penalties.copy(), 2 * _SLACK
        while codes and reach >= floor - 2 * _SLACK:
            documents, weights = self._postings(code := codes.pop(0))
            partial[documents] = so_far = partial[documents] + repeats[code] * weights
            reach -= repeats[code] * self._ceilings[code]
            if len(documents) >= size:
                leaders = documents[np.argpartition(so_far, -size)[-size:]]
                floor = max(floor, (self.scores(query, leaders) + self._penalties[leaders]).min())
        contenders = np.flatnonzero(partial >= floor - reach - _SLACK)
        partial = partial[contenders]
        for code in codes:
            partial += repeats[code] * self._shares(code, contenders)
            reach -= repeats[code] * self._ceilings[code]
            in_reach = partial >= floor - reach - _SLACK
            contenders, partial = contenders[in_reach], partial[in_reach]
        return contenders[np.argsort(-self.scores(query, contenders), kind="stable")[:size]]

    def _known(self, query: Sequence[str]) -> list[int]:
        return [self._codes[word] for word in query if word in self._codes]

    def _postings(self, code: int) -> tuple[Positions, Scores]:
        span = slice(self._starts[code], self._starts[code + 1])
        return self._documents[span], self._weights[span]

    def _shares(self, code: int, positions: Positions) -> Scores:
        documents, weights = self._postings(code)
        found = np.minimum(documents.searchsorted(positions), len(documents) - 1)
        return np.where(documents[found] == positions, weights[found], 0.0)


def _encoded(documents: Iterator[Sequence[str]]) -> tuple[dict[str, int], Positions, Positions]:
    """A code for each word, the codes of all documents end to end, and each one's length."""
    codes: dict[str, int] = defaultdict(count().__next__)
    chunks, lengths = [], list[int]()
    while chunk := list(islice(documents, _CHUNK)):
        chunks.append(np.fromiter(map(codes.__getitem__, chain.from_iterable(chunk)), np.int64))
        lengths += map(len, chunk)
    return dict(codes), np.concatenate(chunks), np.array(lengths, np.int64)
