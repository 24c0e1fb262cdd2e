"""`hybridsp inspect`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

import click
from rich.cells import cell_len, set_cell_size

import hybridsp
from hybridsp.api.inspection import Inspection, PredicateSummary
from hybridsp.cli import display
from hybridsp.cli.options import json_option, kb_option
from hybridsp.kb.loaders.provenance import ColumnLayout, Role, TableLayout, to_note
from hybridsp.printing import printable

_VALUE_WIDTH = 30
_SIGNATURES = 3


@click.command()
@kb_option
@json_option
def inspect(kb: tuple[str, ...], as_json: bool) -> None:
    """Show the types and predicates of a knowledge base, and what was inferred about its tables."""
    found = hybridsp.inspect(kb)
    if as_json:
        click.echo(display.json_line(asdict(found) | {"tables": to_note(found.tables)}))
    else:
        click.echo("\n".join(map(printable, _report(found))))


def _report(found: Inspection) -> Iterator[str]:
    yield f"{', '.join(found.sources)}: {found.entities:,} entities, {found.facts:,} facts"
    if found.is_sample:
        yield "These counts are of the names and a sample; forms run on all the server's facts."
    yield from _section(
        "Types",
        ([t.name, f"{t.count:,}", _values(t.samples), _words(t.words)] for t in found.types),
    )
    yield from _section(
        "Predicates",
        (
            [p.name, f"{p.count:,}", _signatures(p), _values(p.sample), _words(p.words)]
            for p in found.predicates
        ),
    )
    for table in found.tables:
        rows = [[c.name, _role(c, table), _reading(c)] for c in table.columns]
        yield from _section(_heading(table), rows)
        yield from (f"  left out: {part}" for part in table.left_out)
    yield from _section("Not read", found.skipped.items())


def _section(heading: str, rows: Iterable[Sequence[str]]) -> Iterator[str]:
    if grid := list(rows):
        yield from ("", heading)
        widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
        for row in grid:
            yield "  " + "  ".join(map(set_cell_size, row, widths)).rstrip()


def _values(values: Iterable[object]) -> str:
    texts = map(str, values)
    return ", ".join(t if len(t) <= _VALUE_WIDTH else f"{t[: _VALUE_WIDTH - 1]}…" for t in texts)


def _words(words: Sequence[str]) -> str:
    return f"(also: {', '.join(words)})" if words else ""


def _signatures(predicate: PredicateSummary) -> str:
    """The sorts in each place: `Customer|Employee → City`."""
    places = (list(dict.fromkeys(sorts)) for sorts in zip(*predicate.signatures, strict=True))
    return " → ".join("|".join(s[:_SIGNATURES]) + "|…" * (len(s) > _SIGNATURES) for s in places)


def _heading(table: TableLayout) -> str:
    link = f", a link from {' to '.join(table.link)}" if table.link else ""
    return f"Table {table.name}: {table.size:,} rows{link}"


def _role(column: ColumnLayout, table: TableLayout) -> str:
    role = str(column.role)
    if reference := column.reference:
        target = f".{'+'.join(reference.target)}" if reference.target else ""
        role = f"refers to {reference.table}{target} ({reference.basis})"
    is_also_key = column.name in table.key and column.role != Role.KEY
    return ", ".join(["key"] * is_also_key + ["list"] * column.is_list + [role])


def _reading(column: ColumnLayout) -> str:
    how = column.conversion
    missing = [repr(text) for text in how.missing if text]
    notes = [
        str(how.kind),
        how.convention and f"written with {how.convention}",
        how.unit and f"in {how.unit}",
        missing and f"{', '.join(missing)} missing",
        how.strays and f"{how.strays:,} cells left as text",
    ]
    return ", ".join(str(note) for note in notes if note)
