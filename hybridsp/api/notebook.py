"""Results and forms as HTML, which Jupyter shows in place of their `repr`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from html import escape
from typing import TYPE_CHECKING

from hybridsp.api import summaries

if TYPE_CHECKING:
    from hybridsp.api.forms import Description
    from hybridsp.api.parsing import Result
    from hybridsp.execution import Answer
    from hybridsp.hybrid.explanation import Explanation

Row = tuple[str, str]
"""A heading, and markup in which all data is escaped."""

_MAX_ITEMS = 50
_CELL = 'style="text-align: left; vertical-align: top"'


def result(parsed: Result) -> str:
    rows = [("question", _lines(parsed.question))]
    rows += [("taken as", _lines(parsed.understood_as))] if parsed.understood_as else []
    rows += _outcome(parsed.form, parsed.answer) if parsed.form else []
    rows.append(("status", _lines(summaries.status_text(parsed))))
    rows += _evidence(parsed.explanation) if parsed.explanation else []
    for other in parsed.candidates[1:]:
        if parsed.explanation or other.confidence >= summaries.WORTH_A_MENTION:
            answer = summaries.answer_text(other.answer, summaries.ITEMS_OF_A_RUNNER_UP)
            rows.append((f"or ({other.confidence:.2f})", _code(other.form) + _lines(answer)))
    return _table(rows)


def execution(form: str, answer: Answer | None) -> str:
    return _table(_outcome(form, answer))


def description(described: Description) -> str:
    rows = [("english", _lines(described.english))]
    rows += [(name, _code(text)) for name, text in described.notations.items()]
    return _table(rows + ([("dcs tree", described.tree.svg())] if described.tree else []))


def _outcome(form: str, answer: Answer | None) -> list[Row]:
    return [("form", _code(form)), ("answer", _lines(summaries.answer_text(answer, _MAX_ITEMS)))]


def _evidence(explanation: Explanation) -> Iterator[Row]:
    yield "english", _lines(explanation.english or "")
    yield "words", _lines(*summaries.word_lines(explanation))
    yield "dcs tree", explanation.tree.svg() if explanation.tree else ""
    yield "ccg", _code("\n".join(explanation.derivation.lines())) if explanation.derivation else ""
    yield "facts", _lines(*summaries.fact_lines(explanation))


def _lines(*lines: str) -> str:
    return "<br>".join(map(escape, lines))


def _code(text: str) -> str:
    return f'<pre style="margin: 0; white-space: pre-wrap">{escape(text)}</pre>'


def _table(rows: Iterable[Row]) -> str:
    cells = (f"<tr><th {_CELL}>{name}</th><td {_CELL}>{v}</td></tr>" for name, v in rows if v)
    # The classes keep MathJax 2 and 3 from taking what stands between two dollar signs for TeX.
    return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(cells)}</table>'
