"""The words that GeoQuery's two notations, Prolog and FunQL, have in common."""

from collections.abc import Sequence
from typing import NamedTuple

from hybridsp.errors import IllTypedError
from hybridsp.logic.operators import EXTREMES, MIRRORED, is_op
from hybridsp.logic.sorts import infer_kinds
from hybridsp.logic.terms import Atom, Const, Op, Term, subterms
from hybridsp.logic.values import Entity, Kind, Value
from hybridsp.notation.names import KnownNames, Names, Reference
from hybridsp.notation.shapes import is_aggregate


class Ranking(NamedTuple):
    operator: str
    measure: str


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
