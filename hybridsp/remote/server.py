"""What the servers have in common: how much is read from them, and how a form is run."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from hybridsp.errors import BudgetError, InexpressibleError, ServerError
from hybridsp.execution.aggregates import round_total
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.kb.loaders.overrides import add_question_settings
from hybridsp.kb.loaders.settings import Settings
from hybridsp.logic.terms import Op, Term, subterms
from hybridsp.logic.values import Value
from hybridsp.progress import log
from hybridsp.remote.errors import UnansweredError

SAMPLE_ROWS = 1_000
"""The facts read for each property, or the rows for each table."""
MAX_NAMES = 1_000_000
"""The most names read from one property or column."""
MAX_TEXTS, MAX_TEXT_LENGTH = 100_000, 100
"""The same for other text, of which a question would quote only the short."""

_ROWS_PER_FETCHED_ROW = 10  # of the executor's budget
# One question runs a form twice, to score it and to answer with it.
_SECONDS_KEPT = 10


class Server(ABC):
    def __init__(self, is_sampled: bool) -> None:
        self.is_sampled = is_sampled
        self.is_searched = False
        self._recent: dict[Term, list[Value]] = {}
        self._expiry = 0.0

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_recent": {}, "_expiry": 0.0}

    def values(self, form: Term, kb: KnowledgeBase, budget: int) -> list[Value]:
        if time.monotonic() > self._expiry:
            self._recent, self._expiry = {}, time.monotonic() + _SECONDS_KEPT
        recent = self._recent
        if form not in recent:
            try:
                found = list(self._run(form, kb, max(1, budget // _ROWS_PER_FETCHED_ROW)))
            except InexpressibleError as error:
                raise BudgetError(f"the server cannot run this form: {error}") from None
            except UnansweredError as error:
                if not self.is_searched:
                    raise
                self._check_health()
                raise BudgetError(str(error)) from None
            adds = any(
                isinstance(p, Op) and p.operator in ("sum", "average") for p in subterms(form)
            )
            recent[form] = list(map(_rounded, found)) if adds else found
        return recent[form]

    @abstractmethod
    def _run(self, form: Term, kb: KnowledgeBase, max_rows: int) -> Iterable[Value]: ...

    @abstractmethod
    def _check_health(self) -> None:
        """Raise unless the server answers a trivial query."""


@contextmanager
def searching(kb: KnowledgeBase | None) -> Iterator[None]:
    """Meanwhile, a form that a healthy server leaves unanswered is merely over budget.

    Training can do without it. An answer cannot, as it may be the one that was meant.
    """
    if not (kb and isinstance(kb.server, Server)):
        yield
        return
    kb.server.is_searched = True
    try:
        yield
    finally:
        kb.server.is_searched = False


def warn_of_unread(server: object, limit: int, place: str) -> None:
    log.warning(
        "%s: only %s values of %s are read; questions cannot name the others",
        server,
        f"{limit:,}",
        place,
    )


def finish(facts: Facts, settings: Settings, server: object) -> Facts:
    if not facts.rows:
        raise ServerError(f"{server}: there are no facts that can be read")
    add_question_settings(settings, facts)
    return facts


def _rounded(value: Value) -> Value:
    return round_total(value) if isinstance(value, float) and not value.is_integer() else value
