"""What the benchmarks share: a clock, a comparison of answers, and tables."""

import argparse
import gc
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
Clock = Callable[[], float]

_DIGITS = 9  # engines add numbers in different orders


def plain_command_line(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )


def command_line(description: str | None) -> argparse.ArgumentParser:
    """With a choice of clock."""
    parser = plain_command_line(description)
    parser.add_argument(
        "--cpu-time",
        action="store_const",
        dest="clock",
        const=time.process_time,
        default=time.perf_counter,
        help="count CPU time instead of elapsed time, for a busy machine",
    )
    return parser


def timed(run: Callable[[T], Any], inputs: Sequence[T], clock: Clock) -> tuple[float, list[Any]]:
    """The mean microseconds for an input, and the results."""
    # What the benchmark itself holds must not slow down the collections that an engine causes.
    gc.collect()
    gc.freeze()
    started = clock()
    results = [run(item) for item in inputs]
    return (clock() - started) / len(inputs) * 1e6, results


def print_header(*titles: str) -> None:
    """Of a Markdown table."""
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def comparable(answer: Iterable[Any]) -> set[Any]:
    return {
        float(f"{item:.{_DIGITS}g}") if isinstance(item, int | float) else str(item)
        for item in answer
        if item is not None
    }
