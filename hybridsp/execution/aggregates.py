"""Aggregates and superlatives of many groups at once."""

import math

import numpy as np

from hybridsp.execution.table import run_starts
from hybridsp.kb.dictionary import KIND_CODES, Codes, Dictionary
from hybridsp.kb.relation import row_keys
from hybridsp.logic.operators import CUTOFFS, LARGEST_FIRST
from hybridsp.logic.values import Kind

NO_VALUE = -1
"""The code for the average, minimum or maximum of nothing. It equals no value, itself included."""

# What a double holds for certain, so that 0.1 + 0.2 is 0.3.
_SIGNIFICANT_DIGITS = 15


def count(groups: Codes, size: int, dictionary: Dictionary) -> Codes:
    counts, positions = np.unique(np.bincount(groups, minlength=size), return_inverse=True)
    return dictionary.encode_all(counts.tolist())[positions]


def aggregate(name: str, groups: Codes, values: Codes, size: int, dictionary: Dictionary) -> Codes:
    """The sum, average, min or max of the values in each of `size` groups."""
    result = np.full(size, dictionary.encode(0) if name == "sum" else NO_VALUE)
    if name in ("min", "max"):
        best = winners(
            groups,
            np.arange(len(values)),
            values,
            "argmax" if name == "max" else "argmin",
            1,
            dictionary,
        )
        result[groups[best]] = values[best]
        return result
    rows = np.flatnonzero(dictionary.kinds[values] == KIND_CODES[Kind.NUMBER])
    rows = rows[groups[rows].argsort()]
    for run in np.split(rows, np.flatnonzero(run_starts(groups[rows])))[1:]:
        total = math.fsum(dictionary.magnitudes[values[run]])
        total = total / len(run) if name == "average" else total
        if not total.is_integer():
            total = float(f"{total:.{_SIGNIFICANT_DIGITS}g}")
        result[groups[run[0]]] = dictionary.encode(total)
    return result


def winners(
    groups: Codes, members: Codes, degrees: Codes, name: str, rank: int, dictionary: Dictionary
) -> Codes:
    """A row for each member that a superlative chooses in its group."""
    scores = dictionary.magnitudes[degrees] * (-1 if name in LARGEST_FIRST else 1)
    rows = np.flatnonzero(~np.isnan(scores))
    rows = rows[np.lexsort((scores[rows], groups[rows]))]
    best_of_member = np.unique(row_keys([groups[rows], members[rows]]), return_index=True)[1]
    rows = rows[np.sort(best_of_member)]
    new_group = run_starts(groups[rows])
    new_degree = new_group | run_starts(scores[rows])
    if name in CUTOFFS:
        places = np.maximum.accumulate(np.where(new_degree, np.arange(len(rows)), 0))
    else:
        places = new_degree.cumsum()
    places -= np.maximum.accumulate(np.where(new_group, places, 0)) - 1
    chosen: Codes = rows[places <= rank if name in CUTOFFS else places == rank]
    return chosen
