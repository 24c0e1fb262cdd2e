"""Limits, superlatives and aggregates that depend on no variable. Most need only a ranking."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from hybridsp.execution import aggregates
from hybridsp.execution.aggregates import NO_VALUE, ORDERS, Floats, is_decided
from hybridsp.execution.indexes import Link, Pairs
from hybridsp.execution.joins import Joins, ranked_rows
from hybridsp.execution.members import NOTHING, Members, codes_of, contains, distinct, from_sorted
from hybridsp.execution.planning import estimate
from hybridsp.execution.steps import Limit, Step, as_limit, as_measured_step, as_step, outer_place
from hybridsp.kb.arrays import Codes
from hybridsp.kb.dictionary import Dictionary
from hybridsp.logic.operators import EXTREMES, LARGEST_FIRST, conjoin, conjuncts
from hybridsp.logic.terms import Atom, Const, Lam, Op, Term, Var, body_of

if TYPE_CHECKING:
    from hybridsp.execution.sets import Sets

_FIRST_ROWS = 32  # of a ranking, that are tried for each place that a superlative asks for
_GROWTH = 8


def bound(limit: Limit, sets: "Sets") -> int | None:
    """The code of the one value to compare with; None if no single one will do."""
    if limit.value:
        return sets.value(limit.value)
    if (values := sets.common(limit.conditions)) is None:
        return None
    codes = codes_of(values)
    if len(codes) < 2:
        return int(codes[0]) if values else NO_VALUE
    if np.ptp(sets.dictionary.kinds[codes]):
        return None
    return _aggregate("min" if ">" in limit.ordering else "max", codes, sets)


def meeting(ordering: str, candidates: Members, bound: int, dictionary: Dictionary) -> Members:
    """The candidates that stand in an ordering to one value."""
    if isinstance(candidates, frozenset) and bound != NO_VALUE:
        kinds, magnitudes = dictionary.kinds.data, dictionary.magnitudes.data
        holds, kind, edge = ORDERS[ordering], kinds[bound], magnitudes[bound]
        return frozenset([c for c in candidates if holds(magnitudes[c], edge) and kinds[c] == kind])
    codes = codes_of(candidates)
    return from_sorted(codes[aggregates.compare(ordering, codes, np.array([bound]), dictionary)])


def within_limits(step: Step, sets: "Sets") -> Codes | None:
    """The sources of a step whose conditions are all limits, read off the ranking."""
    limits = []
    for condition in step.conditions:
        if not (limit := as_limit(condition)):
            return None
        limits.append(limit)
    ranking = sets.indexes.link(step.predicate, step.place).ranking
    start, end = 0, len(ranking.sources)
    for limit in limits:
        if (code := bound(limit, sets)) is None or len(ranking.kinds) > 1:
            return None
        magnitude = sets.dictionary.magnitudes[code]
        if (
            code == NO_VALUE
            or sets.dictionary.kinds[code] not in ranking.kinds
            or np.isnan(magnitude)
        ):
            return ranking.sources[:0]
        is_after = limit.ordering in (">", "<=")
        edge = int(ranking.magnitudes.searchsorted(magnitude, "right" if is_after else "left"))
        start, end = (max(start, edge), end) if ">" in limit.ordering else (start, min(end, edge))
    return ranking.sources[start:end]


def winners(superlative: Op, sets: "Sets") -> Members:
    members, measure, rank = superlative.arguments
    assert isinstance(rank, Const)
    assert isinstance(rank.value, int)
    name, conditions = superlative.operator, conjuncts(body_of(members))
    if link := _link(body_of(body_of(measure)), conditions, sets):
        if rank.value == 1 and sets.indexes.is_small:
            sources = _sources(link, conditions, sets)
            if isinstance(sources, frozenset):
                return link.leaders(sources, largest=name in LARGEST_FIRST)
        return distinct(_best(name, rank.value, link, conditions, sets)[0])
    if totalled := _totalled(body_of(body_of(measure)), conditions, sets):
        owners, degrees = totalled
    else:
        owners, codes = Joins(sets).columns(ranked_rows(superlative))
        degrees = sets.dictionary.magnitudes[codes]
    return distinct(owners[_winning_rows(name, rank.value, owners, degrees)])


def aggregate(term: Op, sets: "Sets") -> int:
    """The code of a sum, average, min or max."""
    name, (table,) = term.operator, term.arguments
    if type(table) is Lam and type(table.body) is Lam:
        parts = conjuncts(table.body.body)
        conditions = [part for part in parts if not part.loose & 1]
        if link := _link(conjoin(part for part in parts if part.loose & 1), conditions, sets):
            if name in EXTREMES:
                return _aggregate(name, _best(EXTREMES[name], 1, link, conditions, sets)[1], sets)
            return _aggregate(name, link.pairs(_sources(link, conditions, sets))[1], sets)
    return _aggregate(name, Joins(sets).columns(table)[-1], sets)


def _link(measure: Term, conditions: Sequence[Term], sets: "Sets") -> Link | None:
    """The link that a measure is, if it is one and all conditions are about its sources."""
    if (place := outer_place(measure)) is None or not all(part.loose for part in conditions):
        return None
    assert isinstance(measure, Atom)
    return sets.indexes.link(measure.predicate, place)


def _totalled(
    measure: Term, conditions: Sequence[Term], sets: "Sets"
) -> tuple[Codes, Floats] | None:
    """Each member with its degree, if that is a count, sum or average. No degree needs a code."""
    match measure:
        case Op("=", (Var(0), Op("count" | "sum" | "average" as name, (table,)))):
            if table.loose != 0b10 or not all(part.loose for part in conditions):
                return None
        case _:
            return None
    if (members := sets.common(conditions)) is None:
        return None
    codes = codes_of(members)
    if name == "count" and (step := as_step(table)):
        return codes, sets.count(step, codes).astype(np.float64)
    if found := _measured(table, members, sets):
        return codes, aggregates.totals(name, *found, len(codes))
    owners, values = Joins(sets).values(table, codes)
    if name == "count":
        return codes, np.bincount(owners, minlength=len(codes)).astype(np.float64)
    numbers = aggregates.numbers_of(values, sets.dictionary)
    return codes, aggregates.totals(name, owners, numbers, len(codes))


def _measured(table: Term, members: Members, sets: "Sets") -> tuple[Codes, Floats] | None:
    """The number of each thing that a step reaches, with its member's position, without a join."""
    if not (found := as_measured_step(table)):
        return None
    step, measure = found[0], sets.indexes.link(found[1].predicate, 0)
    if measure.column.fanout != 1:
        return None
    owners, things = sets.rows(step, members)
    codes = codes_of(members)
    positions = np.empty(codes.max(initial=0) + 1, np.int64)
    positions[codes] = np.arange(len(codes))
    return positions[owners], measure.numbers.take(things, mode="clip")


