"""How near a question is to each form's English wording, word against word."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybridsp.lexicon import Question
from hybridsp.lexicon.general import FUNCTION_WORDS
from hybridsp.lexicon.tokens import stem, words

WordLikeness = Callable[[Sequence[str], Sequence[str]], NDArray[np.float32]]
"""From 0 to 1, for each word of one list and each of another."""


class Distance(NamedTuple):
    """In words. One that has only a like word on the other side counts in part."""

    unsaid: float
    """The question's words that the wording lacks."""
    unasked: float
    """The wording's words that the question lacks."""


def distances(
    question: Question, wordings: Iterable[str], likeness: WordLikeness
) -> list[Distance]:
    asked = _content(token.word for token in question.tokens)
    said = [_content(words(wording)) for wording in wordings]
    columns = {word: n for n, word in enumerate(dict.fromkeys(w for own in said for w in own))}
    same = [[stem(one) == stem(other) for other in columns] for one in asked]
    alike = np.maximum(np.reshape(same, (len(asked), len(columns))), likeness(asked, list(columns)))
    parts = (alike[:, [columns[word] for word in own]] for own in said)
    return [Distance(_unmatched(part), _unmatched(part.T)) for part in parts]


def _content(spoken: Iterable[str]) -> list[str]:
    return [word for word in dict.fromkeys(spoken) if word not in FUNCTION_WORDS]


def _unmatched(alike: NDArray[np.float32]) -> float:
    return float((1 - alike.max(axis=1, initial=0)).sum())
