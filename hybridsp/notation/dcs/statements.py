"""Closed formulas as quantifiers, which is the only way for a DCS tree to be true or false."""

from hybridsp.logic.operators import (
    TRUE,
    conjoin,
    conjuncts,
    op,
)
from hybridsp.logic.terms import App, Atom, Const, Free, Op, Term, apply, fresh
from hybridsp.logic.trees import (
    Builtin,
)
from hybridsp.notation.shapes import (
    open_set,
    replace_child,
)


def as_quantified(statement: Term) -> tuple[Builtin, Free, Term, Term]:
    """A closed formula as a quantifier, its variable, its restrictor and its scope."""
    match statement:
        case Op("most", (restrictor, scope)):
            variable, conditions = open_set(restrictor)
            return Builtin.MOST, variable, conditions, apply(scope, variable)
        case Op("not", (inner,)):
            return Builtin.NO, *_witness(inner), TRUE
    return Builtin.SOME, *_witness(statement), TRUE


def _witness(statement: Term) -> tuple[Free, Term]:
    """A set that has a member just when a closed formula holds."""
    variable = fresh()
    match statement:
        case Op("exists", (members,)):
            return open_set(members)
        case Op("or", ()):
            return variable, conjoin(op("=", variable, Const(value)) for value in (True, False))
        case Op("or", options):  # on one witness, since the options' own may differ in kind
            return variable, op("or", *(_on_true(variable, option) for option in options))
        case Atom() | App() | Op("=" | "<" | "<=" | ">" | ">="):
            value = statement.children[-1]
            about = replace_child(statement, value, variable)
            return variable, op("and", op("=", variable, value), about)
    return variable, _on_true(variable, statement)


def _on_true(variable: Free, statement: Term) -> Term:
    return op("and", op("=", variable, Const(True)), *conjuncts(statement))