def _sources(link: Link, conditions: Sequence[Term], sets: "Sets") -> Members:
    if (found := sets.common(conditions)) is None:
        found = sets.common(conditions, link.column.members)
    return found or NOTHING


def _best(name: str, rank: int, link: Link, conditions: Sequence[Term], sets: "Sets") -> Pairs:
    """The winning rows. Among many candidates, one is soon found from the end of the ranking."""
    size = _FIRST_ROWS * rank
    if sets.indexes.is_small or any(estimate(c, sets) ** 2 < size * link.size for c in conditions):
        return _chosen(name, rank, link.pairs(_sources(link, conditions, sets)), sets)
    sources, targets, magnitudes, _ = link.ranking
    while True:
        # With all that tie with the last row.
        if size >= len(sources):
            rows = slice(None)
        elif name in LARGEST_FIRST:
            rows = slice(magnitudes.searchsorted(magnitudes[-size]), None)
        else:
            rows = slice(magnitudes.searchsorted(magnitudes[size], "right"))
        good = contains(sets.common(conditions, distinct(sources[rows])) or NOTHING, sources[rows])
        chosen = _chosen(name, rank, (sources[rows][good], targets[rows][good]), sets)
        if size >= len(sources) or is_decided(name, rank, len(chosen[0])):
            return chosen
        size *= _GROWTH


def _chosen(name: str, rank: int, pairs: Pairs, sets: "Sets") -> Pairs:
    members, degrees = pairs
    rows = _winning_rows(name, rank, members, sets.dictionary.magnitudes[degrees])
    return members[rows], degrees[rows]


def _winning_rows(name: str, rank: int, members: Codes, degrees: Floats) -> Codes:
    return aggregates.winners(name, rank, np.zeros(len(members), np.int64), members, degrees)


def _aggregate(name: str, values: Codes, sets: "Sets") -> int:
    groups = np.zeros(len(values), np.int64)
    return int(aggregates.aggregate(name, groups, values, 1, sets.dictionary)[0])
