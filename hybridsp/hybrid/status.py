"""Whether the best reading can be given as the answer, and if not, why."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from hybridsp.hybrid.candidates import Reading
from hybridsp.hybrid.doubts import Habits, Inspection
from hybridsp.logic.terms import Term

# A raw share is spread over many harmless variants, while a calibrated one is a true chance.
MIN_CONFIDENCE = 0.7
MIN_CALIBRATED_CONFIDENCE = 0.85
_WORTH_A_THOUGHT = 0.1


class Status(StrEnum):
    ANSWERED = "answered"
    UNSURE = "unsure"
    UNKNOWN_ENTITY = "unknown_entity"
    NO_PARSE = "no_parse"


class Verdict(NamedTuple):
    status: Status
    reason: str | None = None


def judge(
    readings: Sequence[Reading],
    inspection: Inspection | None,
    habits: Habits,
    min_confidence: float = MIN_CONFIDENCE,
) -> Verdict:
    """With no facts there is no `inspection`, and confidence alone decides."""
    if inspection and (verdict := _objection(readings, inspection, habits)):
        return verdict
    if not readings:
        return Verdict(Status.NO_PARSE, "no well-typed form was found")
    if readings[0].confidence < min_confidence:
        return Verdict(Status.UNSURE, "other readings are likely too")
    return Verdict(Status.ANSWERED)


def _objection(
    readings: Sequence[Reading], inspection: Inspection, habits: Habits
) -> Verdict | None:
    question = inspection.question
    if habits.capitals_mark_names and (name := inspection.unknown_name(habits.plain_words)):
        return Verdict(Status.UNKNOWN_ENTITY, f'nothing is named "{name}"')
    if not readings:
        return None
    form = readings[0].best.form
    for doubt in inspection.doubts(form, _rivals(readings)):
        if doubt.key not in habits.idle_doubts:
            return Verdict(Status.UNSURE, doubt.reason)
    if places := inspection.unexplained_words(form, habits.plain_words):
        unused = ", ".join(f'"{question.tokens[place].text}"' for place in places)
        return Verdict(Status.UNSURE, f"the form may not account for {unused}")
    return None


def _rivals(readings: Sequence[Reading]) -> list[Term]:
    return [
        reading.best.form
        for reading in readings[1:]
        if reading.confidence >= _WORTH_A_THOUGHT and reading.best.denotation
    ]
