"""The features of a parse: of its words, of its steps, and of its answer."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from hybridsp.ccg.categories import Slash, arity
from hybridsp.ccg.chart import Branch
from hybridsp.ccg.rules import Rule, Shape
from hybridsp.ccg.senses import Head, Sense, Symbol, symbol_name
from hybridsp.ccg.steps import Step
from hybridsp.execution import Denotation
from hybridsp.lexicon import Match, Mention, Question, Source
from hybridsp.lexicon.general import FUNCTION_WORDS, OPENERS
from hybridsp.logic.values import Kind
from hybridsp.scoring import Feature, Weights

UNTRIGGERED = "none"

PRIOR = Weights(
    {
        ("symbol",): -1.0,
        ("source", Source.NAME): 3.0,
        ("source", Source.GENERAL): 2.0,
        ("source", Source.PART): 1.5,
        ("source", Source.SIMILAR): 1.5,
        ("source", Source.RELATED): 0.5,
        ("source", Source.OPEN): -0.5,
        ("source", UNTRIGGERED): -1.0,
        ("guess",): -1.0,
        ("listed",): 2.0,
        ("empty", "content"): -0.5,
        ("match", Match.EXACT): 3.0,
        ("match", Match.LITERAL): 3.0,
        ("match", Match.YEAR): 3.0,
        ("match", Match.CASELESS): 2.0,
        ("match", Match.KEY): 1.0,
        ("match", Match.PARTIAL): 1.0,
        ("match", Match.TYPO): 0.5,
        ("match", Match.COMMON): -1.0,
        ("rule", Rule.FORWARD_COMPOSITION): -2.0,
        ("rule", Rule.BACKWARD_COMPOSITION): -2.0,
        ("rule", Rule.FORWARD_RAISING): -0.5,
        ("rule", Rule.BACKWARD_RAISING): -0.5,
        ("rule", Rule.TYPE_SHIFT): -0.5,
        ("rule", Rule.DISHARMONIC_FORWARD): -1.5,
        ("rule", Rule.DISHARMONIC_BACKWARD): -1.5,
        ("inserted",): -1.0,
        ("ill-sorted",): -5.0,
        ("answer", "empty"): -1.0,
    }
)
"""What is believed before training: names and triggers mean what they say, in strict CCG."""


def lexeme_feature(stems: str, symbol: Symbol) -> Feature:
    return "lexeme", stems, symbol_name(symbol)


def empty_word_feature(stem: str) -> Feature:
    return "empty word", stem


class Context(NamedTuple):
    """A question, with what is known of its words before the lexicon is opened."""

    question: Question
    triggered: Mapping[tuple[int, int], Mapping[Symbol, Source]]
    """For each span, the symbols that it triggers and why."""
    new: Container[int]
    """The places of the words that training did not see."""


class Span:
    """Some words of a question, as the features of their senses see them."""

    def __init__(self, context: Context, start: int, end: int) -> None:
        tokens = context.question.tokens
        self._words = context.question.phrase(start, end)
        self._stems = " ".join(token.stem for token in tokens[start:end])
        self._before = tokens[start - 1].stem if start else "^"
        self._after = tokens[end].stem if end < len(tokens) else "$"
        self._sources = context.triggered.get((start, end), {})
        self._is_new = start in context.new

    def as_empty(self) -> list[Feature]:
        kind = "function" if self._words in FUNCTION_WORDS else "content"
        return [
            ("empty", kind),
            empty_word_feature(self._stems),
            ("empty after", self._before, self._stems),
            ("empty before", self._stems, self._after),
        ]

    def as_name(self, mention: Mention, sense: Sense) -> list[Feature]:
        label = sense.head.label
        return [
            ("match", mention.match),
            ("sense", label),
            ("entry", self._words, label),
            ("template after", self._before, label),
            ("template before", label, self._after),
        ]

    def as_listed(self, sense: Sense) -> list[Feature]:
        return [("listed",), ("entry", self._words, sense.head.label)]

    def as_lexeme(self, sense: Sense) -> list[Feature]:
        template, label = sense.head
        features: list[Feature] = [
            ("template", template),
            ("sense", label),
            ("entry", self._words, label),
            ("word template", self._words, template),
            ("template after", self._before, template),
            ("template before", template, self._after),
        ]
        for symbol in sense.symbols:
            name, source = symbol_name(symbol), self._sources.get(symbol, UNTRIGGERED)
            if self._is_new and source is Source.OPEN:
                features += [("guess",), ("guess", template), ("guess", name)]
            features += [
                ("symbol",),
                ("source", source),
                lexeme_feature(self._stems, symbol),
                ("lexeme after", self._before, self._stems, name),
                ("lexeme before", self._stems, self._after, name),
            ]
        return features


def step_features(step: Step, functor: Head, argument: Head) -> list[Feature]:
    rules = step.rule, step.functor.rule, step.argument.rule
    features: list[Feature] = [("rule", rule) for rule in rules if rule]
    if step.is_ill_sorted:
        features += [("ill-sorted",), ("ill-sorted", functor.label)]
    if shift := step.functor.shift:
        features += [("inserted",)] * len(shift.symbols)
        features += [("sense", shift.head.label), *_dependency(shift.head, "shifts", functor)]
        functor = shift.head
    place = f"{step.rule} {arity(step.result.category)}"
    sorts = step.argument.shape.sorts
    return [
        *features,
        *_dependency(functor, place, argument),
        ("template takes sorts", functor.template, place, sorts),
        ("sense takes sorts", functor.label, place, sorts),
    ]


def _dependency(functor: Head, place: str, argument: Head) -> list[Feature]:
    return [
        ("template takes", functor.template, place, argument.template),
        ("sense takes", functor.label, place, argument.label),
    ]


def attachment_features(branch: Branch) -> list[Feature]:
    """The nearest word that a functor passes over to take a whole phrase.

    The chart cannot see it, so it only helps to rank complete parses.
    """
    leaves = branch.argument.leaves()
    if len(leaves) == 1 or branch.step.side is Slash.FORWARD:
        return []
    nearest = leaves[-1].sense.head.template
    return [("passes", nearest), ("template passes", branch.functor.head.template, nearest)]


def answer_features(
    question: Question, shape: Shape, head: Head, denotation: Denotation
) -> list[Feature]:
    size = _size(denotation)
    opener = OPENERS.get(question.tokens[0].word, "")
    kind = shape.sorts if shape.sorts in (*Kind, "truth") else Kind.ENTITY
    return [
        ("answer", size),
        ("root", head.template),
        ("answer of", head.template, size),
        ("opener", opener, kind),
        *(("asks for", question.phrase(0, length), shape.sorts) for length in (1, 2)),
    ]


def _size(denotation: Denotation) -> str:
    if len(denotation) != 1:
        return "many" if denotation else "empty"
    return "zero" if list(denotation) == [0] else "one"
