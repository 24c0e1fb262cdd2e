"""Scores of a model on examples: accuracy, failures by stage, and the tables of Shao et al."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from hybridsp.logic.templates import template
from hybridsp.logic.terms import Term, constants

OVERALL = "overall"

_BANDS = 10
_FORM_TOKEN = re.compile(r"[()∧∨¬,λ∃∀]|[^\s()∧∨¬,λ∃∀]+")


class Failure(StrEnum):
    UNREACHABLE = "unreachable"  # not even a far wider search finds a right form
    LOST = "lost_from_beam"  # the wider search does
    MISRANKED = "misranked"  # a right form is among the candidates, but is not the answer given
    NOT_PROPOSED = "not_proposed"  # either of the first two, where no wider search was made


class FormMark(NamedTuple):
    """Which parts of the best form are those of the example's own."""

    type: str
    pattern: bool = False
    entities: bool = False
    whole: bool = False
    tokens: bool = False

    @classmethod
    def of(cls, type_: str, best: Term, gold: Term, best_text: str, gold_text: str) -> "FormMark":
        return cls(
            type_,
            template(best) == template(gold),
            set(constants(best)) == set(constants(gold)),
            best == gold,
            _tokens(best_text) == _tokens(gold_text),
        )


class Mark(NamedTuple):
    """How the model did on one example. None stands for what the example or the model lacks."""

    failure: Failure | None
    is_answered: bool = False
    form: FormMark | None = None
    has_right_type: bool | None = None
    has_right_mentions: bool | None = None
    confidence: float = 0.0
    alone: Mapping[str, bool] = MappingProxyType({})
    """For each proposer, whether its own best answer is right."""


@dataclass(frozen=True)
class FormScores:
    """A row of Table 8."""

    examples: int
    pattern: float
    entity: float
    form: float

    @classmethod
    def of(cls, marks: Sequence[FormMark]) -> "FormScores":
        parts = zip(*((mark.pattern, mark.entities, mark.whole) for mark in marks), strict=True)
        return cls(len(marks), *(sum(part) / len(marks) for part in parts))


@dataclass(frozen=True)
class Report:
    """Shares run from 0 to 1, and are None where there is nothing to take a share of."""

    examples: int
    accuracy: float
    """Of the answer or, with no facts, of the form. An `unsure` best guess counts."""
    oracle_accuracy: float
    """How often some candidate is right."""
    exact_match: float | None
    token_match: float | None
    """How often the best form is written just as the example writes it."""
    answered: float
    """How often the status is `answered`."""
    answered_accuracy: float | None
    calibration_error: float
    """The mean gap between confidence and accuracy, over ten bands of confidence."""
    proposers: dict[str, float]
    """The accuracy that each would have alone."""
    failures: dict[str, int]
    type_accuracy: float | None
    mention_accuracy: float | None
    """How often the network marks all of a question's mentions, and nothing else."""
    consistency: float | None
    """BLEU-4 between the forms of paraphrases."""
    chance_consistency: float | None
    """The same between unrelated questions. One form for every question would score 1 in both."""
    by_type: dict[str, FormScores]

    @classmethod
    def of(
        cls, marks: Sequence[Mark], paraphrase_forms: Sequence[tuple[str, str]] = ()
    ) -> "Report":
        failures = Counter(mark.failure for mark in marks)
        forms = [mark.form for mark in marks if mark.form]
        types = {name: [f for f in forms if f.type == name] for name in {f.type for f in forms}}
        groups = [*sorted(types.items()), (OVERALL, forms)]
        kinds = [kind for kind in Failure if kind is not Failure.NOT_PROPOSED or failures[kind]]
        return cls(
            examples=len(marks),
            accuracy=failures[None] / len(marks),
            oracle_accuracy=(failures[None] + failures[Failure.MISRANKED]) / len(marks),
            exact_match=_share(form.whole for form in forms),
            token_match=_share(form.tokens for form in forms),
            answered=sum(mark.is_answered for mark in marks) / len(marks),
            answered_accuracy=_share(mark.failure is None for mark in marks if mark.is_answered),
            calibration_error=_calibration_error(marks),
            proposers={
                name: sum(mark.alone.get(name, False) for mark in marks) / len(marks)
                for name in sorted({name for mark in marks for name in mark.alone})
            },
            failures={failure.value: failures[failure] for failure in kinds},
            type_accuracy=_share(mark.has_right_type for mark in marks),
            mention_accuracy=_share(mark.has_right_mentions for mark in marks),
            consistency=bleu_4(paraphrase_forms) if paraphrase_forms else None,
            chance_consistency=bleu_4(_mismatched(paraphrase_forms)) if paraphrase_forms else None,
            by_type={name: FormScores.of(group) for name, group in groups if group},
        )


def bleu_4(pairs: Iterable[tuple[str, str]]) -> float:
    """Table 7: of the second forms against the first, over the whole corpus."""
    from nltk.translate.bleu_score import corpus_bleu

    firsts, seconds = zip(*pairs, strict=True)
    with warnings.catch_warnings(action="ignore"):  # that a score is 0
        return float(corpus_bleu([[_tokens(text)] for text in firsts], list(map(_tokens, seconds))))


def _calibration_error(marks: Sequence[Mark]) -> float:
    gaps: dict[int, float] = defaultdict(float)
    for mark in marks:
        band = min(int(mark.confidence * _BANDS), _BANDS - 1)
        gaps[band] += mark.confidence - (mark.failure is None)
    return sum(map(abs, gaps.values())) / len(marks)


def _mismatched(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each first with the second from half a list away, since neighbours are often related."""
    return [(first, pairs[n - len(pairs) // 2][1]) for n, (first, _) in enumerate(pairs)]


def _tokens(text: str) -> list[str]:
    return _FORM_TOKEN.findall(text)


def _share(outcomes: Iterable[bool | None]) -> float | None:
    counts = Counter(outcome for outcome in outcomes if outcome is not None)
    return counts[True] / counts.total() if counts else None
