"""Beta reduction, in normal order and with a limit, since an untyped term need not terminate.

As in Krivine's machine, an argument waits beside the term instead of being substituted into it, so
that only the result is built.
"""

from hybridsp.errors import FormError
from hybridsp.logic.terms import App, Lam, Term, Var, bound, with_children

MAX_STEPS = 20_000
_DIVERGES = "the form does not reduce: a function is applied to itself, or the result is huge"

_Meaning = int | tuple[Term, "_Environment"]
"""What an index stands for: the depth of a binder that stays, or an argument."""
_Environment = tuple[_Meaning, ...]


def beta_normal(term: Term) -> Term:
    """The term with no abstraction left applied to an argument."""
    if not term.reducible:
        return term
    steps = 0

    def normal(meaning: _Meaning, depth: int) -> Term:
        nonlocal steps
        arguments: list[_Meaning] = []
        while True:
            if (steps := steps + 1) > MAX_STEPS:
                raise FormError(_DIVERGES)
            if isinstance(meaning, int):
                head: Term = bound(depth - 1 - meaning)
                break
            term, around = meaning
            if type(term) is Var:
                meaning = around[term.index]
            elif type(term) is App:
                argument = term.argument
                arguments.append(
                    around[argument.index] if type(argument) is Var else (argument, around)
                )
                meaning = term.function, around
            elif type(term) is Lam and arguments:
                meaning = term.body, (arguments.pop(), *around)
            else:
                if not term.loose and not term.reducible:
                    head = term
                elif type(term) is Lam:
                    head = Lam(normal((term.body, (depth, *around)), depth + 1))
                else:
                    head = with_children(term, [normal((c, around), depth) for c in term.children])
                break
        for waiting in reversed(arguments):
            head = App(head, normal(waiting, depth))
        return head

    try:
        return normal((term, ()), 0)
    except RecursionError:
        raise FormError(_DIVERGES) from None
