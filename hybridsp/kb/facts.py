"""What loaders collect, before it is indexed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from hybridsp.kb.arrays import Codes
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Value

Row = tuple[Value, ...]

DATE_ORDER_NOTE = "date order"
"""In `Facts.notes`: the settings' `date_order`, which holds for questions too."""
SKIPPED_NOTE = "skipped"
"""In `Facts.notes`: the reason why each file that looks like data was not read, by its path."""


@dataclass(frozen=True, eq=False)
class Picks:
    """A column given as positions in a list of values, which many columns may share.

    Only the values that are picked become part of the knowledge base.
    """

    values: Sequence[Value]
    positions: Codes

    def __len__(self) -> int:
        return len(self.positions)

    def __iter__(self) -> Iterator[Value]:
        return map(self.values.__getitem__, self.positions.tolist())


FactColumn = Sequence[Value] | Picks


class Rows:
    """The rows of one predicate. Those that came as columns stay columns."""

    def __init__(self) -> None:
        self.blocks: list[Sequence[FactColumn]] = []
        self._single: list[Row] = []

    def append(self, row: Row) -> None:
        self._single.append(row)

    def __len__(self) -> int:
        return len(self._single) + sum(len(block[0]) for block in self.blocks)

    def __iter__(self) -> Iterator[Row]:
        return chain(*(zip(*block, strict=True) for block in self.blocks), self._single)

    def all_blocks(self) -> list[Sequence[FactColumn]]:
        """Every row, in blocks of columns."""
        return (
            [*self.blocks, list(zip(*self._single, strict=True))] if self._single else self.blocks
        )


@dataclass
class Facts:
    rows: dict[Predicate, Rows] = field(default_factory=lambda: defaultdict(Rows))
    """A predicate of one place is a class."""
    labels: dict[Entity, str] = field(default_factory=dict)
    """The name that answers show. Without one, the entity's local name is shown."""
    aliases: dict[Entity, list[str]] = field(default_factory=lambda: defaultdict(list))
    predicate_words: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The labels and aliases of predicates, by predicate name."""
    notes: dict[str, Any] = field(default_factory=dict)
    """What loaders record of their sources, as JSON data. It becomes `KnowledgeBase.notes`."""

    def add(self, name: str, *values: Value) -> None:
        self.rows[Predicate(name, len(values))].append(values)

    def add_columns(self, name: str, *columns: FactColumn) -> None:
        """Add many rows at once, given as one column of equal length for each place."""
        if len(set(map(len, columns))) != 1:
            raise ValueError(f"the columns of {name} differ in length")
        if len(columns[0]):
            self.rows[Predicate(name, len(columns))].blocks.append(columns)
