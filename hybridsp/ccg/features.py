"""The features of a parse: of its words, of its steps, and of its answer."""

from collections.abc import Mapping

from hybridsp.ccg.categories import arity
from hybridsp.ccg.rules import Rule, Shape
from hybridsp.ccg.senses import Head, Sense, Symbol, symbol_name
from hybridsp.ccg.steps import Step
from hybridsp.execution import Denotation
from hybridsp.lexicon import Match, Mention, Question, Source
from hybridsp.lexicon.general import FUNCTION_WORDS
from hybridsp.scoring import Feature, Weights

UNTRIGGERED = "none"

PRIOR = Weights(
    {
        ("symbol",): -1.0,
        ("source", Source.NAME): 3.0,
        ("source", Source.GENERAL): 2.0,
        ("source", Source.PART): 1.5,
        ("source", Source.SIMILAR): 1.5,
        ("source", Source.OPEN): -0.5,
        ("source", UNTRIGGERED): -1.0,
        ("listed",): 2.0,
        ("empty", "content"): -0.5,
        ("match", Match.EXACT): 3.0,
        ("match", Match.LITERAL): 3.0,
        ("match", Match.YEAR): 3.0,
        ("match", Match.CASELESS): 2.0,
        ("match", Match.KEY): 1.0,
        ("match", Match.COMMON): -1.0,
        ("rule", Rule.FORWARD_COMPOSITION): -2.0,
        ("rule", Rule.BACKWARD_COMPOSITION): -2.0,
        ("rule", Rule.FORWARD_RAISING): -0.5,
        ("rule", Rule.BACKWARD_RAISING): -0.5,
        ("rule", Rule.TYPE_SHIFT): -0.5,
        ("rule", Rule.DISHARMONIC_FORWARD): -1.5,
        ("rule", Rule.DISHARMONIC_BACKWARD): -1.5,
        ("inserted",): -1.0,
        ("answer", "empty"): -1.0,
    }
)
"""What is believed before training: names and triggers mean what they say, in strict CCG."""


def lexeme_feature(stems: str, symbol: Symbol) -> Feature:
    return "lexeme", stems, symbol_name(symbol)


def empty_word_feature(stem: str) -> Feature:
    return "empty word", stem


class Span:
    """Some words of a question, as the features of their senses see them."""

    def __init__(self, question: Question, start: int, end: int) -> None:
        tokens = question.tokens
        self._words = question.phrase(start, end)
        self._stems = " ".join(token.stem for token in tokens[start:end])
        self._before = tokens[start - 1].stem if start else "^"
        self._after = tokens[end].stem if end < len(tokens) else "$"

    def as_empty(self) -> list[Feature]:
        return [
            ("empty", "function" if self._words in FUNCTION_WORDS else "content"),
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

    def as_lexeme(self, sense: Sense, sources: Mapping[Symbol, Source]) -> list[Feature]:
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
            name = symbol_name(symbol)
            features += [
                ("symbol",),
                ("source", sources.get(symbol, UNTRIGGERED)),
                lexeme_feature(self._stems, symbol),
                ("lexeme after", self._before, self._stems, name),
                ("lexeme before", self._stems, self._after, name),
            ]
        return features


def step_features(step: Step, functor: Head, argument: Head) -> list[Feature]:
    rules = step.rule, step.functor.rule, step.argument.rule
    features: list[Feature] = [("rule", rule) for rule in rules if rule]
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


def answer_features(
    question: Question, shape: Shape, head: Head, denotation: Denotation
) -> list[Feature]:
    size = ("empty", "one", "many")[min(len(denotation), 2)]
    return [
        ("answer", size),
        ("root", head.template),
        ("answer of", head.template, size),
        *(("asks for", question.phrase(0, length), shape.sorts) for length in (1, 2)),
    ]
