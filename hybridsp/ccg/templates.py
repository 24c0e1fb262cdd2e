"""The templates of a factored lexicon (Kwiatkowski et al.), which make senses out of symbols."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import combinations

from hybridsp.ccg.entries import Entry, read_entries
from hybridsp.ccg.rules import shape
from hybridsp.ccg.senses import Head, Sense, Symbol, name_sense, symbol_name
from hybridsp.ccg.signatures import signature
from hybridsp.kb.schema import Schema
from hybridsp.logic.operators import AGGREGATES, MIRRORED, ORDERINGS, SUPERLATIVES, is_op, op
from hybridsp.logic.terms import (
    Atom,
    Const,
    Lam,
    Op,
    Term,
    Var,
    atoms,
    map_children,
    shift,
)
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import ORDERED_KINDS
from hybridsp.resources import GRAMMARS

_FAMILIES: dict[str, tuple[str, ...]] = {
    "question": ("exists",),
    "conjunction": ("and",),
    "disjunction": ("or",),
    "negation": ("not",),
    "universal": ("forall",),
    "proportion": ("most",),
    "count": ("count",),
    "aggregate": AGGREGATES,
    "superlative": ("argmax", "argmin"),
    "comparison": ORDERINGS,
}
_FAMILY_OF = {name: family for family, names in _FAMILIES.items() for name in names}

Filling = tuple[Symbol, ...]
"""The symbols of one sense: any one, an operator with a measure, or two roles of an event."""


def symbols_of(term: Term) -> Counter[Symbol]:
    """The symbols that words may have added to a term, with how often each occurs."""
    symbols: Counter[Symbol] = Counter()
    match term:
        case Const():
            symbols[term] += 1
        case Atom(name, arguments):
            symbols[Predicate(name, len(arguments))] += 1
        case Op(name) if name in ORDERINGS:  # a canonical form may have turned it round
            symbols.update((name, MIRRORED[name]))
        case Op(name) if name in _FAMILY_OF:
            symbols[name] += 1
    is_ranked = is_op(term, *SUPERLATIVES)
    for child in term.children[:2] if is_ranked else term.children:
        symbols.update(symbols_of(child))
    return symbols


class Templates:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._senses: dict[tuple[Filling, bool], list[Sense]] = {}

    def senses(self, symbols: Collection[Symbol], *, unspoken: bool = False) -> list[Sense]:
        """Every well-sorted sense that some of the symbols fill; type shifts if `unspoken`."""
        senses = []
        for filling in [*([()] if unspoken else []), *self._fillings(symbols)]:
            if (filling, unspoken) not in self._senses:
                self._senses[filling, unspoken] = list(self._instances(filling, unspoken))
            senses += self._senses[filling, unspoken]
        return senses

    def sense(self, entry: Entry, head: Head, symbols: Filling = ()) -> Sense:
        rows = signature(entry.category, entry.meaning, self._schema)
        return Sense(shape(entry.category, rows, None), entry.meaning, head, symbols)

    def _fillings(self, symbols: Collection[Symbol]) -> Iterator[Filling]:
        yield from ((symbol,) for symbol in symbols)
        relations = sorted(s for s in symbols if isinstance(s, Predicate) and s.arity == 2)
        for operator in symbols:
            if operator in SUPERLATIVES or operator in ORDERINGS:
                yield from ((operator, r) for r in relations if self._is_measure(r))
        yield from combinations((r for r in relations if r.name in self._schema.event_roles), 2)

    def _instances(self, filling: Filling, unspoken: bool) -> Iterator[Sense]:
        operator, placeholder = "", ""
        predicates = [symbol for symbol in filling if isinstance(symbol, Predicate)]
        match filling:
            case [Const(value)] if not unspoken:
                yield name_sense((value,), self._schema.sort_of(value), filling)
            case [str(operator), *measure]:
                placeholder = "measure" if measure else ""
            case [Predicate(arity=1)]:
                placeholder = "class"
            case [Predicate(arity=2), *_]:
                placeholder = "relation"
        if filling and not (operator or placeholder):
            return
        for template in _templates()[_FAMILY_OF.get(operator, ""), placeholder, unspoken]:
            name = " ".join(template.phrase) or f"shift {template.category} {placeholder}".strip()
            for inverse in (False, True) if placeholder == "relation" else (False,):
                meaning = self._filled(template.meaning, operator, predicates, inverse)
                label = " ".join([name, *map(symbol_name, filling)]) + " inverse" * inverse
                sense = self.sense(template._replace(meaning=meaning), Head(name, label), filling)
                if sense.shape.rows:
                    yield sense

    def _filled(
        self, term: Term, operator: str, predicates: list[Predicate], inverse: bool
    ) -> Term:
        if isinstance(term, Atom):
            arguments = term.arguments[::-1] if inverse else term.arguments
            if len(predicates) == 1:
                return Atom(predicates[0].name, arguments)
            return op("exists", Lam(op("and", *map(self._role, predicates, arguments))))
        term = map_children(term, lambda child: self._filled(child, operator, predicates, inverse))
        if isinstance(term, Op) and _FAMILY_OF.get(term.operator) == _FAMILY_OF.get(operator, ""):
            return Op(operator, term.arguments)
        return term

    def _role(self, role: Predicate, participant: Term) -> Term:
        """That a participant has a role in the event which the nearest binder names."""
        event_is_first = any(row[0] in self._schema.events for row in self._schema.signatures[role])
        arguments = Var(0), shift(participant, 1)
        return Atom(role.name, arguments if event_is_first else arguments[::-1])

    def _is_measure(self, relation: Predicate) -> bool:
        return any(row[1].kind in ORDERED_KINDS for row in self._schema.signatures[relation])


@cache
def _templates() -> dict[tuple[str, str, bool], list[Entry]]:
    """By family of operators, by placeholder, and by whether they are type shifts."""
    templates = defaultdict(list)
    for entry in read_entries((GRAMMARS / "ccg_templates.txt").read_text(encoding="utf-8")):
        family = next((word for word in entry.phrase[:1] if word in _FAMILIES), "")
        placeholder = next((atom.predicate for atom in atoms(entry.meaning)), "")
        templates[family, placeholder, not entry.phrase].append(entry)
    return templates
