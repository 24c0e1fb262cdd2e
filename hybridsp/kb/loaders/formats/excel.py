"""The sheets of an Excel or OpenDocument workbook, each as a table."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile, ZipFile, is_zipfile

from hybridsp.errors import FileError
from hybridsp.files import check_expansion, reading
from hybridsp.kb.loaders.formats.grid import grid_columns, header_position
from hybridsp.kb.loaders.formats.margins import end_of_table
from hybridsp.kb.loaders.formats.padded_numbers import padded_cells
from hybridsp.kb.loaders.formats.stored import plain_cells, plain_column
from hybridsp.kb.loaders.limits import check_cells
from hybridsp.kb.loaders.tables.cells import is_filled
from hybridsp.kb.loaders.tables.columns import RawColumn
from hybridsp.kb.loaders.tables.table import Table
from hybridsp.progress import log

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_UNNAMED_SHEET = re.compile(
    r"(?i)(sheet|tabelle|feuil(le)?|hoja|foglio|planilha|blad|лист|data) ?\d*"
)
_UNSAVED_FORMULA = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>|</c>)')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')


def read_workbook(path: Path) -> list[Table[RawColumn]]:
    """A formula gives the value that was last saved for it; none is worked out."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    tables = []
    try:
        with reading(path):
            _check_archive(path)
            with CalamineWorkbook.from_path(path) as book:
                read_sheet = partial(book.get_sheet_by_name, load_merged_cells=_tells_merges(path))
                padded = padded_cells(path)
                for about in book.sheets_metadata:
                    if about.visible != SheetVisibleEnum.Visible:
                        log.warning("%s: the hidden sheet %r is left out", path, about.name)
                    elif table := _table(read_sheet(about.name), padded.get(about.name, {}), path):
                        tables.append(table)
    except (CalamineError, BadZipFile, RuntimeError) as error:
        raise FileError(f"{path}: not readable as a workbook: {error}") from error
    if not tables:
        raise FileError(f"{path}: no sheet has a header with rows below it")
    notes = [table for table in tables if _is_notes(table)]
    for table in notes if len(notes) < len(tables) else ():
        log.warning("%s: the sheet %r is left out: it looks like notes", path, table.part)
        tables.remove(table)
    return tables


def _tells_merges(path: Path) -> bool:
    """The reader cannot find merged cells in OpenDocument."""
    return path.suffix.lower() != ".ods"


def _is_notes(table: Table[RawColumn]) -> bool:
    """One column, under what is more a sentence than a header."""
    return len(table.columns) == 1 and len(table.columns[0].name.split()) > 2


def _check_archive(path: Path) -> None:
    if not is_zipfile(path):
        return
    with ZipFile(path) as archive:
        parts = archive.infolist()
        check_expansion(path, path.stat().st_size, sum(part.file_size for part in parts))
        for part in parts:
            if "worksheets/" in part.filename:
                _check_sheet(archive.read(part), path)


def _check_sheet(xml: bytes, path: Path) -> None:
    if _UNSAVED_FORMULA.search(xml):
        log.warning("%s: formulas with no value are left out; save it from a spreadsheet", path)
    # The reader makes room for every cell between a sheet's corners, however few are filled.
    if found := _FILLED_CELL.findall(xml):
        letters = max({letters for letters, _ in found}, key=lambda s: (len(s), s))
        width = sum(26**n * (code - 64) for n, code in enumerate(reversed(letters)))
        check_cells(width * int(found[-1][1]), path)


def _table(
    sheet: "CalamineSheet", padded: Mapping[tuple[int, int], str], path: Path
) -> Table[RawColumn] | None:
    grid: Sequence[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (down, across), text in padded.items():
        grid[down][across] = text
    lines = [number for number, row in enumerate(grid, 1) if any(map(is_filled, row))]
    if not lines:
        return None
    lines = lines[header_position([grid[line - 1] for line in lines], lines) :]
    if len(lines) == 1:
        log.warning("%s: the sheet %r is left out: it has no rows of data", path, sheet.name)
        return None
    merged = sheet.merged_cell_ranges if _tells_merges(path) else None
    for (top, left), (bottom, _) in merged or ():
        for row in grid[top + 1 : bottom + 1] if top >= lines[0] else ():
            row[left : left + 1] = grid[top][left : left + 1]  # it stands for each row it spans
    source = f"{path}, {sheet.name!r}"
    lines = lines[: end_of_table([grid[line - 1] for line in lines], lines, f"{source}, row")]
    header, *rows = (grid[line - 1] for line in lines)
    titles = [str(cell) for cell in plain_cells(header)]
    cells = [plain_column(column) for column in zip(*rows, strict=True)]
    columns = grid_columns(titles, cells, lines, source, "row")
    name = path.stem if _UNNAMED_SHEET.fullmatch(sheet.name) else sheet.name
    return Table(name, path, len(columns[0].cells), columns, sheet.name)
