"""What loaders collect, before it is indexed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Value


@dataclass
class Facts:
    rows: dict[Predicate, list[tuple[Value, ...]]] = field(
        default_factory=lambda: defaultdict(list)
    )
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

    def add_columns(self, name: str, *columns: Sequence[Value]) -> None:
        """Add many rows at once, given as one column of equal length for each place."""
        if len(columns[0]):
            self.rows[Predicate(name, len(columns))] += zip(*columns, strict=True)
