"""Where the DCS parser's training starts, which depends on whether the questions are English."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from hybridsp.dcs.features import SAME, is_general
from hybridsp.dcs.grammar import Rule
from hybridsp.dcs.prior import PRIOR
from hybridsp.lexicon import Question, Source
from hybridsp.lexicon.glossary import is_english
from hybridsp.scoring import Feature, Weights

_COMMON_WORD_SHARE = 0.25
_IDLENESS_OF_A_COMMON_WORD = 2.0
# The general lexicon lists none of the words, so any of them may be an operator.
_FOREIGN: dict[Feature, float] = {
    ("Source", "operator", Source.OPEN): -2.5,
    ("Rel", Rule.RANK, SAME): 2.0,
}
# With every word open to every meaning, the costs of size alone keep a beam from filling with
# large, arbitrary trees. Fixed, they leave the learner to make particular words cheap.
_COSTS_OF_SIZE = frozenset(
    {"PredHit", "Source", "Skip", "TraceHit", "Guess", "SkipClass", "Path", "Traced", "Bridge"}
    | {"Link", "Head", "Operand", "Gap", "Evidence", "LeftOut"}
)
# What hundreds of questions taught of English should not be undone by a handful.
_FIRMNESS_OF_ENGLISH = 8.0


class Start(NamedTuple):
    prior: Weights
    firmness: Callable[[Feature], float]
    """How strongly each weight is held to the prior."""
    max_rivals: float = 60
    """Wrong meanings kept for a question. Where the prior ranks well, later ones teach nothing."""
    caution: float = 25.0
    """Over the number of lessons, the least L2 penalty: a handful must not undo a good prior."""


def english_start(weights: Weights) -> Start:
    return Start(weights, lambda feature: _FIRMNESS_OF_ENGLISH if is_general(feature) else 1.0)


def start_for(questions: Sequence[Question], english: Weights) -> Start:
    tokens = [token for question in questions for token in question.tokens]
    if is_english(questions):
        is_glossed = any(token.foreign not in ("", token.word) for token in tokens)
        return Start(english, lambda _: 1.0) if is_glossed else english_start(english)
    # The commonest words of any language are its function words.
    idle: dict[Feature, float] = {
        ("SkipWord", stem): _IDLENESS_OF_A_COMMON_WORD
        for stem, count in Counter(token.stem for token in tokens).items()
        if count >= _COMMON_WORD_SHARE * len(questions)
    }
    return Start(Weights(PRIOR | _FOREIGN | idle), _foreign_firmness, max_rivals=inf, caution=0)


def _foreign_firmness(feature: Feature) -> float:
    return inf if feature[0] in _COSTS_OF_SIZE else 1.0
