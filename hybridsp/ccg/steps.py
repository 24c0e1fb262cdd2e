"""The steps of the chart: a binary rule, after a type shift or type raising of one side.

Unary rules are tried only where their result combines, so they take no room in the beam.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from hybridsp.ccg.categories import Functor, Slash
from hybridsp.ccg.rules import (
    APPLICATION,
    COMPOSITION,
    Rule,
    Shape,
    application,
    combinations,
    ill_sorted_application,
    type_raising,
)
from hybridsp.ccg.senses import Sense

Key = TypeVar("Key")
Result = TypeVar("Result")


class Operand(NamedTuple):
    """One side of a step, with the unary rule that first makes it into this shape, if any."""

    shape: Shape
    rule: Rule | None = None
    shift: Sense | None = None


@dataclass(frozen=True, eq=False)
class Step:
    rule: Rule
    result: Shape
    side: Slash
    """Where the argument stands, seen from the functor."""
    functor: Operand
    argument: Operand
    is_ill_sorted: bool = False


class Memo(dict[Key, Result], Generic[Key, Result]):
    """A cache whose hits cost no call, which the chart's inner loop notices."""

    def __init__(self, compute: Callable[[Key], Result]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Result:
        self[key] = result = self._compute(key)
        return result


class Steps(Memo[Shape, dict[Shape, tuple[Step, ...]]]):
    """`steps[left][right]` are all ways to combine two neighbours."""

    def __init__(self, shifts: Sequence[Sense], sorts: Sequence[str]) -> None:
        super().__init__(lambda left: Memo(lambda right: self._between(left, right)))
        self._shifts = shifts
        self._sorts = tuple(sorts)
        self._shifted = Memo(self._shift)

    def _between(self, left: Shape, right: Shape) -> tuple[Step, ...]:
        steps = _strict_steps(left, right, self._sorts)
        for source, argument, side in _both_ways(left, right):
            for functor in self._shifted[source].get((side, argument.category), ()):
                steps += tuple(_steps(functor, Operand(argument), side, [APPLICATION[side]]))
        return steps

    def _shift(self, source: Shape) -> dict[object, list[Operand]]:
        """The functors that type shifts make of a shape, by what they look for and where."""
        functors: dict[object, list[Operand]] = {}
        for sense in self._shifts:
            result = application(sense.shape, source)
            if result and isinstance(result.category, Functor):
                operand = Operand(result, Rule.TYPE_SHIFT, sense)
                functors.setdefault(result.category[1:], []).append(operand)
        return functors


@cache
def _strict_steps(left: Shape, right: Shape, sorts: tuple[str, ...]) -> tuple[Step, ...]:
    """The steps that need no type shift, and so are the same under every lexicon."""
    steps: list[Step] = []
    for functor, argument, side in _both_ways(left, right):
        steps += _steps(Operand(functor), Operand(argument), side, tuple(Rule))
        faces = isinstance(functor.category, Functor) and functor.category.slash is side
        if faces and (result := ill_sorted_application(functor, argument)):
            operands = Operand(functor), Operand(argument)
            steps.append(Step(APPLICATION[side], result, side, *operands, is_ill_sorted=True))
        if raised := _raised(functor, sorts):
            steps += _steps(raised, Operand(argument), side, [COMPOSITION[side]])
        if raised := _raised(argument, sorts):
            is_conjunct = functor.made_by is Rule.COORDINATION
            rules = [APPLICATION[side]] if is_conjunct else [Rule.COORDINATION]
            steps += _steps(Operand(functor), raised, side, rules)
    return tuple(steps)


@cache
def _raised(source: Shape, sorts: tuple[str, ...]) -> Operand | None:
    raising = type_raising(source, sorts)
    return Operand(raising[1], raising[0]) if raising else None


def _steps(
    functor: Operand, argument: Operand, side: Slash, rules: Sequence[Rule]
) -> Iterator[Step]:
    for rule, result in combinations(functor.shape, argument.shape, side):
        if rule in rules:
            yield Step(rule, result, side, functor, argument)


def _both_ways(left: Shape, right: Shape) -> tuple[tuple[Shape, Shape, Slash], ...]:
    return (left, right, Slash.FORWARD), (right, left, Slash.BACKWARD)
