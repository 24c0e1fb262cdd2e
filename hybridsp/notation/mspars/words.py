"""The words of the MSParS notation and how it spells values, shared by its reader and writer."""

import math
import re
from datetime import date

from hybridsp.logic.operators import EXTREMES, exists, op
from hybridsp.logic.terms import Const, Term, apply, fresh, lam
from hybridsp.notation.names import EXACT, Names, Reference

REVERSED = "r-"
COMPARATIVE_WORDS = {"argmore": ">", "argless": "<"}
SUPERLATIVE_WORDS = tuple(EXTREMES.values())
OPERATOR_WORDS = frozenset(
    {"lambda", "exist", "count", "sum", "and", "or", "equal", "isa"}
    | {*SUPERLATIVE_WORDS, *COMPARATIVE_WORDS, *EXTREMES}
)

# With a leading zero (007) or a bare exponent (2e3), digits are more likely a name.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,299}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+][0-9]+)?")
_DATE = re.compile(r"([0-9]{1,2})/([0-9]{1,2})/([0-9]{3,4})")


def meaning_of(token: str, names: Names) -> int | float | date | Reference:
    """The number or the month/day/year date that a token spells, or else the name that it is."""
    if _INTEGER.fullmatch(token):
        return int(token)
    if _DECIMAL.fullmatch(token) and math.isfinite(float(token)):
        return float(token)
    if day := _date(token):
        return day
    if not names.values(Reference(token)):
        if token.startswith("<") and token.endswith(">"):
            return Reference(token[1:-1], EXACT)
        qualifier, _, name = token.partition(":")
        if qualifier and name:
            return Reference(name, qualifier)
    return Reference(token)


def _date(token: str) -> date | None:
    if not (match := _DATE.fullmatch(token)):
        return None
    month, day, year = map(int, match.groups())
    try:
        return date(year, month, day)
    except ValueError:
        return None


def extreme(word: str, members: Term, measure: Term, rank: Term) -> Term:
    """What `max` and `min` mean: the degree of the members at a rank."""
    member, degree = fresh(), fresh()
    measured = apply(measure, member, degree)
    if rank == Const(1):
        return op(word, lam(member, degree, op("and", apply(members, member), measured)))
    ranked = apply(op(EXTREMES[word], members, measure, rank), member)
    return lam(degree, exists(member, op("and", ranked, measured)))
