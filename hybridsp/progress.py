"""Progress of long work: bars on a terminal's standard error, and notes through `logging`."""

import logging
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("hybridsp")


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """The items, behind a progress bar if a person is watching and `log` is set to INFO."""
    if not (log.isEnabledFor(logging.INFO) and sys.stderr.isatty()):
        yield from items
        return
    from rich import console, progress

    # Rich would otherwise send what is printed meanwhile, results too, to its own stream.
    bar = progress.Progress(
        console=console.Console(stderr=True), transient=True, redirect_stdout=False
    )
    with bar:
        yield from bar.track(items, total, description=description)
