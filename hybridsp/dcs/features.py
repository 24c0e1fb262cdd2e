"""The feature templates: the paper's eight under their own names, and a few more.

A feature that names no word and no predicate holds on any knowledge base. `PRIOR` weighs those, so
that the first search already finds right trees, and training pulls toward it rather than to zero.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hybridsp.dcs.grammar import Channel, Offer, Rule, Slot
from hybridsp.dcs.shapes import CONSTANT, Pending, Role, Shape, Step, inverse
from hybridsp.execution import Denotation
from hybridsp.lexicon import Match, Mention, Question, Source, Trigger
from hybridsp.lexicon.general import (
    CHOICE_WORDS,
    FUNCTION_WORDS,
    OPENERS,
    OPERATOR_PHRASES,
    OPERATOR_WORDS,
)
from hybridsp.logic.operators import SUPERLATIVES
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Kind, Sort
from hybridsp.scoring import Feature, Weights

LEFT, RIGHT, SAME = "left", "right", "same"
SIDES = (LEFT, RIGHT, SAME)

PRIOR = Weights(
    {
        ("Source", "predicate", Source.NAME): 1.5,
        ("Source", "predicate", Source.PART): 0.5,
        ("Source", "predicate", Source.SIMILAR): 0.5,
        ("Source", "predicate", Source.OPEN): -1.5,
        ("Source", "operator", Source.NAME): 1.5,
        ("Source", "operator", Source.GENERAL): 1.0,
        ("Source", "operator", Source.OPEN): -3.5,
        ("Source", "function word"): -2.0,
        ("Source", "phrase"): 1.0,
        ("Match", Match.EXACT): 1.5,
        ("Match", Match.LITERAL): 1.0,
        ("Match", Match.YEAR): 1.0,
        ("Match", Match.KEY): 0.5,
        ("Match", Match.CASELESS): -1.0,
        ("Match", Match.COMMON): -2.0,
        ("Skip", "constant"): -2.0,
        ("Skip", "operator"): -2.0,
        ("Skip", "predicate"): -1.0,
        ("Skip", "content"): -0.5,
        ("TraceHit",): -1.0,
        ("TraceHit", "root"): -2.0,
        ("Unfilled",): -2.0,
        ("Redundant",): -2.0,
        ("Apposition", "plural"): -2.5,
        ("CountsWinners",): -2.0,
        ("Source", "operator word"): -2.0,
        ("Misscoped",): -3.0,
        ("Execute", Pending.HERE): -1.5,
        ("Execute", Pending.RISING): -1.0,
        ("Inverse",): -0.5,
        ("Inverse", Rule.FILL): -0.5,
        ("Incommensurate", Rule.FILL): -4.0,
        ("Incommensurate", Rule.THRESHOLD): -1.5,
        ("Incommensurate", Rule.STANDARD): -4.0,
        ("Other",): -1.0,
        ("Rel", Rule.FILL, LEFT): -0.5,
        ("Rel", Rule.BOTH, LEFT): -1.0,
        ("Rel", Rule.BOTH, RIGHT): -4.0,
        ("Rel", Rule.EITHER, RIGHT): -4.0,
        ("Rel", Rule.BOUND_COUNT, RIGHT): -0.5,
        ("Rel", Rule.COMPARE_COUNT, RIGHT): -0.5,
        ("Rel", Rule.RANK_COUNT, RIGHT): -0.5,
        ("Rel", Rule.ALTERNATIVE, LEFT): -4.0,
        ("Rel", Rule.AGGREGATE, LEFT): -1.0,
        ("Rel", Rule.QUANTIFY, LEFT): -2.0,
        ("Rel", Rule.RANK_COUNT, LEFT): -2.0,
        ("Rel", Rule.BOUND_COUNT, LEFT): -2.0,
        ("Rel", Rule.COMPARE_COUNT, LEFT): -2.0,
        ("Asks", "anything", "truth"): -4.0,
        ("Asks", "truth", "truth"): 3.0,
        ("Asks", "number", "truth"): -4.0,
        ("Asks", "number", Kind.NUMBER): 2.0,
        ("Asks", "entity", "truth"): -4.0,
        ("Asks", "entity", Kind.ENTITY): 1.0,
        ("Asks", "time", "truth"): -4.0,
        ("Asks", "time", Kind.ENTITY): -2.0,
        # "The manager of Ann", "Ann's manager" and "no manager" speak of the relation's object.
        ("TraceDirection", "of", RIGHT, "object"): 1.5,
        ("TraceDirection", "s", LEFT, "object"): 1.5,
        ("Relational", "object"): 0.5,
        ("Focus", "kept"): 1.0,
        ("Answer", "empty"): -1.5,
        ("Answer", "echo"): -1.0,
    }
)


def trigger_features(question: Question, trigger: Trigger, label: str) -> Iterator[Feature]:
    tokens = question.tokens[trigger.start : trigger.end]
    stems = " ".join(token.stem for token in tokens)
    if isinstance(trigger.head, Predicate):
        yield "Source", "predicate", trigger.source
        yield "TriggerName", stems, trigger.head.name
        if trigger.source is Source.OPEN and tokens[0].word in OPERATOR_WORDS:
            yield "Source", "operator word"
    else:
        yield "Source", "operator", trigger.source
    if len(tokens) > 1:
        yield "Source", "phrase"
    elif tokens[0].word in FUNCTION_WORDS:
        yield "Source", "function word"
    yield "TriggerPred", question.phrase(trigger.start, trigger.end), label
    yield "TriggerStem", stems, label
    yield from _leaf_features(question, trigger.start, trigger.end, label)


def mention_features(question: Question, mention: Mention, label: str) -> Iterator[Feature]:
    yield "Match", mention.match
    yield "Match", mention.match, label
    if mention.sort.kind in (Kind.ENTITY, Kind.TEXT):
        yield "TriggerPred", question.phrase(mention.start, mention.end), label
    yield from _leaf_features(question, mention.start, mention.end, label)


def _leaf_features(question: Question, start: int, end: int, label: str) -> Iterator[Feature]:
    yield ("PredHit",)
    yield "Pred", label
    yield "Before", question.phrase(max(start - 1, 0), start), label
    yield "After", question.phrase(end, end + 1), label


def skip_features(question: Question, triggers: Sequence[Trigger]) -> list[tuple[Feature, ...]]:
    """For each word, the features of leaving it out."""
    kinds = ["function" if t.word in FUNCTION_WORDS else "content" for t in question.tokens]
    spans: list[tuple[Mention | Trigger, str]] = [
        *((trigger, "predicate") for trigger in triggers if trigger.source is Source.NAME),
        *((trigger, "operator") for trigger in triggers if trigger.source is Source.GENERAL),
        *((m, "constant") for m in question.mentions if m.match in _FIRM_MATCHES),
    ]
    for span, kind in spans:
        for place in range(span.start, span.end):
            if kinds[place] != "function":
                kinds[place] = kind
    return [
        (("Skip", kind), ("SkipWord", token.stem), ("SkipPair", question.phrase(place, place + 2)))
        for place, (kind, token) in enumerate(zip(kinds, question.tokens, strict=True))
    ]


_FIRM_MATCHES = (Match.EXACT, Match.LITERAL, Match.KEY)


def offer_features(child: Shape, offer: Offer) -> Iterator[Feature]:
    """Of the dependent alone, so that the chart can rank offers before it pairs them."""
    below = child.label
    for step in reversed(offer.trace):
        yield ("TraceHit",)
        yield "Pred", step.label
        yield "Trace", step.label
        yield "PredRelPred", step.label, Rule.FILL, below
        if inverse(step.label) == below:
            yield ("Inverse",)
        below = step.label
    if child.role is Role.RELATION and offer.channel in Channel.DIRECT | Channel.TRACED:
        yield ("Unfilled",)
        yield "Unfilled", child.label
    if child.pending is not Pending.NONE:
        yield "Execute" if offer.executed else "Rise", child.pending
        yield "Execute" if offer.executed else "Rise", child.pending, child.mark
    if offer.other:
        yield ("Other",)
        yield "Other", below


def link_features(
    head: Shape, slot: Slot, child: Shape, offer: Offer, side: str, entities: int
) -> Iterator[Feature]:
    below = offer.trace[0].label if offer.trace else child.label
    yield "Rel", slot.rule, side
    yield "PredRel", head.label, slot.rule, side
    yield "PredRelPred", head.label, slot.rule, below
    if offer.trace:
        yield "PredRelTracePred", head.label, slot.rule, below, child.label
        yield "TraceHit", "root" if head.role is Role.ROOT else slot.rule
    if offer.channel is Channel.MARKED:
        yield "PredRelMark", head.label, slot.rule, below, child.mark
    if slot.rule is Rule.RESTRICT and not offer.trace:
        if offer.executed:
            yield ("Misscoped",)
        if head.is_constant != child.is_constant:  # "the river Ohio", hardly "rivers ... Ohio"
            yield "Apposition", "plural" if head.is_plural or child.is_plural else "singular"
    if slot.rule is Rule.QUANTIFY and offer.executed and child.mark == head.label:
        yield ("Misscoped",)
    if slot.rule is Rule.AGGREGATE and offer.executed and child.mark.startswith(SUPERLATIVES):
        yield ("CountsWinners",)
    if slot.rule is Rule.RESTRICT and below == head.label:
        yield ("Redundant",)
    if slot.rule in (Rule.FILL, Rule.THRESHOLD) and inverse(head.label) == below:
        yield "Inverse", slot.rule
    elif _is_incommensurate(slot, child, below, entities):
        yield "Incommensurate", slot.rule
    if offer.channel is Channel.QUANTITY and slot.rule is Rule.ANSWER:
        yield ("Unfilled",)
    if offer.channel is Channel.RELATIONAL:
        yield "Relational", _direction(child.label)


def _is_incommensurate(slot: Slot, child: Shape, below: str, entities: int) -> bool:
    """Whether values of one measure are set against another's, as a length against an age."""
    if slot.rule is Rule.STANDARD:
        return not child.sorts & entities
    takes_values = slot.rule in (Rule.FILL, Rule.THRESHOLD) and not slot.sorts & entities
    return takes_values and not below.startswith(CONSTANT)


