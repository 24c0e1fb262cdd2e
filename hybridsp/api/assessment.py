"""Evaluating a model on examples."""

from collections.abc import Sequence
from os import PathLike

from hybridsp.api.knowledge import KnowledgeSource, StrPath
from hybridsp.api.parsing import Parser
from hybridsp.data import Example, read_examples
from hybridsp.errors import HybridspError
from hybridsp.evaluation import Failure, Mark, Report
from hybridsp.hybrid import Model, Status
from hybridsp.hybrid.candidates import checked
from hybridsp.logic.terms import Term
from hybridsp.progress import track
from hybridsp.training import preparation
from hybridsp.training.lessons import Lesson


def evaluate(
    model: Parser | StrPath | None,
    data: StrPath | Sequence[Example],
    *,
    kb: KnowledgeSource | None = None,
    notation: str | None = None,
) -> Report:
    """Score raw questions. Forms are read in `notation`, or else in that of the training forms."""
    if isinstance(model, Parser) and kb is not None:
        raise HybridspError("a loaded parser has its facts; give kb to Parser.load instead")
    parser = model if isinstance(model, Parser) else Parser.load(model, kb)
    examples = read_examples(data) if isinstance(data, str | PathLike) else data
    if not examples:
        raise HybridspError("there are no examples")
    lessons = preparation.for_scoring(
        examples, parser.model.grounding, notation or parser.model.notation
    )
    return Report.of([_mark(parser.model, lesson) for lesson in track(lessons, "Evaluating")])


def _mark(model: Model, lesson: Lesson) -> Mark:
    def is_right(form: Term) -> bool:
        denotation = checked(form, {}, model.grounding.executor).denotation
        if lesson.answer is None or model.grounding.kb is None:
            return form == lesson.form
        return denotation is not None and lesson.answer.matches(denotation.items())

    parse = model.parse(lesson.question.text)
    status = parse.verdict.status
    forms = [reading.best.form for reading in parse.readings]
    given = forms[0] if forms and status is not Status.UNKNOWN_ENTITY else None
    if given and is_right(given):
        failure = None
    elif any(map(is_right, forms)):
        failure = Failure.MISRANKED
    elif any(proposer.reaches(lesson.question, is_right) for proposer in model.proposers):
        failure = Failure.LOST
    else:
        failure = Failure.UNREACHABLE
    return Mark(failure, status is Status.ANSWERED, given == lesson.form if lesson.form else None)
