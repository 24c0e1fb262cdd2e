"""Answers and explanations in words, the same for the terminal, the page and notebooks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hybridsp.api.parsing import Result
    from hybridsp.data import AnswerItem
    from hybridsp.execution import Answer
    from hybridsp.hybrid.explanation import Explanation

ITEMS_OF_A_RUNNER_UP = 8
WORTH_A_MENTION = 0.1
"""The least confidence of a runner-up that is shown unasked."""


def item_text(item: AnswerItem) -> str:
    return ("yes" if item else "no") if isinstance(item, bool) else str(item)


def answer_text(answer: Answer | None, limit: int | None = None) -> str:
    if answer is None:
        return "(no facts to run it on)"
    shown = list(map(item_text, answer[:limit]))
    separator = "; " if any("," in item for item in shown) else ", "
    if len(shown) < len(answer):
        shown.append(f"and {len(answer) - len(shown):,} more")
    return separator.join(shown) or "(none)"


def status_text(result: Result) -> str:
    status = str(result.status)
    if result.form is not None:
        status += f", confidence {result.confidence:.2f}"
    return f"{status}: {result.reason}" if result.reason else status


def word_lines(explanation: Explanation) -> Iterator[str]:
    for words in explanation.words:
        yield f'"{words.text}" → {words.meaning} ({words.kind}, {words.how})'
    for predicate in explanation.unspoken:
        yield f"no word → {predicate} (predicate)"
    for words in explanation.passed_over:
        yield f'"{words.text}" could be {words.meaning} ({words.how}), which was passed over'


def fact_lines(explanation: Explanation) -> list[str]:
    return [*map(str, explanation.facts), *["…"] * explanation.has_more_facts]
