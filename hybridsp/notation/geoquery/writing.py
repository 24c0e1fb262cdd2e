"""What the Prolog and FunQL writers share: how they spell constants and choose superlatives."""

from collections.abc import Sequence
from typing import NamedTuple

from hybridsp.logic.operators import conjuncts, disjuncts
from hybridsp.logic.terms import Atom, Const, Free, Op, Term
from hybridsp.logic.values import Entity, Kind, Value
from hybridsp.notation.geoquery.words import (
    ANY,
    ID_SUFFIX,
    NOT_NAMES,
    WORD_FOR,
    Ranking,
    identified,
)
from hybridsp.notation.names import EXACT, KnownNames, Names, Reference, key_of
from hybridsp.notation.shapes import counted_in, open_set, without_guard
from hybridsp.notation.tokens import is_name, quote, write_literal

_TWO_PART_CLASS = "city"  # cityid(name, state)


class Counting(NamedTuple):
    word: str
    conditions: Term
    counted: Free
    link: Term


def write_atom(name: str, reserved: Sequence[str] = NOT_NAMES) -> str:
    bare = is_name(name) and name[0].islower() and name.lower() not in reserved
    return name if bare else quote(name, "''")


def write_constant(values: Sequence[Value], names: Names, *, quoted: bool = False) -> str | None:
    """One constant that matches just these values. A single value always has one."""

    def spell(reference: Reference, *region: str) -> str:
        name = quote(reference.name, "''") if quoted else write_atom(reference.name)
        rest = [part if part == ANY else write_atom(part) for part in region]
        functor = write_atom(f"{reference.qualifier}{ID_SUFFIX}")
        return f"{functor}({(', ' if quoted else ',').join([name, *rest])})"

    first = values[0]
    if isinstance(first, Entity):
        for reference, region in _identifiers(first, names):
            matches = identified(names, reference, region) if region else names.values(reference)
            if set(matches) == set(values):
                return spell(reference, region) if region else spell(reference)
    if len(values) > 1:
        return None
    if isinstance(first, Entity):
        return spell(Reference(first.id, EXACT))
    return spell(Reference(first, Kind.TEXT)) if isinstance(first, str) else write_literal(first)


def _identifiers(entity: Entity, names: Names) -> list[tuple[Reference, str]]:
    """Qualified names that may match an entity, each with its second argument if it has one."""
    if isinstance(names, KnownNames):
        label, local = names.kb.label(entity).lower(), entity.local_name
        qualifiers = [q for q in names.qualifiers(entity) if names.has(q, 1)][:1] or [Kind.ENTITY]
        references = [Reference(name, qualifiers[0]) for name in (label, local)]
        region = key_of(local).removeprefix(key_of(label)).strip()
    else:
        references = [Reference(n, q or Kind.ENTITY) for n, q in names.spellings(entity)]
        label, _, region = references[0].name.partition(", ") if references else ("", "", "")
    if not references or references[0].qualifier != _TWO_PART_CLASS:
        return [(reference, "") for reference in references]
    city = Reference(label, _TWO_PART_CLASS)
    return [(city, ANY), (city, region), *((reference, ANY) for reference in references)]


def counting(operator: str, conditions: Term, degree: Term, measure: Term) -> Counting | None:
    """A superlative as `most` or `fewest` would say it, if either means the same."""
    members = counted_in(degree, measure)
    if members is None:
        return None
    counted, link = open_set(members)
    unguarded = without_guard(conditions, members) if operator == "argmin" else conditions
    if unguarded is None or not all(counted in part.free for part in conjuncts(link)):
        return None
    return Counting(WORD_FOR[operator], unguarded, counted, link)


def superlative_word(operator: str, member: Term, degree: Term, measure: Term) -> str | None:
    """The word that implies just this measure, as `longest` does len."""
    if isinstance(measure, Atom) and measure.arguments == (member, degree):
        return WORD_FOR.get(Ranking(operator, measure.predicate))
    return None


def listed_values(formula: Term) -> tuple[Term, list[Value]] | None:
    """The variable and the constants of x = a ∨ x = b ∨ ..."""
    values = []
    for option in disjuncts(formula):
        match option:
            case Op("=", (Free(), Const(value))):
                values.append(value)
            case _:
                return None
    return (next(iter(formula.free)), values) if len(formula.free) == 1 else None
