"""Codes that Excel stores as numbers, and shows with leading zeros by a format such as 00000."""

import re
from pathlib import Path
from zipfile import ZipFile, is_zipfile

_STYLES = "xl/styles.xml"
_PADDING = r"00[0\\\- ]*"


def padded_cells(path: Path) -> dict[str, dict[tuple[int, int], str]]:
    """By sheet, then by row and column from 0: the text that each such cell shows."""
    if not _has_padding(path):
        return {}
    from openpyxl import load_workbook  # far slower than calamine, which reads no formats

    cells = {}
    with path.open("rb") as file:
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some programs declare them wrongly
            cells[sheet.title] = {
                (cell.row - 1, cell.column - 1): _shown(cell.value, cell.number_format)
                for row in sheet.iter_rows()
                for cell in row
                if type(cell.value) is int
                and cell.value >= 0
                and re.fullmatch(_PADDING, cell.number_format)
            }
    return cells


def _has_padding(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        styles = archive.read(_STYLES) if _STYLES in archive.namelist() else b""
    return bool(re.search(f'formatCode="{_PADDING}"'.encode(), styles))


def _shown(number: int, pattern: str) -> str:
    digits, places = str(number), pattern.count("0")
    padded = iter(digits.zfill(places)[-places:])
    return digits[:-places] + re.sub("0", lambda _: next(padded), pattern.replace("\\", ""))
