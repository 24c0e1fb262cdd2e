"""The scored beam chart. It handles shapes only; a meaning is built when a whole parse is wanted.

Any word may be the identity function. Scores are counted from the parse in which all words are, so
an empty word costs nothing here, and a span competes with the spans inside it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import attrgetter, itemgetter
from typing import NamedTuple

from hybridsp.ccg.categories import Atomic, Category, Slash
from hybridsp.ccg.rules import Rule, Shape
from hybridsp.ccg.senses import Head, Sense, Symbol
from hybridsp.ccg.steps import Memo, Step, Steps
from hybridsp.scoring import Feature

# A pair that lies this far under the beam is not tried, as a step seldom adds more.
_MAX_GAIN_OF_A_STEP = 2.0
_FORWARD = Slash.FORWARD  # looking up a member of an enum is slow
_first = itemgetter(0)  # the score of an item or a candidate
_COMPLETE = (Atomic.S, Atomic.N, Atomic.NP)
_SAME_MEANING = {
    Rule.BACKWARD_APPLICATION: Rule.FORWARD_APPLICATION,
    Rule.DISHARMONIC_FORWARD: Rule.FORWARD_APPLICATION,
    Rule.DISHARMONIC_BACKWARD: Rule.FORWARD_APPLICATION,
    Rule.BACKWARD_COMPOSITION: Rule.FORWARD_COMPOSITION,
}


class Beam(NamedTuple):
    size: int
    """Items kept for a span. No category may take more than half of them."""
    margin: float
    """How far below the best of its span an item may score."""
    full_length: int = 18
    """The work grows with the cube of the length, so past this many words the beam narrows."""

    def narrowed(self, length: int) -> "Beam":
        share = min(1.0, self.full_length / length) ** 1.5
        return self._replace(size=round(self.size * share))


class Leaf(NamedTuple):
    start: int
    end: int
    sense: Sense
    features: list[Feature]


class Item(NamedTuple):
    score: float
    shape: Shape
    head: Head
    meaning: int
    """Equal for items that apply the same meanings to each other, by whichever words and rules."""
    spent: int
    """The symbols used, as `Quota` counts them."""
    source: "Leaf | Branch"

    def parts(self) -> Iterator["Leaf | Branch"]:
        yield self.source
        if isinstance(self.source, Branch):
            yield from self.source.functor.parts()
            yield from self.source.argument.parts()

    def leaves(self) -> list[Leaf]:
        """From left to right."""
        leaves = (part for part in self.parts() if isinstance(part, Leaf))
        return sorted(leaves, key=attrgetter("start"))


class Branch(NamedTuple):
    step: Step
    functor: Item
    argument: Item


class Quota:
    """How often a parse may use each symbol. All counts share one integer, a byte for each."""

    _BITS = 8
    _FULL = 1 << (_BITS - 1)

    def __init__(self, limits: Mapping[Symbol, int] | None = None) -> None:
        """With no limits, anything may be used. Otherwise, what is not listed may not."""
        self._limits = limits
        # The lowest byte counts the symbols that are not listed.
        self._units = {s: 1 << self._BITS * place for place, s in enumerate(limits or (), 1)}
        fields = [(1, 0), *((self._units[s], limit) for s, limit in (limits or {}).items())]
        self.headroom = sum(unit * max(self._FULL - 1 - limit, 0) for unit, limit in fields)
        self.overflow = sum(unit * self._FULL for unit, _ in fields)
        """`(spent + headroom) & overflow` is not zero once a limit is passed."""
        self.costs = Memo(self._cost)

    def used(self, spent: int) -> int:
        return sum(spent.to_bytes(len(self._units) + 1))

    def _cost(self, sense: Sense | None) -> int:
        if sense is None or self._limits is None:
            return 0
        return sum(self._units.get(symbol, 1) for symbol in sense.symbols)


StepScorer = Callable[[Step, Head, Head], float]
"""The score of a step, given the heads of its functor and its argument."""

_Candidate = tuple[float, int, Leaf | tuple[Step, Item, Item]]


class Chart:
    def __init__(self, steps: Steps, score_step: StepScorer, beam: Beam, quota: Quota) -> None:
        self._steps = steps
        self._score_step = score_step
        self._beam = beam
        self._quota = quota
        self._meanings: dict[object, int] = {}
        self._exact: list[list[tuple[int, list[Item]]]] = []
        """By start, each end with the items that begin and end with the span's own words."""
        self._padded: list[list[list[Item]]] = []
        """By end and start, also those that empty words precede."""

    def parse(self, leaves: Iterable[tuple[float, Leaf]], length: int) -> list[Item]:
        """The complete items of any span, each meaning once, the best first."""
        lexical: dict[tuple[int, int], list[_Candidate]] = defaultdict(list)
        for score, leaf in leaves:
            lexical[leaf.start, leaf.end].append((score, self._quota.costs[leaf.sense], leaf))
        self._exact = [[] for _ in range(length)]
        self._padded = [[[] for _ in range(length + 1)] for _ in range(length + 1)]
        best = [0.0] * (length + 1)  # by start, of the spans that were last filled
        items: list[Item] = []
        for size in range(1, length + 1):
            for start in range(length - size + 1):
                end, inside = start + size, max(best[start], best[start + 1])
                candidates = lexical.get((start, end), []) + self._branches(start, end, inside)
                candidates.sort(key=_first, reverse=True)
                best[start] = max(inside, candidates[0][0]) if candidates else inside
                items += self._fill(start, end, candidates, best[start] - self._beam.margin)
        complete: dict[int, Item] = {}
        for item in _best_first(item for item in items if item.shape.category in _COMPLETE):
            complete.setdefault(item.meaning, item)
        return list(complete.values())

    def _fill(self, start: int, end: int, ranked: list[_Candidate], floor: float) -> list[Item]:
        padded = self._padded[end]
        inner = padded[start + 1]
        if inner and inner[-1].score < floor:
            inner = [item for item in inner if item.score >= floor]
        exact = self._prune(self._item(c) for c in ranked if c[0] >= floor) if ranked else []
        if exact:
            self._exact[start].append((end, exact))
        padded[start] = (
            self._prune(_best_first(exact + inner)) if exact and inner else exact or inner
        )
        return exact

    def _branches(self, start: int, end: int, best: float) -> list[_Candidate]:
        """What the parts of a span make. `best` is the score to which they must come close."""
        found: list[_Candidate] = []
        margin, quota = self._beam.margin, self._quota
        floor = best - margin
        padded = self._padded[end]
        lefts = [
            (left, padded[at]) for at, cell in self._exact[start] if padded[at] for left in cell
        ]
        for left, rights in lefts:
            steps_with = self._steps[left.shape]
            needed = floor - left.score - _MAX_GAIN_OF_A_STEP
            for right in rights:
                if right.score < needed:
                    break
                for step in steps_with[right.shape]:
                    spent = left.spent + right.spent + quota.costs[step.functor.shift]
                    if (spent + quota.headroom) & quota.overflow:
                        continue
                    functor, argument = (left, right) if step.side is _FORWARD else (right, left)
                    score = left.score + right.score
                    score += self._score_step(step, functor.head, argument.head)
                    if score >= floor:
                        found.append((score, spent, (step, functor, argument)))
                        floor = max(floor, score - margin)
        return found

    def _item(self, candidate: _Candidate) -> Item:
        score, spent, source = candidate
        if isinstance(source, Leaf):
            sense = source.sense
            return Item(score, sense.shape, sense.head, self._number(sense.meaning), spent, source)
        step, functor, argument = source
        head, function = functor.head, functor.meaning
        if shift := step.functor.shift:
            # Numbered as a spoken word would be, so that the two derivations merge.
            applied = Rule.FORWARD_APPLICATION, self._number(shift.meaning), function, None
            head, function = shift.head, self._number(applied)
        rule = _SAME_MEANING.get(step.rule, step.rule)
        meaning = self._number((rule, function, argument.meaning, step.argument.rule))
        return Item(score, step.result, head, meaning, spent, Branch(*source))

    def _number(self, recipe: object) -> int:
        return self._meanings.setdefault(recipe, len(self._meanings))

    def _prune(self, ranked: Iterable[Item]) -> list[Item]:
        """The best derivation of each meaning, as far as the beam has room."""
        kept: dict[tuple[Shape, int], Item] = {}
        taken: dict[Category, int] = {}
        room = self._beam.size
        for item in ranked:
            if len(kept) == room:
                break
            key, category = (item.shape, item.meaning), item.shape.category
            if key not in kept and 2 * (count := taken.get(category, 0)) < room:
                kept[key] = item
                taken[category] = count + 1
        return list(kept.values())


def _best_first(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=_first, reverse=True)
