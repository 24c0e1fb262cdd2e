"""Traces: the joins that need no word. They are the short, natural paths of the schema graph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from hybridsp.dcs.shapes import Step, domain, image, union
from hybridsp.dcs.world import AbstractWorld
from hybridsp.logic.trees import Predicate

Trace = tuple[Step, ...]
"""Outermost step first."""

_MAX_STEPS = 4
_MAX_STEPS_WITHOUT_AN_EVENT = 3
_MAX_STEPS_FROM_TEXT = 2
_MAX_TIED_PATHS = 6


def find_traces(world: AbstractWorld, predicates: Sequence[Predicate]) -> list[Trace]:
    """One step; two through an event; or the shortest ways between sorts that no step joins."""
    steps = [step for p in predicates if p.arity == 2 for step in world.steps(p)]
    arguments = union(domain(step.pairs) for step in steps)
    starts = [world.mask([sort]) for sort in world.sorts(world.things & arguments)]
    paths = (path for start in starts for path in _shortest_paths(world, steps, start))
    return list(dict.fromkeys([*((step,) for step in steps), *_by_events(world, steps), *paths]))


def _by_events(world: AbstractWorld, steps: Sequence[Step]) -> Iterator[Trace]:
    leaving = [step for step in steps if domain(step.pairs) & world.events]
    entering = [step for step in steps if image(step.pairs, world.anything) & world.events]
    for outer, inner in product(leaving, entering):
        if (
            domain(outer.pairs) & image(inner.pairs, world.anything) & world.events
            and outer.predicate != inner.predicate
            and (image(outer.pairs, world.events) | domain(inner.pairs)) & world.entities
        ):
            yield outer, inner


def _shortest_paths(world: AbstractWorld, steps: Sequence[Step], start: int) -> Iterator[Trace]:
    """Breadth first, through entities alone."""
    reached = start
    frontier: dict[int, list[tuple[Trace, bool]]] = {start: [((), False)]}
    for length in range(1, (_MAX_STEPS if start & world.entities else _MAX_STEPS_FROM_TEXT) + 1):
        following: dict[int, list[tuple[Trace, bool]]] = defaultdict(list)
        for (sort, paths), step in product(frontier.items(), steps):
            ends = (out for out, argument in step.pairs if argument == sort)
            for end in (end for end in ends if end & world.entities & ~reached):
                following[end] += [
                    ((step, *path), has_event or bool(sort & world.events))
                    for path, has_event in paths
                    if not (path and _only_shares(world, path[0], step) and not has_event)
                ]
        frontier = {end: paths[:_MAX_TIED_PATHS] for end, paths in following.items() if paths}
        for end, paths in frontier.items():
            reached |= end
            is_short = length <= _MAX_STEPS_WITHOUT_AN_EVENT
            yield from (path for path, has_event in paths if is_short or has_event)


def _only_shares(world: AbstractWorld, up: Step, down: Step) -> bool:
    """A supplier and a client in one city have a path between them, but no tie."""
    is_fan = not world.profiles.is_single(up.predicate, 3 - up.out) and not down.is_single
    return up.is_single and is_fan and world.profiles.is_single(down.predicate, 3 - down.out)