def trace_word_features(stem: str, side: str, trace: Sequence[Step]) -> Iterator[Feature]:
    """Of a word skipped between head and child, with the trace that it may stand for."""
    for step in trace:
        yield "TracePred", stem, side, step.label
        yield "TraceName", stem, step.predicate.name
    if not trace:
        yield "TracePred", stem, side, ""


def slot_word_features(stem: str, side: str, label: str, rule: Rule) -> Iterator[Feature]:
    yield "TraceRel", stem, side, rule
    yield "TracePredRel", stem, side, label, rule
    if rule is Rule.FILL:
        yield "TraceDirection", stem, side, _direction(label)


def _direction(label: str) -> str:
    return "object" if label.endswith(":2") else "subject"


class Opening(NamedTuple):
    """What the start of a question says about its answer."""

    words: str
    asks: str
    focus: str
    """The first content word that is no operator."""
    focus_sorts: frozenset[Sort]
    """Those of the class that it names, if it does."""

    @classmethod
    def of(cls, question: Question, class_sorts: dict[int, frozenset[Sort]]) -> "Opening":
        tokens = question.tokens
        content = [place for place, token in enumerate(tokens) if _may_be_focus(token.word)]
        focus = tokens[content[0]].word if content else ""
        sorts = class_sorts.get(content[0], frozenset()) if content else frozenset()
        asks = OPENERS.get(tokens[0].word, "anything")
        if asks == "truth" and any(token.word in CHOICE_WORDS for token in tokens):
            return cls("", "anything", focus, frozenset())
        return cls(question.phrase(0, 2), asks, focus, sorts)


