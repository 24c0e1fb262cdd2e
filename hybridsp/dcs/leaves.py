"""The chart's smallest trees: one for each reading of each phrase."""

from collections.abc import Iterator, Sequence
from zlib import crc32

from hybridsp.dcs.derivation import Derivation, Leaf
from hybridsp.dcs.features import mention_features, trigger_features
from hybridsp.dcs.shapes import CONSTANT, AbstractWorld, Role, Shape, image
from hybridsp.lexicon import Match, Question, Trigger
from hybridsp.lexicon.literals import ordinal
from hybridsp.logic.operators import SUPERLATIVES
from hybridsp.logic.trees import Builtin
from hybridsp.scoring import Weights


def symbol(name: str) -> int:
    """A hash that, unlike Python's own, is the same in every process."""
    return hash((crc32(name.encode(errors="replace")), len(name)))


def leaves(
    question: Question, triggers: Sequence[Trigger], world: AbstractWorld, weights: Weights
) -> Iterator[Derivation]:
    for mention in question.mentions:
        sorts = world.mask([mention.sort])
        shape = Shape(Role.SET, CONSTANT + mention.sort.name, sorts, is_constant=True, origin=sorts)
        leaf = Leaf(mention, tuple(mention_features(question, mention, shape.label)))
        yield _derive(leaf, shape, f"{mention.values} {mention.match is Match.YEAR}", weights)
    for trigger in triggers:
        for shape, out in _shapes(trigger, question.tokens[trigger.end - 1].is_plural, world):
            leaf = Leaf(trigger, tuple(trigger_features(question, trigger, shape.label)), out)
            is_operator = shape.role is Role.OPERATOR
            yield _derive(leaf, shape, f"{shape.label} 1" if is_operator else shape.label, weights)
            rank = ordinal(question.phrase(trigger.start - 1, trigger.start))
            if is_operator and shape.label in SUPERLATIVES and rank and rank > 1:
                wider = trigger._replace(start=trigger.start - 1)
                leaf = Leaf(wider, (*leaf.features, ("Rank",)), rank=rank)
                yield _derive(leaf, shape, f"{shape.label} {rank}", weights)


def _shapes(trigger: Trigger, is_plural: bool, world: AbstractWorld) -> Iterator[tuple[Shape, int]]:
    head = trigger.head
    if isinstance(head, Builtin):
        yield Shape(Role.OPERATOR, head.value), 1
    elif head.arity == 1:
        yield Shape(Role.SET, f"{head.name}:", world.members(head), is_plural=is_plural), 1
    elif head.arity == 2:
        for step in world.steps(head):
            sorts = image(step.pairs, world.anything)
            is_quantity = step.out == 2 and bool(sorts & world.ordered)
            yield (
                Shape(Role.RELATION, step.label, sorts, step.pairs, is_quantity=is_quantity),
                step.out,
            )


def _derive(leaf: Leaf, shape: Shape, identity: str, weights: Weights) -> Derivation:
    span = leaf.source.start, leaf.source.end
    return Derivation(weights.score(leaf.features), symbol(identity), shape, *span, leaf)
