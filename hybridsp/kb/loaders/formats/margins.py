"""The rows of a report that are no records: totals, repeated headers and footnotes."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from hybridsp.errors import FileError
from hybridsp.kb.loaders.tables.cells import Cell, is_filled
from hybridsp.kb.loaders.tables.columns import RawColumn
from hybridsp.kb.loaders.tables.conversion import type_columns
from hybridsp.progress import log

_TOTAL = re.compile(r"(?i)(.+ )?(sub-?)?totals?|sum|summe|gesamt|(zwischen|gesamt)summe")
_MEAN = re.compile(r"(?i)average|mean")
_NOTE = re.compile(
    r"(?i)[*†©#] .*|\*+\w.* .*|(source|note)s? ?:.*|(exported|generated) .*\d.*|\(\d+ rows?\)"
)
# A table with more rows is a dump, not a report, and is spared the search but for its end.
_REPORT_ROWS = 2_000
_LAST_ROWS = 3
_LEAST_UNLABELLED_PARTS = 3
_MAX_NOTES = 20
_MAX_FIGURE = 1e200  # some programs write the largest float for no value, and its sums overflow

_Summary = Callable[[list[float]], float]


def end_of_table(rows: Sequence[Sequence[Cell]], lines: Sequence[int], where: str) -> int:
    """How many rows, with the header, come before the footnotes. `where` precedes a line number."""
    if sum(map(is_filled, rows[0])) < 2:
        return len(rows)
    end = len(rows)
    for position in reversed(range(max(len(rows) - _MAX_NOTES, 2), len(rows))):
        text, *others = (str(cell).strip() for cell in rows[position] if is_filled(cell))
        if others:
            break
        is_set_off = lines[position] > lines[position - 1] + 1
        if _NOTE.fullmatch(text) or (is_set_off and _is_prose_below(text, rows[1:position])):
            end = position
    if end < len(rows):
        log.warning("%s %d: left out from here on, as notes below the table", where, lines[end])
    return end


def _is_prose_below(text: str, rows: Sequence[Sequence[Cell]]) -> bool:
    """Whether the text has far more words than any cell above it."""
    longest = max(len(str(cell).split()) for row in rows[-_REPORT_ROWS:] for cell in row)
    return len(text.split()) > 2 * longest + 1


def only_records(columns: list[RawColumn], source: str) -> list[RawColumn]:
    """The columns without their rows of totals and repeats of the header."""
    for find, what in ((_repeated_headers, "a repeat of the header"), (_totals, "a row of totals")):
        if positions := find(columns, source):
            first = columns[0]
            numbers = ", ".join(str(first.lines[position]) for position in sorted(positions))
            log.warning("%s, %s %s: left out as %s", source, first.counted_in, numbers, what)
            kept = [position for position in range(len(first.cells)) if position not in positions]
            lines = [first.lines[position] for position in kept]
            columns = [c._replace(cells=[c.cells[p] for p in kept], lines=lines) for c in columns]
    return columns


def _repeated_headers(columns: Sequence[RawColumn], source: str) -> set[int]:
    """As joining files leaves them, or printing pages."""
    last = columns[-1]
    if len(columns) < 2 or last.name not in last.cells:
        return set()
    found = {
        position
        for position, cell in enumerate(last.cells)
        if cell == last.name and all(str(c.cells[position]).strip() == c.name for c in columns)
    }
    if len(found) == len(last.cells):
        raise FileError(f"{source}: a header with no rows below it")
    return found


def _totals(columns: Sequence[RawColumn], source: str) -> set[int]:
    """The word alone does not show it, since Total can be a name: some column must add up."""
    size = len(columns[0].cells)
    searched = range(size if size <= _REPORT_ROWS else _LAST_ROWS)
    labelled = {
        position: summary
        for position in (size - 1 - back for back in searched)
        for column in (columns if position >= size - _LAST_ROWS else columns[:2])
        for label, summary in ((_TOTAL, math.fsum), (_MEAN, fmean))
        if isinstance(cell := column.cells[position], str) and label.fullmatch(cell.strip(" :"))
    }
    is_unlabelled = size > _LEAST_UNLABELLED_PARTS and not is_filled(columns[0].cells[-1])
    if not (labelled or is_unlabelled):
        return set()
    figures = [_figures(column, source) for column in columns]
    if not labelled:
        filled = (f for f, c in zip(figures, columns, strict=True) if is_filled(c.cells[-1]))
        adds_up = all(_is_close(own.get(size - 1), sum(own.values()) / 2) for own in filled)
        return {size - 1} if adds_up else set()
    found = {p for p in labelled if any(_sums_up(own, p, labelled) for own in figures)}
    # Where other rows with such a word do not add up, it is a category, as in an "average" grade.
    return found if len(found) == len(labelled) else found & {size - 1}


def _figures(column: RawColumn, source: str) -> dict[int, float]:
    """The column's numbers by their positions. Other cells are cleared to spare a warning."""
    cells = [cell if re.search(r"\d", str(cell)) else None for cell in column.cells]
    try:
        values = type_columns([column._replace(cells=cells)], source)[0].values
    except FileError:  # the settings, or the other columns, may yet settle it
        return {}
    return {
        p: v for p, v in enumerate(values) if isinstance(v, int | float) and abs(v) < _MAX_FIGURE
    }


def _sums_up(figures: dict[int, float], position: int, summaries: Mapping[int, _Summary]) -> bool:
    """Whether the figure is the sum or mean of all the records, or of those just above it."""
    start = position
    while start - 1 in summaries:
        start -= 1
    above = range(max((p for p in summaries if p < start), default=-1) + 1, start)
    records = [figure for p, figure in figures.items() if p not in summaries]
    group = [figures[p] for p in above if p in figures]
    wholes = (summaries[position](parts) for parts in (records, group) if parts)
    return any(_is_close(figures.get(position), whole) for whole in wholes)


def _is_close(figure: float | None, whole: float) -> bool:
    return figure is not None and math.isclose(figure, whole, rel_tol=1e-3)
