"""Columns whose cells list several values, such as `Action|Comedy`."""

from collections import Counter

from hybridsp.kb.loaders.tables.cells import LETTER
from hybridsp.kb.loaders.tables.columns import RawColumn

_SAMPLE_ROWS = 2000


def evident_separator(column: RawColumn) -> str | None:
    """The members of lists recur in new combinations. The parts of "Lee, Ada" do not."""
    texts = {cell.strip() for cell in column.cells[:_SAMPLE_ROWS] if isinstance(cell, str)}
    for separator in "|;,":
        if any(separator in text for text in texts):
            lists = [[member.strip() for member in text.split(separator)] for text in texts if text]
            members = Counter(member for found in lists if len(found) > 1 for member in found)
            alone = {found[0] for found in lists if len(found) == 1}
            if not all(map(LETTER.search, filter(None, members))):
                continue
            # A bar is hardly ever punctuation, so less evidence will do.
            if separator == "|" and not any(" | " in text for text in texts):
                return separator if max(members.values()) > 1 or alone & members.keys() else None
            if alone & members.keys() and len(alone | members.keys()) < len(lists):
                return separator
    return None


def split_lists(column: RawColumn, separator: str) -> RawColumn:
    """One cell for each member."""
    members = [
        (row, member)
        for row, cell in enumerate(column.cells)
        for member in (cell.split(separator) if isinstance(cell, str) else [cell])
    ]
    owners = [row for row, _ in members]
    return column._replace(
        cells=[member for _, member in members],
        lines=[column.lines[row] for row in owners],
        owners=owners,
        separator=separator,
    )
