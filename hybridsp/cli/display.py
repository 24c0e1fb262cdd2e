"""How results look on a terminal, and as JSON."""

from __future__ import annotations

import json
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hybridsp.api import summaries

if TYPE_CHECKING:
    from hybridsp.api.forms import Execution
    from hybridsp.api.parsing import Result
    from hybridsp.execution import Answer
    from hybridsp.hybrid.explanation import Explanation

Row = tuple[str, str]

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_MAX_ITEMS_ON_A_LINE = 100


def safe(text: str) -> str:
    """Names come from users' files, and must not be able to steer a terminal."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def error(message: str) -> None:
    click.echo(f"Error: {safe(message)}", err=True)


def json_line(fields: Mapping[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False)


def show(text: str) -> None:
    """Print it, through the user's pager if it is a long answer that would scroll out of sight."""
    if _is_watched() and text.count("\n") > max(
        _MAX_ITEMS_ON_A_LINE, shutil.get_terminal_size()[1]
    ):
        click.echo_via_pager(text)
    else:
        click.echo(text)


def result(parsed: Result, *, with_question: bool = False, all_readings: bool = False) -> str:
    rows = [("question", parsed.question)] if with_question else []
    rows += [("taken as", parsed.understood_as)] if parsed.understood_as else []
    status = ("status", summaries.status_text(parsed))
    if parsed.form is None:
        rows.append(status)
    elif _is_listed(parsed.answer):  # the status must not lie 100,000 lines down
        rows += [*_form(parsed.form), status, *_answer(parsed.answer)]
    else:
        rows += [*_form(parsed.form), *_answer(parsed.answer), status]
    if parsed.explanation:
        rows += _evidence(parsed.explanation)
    rows += _runners_up(parsed, all_readings)
    return table(rows) + "\n" * with_question


def readings(explained: Result) -> str:
    """Numbered, each in English with its answer."""
    explanation = explained.explanation
    assert explanation
    english = [explanation.english, *(loser.english for loser in explanation.runners_up)]
    rows: list[Row] = []
    for place, one in enumerate(explained.candidates):
        answer = summaries.answer_text(one.answer, summaries.ITEMS_OF_A_RUNNER_UP)
        rows += _section(f"{place + 1} ({one.confidence:.2f})", [str(english[place]), answer])
    return table(rows or [("status", summaries.status_text(explained))])


def saved(example: Mapping[str, Any], path: Path) -> str:
    shown = dict(example)
    if "answer" in shown:
        shown["answer"] = summaries.answer_text(shown["answer"], summaries.ITEMS_OF_A_RUNNER_UP)
    return table([("saved to", str(path)), *shown.items()])


def execution(executed: Execution) -> str:
    return table([*_form(executed.form), *_answer(executed.answer)])


def table(rows: Iterable[Row]) -> str:
    rows = list(rows)
    width = max(len(name) for name, _ in rows)
    return safe("\n".join(f"{name:{width}}  {' '.join(text.splitlines())}" for name, text in rows))


def _is_watched() -> bool:
    return sys.stdout.isatty() and sys.stdin.isatty()


def _is_listed(answer: Answer | None) -> bool:
    return answer is not None and len(answer) > _MAX_ITEMS_ON_A_LINE and _is_watched()


def _form(form: str) -> Iterator[Row]:
    return _section("form", form.splitlines())


def _answer(answer: Answer | None) -> Iterator[Row]:
    if answer and _is_listed(answer):
        return _section("answer", [f"{len(answer):,} rows", *map(summaries.item_text, answer)])
    return _section("answer", [summaries.answer_text(answer)])


def _evidence(explanation: Explanation) -> Iterator[Row]:
    shares = (f"{name} {share:.2f}" for name, share in explanation.probabilities.items())
    if explanation.english:
        yield "english", explanation.english
        yield "sources", ", ".join(shares)
    yield from _section("words", summaries.word_lines(explanation))
    for name, tree in (("dcs tree", explanation.tree), ("ccg", explanation.derivation)):
        yield from _section(name, tree.lines() if tree else ())
    yield from _section("facts", summaries.fact_lines(explanation))
    yield from _section("rejected", explanation.rejected)


def _runners_up(parsed: Result, all_readings: bool) -> Iterator[Row]:
    for place, other in enumerate(parsed.candidates[1:]):
        lines = [other.form, summaries.answer_text(other.answer, summaries.ITEMS_OF_A_RUNNER_UP)]
        if parsed.explanation:
            loser = parsed.explanation.runners_up[place]
            lines[1:1] = [loser.english]
            lines.append(f"lost because {'; '.join(loser.reasons)}")
        if all_readings or parsed.explanation or other.confidence >= summaries.WORTH_A_MENTION:
            yield from _section(f"or ({other.confidence:.2f})", lines)


def _section(name: str, lines: Iterable[str]) -> Iterator[Row]:
    return (("" if number else name, line) for number, line in enumerate(lines))
