"""What the predicates of tables are called."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from hybridsp.kb.loaders.provenance import ColumnLayout, Role, TableLayout
from hybridsp.kb.loaders.tables.cells import clean, folded


def with_predicates(layouts: Sequence[TableLayout]) -> list[TableLayout]:
    """A header names its predicate. One that several tables share is also qualified by each."""
    columns = [column for layout in layouts if layout.is_class for column in layout.columns]
    uses = Counter(folded(column.name) for column in columns)
    uses.update(folded(layout.name) for layout in layouts if layout.link)
    spellings = {folded(column.name): clean(column.name) for column in reversed(columns)}
    pointing = _folded_names(column for column in columns if column.reference)
    tables = _folded_names(layouts)
    links = _folded_names(layout for layout in layouts if layout.link)

    def named(column: ColumnLayout, table: TableLayout) -> ColumnLayout:
        header = folded(column.name)
        # `ArtistId` leads from an album to its artist, and not also from an artist to a number.
        yields = header in links or (header in pointing and column.role in (Role.KEY, Role.NAME))
        bare = () if yields else (spellings[header],)
        qualified = (f"{table.name}.{clean(column.name)}",) if uses[header] > 1 else ()
        is_class = column.role == Role.CATEGORY and header not in tables
        category = spellings[header] if is_class else None
        return replace(column, predicates=bare + qualified, category=category)

    return [
        replace(layout, columns=tuple(named(column, layout) for column in layout.columns))
        if layout.is_class
        else layout
        for layout in layouts
    ]


def _folded_names(named: Iterable[ColumnLayout | TableLayout]) -> set[str]:
    return {folded(each.name) for each in named}
