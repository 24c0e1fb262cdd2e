"""How results look on a terminal, and as JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from hybridsp.api.forms import Execution
    from hybridsp.api.parsing import Result
    from hybridsp.execution import Answer

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_WORTH_A_MENTION = 0.1
_ITEMS_OF_A_RUNNER_UP = 8


def safe(text: str) -> str:
    """Names come from users' files, and must not be able to steer a terminal."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def error(message: str) -> None:
    click.echo(f"Error: {safe(message)}", err=True)


def json_line(fields: Mapping[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False)


def result(parsed: Result, *, with_question: bool, all_readings: bool) -> str:
    rows = [("question", parsed.question)] if with_question else []
    status = str(parsed.status)
    if parsed.form is not None:
        rows += [("form", parsed.form), ("answer", _answer(parsed.answer))]
        status += f", confidence {parsed.confidence:.2f}"
    rows.append(("status", f"{status}: {parsed.reason}" if parsed.reason else status))
    for other in parsed.candidates[1:]:
        if all_readings or other.confidence >= _WORTH_A_MENTION:
            answer = _answer(other.answer, _ITEMS_OF_A_RUNNER_UP)
            rows += [(f"or ({other.confidence:.2f})", other.form), ("", answer)]
    rows += [("" if n else "evidence", line) for n, line in enumerate(parsed.explanation or ())]
    return table(rows) + "\n" * with_question


def execution(executed: Execution) -> str:
    return table([("form", executed.form), ("answer", _answer(executed.answer))])


def _answer(answer: Answer | None, limit: int | None = None) -> str:
    if answer is None:
        return "(no facts to run it on)"
    shown = [
        ("yes" if item else "no") if isinstance(item, bool) else item for item in answer[:limit]
    ]
    if len(shown) < len(answer):
        shown.append(f"and {len(answer) - len(shown)} more")
    separator = "; " if any("," in str(item) for item in shown) else ", "
    return separator.join(map(str, shown)) or "(none)"


def table(rows: Iterable[tuple[str, str]]) -> str:
    rows = list(rows)
    width = max(len(name) for name, _ in rows)
    return safe("\n".join(f"{name:{width}}  {' '.join(text.splitlines())}" for name, text in rows))
