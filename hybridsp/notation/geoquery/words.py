"""The words and constants that GeoQuery's two notations, Prolog and FunQL, have in common."""

from collections.abc import Sequence
from typing import NamedTuple

from hybridsp.errors import IllTypedError
from hybridsp.logic.operators import EXTREMES, MIRRORED, conjuncts, disjuncts, is_op
from hybridsp.logic.sorts import infer_kinds
from hybridsp.logic.terms import Atom, Const, Free, Op, Term, subterms
from hybridsp.logic.values import Entity, Kind, Value
from hybridsp.notation.names import EXACT, KnownNames, Names, Reference, key_of
from hybridsp.notation.shapes import counted_in, is_aggregate, open_set, without_guard
from hybridsp.notation.tokens import is_name, quote, write_literal


class Ranking(NamedTuple):
    operator: str
    measure: str


class Counting(NamedTuple):
    word: str
    conditions: Term
    counted: Free
    link: Term


SUPERLATIVE_WORDS = {
    "largest": Ranking("argmax", "size"),
    "smallest": Ranking("argmin", "size"),
    "highest": Ranking("argmax", "elevation"),
    "lowest": Ranking("argmin", "elevation"),
    "longest": Ranking("argmax", "len"),
    "shortest": Ranking("argmin", "len"),
}
COMPARATIVE_WORDS = {
    "higher": Ranking(">", "elevation"),
    "lower": Ranking("<", "elevation"),
    "longer": Ranking(">", "len"),
    "shorter": Ranking("<", "len"),
}
ORDERING_WORDS = {"more": ">", "less": "<", "at_least": ">=", "at_most": "<="}
COUNTING_WORDS = {"most": "argmax", "fewest": "argmin"}
EXTREME_OF = {superlative: extreme for extreme, superlative in EXTREMES.items()}
SIZE_WORDS = {"argmax": "largest", "max": "largest", "argmin": "smallest", "min": "smallest"}
WORD_FOR: dict[Ranking | str, str] = {
    meaning: word
    for words in (SUPERLATIVE_WORDS, COMPARATIVE_WORDS, ORDERING_WORDS, COUNTING_WORDS)
    for word, meaning in words.items()
}

ANY = "_"
ID_SUFFIX = "id"
NOT_NAMES = ("all", "true", "false", "fail", "not")

RELATION_WORDS = (*COMPARATIVE_WORDS, *ORDERING_WORDS)
"""These yield to a predicate of the same name, if the knowledge base has one."""

FUNQL_MEASURES = ("len", "size")
"""FunQL writes these with no _1."""
FUNQL_SUFFIXES = ("_1", "_2")
FUNQL_ONE = "_one"
FUNQL_WORDS = (
    *("answer", "each", "intersection", "union", "exclude", "count", "sum", "average"),
    *COUNTING_WORDS,
    *(word + ending for word in SUPERLATIVE_WORDS for ending in ("", FUNQL_ONE)),
)

_TWO_PART_CLASS = "city"  # cityid(name, state)
_ENTITY_VALUED = ("loc", "traverse", "next_to", "capital", "high_point", "low_point")


def is_own_degree(variable: Term, formula: Term, names: Names) -> bool:
    """Whether a formula makes a variable a number, date or time, which is its own size."""
    if names.schema:
        try:
            kinds = infer_kinds(formula, names.schema).variables.get(variable, ())
        except IllTypedError:  # reported, with its place, once the whole form is read
            return False
        return bool(kinds) and all(sort.kind is not Kind.ENTITY for sort in kinds)
    uses = [part for part in subterms(formula) if variable in part.children]
    return bool(uses) and all(_may_give_degree(variable, use) for use in uses)


def _may_give_degree(variable: Term, formula: Term) -> bool:
    match formula:
        case Atom(name, (*others, _)):
            return bool(others) and variable not in others and name not in _ENTITY_VALUED
        case Op("=", sides):
            return any(is_aggregate(side) or _is_literal(side) for side in sides)
    return is_op(formula, *MIRRORED)


def _is_literal(term: Term) -> bool:
    return isinstance(term, Const) and not isinstance(term.value, Entity)


def identified(names: Names, reference: Reference, region: str) -> Sequence[Value]:
    """What `cityid(name, region)` matches: each city of that name that is linked to the region."""
    name, qualifier = reference
    if region == ANY:
        return names.values(reference, every=True)
    both = names.values(Reference(f"{name}, {region}", qualifier))
    if both or not isinstance(names, KnownNames):
        return both
    regions = names.values(Reference(region))
    return [one for one in names.values(reference, every=True) if names.are_linked(one, regions)]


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
