"""Progress of long work: bars on a terminal's standard error, and notes through `logging`."""

import logging
import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("hybridsp")


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """The items, behind a progress bar if a person is watching and `log` is set to INFO."""
    if not (log.isEnabledFor(logging.INFO) and sys.stderr.isatty()):
        return items
    from rich import console, progress

    return progress.track(
        items, description, total=total, console=console.Console(stderr=True), transient=True
    )
