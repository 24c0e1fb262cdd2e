"""From examples to lessons: link each question, and read and execute its form if that is wanted."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from hybridsp.data import Example, GoldAnswer
from hybridsp.errors import FileError, FormError, HybridspError, ServerError
from hybridsp.execution import Executor
from hybridsp.hybrid.model import Grounding
from hybridsp.kb import KnowledgeBase
from hybridsp.logic.canonical import canonical
from hybridsp.logic.terms import Const, Term, map_children
from hybridsp.logic.values import Entity
from hybridsp.notation import read
from hybridsp.progress import log
from hybridsp.training.audit import audit
from hybridsp.training.lessons import Lesson

# Any large corpus has a few forms beyond the logic. More suggest the wrong file or notation.
_MAX_UNUSABLE_SHARE = 0.05
_MAX_SHOWN = 50
_EMPTY_OR_TRUTHS: list[list[int]] = [[], [0], [True], [False]]


def from_answers(examples: Sequence[Example], grounding: Grounding) -> list[Lesson]:
    """No form is ever read."""
    return _audited(examples, lambda example: _by_answer(example, grounding), grounding)


def from_forms(examples: Sequence[Example], grounding: Grounding, notation: str) -> list[Lesson]:
    """The answer is what the form gives, whatever the example says."""
    return _audited(examples, lambda one: _by_form(one, grounding, notation, None), grounding)


def for_scoring(
    examples: Sequence[Example], grounding: Grounding, notation: str | None
) -> list[Lesson | None]:
    """An example's own answer stands. Its form is read if it must be, or the notation is known.

    None stands for an example that cannot be read.
    """

    def prepare(example: Example) -> Lesson:
        has_answer = example.answer is not None and grounding.kb is not None
        if has_answer and not (notation and example.form):
            return _by_answer(example, grounding)
        if example.form is None and grounding.kb:
            raise FileError('there is no "answer" and no "form"')
        answer = GoldAnswer(example.answer or ()) if has_answer else None
        return _by_form(example, grounding, notation or "lambda", answer)

    return _each(examples, prepare, "count as wrong")


def _audited(
    examples: Sequence[Example], prepare: Callable[[Example], Lesson], grounding: Grounding
) -> list[Lesson]:
    lessons = _each(examples, prepare, "are left out")
    taught = [(one, lesson) for one, lesson in zip(examples, lessons, strict=True) if lesson]
    if findings := list(audit(taught, grounding.kb)):
        log.warning("Check these examples, which are used as they are:\n%s", _listing(findings))
    return [lesson for _, lesson in taught]


def _each(
    examples: Sequence[Example], prepare: Callable[[Example], Lesson], fate: str
) -> list[Lesson | None]:
    lessons: list[Lesson | None] = []
    problems = []
    for example in examples:
        try:
            lessons.append(prepare(example))
        except ServerError:  # the example is not to blame
            raise
        except HybridspError as error:
            lessons.append(None)
            part = "in the form, " if isinstance(error, FormError) else ""
            problems.append((example, f"{part}{error}"))
    shown = _listing(problems)
    if len(problems) > _MAX_UNUSABLE_SHARE * len(examples):
        raise FileError(shown)
    if problems:
        log.warning("%d examples cannot be used, and %s:\n%s", len(problems), fate, shown)
    return lessons


def _listing(problems: Sequence[tuple[Example, str]]) -> str:
    lines = [f"{one.place or repr(one.question)}: {problem}" for one, problem in problems]
    more = [f"and {len(lines) - _MAX_SHOWN} more"] if len(lines) > _MAX_SHOWN else []
    return "\n".join(lines[:_MAX_SHOWN] + more)


def _by_answer(example: Example, grounding: Grounding) -> Lesson:
    if example.answer is None:
        raise FileError('there is no "answer"')
    question, answer = grounding.linker.link(example.question), GoldAnswer(example.answer)
    is_vague = grounding.kb is not None and _is_vague(answer, grounding.kb)
    return Lesson(question, answer, None, example.type, example.mentions, is_vague)


def _is_vague(answer: GoldAnswer, kb: KnowledgeBase) -> bool:
    """Nothing, zero, yes, no, or everything of a sort."""
    codes = kb.schema.sort_codes
    as_large = np.flatnonzero(kb.schema.sort_sizes == len(answer))
    sorts = (kb.shown(np.flatnonzero(codes == sort)) for sort in as_large)
    return any(map(answer.matches, _EMPTY_OR_TRUTHS)) or any(map(answer.matches, sorts))


def _by_form(
    example: Example, grounding: Grounding, notation: str, answer: GoldAnswer | None
) -> Lesson:
    if example.form is None:
        raise FileError('there is no "form"')
    question = grounding.linker.link(example.question)
    form = read(example.form, notation, grounding.kb)
    if grounding.kb is None and example.entities:  # a question can give a name, but never an id
        form = canonical(_by_name(form, example.entities))
    if answer is None and grounding.kb:
        answer = GoldAnswer(Executor(grounding.kb).execute(form).answer())
    return Lesson(question, answer, form, example.type, example.mentions)


def _by_name(term: Term, names: Mapping[str, str]) -> Term:
    match term:
        case Const(Entity(id_)) if id_ in names:
            return Const(Entity(" ".join(names[id_].split())))
    return map_children(term, lambda child: _by_name(child, names))
