"""Type checking of a question's form: first its simple type, then the kinds of its individuals."""

from hybridsp.errors import IllTypedError
from hybridsp.logic.operators import OPERATORS, Parameter
from hybridsp.logic.sorts import Vocabulary, infer_kinds
from hybridsp.logic.terms import App, Atom, Const, Free, Lam, Op, Term, Var
from hybridsp.logic.types import INDIVIDUAL, SET, TRUTH, Function, Type, describe

_FORMULA = Parameter.FORMULA
_LEAVES = frozenset({Var, Free, Const})


def check(form: Term, vocabulary: Vocabulary | None = None) -> Type:
    """The type of a beta-normal form that can be answered; otherwise raise `IllTypedError`."""
    if form.free or form.loose:
        raise IllTypedError("the form has a variable that no λ, ∃ or ∀ binds")
    type_ = type_of(form)
    if type_ not in (TRUTH, INDIVIDUAL, SET):
        raise IllTypedError(
            f"the form is {describe(type_)}; only a set, a single value or a "
            "true-or-false formula has an answer"
        )
    infer_kinds(form, vocabulary)
    return type_


def type_of(term: Term) -> Type:
    """The simple type of a beta-normal term whose variables stand for individuals."""
    if type(term) is Atom:
        if not _LEAVES.issuperset(map(type, term.arguments)):
            parameters = (Parameter.VALUE,) * len(term.arguments)
            _check_arguments(term.predicate, term.arguments, parameters)
        return TRUTH
    if type(term) is Lam:
        result = type_of(term.body)
        return SET if result is TRUTH else Function(INDIVIDUAL, result)
    if type(term) is Op:
        operator = OPERATORS[term.operator]
        repeats = len(term.arguments) if operator.variadic else 1
        _check_arguments(term.operator, term.arguments, operator.parameters * repeats)
        return operator.result
    if type(term) is App:
        function_type = type_of(term.function)
        if not isinstance(function_type, Function):
            raise IllTypedError(f"{describe(function_type)} cannot be applied to an argument")
        _check_arguments("a membership test", (term.argument,), (Parameter.VALUE,))
        return function_type.result
    return INDIVIDUAL


def _check_arguments(
    name: str, arguments: tuple[Term, ...], parameters: tuple[Parameter, ...]
) -> None:
    if len(arguments) != len(parameters):
        raise IllTypedError(f"{name} takes {len(parameters)} arguments, not {len(arguments)}")
    for position, argument in enumerate(arguments, 1):
        found, parameter = type_of(argument), parameters[position - 1]
        if found is TRUTH and parameter is _FORMULA:  # most are, and `accepts` takes longer
            continue
        fits = parameter.accepts(found)
        if not fits or (
            found is INDIVIDUAL and parameter is Parameter.RANK and not is_rank(argument)
        ):
            expectation = f"argument {position} of {name} must be {parameter.value}"
            raise IllTypedError(expectation + ("" if fits else f", but it is {describe(found)}"))


def is_rank(term: Term) -> bool:
    return isinstance(term, Const) and type(term.value) is int and term.value >= 1
