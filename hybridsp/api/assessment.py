"""Evaluating a model on examples."""

from collections.abc import Sequence
from functools import partial

from hybridsp.api.examples import ExampleSource, open_examples
from hybridsp.api.knowledge import KnowledgeSource, StrPath
from hybridsp.api.parsing import Parser
from hybridsp.data import Example, read_paraphrases
from hybridsp.errors import HybridspError, InexpressibleError, QuestionError
from hybridsp.evaluation import Failure, FormMark, Mark, Report
from hybridsp.hybrid import Model, Status, ranking
from hybridsp.hybrid.candidates import denotation_of
from hybridsp.logic.templates import question_type
from hybridsp.logic.terms import Term
from hybridsp.notation import write
from hybridsp.progress import track
from hybridsp.training import preparation
from hybridsp.training.lessons import Lesson


def evaluate(
    model: Parser | StrPath | None,
    data: ExampleSource,
    *,
    kb: KnowledgeSource | None = None,
    notation: str | None = None,
    paraphrases: StrPath | None = None,
    quick: bool = False,
) -> Report:
    """Score raw questions. Forms are read in `notation`, or else in that of the training forms.

    Unless `quick`, a question with no right candidate is searched again, far more widely.
    """
    if isinstance(model, Parser) and kb is not None:
        raise HybridspError("a loaded parser has its facts; give kb to Parser.load instead")
    trained = (model if isinstance(model, Parser) else Parser.load(model, kb)).model
    if not (examples := open_examples(data)):
        raise HybridspError("there are no examples")
    pairs = read_paraphrases(paraphrases) if paraphrases else []
    notation = notation or trained.notation
    lessons = preparation.for_scoring(examples, trained.grounding, notation)
    marker = _Marker(trained, notation or "lambda", quick)
    read_ahead = trained.read_ahead(examples, lambda example: example.question)
    marks = list(map(marker.mark, track(read_ahead, "Evaluating", len(examples)), lessons))
    return Report.of(marks, marker.forms_of(pairs))


class _Marker:
    def __init__(self, model: Model, notation: str, is_quick: bool) -> None:
        self._model = model
        self._is_quick = is_quick
        self._notation = notation
        self._kb = model.grounding.kb

    def mark(self, example: Example, lesson: Lesson | None) -> Mark:
        if lesson is None:
            unread = FormMark(example.type or "unreadable") if example.form else None
            return Mark(Failure.UNREACHABLE, form=unread)
        parse = self._model.parse(example.question)
        status = parse.verdict.status
        forms = [reading.best.form for reading in parse.readings]
        best = forms[0] if forms and status is not Status.UNKNOWN_ENTITY else None
        type_, form = example.type, None
        if lesson.form:
            roles = self._kb.schema.event_roles if self._kb else ()
            form = FormMark(type_ := type_ or str(question_type(lesson.form, roles)))
            if best:
                form = FormMark.of(type_, best, lesson.form, self._write(best), example.form or "")
        pooled = [candidate for reading in parse.readings for candidate in reading.candidates]
        choices = {p.name: ranking.choice_of(p.name, pooled) for p in self._model.proposers}
        return Mark(
            self._failure(lesson, best, forms),
            status is Status.ANSWERED,
            form,
            *self._mark_heads(lesson, type_),
            parse.readings[0].confidence if best else 0.0,
            {name: c is not None and self._is_right(lesson, c.form) for name, c in choices.items()},
        )

    def forms_of(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        if not pairs:
            return []
        questions = sorted({question for pair in pairs for question in pair})
        ahead = track(self._model.read_ahead(questions, str), "Paraphrases", len(questions))
        forms = {question: self._best_form(question) for question in ahead}
        return [(forms[first], forms[second]) for first, second in pairs]

    def _is_right(self, lesson: Lesson, form: Term) -> bool:
        if lesson.answer is None or self._kb is None:
            return form == lesson.form
        denotation = denotation_of(form, self._model.grounding.executor)
        return denotation is not None and lesson.answer.matches(denotation.items())

    def _failure(self, lesson: Lesson, best: Term | None, forms: Sequence[Term]) -> Failure | None:
        is_right = partial(self._is_right, lesson)
        if best and is_right(best):
            return None
        if any(map(is_right, forms)):
            return Failure.MISRANKED
        if self._is_quick:
            return Failure.NOT_PROPOSED
        reached = any(p.reaches(lesson.question, is_right) for p in self._model.proposers)
        return Failure.LOST if reached else Failure.UNREACHABLE

    def _mark_heads(self, lesson: Lesson, type_: str | None) -> tuple[bool | None, bool | None]:
        """Whether the network's type and mentions are right, where it learned them."""
        network = self._model.network
        if network is None:
            return None, None
        said, settings = network.assess(lesson.question, []), network.network.settings
        mentions = network.taught_mentions(lesson.question, lesson.form, lesson.mentions)
        return (
            said.type == type_ if type_ and settings.type_weight else None,
            said.mentions == mentions if mentions is not None and settings.tag_weight else None,
        )

    def _best_form(self, question: str) -> str:
        try:
            readings = self._model.parse(question).readings
        except QuestionError:
            return ""
        return self._write(readings[0].best.form) if readings else ""

    def _write(self, form: Term) -> str:
        try:
            return write(form, self._notation, self._kb)
        except InexpressibleError:
            return write(form, "lambda", self._kb)
