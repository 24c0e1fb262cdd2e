"""A name that several constants bear, as one leaf of a term.

`population({a, b}, x)` abbreviates `∃y.(y = a ∨ y = b) ∧ population(y, x)`, so that a question
takes the same steps whether or not its name is ambiguous.
"""

from collections.abc import Collection, Container

from hybridsp.logic.operators import MIRRORED, conjuncts, is_op, one_of, op
from hybridsp.logic.terms import Atom, Const, Lam, Op, Term, Var, map_children, shift
from hybridsp.logic.values import Value


class Choice(Term):
    """Any one of several constants. It never appears in a form outside the decoder."""

    __match_args__ = ("options",)

    def __init__(self, options: frozenset[Const]) -> None:
        self.options = options
        # The leading 2 sorts it among the constants.
        self._summarise((2, "choice", tuple(sorted(option.key for option in self.options))))


def constant_of(values: Collection[Value]) -> Const | Choice:
    options = frozenset(map(Const, values))
    return Choice(options) if len(options) > 1 else next(iter(options))


def values_of(constant: Const | Choice) -> set[Value]:
    options = constant.options if isinstance(constant, Choice) else {constant}
    return {option.value for option in options}


def fold(term: Term, choices: Container[object]) -> Term:
    """Abbreviate each disjunction of a canonical form that spells out one of the choices."""
    term = map_children(term, lambda child: fold(child, choices))
    match term:
        case Op("or", branches):
            return _as_equality(branches, choices) or term
        case Op("exists", (Lam(body),)):
            return _inlined(conjuncts(body)) or term
    return term


def unfold(term: Term) -> Term:
    """The inverse of `fold`, up to canonical form."""
    if isinstance(term, Choice):
        return Lam(one_of(Var(0), term.options))
    choice = next((child for child in term.children if isinstance(child, Choice)), None)
    if choice is None:
        return map_children(term, unfold)
    claim = map_children(term, lambda child: Var(0) if child == choice else shift(child, 1))
    return op("exists", Lam(op("and", one_of(Var(0), choice.options), unfold(claim))))


def _as_equality(branches: tuple[Term, ...], choices: Container[object]) -> Term | None:
    """y = a ∨ y = b  ⇒  y = {a, b}"""
    subjects, options = set(), set()
    for branch in branches:
        match branch:
            case Op("=", (Var() as subject, Const() as option)):
                subjects.add(subject)
                options.add(option)
            case _:
                return None
    choice = Choice(frozenset(options))
    return op("=", *subjects, choice) if len(subjects) == 1 and choice in choices else None


def _inlined(conditions: tuple[Term, ...]) -> Term | None:
    """∃y.y = {a, b} ∧ p(y, x)  ⇒  p({a, b}, x)"""
    for equality, claim in (conditions, conditions[::-1]) if len(conditions) == 2 else ():
        match equality:
            case Op("=", (Var(0), Choice() as choice)) if _can_take(claim):
                return _replace_variable(claim, choice)
    return None


def _can_take(claim: Term) -> bool:
    """Whether the innermost variable is a direct argument, once, and no choice is there yet."""
    takes_values = isinstance(claim, Atom) or is_op(claim, *MIRRORED)
    uses = [child for child in claim.children if child.loose & 1 or isinstance(child, Choice)]
    return takes_values and uses == [Var(0)]


def _replace_variable(claim: Term, choice: Choice) -> Term:
    return map_children(claim, lambda child: choice if child == Var(0) else shift(child, -1))
