"""What a form denotes, and the answer that users see for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, time

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.dictionary import Codes
from hybridsp.logic.values import Entity, Value

AnswerItem = str | int | float | bool
Answer = list[AnswerItem]
"""Names as the knowledge base spells them, numbers, booleans, and ISO dates and times."""


@dataclass(frozen=True, eq=False)
class Denotation:
    """A set of values. A formula denotes the set that holds just its truth value."""

    codes: Codes
    kb: KnowledgeBase

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[Value]:
        return map(self.kb.dictionary.values.__getitem__, self.codes)

    def items(self) -> Iterator[AnswerItem]:
        """Each value as an answer shows it, lazily, so that a comparison can stop early."""
        for value in self:
            if isinstance(value, Entity):
                yield self.kb.label(value)
            else:
                yield value.isoformat() if isinstance(value, date | time) else value

    def answer(self) -> Answer:
        """The items in order, numbers first. A name that several entities share stands once."""
        distinct = {(isinstance(item, str), isinstance(item, bool), item) for item in self.items()}
        return [item for _, _, item in sorted(distinct)]
