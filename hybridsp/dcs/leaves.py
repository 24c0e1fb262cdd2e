"""The chart's smallest trees: one for each reading of each phrase."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from hybridsp.dcs.derivation import Derivation, Leaf
from hybridsp.dcs.features import TriggerFeatures, mention_features, nominal_features
from hybridsp.dcs.shapes import CONSTANT, Role, Shape, image, symbol, under
from hybridsp.dcs.world import AbstractWorld
from hybridsp.lexicon import Match, Mention, Source, Trigger
from hybridsp.lexicon.general import (
    DEGREES,
    LIMIT_WORDS,
    OPERATOR_CLASSES,
    OPERATOR_PHRASES,
    PLAIN_ADJECTIVES,
    RANGE_WORDS,
    RANKING_PHRASES,
)
from hybridsp.lexicon.numbers import ordinal
from hybridsp.lexicon.phrasing import VERB, Phrasing
from hybridsp.lexicon.profiles import YEARS
from hybridsp.lexicon.thesaurus import is_plural, is_verb
from hybridsp.logic.operators import ORDERINGS
from hybridsp.logic.trees import Builtin
from hybridsp.logic.values import ORDERED_KINDS, Kind, magnitude
from hybridsp.scoring import Feature, Weights

_FAMILIES = dict.fromkeys(ORDERINGS, "order") | dict.fromkeys(("argmax", "argmin"), "rank")
_LIMITS = range(2, 101)

_Reading = tuple[Leaf, Shape, int]
"""With the hash of its meaning."""


class Leaves:
    def __init__(self, phrasing: Phrasing, world: AbstractWorld) -> None:
        self._phrasing = phrasing
        self._world = world
        self._mentions = phrasing.question.mentions
        self._features = TriggerFeatures(phrasing)

    def derive(self, triggers: Sequence[Trigger], weights: Weights) -> Iterator[Derivation]:
        for leaf, shape, meaning in self._readings(triggers):
            start, end = leaf.source.start, leaf.source.end
            score = weights.score(leaf.features)
            yield Derivation(score, meaning, shape, start, end, end - 1, leaf)

    def _readings(self, triggers: Sequence[Trigger]) -> Iterator[_Reading]:
        for mention in (*self._mentions, *self._ranges()):
            yield from self._constants(mention)
        for trigger in triggers:
            is_operator = isinstance(trigger.head, Builtin)
            yield from self._operators(trigger) if is_operator else self._predicates(trigger)

    def _constants(self, mention: Mention) -> Iterator[_Reading]:
        if not (sorts := self._world.sorts_of(mention)):
            return
        label = CONSTANT + mention.sort.name
        for category, measures in self._uses(mention):
            shape = Shape(Role.SET, label, CONSTANT + category, sorts, is_constant=True)
            shape = shape._replace(origin=sorts & self._world.entities, measures=measures)
            features = (*mention_features(self._phrasing, mention, shape), *self._rivalry(mention))
            meaning = symbol(f"{mention.values} {mention.match is Match.YEAR}")
            yield Leaf(mention, features), shape, meaning
            for step in self._world.kinds(sorts):
                own = (*features, *nominal_features(self._phrasing, mention, step))
                noun = Shape(Role.SET, step.label, "kind", image(step.pairs, sorts))
                yield Leaf(mention, own, kind_of=step), noun, under(symbol(step.label), meaning)

    def _rivalry(self, mention: Mention) -> Iterator[Feature]:
        """Of a name's bearers, one thing that the facts describe is likelier than the others."""
        span = mention.start, mention.end
        rivals = [m for m in self._mentions if (m.start, m.end) == span and m.sort != mention.sort]
        if described := [m for m in (mention, *rivals) if m.sort in self._world.profiles.described]:
            if mention not in described:
                yield "Rival", "mere value"
            elif len(mention.values) > min(len(m.values) for m in described):
                yield "Rival", "namesakes"

    def _uses(self, mention: Mention) -> Iterator[tuple[str, frozenset[str] | None]]:
        """What the constant may be, each with the only properties that it then fits."""
        profiles, kind = self._world.profiles, mention.sort.kind
        if mention.measures:
            yield "quantity", frozenset(mention.measures)
        elif kind is Kind.NUMBER and profiles.years:
            yield "number", profiles.ordered - profiles.years
            if all(value in YEARS for value in mention.values):
                yield "date", profiles.years
        else:
            yield "entity" if kind is Kind.TEXT else kind, None

    def _ranges(self) -> Iterator[Mention]:
        """Like a year, "between 3 and 5" is a first and a last value."""
        words = self._phrasing.words
        ordered = [mention for mention in self._mentions if mention.sort.kind in ORDERED_KINDS]
        for low, high in product(ordered, repeat=2):
            is_pair = low.start > 0 and low.end + 1 == high.start
            is_alike = (low.sort, low.measures) == (high.sort, high.measures)
            if is_pair and is_alike and (words[low.start - 1], words[low.end]) in RANGE_WORDS:
                first, *_, last = sorted((*low.values, *high.values), key=magnitude)
                span = replace(low, start=low.start - 1, end=high.end)
                yield replace(span, values=(first, last), match=Match.YEAR)

    def _predicates(self, trigger: Trigger) -> Iterator[_Reading]:
        head, phrasing = trigger.head, self._phrasing
        assert not isinstance(head, Builtin)
        has_plural = is_plural(phrasing.words[trigger.end - 1])
        for shape, out, meaning in self._world.shapes(head, has_plural, self._is_verb(trigger)):
            yield Leaf(trigger, self._features(trigger, shape), out), shape, meaning

    def _is_verb(self, trigger: Trigger) -> bool:
        phrasing, start = self._phrasing, trigger.start
        is_verbal = phrasing.classes[start] == VERB or is_verb(phrasing.words[start])
        return is_verbal and phrasing.class_at(start - 1) not in ("article", "s", "many")

    def _operators(self, trigger: Trigger) -> Iterator[_Reading]:
        head, phrasing = trigger.head, self._phrasing
        assert isinstance(head, Builtin)
        shape = self._operator_shape(trigger, head)
        plain = Leaf(trigger, self._features(trigger, shape))
        leaves = [plain]
        if head in (Builtin.ARGMAX, Builtin.ARGMIN):
            rank = ordinal(phrasing.question.phrase(trigger.start - 1, trigger.start))
            if rank and rank > 1:
                wider = trigger._replace(start=trigger.start - 1)
                leaves.append(Leaf(wider, (*plain.features, ("Rank",)), rank=rank))
            if trigger.source is not Source.OPEN:
                leaves += self._limited(plain, trigger)
                leaves += [echo for leaf in leaves for echo in self._echoes(leaf)]
        for leaf in leaves:
            own = shape._replace(mark="ranked") if leaf.rank > 1 else shape
            yield leaf, own, symbol(f"{head} {leaf.rank} {leaf.is_cutoff}")

    def _operator_shape(self, trigger: Trigger, operator: Builtin) -> Shape:
        words, world = self._phrasing.words[trigger.start : trigger.end], self._world
        manner = "degree" if words[-1] in DEGREES else OPERATOR_CLASSES.get(words, "plain")
        family = _FAMILIES.get(operator.value, operator.value)
        category = f"{family} {'unlisted' if trigger.source is Source.OPEN else manner}"
        shape = Shape(Role.OPERATOR, operator.value, category)
        opposite = world.vocabulary.opposite_measures(PLAIN_ADJECTIVES.get(words[-1], ""))
        if trigger.source is Source.OPPOSITE:
            return shape._replace(measures=opposite)
        return shape._replace(measures=world.profiles.ordered - opposite) if opposite else shape

    def _limited(self, leaf: Leaf, trigger: Trigger) -> Iterator[Leaf]:
        """The number of "the 3 towns with the most schools" belongs to the distant superlative."""
        phrasing = self._phrasing
        for mention in self._mentions:
            count, before = mention.values[0], phrasing.question.phrase(0, mention.start).split()
            if type(count) is not int or count not in _LIMITS or mention.measures:
                continue
            if ordinal(phrasing.words[mention.start]) or mention.match is Match.NESTED:
                continue
            place = None
            if mention.end == trigger.start or mention.start == trigger.end:
                place = "beside"
            elif before and before[-1] in LIMIT_WORDS:
                place = "after a limit word"
            elif mention.end < trigger.start and not any(
                word == "than" or (word,) in OPERATOR_PHRASES for word in before[-1:]
            ):
                place = "in the focus" if mention.end <= (phrasing.focus or -1) else "before"
            if place:
                features: tuple[Feature, ...] = (*leaf.features, ("Limit", place))
                yield Leaf(trigger, features, rank=count, is_cutoff=True)

    def _echoes(self, leaf: Leaf) -> Iterator[Leaf]:
        """In "the largest town by area", "by" brings the superlative next to its measure."""
        assert isinstance(leaf.source, Trigger)
        for span in self._phrasing.occurrences(RANKING_PHRASES):
            if span.start > leaf.source.end:
                echo = leaf.source._replace(start=span.start, end=span.stop)
                feature = "Echo", self._phrasing.question.phrase(span.start, span.stop)
                yield leaf._replace(source=echo, features=(*leaf.features, feature))
