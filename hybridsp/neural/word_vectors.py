"""Reading word vectors in GloVe's text format: a word and its numbers on each line."""

from collections.abc import Container
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hybridsp.errors import FileError
from hybridsp.files import place

# Such files list the commonest words first. These are kept, for questions to come.
_COMMON_WORDS = 10_000


def read_vectors(path: Path, wanted: Container[str]) -> dict[str, NDArray[np.float32]]:
    """The vectors of the wanted words and the commonest, in lower case. The file may be huge."""
    vectors: dict[str, NDArray[np.float32]] = {}
    size = 0
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if not size and len(line.split()) <= 2:  # word2vec's header: a count and a size
                    continue
                size = size or len(line.split()) - 1
                word = line.partition(" ")[0].lower()
                if line.strip() and (word in wanted or number <= _COMMON_WORDS):
                    whole_word, vector = _entry(line, size, place(path, number))
                    vectors.setdefault(whole_word.lower(), vector)
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise FileError(f"{path}: not UTF-8 text in GloVe's format") from error
    if not vectors:
        raise FileError(f"{path}: the file holds no word vectors")
    return vectors


def _entry(line: str, size: int, where: str) -> tuple[str, NDArray[np.float32]]:
    word, *numbers = line.rstrip().rsplit(" ", size)  # a few of GloVe's words contain spaces
    try:
        vector = np.array(numbers, np.float32).reshape(size)
    except ValueError:
        vector = np.full(size, np.nan, np.float32)
    if not np.isfinite(vector).all():
        raise FileError(f"{where}: expected a word and {size} numbers")
    return word, vector
