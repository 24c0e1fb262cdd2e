"""Comparisons, aggregates and superlatives of many rows and groups at once."""

import math
import operator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from hybridsp.errors import BudgetError
from hybridsp.execution.members import Mask
from hybridsp.kb.arrays import Codes, run_starts
from hybridsp.kb.dictionary import KIND_CODES, Dictionary
from hybridsp.kb.relation import row_keys
from hybridsp.logic.operators import CUTOFFS, EXTREMES, LARGEST_FIRST
from hybridsp.logic.values import Kind

Floats = NDArray[np.float64]

NO_VALUE = -1
"""The code for the average, minimum or maximum of nothing. It equals no value, itself included."""
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

_EXACT_INTEGERS = 2.0**53
_ROWS_PER_PLACE = 64  # that are sorted at first, for each place that a superlative asks for


def compare(name: str, left: Codes, right: Codes, dictionary: Dictionary) -> Mask:
    """Where an ordering holds. A side with a single value is compared with all of the other."""
    kinds, magnitudes = dictionary.kinds, dictionary.magnitudes
    comparable = (left != NO_VALUE) & (right != NO_VALUE) & (kinds[left] == kinds[right])
    ordered: Mask = comparable & ORDERS[name](magnitudes[left], magnitudes[right])
    return ordered


def encode_counts(counts: Codes, dictionary: Dictionary) -> Codes:
    codes = np.bincount(counts)
    occurring = codes.nonzero()[0]
    codes[occurring] = dictionary.encode_all(occurring.tolist())
    return codes[counts]


def aggregate(name: str, groups: Codes, values: Codes, size: int, dictionary: Dictionary) -> Codes:
    """The sum, average, min or max of the values in each of `size` groups."""
    result = np.full(size, NO_VALUE)
    if name in EXTREMES:
        best = _best_rows(groups, _scores(EXTREMES[name], dictionary.magnitudes[values]), size)
        result[groups[best]] = values[best]
    else:
        found = totals(name, groups, numbers_of(values, dictionary), size)
        defined = ~np.isnan(found)
        result[defined] = dictionary.encode_all(found[defined].tolist())
    return result


def numbers_of(values: Codes, dictionary: Dictionary) -> Floats:
    """NaN for a value of another kind."""
    are_numbers = dictionary.kinds[values] == KIND_CODES[Kind.NUMBER]
    return np.where(are_numbers, dictionary.magnitudes[values], np.nan)


def totals(name: str, groups: Codes, numbers: Floats, size: int) -> Floats:
    """The sum or average of each group, leaving out NaN. The average of none is NaN."""
    if (are_missing := np.isnan(numbers)).any():
        groups, numbers = groups[~are_missing], numbers[~are_missing]
    ceiling = float(np.abs(numbers).max(initial=0)) * len(numbers)
    if ceiling < _EXACT_INTEGERS and (numbers == np.rint(numbers)).all():
        sums = np.bincount(groups, numbers, size).astype(np.float64)
    else:
        in_order = numbers[groups.argsort(kind="stable")].data
        spans = pairwise([0, *np.bincount(groups, minlength=size).cumsum().tolist()])
        try:
            sums = np.array([math.fsum(in_order[start:end]) for start, end in spans])
        except OverflowError:
            raise BudgetError("the numbers are too large to add up") from None
    if name == "average":
        counts = np.bincount(groups, minlength=size)
        sums = np.divide(sums, counts, out=np.full(size, np.nan), where=counts > 0)
    fractions = sums != np.rint(sums)
    sums[fractions] = list(map(round_total, sums[fractions].tolist()))
    return sums


def round_total(total: float) -> float:
    """To the 15 digits that a double holds for certain, so that 0.1 + 0.2 is 0.3."""
    return float(f"{total:.15g}")


def winners(name: str, rank: int, groups: Codes, members: Codes, degrees: Floats) -> Codes:
    """The rows whose members a superlative chooses in their groups. A member may have several."""
    scores, size = _scores(name, degrees), int(groups.max(initial=0)) + 1
    if rank == 1:
        return _best_rows(groups, scores, size)
    if size == 1 and (leading := rank * _ROWS_PER_PLACE) < len(scores):
        rows = (scores <= np.partition(scores, leading)[leading]).nonzero()[0]
        rows = _placed(name, rank, groups, members, scores, rows)
        if is_decided(name, rank, len(rows)):
            return rows
    return _placed(name, rank, groups, members, scores, (~np.isnan(scores)).nonzero()[0])


def is_decided(name: str, rank: int, chosen: int) -> bool:
    """Whether so many members, chosen among the best rows, leave no place for the other rows."""
    return chosen >= (rank if name in CUTOFFS else 1)


def _scores(name: str, degrees: Floats) -> Floats:
    """The lowest is the best."""
    return -degrees if name in LARGEST_FIRST else degrees


def _best_rows(groups: Codes, scores: Floats, size: int) -> Codes:
    if size == 1:
        return np.flatnonzero(scores == np.fmin.reduce(scores, initial=np.inf))
    best = np.full(size, np.inf)
    np.fmin.at(best, groups, scores)
    return np.flatnonzero(scores == best[groups])


def _placed(
    name: str, rank: int, groups: Codes, members: Codes, scores: Floats, rows: Codes
) -> Codes:
    """Of some rows, the best one of each member whose place is wanted."""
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
