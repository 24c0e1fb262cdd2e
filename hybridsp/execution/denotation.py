"""What a form denotes, and the answer that users see for it."""

from collections.abc import Iterator

from hybridsp.execution.members import Many, Members, codes_of
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.arrays import Codes
from hybridsp.kb.names import AnswerItem
from hybridsp.logic.values import Value

Answer = list[AnswerItem]
"""Names as the knowledge base spells them, numbers, booleans, and ISO dates and times."""

_GROWTH = 8


class Denotation:
    """A set of values. A formula denotes the set that holds just its truth value."""

    __slots__ = ("_members", "kb")

    def __init__(self, members: Members | Codes, kb: KnowledgeBase) -> None:
        """An array of codes must be sorted and without repeats."""
        self._members = members if isinstance(members, (frozenset, Many)) else Many(codes=members)
        self.kb = kb

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[Value]:
        for codes in self._batches():
            yield from self.kb.dictionary.decode(codes)

    @property
    def codes(self) -> Codes:
        return codes_of(self._members)

    def items(self) -> Iterator[AnswerItem]:
        """Each value as an answer shows it, lazily, so that a comparison can stop early."""
        for codes in self._batches():
            yield from self.kb.shown(codes)

    def answer(self) -> Answer:
        """The items in order, numbers first. A name that several entities share stands once."""
        if isinstance(self._members, frozenset):
            items = list(map(self.kb.names.show, self._members))
        else:
            items = self.kb.shown(self.codes)
        if len(items) < 2:
            return items
        if len(set(map(type, items))) == 1:
            return sorted(set(items))
        distinct = {(isinstance(item, str), isinstance(item, bool), item) for item in items}
        return [item for _, _, item in sorted(distinct)]

    def _batches(self) -> Iterator[Codes]:
        codes, start, end = self.codes, 0, 2
        while start < len(codes):
            yield codes[start:end]
            start, end = end, end * _GROWTH
