"""Beta reduction, in normal order and with a limit, since an untyped term need not terminate."""

from hybridsp.errors import FormError
from hybridsp.logic.terms import App, Lam, Term, apply, fresh, lam, map_children

MAX_STEPS = 20_000
_DIVERGES = "the form does not reduce: a function is applied to itself, or the result is huge"


def beta_normal(term: Term) -> Term:
    """The term with no abstraction left applied to an argument."""
    steps = 0

    def spend() -> None:
        nonlocal steps
        steps += 1
        if steps > MAX_STEPS:
            raise FormError(_DIVERGES)

    def head_normal(term: Term) -> Term:
        while isinstance(term, App) and term.reducible:
            spend()
            function = head_normal(term.function)
            if not isinstance(function, Lam):
                return App(function, term.argument)
            term = apply(function, term.argument)
        return term

    def normal(term: Term) -> Term:
        spend()
        term = head_normal(term)
        if isinstance(term, Lam):
            variable = fresh()
            return lam(variable, normal(apply(term, variable)))
        return map_children(term, normal)

    try:
        return normal(term) if term.reducible else term
    except RecursionError:
        raise FormError(_DIVERGES) from None
