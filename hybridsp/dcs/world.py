"""The knowledge base with each value replaced by its sort, and each property read both ways."""

from collections.abc import Iterable
from functools import cache

from hybridsp.dcs.shapes import Role, Shape, Step, image, symbol, union
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon import Mention
from hybridsp.lexicon.vocabulary import Vocabulary
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import ORDERED_KINDS, Entity, Kind, Sort


class AbstractWorld:
    """The texts of each property are a sort of their own, so a colour is never taken for a job.

    A property that only repeats labels is left out: the things themselves answer for it.
    """

    def __init__(self, kb: KnowledgeBase, vocabulary: Vocabulary) -> None:
        self._kb = kb
        self.vocabulary = vocabulary
        self.profiles = profiles = vocabulary.profiles
        texts = [Sort(Kind.TEXT, name) for name, own in profiles.kinds.items() if Kind.TEXT in own]
        plain = [sort for sort in kb.schema.sorts if sort.kind is not Kind.TEXT]
        self._bits = {sort: 1 << place for place, sort in enumerate(plain + texts)}
        self.anything = self.mask(self._bits)
        self.entities = self.mask(sort for sort in plain if sort.kind is Kind.ENTITY)
        self.things = self.entities | self.mask(texts)
        """What can be counted, chosen among and described."""
        self.events = self.mask(kb.schema.events)
        self.ordered = self.mask(map(Sort.whole, ORDERED_KINDS))
        self.numbers = self.mask([Sort.whole(Kind.NUMBER)])
        self.people = self.mask(sort for sort in plain if sort.name in vocabulary.people)
        self.steps = cache(self._steps)
        self.shapes = cache(self._shapes)
        self.kinds = cache(self._kinds)

    def mask(self, sorts: Iterable[Sort]) -> int:
        return union(self._bits.get(sort, 0) for sort in sorts)

    def sorts(self, mask: int) -> list[Sort]:
        return [sort for sort, bit in self._bits.items() if bit & mask]

    def members(self, predicate: Predicate) -> int:
        return self.mask(row[0] for row in self._kb.schema.signatures[predicate])

    def sorts_of(self, mention: Mention) -> int:
        if mention.sort.kind is not Kind.TEXT:
            return self.mask([mention.sort])
        return self.mask(
            Sort(Kind.TEXT, name)
            for text in mention.values
            for name, owner in self.profiles.holders(text)
            if not (isinstance(owner, Entity) and self._kb.label(owner) == text)
        )

    def _shapes(
        self, predicate: Predicate, is_plural: bool, is_verb: bool
    ) -> list[tuple[Shape, int, int]]:
        """Each way to read a word for it: the shape, the component denoted, and the meaning."""
        if predicate.arity == 1:
            label, members = f"{predicate.name}:", self.members(predicate)
            shape = Shape(Role.SET, label, "class", members, is_plural=is_plural)
            return [(shape, 1, symbol(label))]
        shapes = []
        for step in self.steps(predicate) if predicate.arity == 2 else ():
            sorts = image(step.pairs, self.anything)
            # The word says which way a relation runs: "Ann's manager", but "Ann manages".
            is_deed = is_verb and step.values in ("thing", "deed")
            category = f"{step.category} as verb" if is_deed else step.category
            is_quantity = step.out == 2 and bool(sorts & self.ordered)
            shape = Shape(Role.RELATION, step.label, category, sorts, step.pairs)
            shapes.append((shape._replace(is_quantity=is_quantity), step.out, symbol(step.label)))
        return shapes

    def _kinds(self, sorts: int) -> list[Step]:
        """The steps from a value to the many things of which it is the one kind."""
        properties = (p for p in self.profiles.predicates if p.arity == 2)
        return [
            down
            for down, up in filter(None, map(self.steps, properties))
            if image(down.pairs, sorts & self.things) and up.is_single and not down.is_single
        ]

    def _steps(self, predicate: Predicate) -> tuple[Step, ...]:
        name = self.profiles.unqualified(predicate).name
        pairs = tuple(
            (self.mask([a]), self.mask([Sort(Kind.TEXT, name) if b.kind is Kind.TEXT else b]))
            for a, b in self._kb.schema.signatures[predicate]
            if b.kind is not Kind.TEXT or (name, a) not in self.profiles.namings
        )
        if not pairs:
            return ()
        values = self._values(predicate, union(value for _, value in pairs))
        return tuple(
            Step(predicate, out, own, values, self.profiles.is_single(predicate, out))
            for out, own in ((1, pairs), (2, tuple(pair[::-1] for pair in pairs)))
        )

    def _values(self, predicate: Predicate, sorts: int) -> str:
        if sorts & self.entities or not sorts & self.ordered:
            if not sorts & self.things:
                return "flag"
            return "deed" if self.vocabulary.is_verbal(predicate) else "thing"
        if predicate.name in self.profiles.identifiers:
            return "identifier"
        is_number = sorts & self.numbers and predicate.name not in self.profiles.years
        return "number" if is_number else "date"
