"""Running a command on its one argument, or on each row of `--input`."""

import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

import click

from hybridsp.cli import display
from hybridsp.data import read_items
from hybridsp.errors import HybridspError
from hybridsp.progress import track

Item = str | HybridspError


class Inputs(NamedTuple):
    items: list[Item]
    is_batch: bool

    @classmethod
    def of(cls, key: str, argument: str | None, source: str | None) -> "Inputs":
        if argument is not None and source is None:
            return cls([argument], is_batch=False)
        if argument is None and source is not None:
            return cls(list(read_items(source, key)), is_batch=True)
        raise click.UsageError(f"give either {key.upper()} or --input")

    def run(
        self,
        work: Callable[[str], str],
        as_json: bool,
        ahead: Callable[[list[Item]], Iterable[Item]] = iter,
    ) -> None:
        """Print each item's output. A bad row does not stop a batch, but its exit status is 1."""
        failed = False
        # Results that scroll by on the terminal show progress themselves.
        is_hidden = self.is_batch and not sys.stdout.isatty()
        items = (
            track(ahead(self.items), "Working", len(self.items)) if is_hidden else ahead(self.items)
        )
        for number, item in enumerate(items, 1):
            try:
                if isinstance(item, HybridspError):
                    raise item
                display.show(work(item))
            except HybridspError as error:
                if not self.is_batch:
                    raise
                failed = True
                if as_json:
                    click.echo(display.json_line({"error": str(error)}))
                else:
                    display.error(f"item {number}: {error}")
        if failed:
            raise click.exceptions.Exit(1)
