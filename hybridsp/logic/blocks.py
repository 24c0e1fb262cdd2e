"""Conjunctions under existential quantifiers, taken apart so that they can be arranged anew.

No term is rewritten here. A part keeps its de Bruijn indices and carries the variables that they
stand for, and a variable that only names a value points to that value.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hybridsp.logic.operators import MIRRORED, is_op, op
from hybridsp.logic.terms import App, Atom, Lam, Op, Term, Var, body_of


class Variable:
    __slots__ = ("bit", "value")

    def __init__(self, bit: int) -> None:
        self.bit = bit
        """A set of variables is the sum of their bits."""
        self.value: Part | None = None


Variables = tuple[Variable, ...]
"""Innermost first."""


class Part:
    """A term, with the variable for each of its loose indices."""

    __slots__ = ("names", "term", "uses")

    def __init__(self, term: Term, names: Variables) -> None:
        self.term = term
        self.names = names
        uses, loose = 0, term.loose
        for variable in names:
            if loose & 1:
                uses |= variable.bit
            elif not loose:
                break
            loose >>= 1
        self.uses = uses

    def children(self) -> list["Part"]:
        return [Part(*resolve(child, self.names)) for child in self.term.children]

    def variable(self) -> Variable | None:
        return self.names[self.term.index] if type(self.term) is Var else None


def resolve(term: Term, names: Variables) -> tuple[Term, Variables]:
    """A term, or the value that it has been found to name."""
    while type(term) is Var and (value := names[term.index].value):
        term, names = value.term, value.names
    return term, names


class Block(NamedTuple):
    variables: list[Variable]
    formulas: list[Part]


def flatten(formula: Term, names: Variables, block: Block, bits: Iterator[int]) -> None:
    """Add a formula to a block. `bits` supplies those of its new variables."""
    if type(formula) is Op:
        if formula.operator == "and":
            for part in formula.arguments:
                flatten(part, names, block, bits)
            return
        if formula.operator == "exists":
            block.variables.append(variable := Variable(next(bits)))
            flatten(body_of(formula.arguments[0]), (variable, *names), block, bits)
            return
        if plainer := _plainer(formula):
            flatten(plainer, names, block, bits)
            return
    block.formulas.append(Part(formula, names))


def _plainer(formula: Term) -> Term | None:
    """The formula without the `forall`, `implies` or double negation at its top, if it has one."""
    if type(formula) is not Op:
        return None
    name, parts = formula.operator, formula.arguments
    if name == "forall":
        return op("not", op("exists", Lam(op("not", body_of(parts[0])))))
    if name == "implies":
        return op("not", op("and", parts[0], op("not", parts[1])))
    if name != "not":
        return None
    if is_op(parts[0], "not"):
        return parts[0].children[0]
    plainer = _plainer(parts[0])
    return plainer and op("not", plainer)


def eliminate_equalities(block: Block, scope: Variables) -> None:
    """Apply ∃y.(y = t ∧ φ(y)) ⇒ φ(t) until it no longer fits."""

    def preference(choice: tuple[Part, Variable, Part]) -> tuple[Any, ...]:
        """Of several names for one value, the same one must win in any order of conjuncts."""
        value, variable = choice[2].term, choice[2].variable()
        depth = -scope.index(variable) if variable in scope else 1
        return type(value) is Op, variable in block.variables, depth, value.key

    eliminated = []
    while block.variables and (choices := list(_inlinable(block))):
        equality, variable, value = min(choices, key=preference) if choices[1:] else choices[0]
        block.variables.remove(variable)
        block.formulas.remove(equality)
        variable.value, bit = value, variable.bit
        eliminated.append(variable)
        for formula in block.formulas:
            if formula.uses & bit:
                formula.uses = formula.uses & ~bit | value.uses
        for other in eliminated:
            if other.bit & bit:
                other.bit = other.bit & ~bit | value.uses


def _inlinable(block: Block) -> Iterator[tuple[Part, Variable, Part]]:
    """Each equality that defines one of the block's variables, with that variable and its value."""
    for formula in block.formulas:
        if type(formula.term) is Op and formula.term.operator == "=":
            left, right = formula.children()
            for side, value in ((left, right), (right, left)):
                variable = side.variable()
                if variable in block.variables and _can_inline(variable, value, formula, block):
                    yield formula, variable, value


def _can_inline(variable: Variable, value: Part, equality: Part, block: Block) -> bool:
    if value.uses & variable.bit:
        return False
    if type(value.term) is not Op:
        return True
    # An aggregate may have no value, so it may only move to a place that needs one.
    uses = [part for part in block.formulas if part.uses & variable.bit and part is not equality]
    return (
        len(uses) == 1
        and (isinstance(uses[0].term, Atom | App) or is_op(uses[0].term, *MIRRORED))
        and [c.variable() for c in uses[0].children() if c.uses & variable.bit] == [variable]
    )


def components(block: Block) -> list[tuple[int, list[Part]]]:
    """Split a block into parts that share no quantified variable, each with its variables."""
    quantified = 0
    for variable in block.variables:
        quantified |= variable.bit
    parts: list[tuple[int, list[Part]]] = []
    for formula in block.formulas:
        variables, formulas = formula.uses & quantified, [formula]
        if variables and parts:
            apart = []
            for part in parts:
                if part[0] & variables:
                    variables |= part[0]
                    formulas += part[1]
                else:
                    apart.append(part)
            parts = apart
        parts.append((variables, formulas))
    return parts


def outermost_choices(block: Block, scope: Variables) -> list[Variable]:
    """The best-connected variables next to the innermost bound one that is mentioned."""
    choices = block.variables
    for outer in scope if len(choices) > 1 else ():
        linked = 0
        for formula in block.formulas:
            if formula.uses & outer.bit:
                linked |= formula.uses
        if linked:
            choices = [variable for variable in choices if variable.bit & linked]
            break
    if len(choices) == 1:
        return choices
    profiles = {variable: _profile(variable, block.formulas) for variable in choices}
    best = min(profiles.values())
    return [variable for variable in choices if profiles[variable] == best]


def _profile(variable: Variable, formulas: Sequence[Part]) -> tuple[int, list[tuple[int, str]]]:
    """How a variable is used, in terms that do not depend on the order of anything."""
    uses = [formula for formula in formulas if formula.uses & variable.bit]
    places = [
        (place, use.term.predicate)
        for use in uses
        if type(use.term) is Atom
        for place, argument in enumerate(use.children())
        if argument.variable() is variable
    ]
    return -len(uses), sorted(places)
