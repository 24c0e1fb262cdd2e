"""From examples to lessons: link each question, and read and execute its form if that is wanted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hybridsp.data import Example, GoldAnswer
from hybridsp.errors import FileError, FormError, HybridspError
from hybridsp.execution import Executor
from hybridsp.hybrid.model import Grounding
from hybridsp.notation import read
from hybridsp.training.lessons import Lesson


def from_answers(examples: Sequence[Example], grounding: Grounding) -> list[Lesson]:
    """No form is ever read."""
    return [_by_answer(example, grounding) for example in examples]


def from_forms(examples: Sequence[Example], grounding: Grounding, notation: str) -> list[Lesson]:
    """The answer is what the form gives, whatever the example says."""
    return [_by_form(example, grounding, notation, None) for example in examples]


def for_scoring(
    examples: Sequence[Example], grounding: Grounding, notation: str | None
) -> list[Lesson]:
    """An example's own answer stands. Its form is read if it must be, or the notation is known."""
    lessons = []
    for example in examples:
        has_answer = example.answer is not None and grounding.kb is not None
        if has_answer and not (notation and example.form):
            lessons.append(_by_answer(example, grounding))
        elif example.form is None and grounding.kb:
            raise FileError(f'{_place(example)}: there is no "answer" and no "form"')
        else:
            answer = GoldAnswer(example.answer or ()) if has_answer else None
            lessons.append(_by_form(example, grounding, notation or "lambda", answer))
    return lessons


def _by_answer(example: Example, grounding: Grounding) -> Lesson:
    with _blaming(example):
        if example.answer is None:
            raise FileError('there is no "answer"')
        question = grounding.linker.link(example.question)
    return Lesson(question, GoldAnswer(example.answer), None, example.type, example.mentions)


def _by_form(
    example: Example, grounding: Grounding, notation: str, answer: GoldAnswer | None
) -> Lesson:
    with _blaming(example):
        if example.form is None:
            raise FileError('there is no "form"')
        question = grounding.linker.link(example.question)
        form = read(example.form, notation, grounding.kb)
        if answer is None and grounding.kb:
            answer = GoldAnswer(Executor(grounding.kb).execute(form).answer())
    return Lesson(question, answer, form, example.type, example.mentions)


def _place(example: Example) -> str:
    return example.place or repr(example.question)


@contextmanager
def _blaming(example: Example) -> Iterator[None]:
    try:
        yield
    except FormError as error:
        raise FileError(f"{_place(example)}: in the form, {error}") from error
    except HybridspError as error:
        raise FileError(f"{_place(example)}: {error}") from error
