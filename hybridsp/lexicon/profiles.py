"""What a predicate's own rows show of it, whatever language its name is in."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.dictionary import KIND_CODES
from hybridsp.lexicon.tokens import identifier_words
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import ORDERED_KINDS, Entity, Kind, Sort, Value

YEARS = range(1000, 2200)
_LEAST_RECENT_YEAR = 1700
_NEAR = 4
_NEARLY_ALL = 0.95
_SAMPLED_ROWS = 20
_IDENTIFIER_WORDS = ("id", "key", "pk")


class Profiles:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.predicates = [
            p for p in kb.relations if self.unqualified(p) == p or kb.predicate_words.get(p.name)
        ]
        """Without `track.name`, which says no more than `name`, unless it has its own words."""
        self.kinds = {
            predicate.name: frozenset(sort.kind for _, sort in kb.schema.signatures[predicate])
            for predicate in self.predicates
            if predicate.arity == 2
        }
        """Of each property's values."""
        self.ordered = frozenset(name for name, own in self.kinds.items() if own & ORDERED_KINDS)
        self._extremes: dict[str, tuple[float, float]] = {}

    @cached_property
    def years(self) -> frozenset[str]:
        """The properties whose numbers look like years."""
        return frozenset(name for name in self.ordered if self._holds_years(name))

    @cached_property
    def identifiers(self) -> frozenset[str]:
        """The properties whose numbers tell things apart, and measure nothing."""
        ends = ((name, identifier_words(name)[-1:]) for name in self.ordered)
        return frozenset(name for name, end in ends if end and end[0] in _IDENTIFIER_WORDS)

    @cached_property
    def namings(self) -> frozenset[tuple[str, Sort]]:
        """The properties that only repeat the labels of a sort, each with that sort."""
        return frozenset(
            (name, sort)
            for name, kinds in self.kinds.items()
            if Kind.TEXT in kinds
            for sort, value_sort in self._kb.schema.signatures[Predicate(name, 2)]
            if value_sort.kind is Kind.TEXT and self._repeats_labels(name, sort)
        )

    @cached_property
    def described(self) -> frozenset[Sort]:
        """The sorts whose members have properties of their own."""
        signatures = self._kb.schema.signatures
        return frozenset(row[0] for p, rows in signatures.items() if p.arity > 1 for row in rows)

    def is_near(self, name: str, number: float) -> bool:
        """Whether the number is of about the size of the property's own."""
        if name not in self._extremes:
            numbers = self._numbers(name)
            self._extremes[name] = numbers.min(initial=np.inf), numbers.max(initial=-np.inf)
        least, greatest = self._extremes[name]
        return bool(min(least, least / _NEAR) <= number <= max(greatest, greatest * _NEAR))

    def is_single(self, predicate: Predicate, place: int) -> bool:
        """Whether the other place, 1 or 2, determines this one."""
        relation = self._kb.relations[predicate]
        return not len(relation) or relation.index(2 - place).fanout == 1

    def holders(self, text: Value) -> Iterator[tuple[str, Value]]:
        """Each property that has the text as a value, with something of which it does."""
        code = self._kb.dictionary.find(text)
        for name, kinds in self.kinds.items():
            if Kind.TEXT in kinds and code is not None:
                relation = self._kb.relations[Predicate(name, 2)]
                keys, rows, _ = relation.index(1)
                place = int(keys.searchsorted(code))
                if place < len(keys) and keys[place] == code:
                    yield name, self._kb.dictionary.decode(relation.columns[0][rows[[place]]])[0]

    def unqualified(self, predicate: Predicate) -> Predicate:
        owner, _, name = predicate.name.partition(".")
        plain, signatures = Predicate(name, predicate.arity), self._kb.schema.signatures
        is_copy = set(signatures[predicate]) <= set(signatures.get(plain, ()))
        return plain if is_copy and Predicate(owner, 1) in signatures else predicate

    def range_class(self, predicate: Predicate) -> Predicate | None:
        """The class of which nearly every member is a value of the property, if there is one."""
        relations = self._kb.relations
        sorts = {row[-1] for row in self._kb.schema.signatures[predicate]}
        whole = Predicate(sorts.pop().name, 1) if len(sorts) == 1 else None
        if predicate.arity != 2 or whole is None or whole not in relations:
            return None
        relation = relations[predicate]
        values = len(relation) and len(relation) / relation.index(1).fanout
        return whole if values >= _NEARLY_ALL * len(relations[whole]) else None

    def _numbers(self, name: str) -> NDArray[np.float64]:
        dictionary, codes = self._kb.dictionary, self._kb.relations[Predicate(name, 2)].columns[1]
        is_number = dictionary.kinds[codes] == KIND_CODES[Kind.NUMBER]
        numbers: NDArray[np.float64] = dictionary.magnitudes[codes[is_number]]
        return numbers

    def _holds_years(self, name: str) -> bool:
        numbers = self._numbers(name)
        if not len(numbers) or numbers.max() >= YEARS.stop or (numbers % 1).any():
            return False
        least = YEARS.start if "year" in identifier_words(name) else _LEAST_RECENT_YEAR
        return bool(numbers.min() >= YEARS.start and np.median(numbers) >= least)

    def _repeats_labels(self, name: str, sort: Sort) -> bool:
        kb = self._kb
        owners, texts = kb.relations[Predicate(name, 2)].columns
        members = kb.relations.get(Predicate(sort.name, 1))
        own = np.isin(owners, members.columns[0]) if members else np.ones(len(owners), bool)
        rows = np.flatnonzero(own)[:_SAMPLED_ROWS]
        pairs = zip(*map(kb.dictionary.decode, (owners[rows], texts[rows])), strict=True)
        return all(isinstance(owner, Entity) and kb.label(owner) == text for owner, text in pairs)