def _may_be_focus(word: str) -> bool:
    return not (word in FUNCTION_WORDS or word in OPERATOR_WORDS or (word,) in OPERATOR_PHRASES)


def root_features(opening: Opening, rule: Rule, sorts: Sequence[Sort]) -> Iterator[Feature]:
    kind = "truth" if rule is Rule.TRUTH else sorts[0].kind
    name = "truth" if rule is Rule.TRUTH else " ".join(sort.name for sort in sorts)
    yield "Asks", opening.asks, kind
    yield "OpeningSort", opening.words, name
    yield "FirstWordSort", opening.words.partition(" ")[0], name
    yield "FocusSort", opening.focus, name
    if opening.focus_sorts and rule is not Rule.TRUTH and opening.asks != "number":
        yield "Focus", "kept" if opening.focus_sorts.issuperset(sorts) else "lost"


def answer_features(question: Question, denotation: Denotation) -> tuple[Feature, ...]:
    if len(denotation) != 1:
        return (("Answer", "many" if len(denotation) else "empty"),)
    (value,) = denotation
    if type(value) is int and not value:
        return ("Answer", "empty"), ("Answer", "zero")
    is_echo = isinstance(value, Entity) and any(value in m.values for m in question.mentions)
    return (("Answer", "echo" if is_echo else "one"),)
