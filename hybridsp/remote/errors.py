"""What can go wrong with a server, and how long and how often it is tried."""

import math
import os
import time
from collections.abc import Callable
from typing import TypeVar

from hybridsp.errors import BudgetError, ServerError

T = TypeVar("T")

_TIMEOUT_VARIABLE = "HYBRIDSP_TIMEOUT"
_DEFAULT_TIMEOUT, _MAX_TIMEOUT = 60, 86_400
_MAX_CONNECT_SECONDS = 10
_PAUSES = (0.25, 1.0)


class OutageError(ServerError):
    """A failure that may pass."""


class UnansweredError(ServerError):
    """One query was too much for a server, which may be well otherwise."""


class RefusedError(UnansweredError):
    """The server reports an error in a query."""


def time_limit() -> float:
    """The seconds that one query may take."""
    try:
        seconds = float(os.environ.get(_TIMEOUT_VARIABLE) or _DEFAULT_TIMEOUT)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= _MAX_TIMEOUT:
        raise ServerError(f"{_TIMEOUT_VARIABLE} must be a number of seconds, up to {_MAX_TIMEOUT}")
    return seconds


def connect_limit() -> float:
    """The seconds that making a connection may take."""
    return min(time_limit(), _MAX_CONNECT_SECONDS)


def out_of_time(server: object) -> UnansweredError:
    return UnansweredError(
        f"{server}: a query took over {time_limit():g} s; {_TIMEOUT_VARIABLE} sets that limit"
    )


def too_many_rows(limit: int) -> BudgetError:
    return BudgetError(f"the form is over the work budget: it would fetch over {limit:,} rows")


def with_retries(attempt: Callable[[], T]) -> T:
    """Queries only read, so it is safe to start one again."""
    for pause in _PAUSES:
        try:
            return attempt()
        except OutageError:
            time.sleep(pause)
    return attempt()
