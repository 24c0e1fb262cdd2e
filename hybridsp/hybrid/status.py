"""Whether the best reading can be given as the answer, and if not, why."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from hybridsp.hybrid.candidates import Reading
from hybridsp.hybrid.doubts import Habits, Inspection
from hybridsp.hybrid.ranking import used_words
from hybridsp.lexicon import Question

MIN_CONFIDENCE = 0.7


class Status(StrEnum):
    ANSWERED = "answered"
    UNSURE = "unsure"
    UNKNOWN_ENTITY = "unknown_entity"
    NO_PARSE = "no_parse"


class Verdict(NamedTuple):
    status: Status
    reason: str | None = None


def judge(readings: Sequence[Reading], inspection: Inspection | None, habits: Habits) -> Verdict:
    """With no facts there is no `inspection`, and confidence alone decides."""
    if inspection and (verdict := _objection(readings, inspection, habits)):
        return verdict
    if not readings:
        return Verdict(Status.NO_PARSE, "no well-typed form was found")
    if readings[0].confidence < MIN_CONFIDENCE:
        return Verdict(Status.UNSURE, "other readings are likely too")
    return Verdict(Status.ANSWERED)


def _objection(
    readings: Sequence[Reading], inspection: Inspection, habits: Habits
) -> Verdict | None:
    question = inspection.question
    strange = inspection.strange_words(habits.plain_words)
    if name := _unknown_name(question, strange, habits.capitals_mark_names):
        return Verdict(Status.UNKNOWN_ENTITY, f'nothing is named "{name}"')
    if not readings:
        return None
    form = readings[0].best.form
    named = used_words(question, form)
    if unused := [f'"{question.tokens[place].text}"' for place in strange if place not in named]:
        return Verdict(Status.UNSURE, f"the form may not account for {', '.join(unused)}")
    for doubt in inspection.doubts(form):
        if doubt.key not in habits.idle_doubts:
            return Verdict(Status.UNSURE, doubt.reason)
    return None


def _unknown_name(question: Question, strange: Sequence[int], capitals_mark_names: bool) -> str:
    """The strange words that are written as a name is, and are linked to nothing."""
    tokens = question.tokens
    if not capitals_mark_names or not any(token.text.islower() for token in tokens):
        return ""
    linked = {place for mention in question.mentions for place in range(mention.start, mention.end)}
    unlinked = (place for place in strange if place and place not in linked)
    return " ".join(tokens[place].text for place in unlinked if tokens[place].text[0].isupper())
