"""Ragged lists as padded tensors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from hybridsp.neural.vocabulary import Index

Ids = NDArray[np.int64]

_EMBEDDING_SCALE = 0.3


def pad(arrays: Sequence[NDArray[Any]], device: torch.device) -> Tensor:
    """Stack arrays, filling each axis with zeros up to the longest, and to at least one."""
    shape = [max(1, *sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    padded = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(padded).to(device)


def look_up(index: Index[str], rows: Sequence[Sequence[str]]) -> Ids:
    table = np.zeros((len(rows), max([1, *map(len, rows)])), np.int64)
    for cells, row in zip(table, rows, strict=True):
        cells[: len(row)] = [index[item] for item in row]
    return table


def embedding(count: int, size: int, padding: int | None = None) -> nn.Embedding:
    """Vectors that start small enough for a few updates to matter."""
    table = nn.Embedding(count, size, padding)
    with torch.no_grad():
        table.weight.mul_(_EMBEDDING_SCALE)
    return table
