"""The features of a tree's parts: the paper's eight templates under their own names, and more.

A specific feature names a word or a predicate. Each has general counterparts, which name only
classes of words and categories of shapes, and so hold on any knowledge base.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from hybridsp.dcs.grammar import Channel, Offer, Rule, Slot
from hybridsp.dcs.shapes import CONSTANT, Pending, Role, Shape, Step, inverse
from hybridsp.lexicon import Mention, Source, Trigger
from hybridsp.lexicon.general import FUNCTION_WORDS, OPERATOR_WORDS
from hybridsp.lexicon.phrasing import Phrasing
from hybridsp.lexicon.thesaurus import is_plural
from hybridsp.logic.operators import SUPERLATIVES
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Kind
from hybridsp.scoring import Feature

LEFT, RIGHT, SAME = "left", "right", "same"
SIDES = (LEFT, RIGHT, SAME)

_SETS = (Channel.DIRECT, Channel.TRACED)
_SPECIFIC = frozenset(
    """
    TriggerName TriggerPred TriggerStem MatchPred Pred Before After SkipWord SkipPair Trace
    UnfilledPred OtherPred PredRel PredRelPred PredRelTracePred PredRelMark TracePred TraceName
    TraceRel TracePredRel OpeningSort FirstWordSort FocusSort
    """.split()  # noqa: SIM905
)


def is_general(feature: Feature) -> bool:
    return feature[0] not in _SPECIFIC


class TriggerFeatures:
    """Of a phrase read as a predicate or an operator. An unknown word has dozens of readings."""

    def __init__(self, phrasing: Phrasing) -> None:
        self._phrasing = phrasing
        self._phrase = cache(phrasing.question.phrase)
        self._stems = [token.stem for token in phrasing.question.tokens]

    def __call__(self, trigger: Trigger, shape: Shape) -> tuple[Feature, ...]:
        start, end, head, source = trigger
        phrasing, stems = self._phrasing, " ".join(self._stems[start:end])
        features: list[Feature] = [
            ("TriggerStem", stems, shape.label),
            ("TriggerPred", self._phrase(start, end), shape.label),
            *_leaf_features(self._phrase, start, end, shape),
        ]
        if isinstance(head, Predicate):
            features += [("Source", "predicate", source), ("TriggerName", stems, head.name)]
            if source is Source.OPEN and phrasing.words[start] in OPERATOR_WORDS:
                features.append(("Source", "operator word"))
        else:
            features.append(("Source", "operator", source))
        if end - start > 1:
            features.append(("Source", "phrase"))
        elif phrasing.words[start] in FUNCTION_WORDS:
            features.append(("Source", "function word"))
        if source is Source.OPEN:
            return *features, ("Guess", phrasing.classes[start])
        if source is not Source.NAME and isinstance(head, Predicate) and phrasing.is_a_class(start):
            features.append(("Source", "class word"))
        features.append(("Word", phrasing.classes[end - 1], shape.category))
        return *features, *_neighbour_features(phrasing, start, end, shape)


def mention_features(phrasing: Phrasing, mention: Mention, shape: Shape) -> Iterator[Feature]:
    start, end = mention.start, mention.end
    yield "Match", mention.match
    yield "MatchPred", mention.match, shape.label
    yield "Constant", shape.category, "phrase" if end - start > 1 else "word"
    if mention.sort.kind in (Kind.ENTITY, Kind.TEXT):
        yield "TriggerPred", phrasing.question.phrase(start, end), shape.label
    yield from _leaf_features(phrasing.question.phrase, start, end, shape)
    yield from _neighbour_features(phrasing, start, end, shape)


def nominal_features(phrasing: Phrasing, mention: Mention, step: Step) -> Iterator[Feature]:
    """Of a constant that stands for the things of its kind."""
    yield from trace_features([step])
    yield "Nominal", "plural" if is_plural(phrasing.words[mention.end - 1]) else "singular"
    yield "Nominal", "after", phrasing.class_at(mention.start - 1)


def _leaf_features(
    phrase: Callable[[int, int], str], start: int, end: int, shape: Shape
) -> tuple[Feature, ...]:
    return (
        ("PredHit",),
        ("Pred", shape.label),
        ("Before", phrase(max(start - 1, 0), start), shape.label),
        ("After", phrase(end, end + 1), shape.label),
    )


def _neighbour_features(phrasing: Phrasing, start: int, end: int, leaf: Shape) -> Iterator[Feature]:
    yield "Category", leaf.category
    yield "Preceded", phrasing.class_at(start - 1), leaf.category
    yield "Followed", phrasing.class_at(end), leaf.category


def skip_features(phrasing: Phrasing) -> list[tuple[Feature, ...]]:
    """For each word, the features of leaving it out."""
    question = phrasing.question
    kinds = ["function" if word in FUNCTION_WORDS else "content" for word in phrasing.words]
    spans: list[tuple[Mention | Trigger, str]] = [
        *((t, "predicate") for t in phrasing.listed if t.source is Source.NAME),
        *((t, "operator") for t in phrasing.listed if t.source is Source.GENERAL),
        *((m, "constant") for m in question.mentions if phrasing.is_meant(m)),
    ]
    for span, kind in spans:
        for place in range(span.start, span.end):
            if kinds[place] != "function":
                kinds[place] = kind
    return [
        (
            ("Skip", kind),
            ("SkipClass", phrasing.classes[place]),
            ("SkipWord", token.stem),
            ("SkipPair", question.phrase(place, place + 2)),
        )
        for place, (kind, token) in enumerate(zip(kinds, question.tokens, strict=True))
    ]


def offer_features(child: Shape, offer: Offer) -> Iterator[Feature]:
    """Of the dependent alone, so that the chart can rank offers before it pairs them."""
    below = child.label
    if offer.trace:
        inner = offer.trace[-1]
        yield "PredRelPred", inner.label, Rule.FILL, below
        yield "Traced", child.group, inner.values
        if inverse(inner.label) == below:
            yield ("Inverse",)
        below = offer.trace[0].label
    if child.role is Role.RELATION and offer.channel in _SETS:
        yield ("Unfilled",)
        yield "Unfilled", child.category
        yield "UnfilledPred", child.label
    if child.pending is not Pending.NONE:
        yield "Execute" if offer.executed else "Rise", child.pending
        yield "Execute" if offer.executed else "Rise", child.pending, child.mark
    if offer.other:
        yield ("Other",)
        yield "OtherPred", below


def trace_features(trace: Sequence[Step]) -> Iterator[Feature]:
    """Of the trace alone."""
    for step, inner in zip(trace, (*trace[1:], None), strict=False):
        yield ("TraceHit",)
        yield "Pred", step.label
        yield "Trace", step.label
        if inner:
            yield "PredRelPred", step.label, Rule.FILL, inner.label
    if trace:
        yield "Path", *("one" if step.is_single else "many" for step in reversed(trace))
    if len(trace) > 1:
        yield "Path", str(len(trace))


def link_features(
    head: Shape, slot: Slot, child: Shape, offer: Offer, side: str, things: int
) -> Iterator[Feature]:
    below = offer.trace[0].label if offer.trace else child.label
    yield "Rel", slot.rule, side
    yield "PredRel", head.label, slot.rule, side
    yield "PredRelPred", head.label, slot.rule, below
    yield "Link", head.group, slot.rule, side, child.group, "traced" if offer.trace else "direct"
    yield "Head", head.category, slot.rule, side
    if head.role is Role.OPERATOR:
        yield "Operand", head.category, slot.rule, child.category
    if offer.trace:
        yield "PredRelTracePred", head.label, slot.rule, below, child.label
        yield "TraceHit", "root" if head.role is Role.ROOT else slot.rule
    if offer.channel is Channel.MARKED:
        yield "PredRelMark", head.label, slot.rule, below, child.mark
        is_single = all(step.is_single for step in offer.trace)
        reach = ("one" if is_single else "many") if offer.trace else "itself"
        yield "Marked", child.mark.replace("argmin", "argmax"), slot.rule, reach
    if offer.channel is Channel.RELATIONAL:
        yield "Relational", _direction(child.label)
    yield from _oddities(head, slot, child, offer, below, things)


def _oddities(
    head: Shape, slot: Slot, child: Shape, offer: Offer, below: str, things: int
) -> Iterator[Feature]:
    if slot.rule is Rule.RESTRICT and not offer.trace:
        if offer.executed:
            yield ("Misscoped",)
        if head.is_constant != child.is_constant:  # "the river Ohio", hardly "rivers ... Ohio"
            yield "Apposition", "plural" if head.is_plural or child.is_plural else "singular"
    if slot.rule is Rule.QUANTIFY and offer.executed and child.mark == head.label:
        yield ("Misscoped",)
    if slot.rule is Rule.AGGREGATE and offer.executed and child.mark.startswith(SUPERLATIVES):
        yield ("CountsWinners",)
    if slot.rule is Rule.RESTRICT and below == head.label and head.category != "kind":
        yield ("Redundant",)
    if slot.rule in (Rule.FILL, Rule.THRESHOLD) and inverse(head.label) == below:
        yield "Inverse", slot.rule
    elif _is_incommensurate(slot, child, below, things):
        yield "Incommensurate", slot.rule
    if offer.channel is Channel.QUANTITY and slot.rule is Rule.ANSWER:
        yield ("Unfilled",)


def _is_incommensurate(slot: Slot, child: Shape, below: str, things: int) -> bool:
    """Whether values of one measure are set against another's, as a length against an age."""
    if slot.rule is Rule.STANDARD:
        return not child.sorts & things
    takes_values = slot.rule in (Rule.FILL, Rule.THRESHOLD) and not slot.sorts & things
    return takes_values and not below.startswith(CONSTANT)


def step_word_features(stem: str, side: str, step: Step) -> Iterator[Feature]:
    """Of a word skipped between head and child, with a step of the trace that it may stand for."""
    yield "TracePred", stem, side, step.label
    yield "TraceName", stem, step.predicate.name


def bridge_features(stem: str, kind: str, side: str, *, is_traced: bool) -> Iterator[Feature]:
    """Of such a word, and whether there is a trace at all."""
    yield "Bridge", kind, side, "traced" if is_traced else "direct"
    if not is_traced:
        yield "TracePred", stem, side, ""


def slot_word_features(
    stem: str, kind: str, side: str, head: tuple[str, str], rule: Rule
) -> Iterator[Feature]:
    """Of such a word, with the head's label and category."""
    label, category = head
    yield "TraceRel", stem, side, rule
    yield "TracePredRel", stem, side, label, rule
    yield "Gap", kind, side, rule
    if rule is Rule.FILL:
        yield "TraceDirection", kind, side, _direction(label)
        yield "Gap", kind, side, rule, category


def _direction(label: str) -> str:
    return "object" if label.endswith(":2") else "subject"
