"""Writes GeoQuery's Prolog queries, ordering goals so that each finds its variables bound."""

from collections.abc import Iterable, Sequence
from string import ascii_uppercase

from hybridsp.errors import InexpressibleError
from hybridsp.logic.operators import MIRRORED, conjoin, conjuncts, is_op, op
from hybridsp.logic.terms import (
    App,
    Atom,
    Const,
    Free,
    Op,
    Term,
    apply,
    fresh,
    map_children,
    substitute,
)
from hybridsp.logic.typecheck import type_of
from hybridsp.logic.types import TRUTH
from hybridsp.logic.values import Entity
from hybridsp.notation.geoquery.words import NOT_NAMES, RELATION_WORDS, SIZE_WORDS, is_own_degree
from hybridsp.notation.geoquery.writing import (
    counting,
    listed_values,
    superlative_word,
    write_atom,
    write_constant,
)
from hybridsp.notation.names import Names
from hybridsp.notation.shapes import (
    at_first_rank,
    is_aggregate,
    most_as_counts,
    only_about,
    open_answer,
    open_conjuncts,
    open_relation,
)

_RESERVED = (*NOT_NAMES, *RELATION_WORDS, "const")
_UNBOUND = "no goal would bind one of its variables before it is tested"


def write(form: Term, names: Names) -> str:
    writer = _Writer(names)
    if type_of(form) is TRUTH:
        return f"answer({writer.goal(form, set())})"
    variable, formula = open_answer(form)
    return f"answer({writer.value(variable)},{writer.goal(formula, set(), binding=[variable])})"


class _Writer:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._variables: dict[Term, str] = {}

    def goal(self, formula: Term, bound: set[Free], *, binding: Iterable[Free] = ()) -> str:
        """One goal for a formula. The variables that it binds are added to `bound`."""
        variables: dict[Term, Term] = {}
        pending = [step for part in open_conjuncts(formula) for step in _steps(part, variables)]
        goals = []
        while pending:
            ready = [part for part in pending if _is_ready(part, bound)]
            # A disjunction that is not ready may still bind its variables itself.
            ready += [part for part in pending if is_op(part, "or")]
            if not ready:
                raise InexpressibleError(_UNBOUND)
            pending.remove(ready[0])
            goals.append(self._step(ready[0], bound))
            bound.update(ready[0].free)
        if not bound.issuperset(binding):
            raise InexpressibleError(_UNBOUND)
        return goals[0] if len(goals) == 1 else f"({','.join(goals)})" if goals else "true"

    def value(self, term: Term) -> str:
        if isinstance(term, Const):
            return str(write_constant([term.value], self._names))
        cycle, letter = divmod(len(self._variables), len(ascii_uppercase))
        return self._variables.setdefault(term, f"{ascii_uppercase[letter]}{cycle or ''}")

    def _step(self, formula: Term, bound: set[Free]) -> str:
        if listed := listed_values(formula):
            variable, values = listed
            if constant := write_constant(values, self._names):
                return f"const({self.value(variable)},{constant})"
        match formula:
            case Atom(name, arguments):
                return f"{write_atom(name, _RESERVED)}({','.join(map(self.value, arguments))})"
            case App(Op() as winners, Free() as member):
                return self._superlative(winners, member)
            case Op("=", (Free() as result, Op() as aggregate)):
                return self._aggregate(aggregate, result, bound)
            case Op("not", (inner,)):
                return f"\\+ {self.goal(inner, set(bound))}"
            case Op("or", branches):
                goals = [self.goal(part, set(bound), binding=formula.free) for part in branches]
                return f"({';'.join(goals)})" if goals else "fail"
        assert isinstance(formula, Op)
        sign = "=<" if formula.operator == "<=" else formula.operator
        return f" {sign} ".join(map(self.value, formula.arguments))

    def _aggregate(self, aggregate: Op, result: Free, bound: set[Free]) -> str:
        name = aggregate.operator
        variables, formula = open_relation(aggregate.arguments[0])
        value = variables[-1]
        if name in SIZE_WORDS and not aggregate.free and is_own_degree(value, formula, self._names):
            formula = substitute(formula, {value: result})
            return self._isolated(SIZE_WORDS[name], [result], formula, variables[:-1])
        if name in ("sum", "average"):
            # Every solution is added, so a condition with variables of its own may only test.
            formula = conjoin(map(_as_test, conjuncts(formula)))
        head = f"{name}({self.value(value)}"
        return f"{head},{self.goal(formula, set(bound), binding=variables)},{self.value(result)})"

    def _superlative(self, winners: Op, member: Free) -> str:
        only_about(None, winners)
        members, pairs = at_first_rank(winners)
        degree, operator = fresh(), winners.operator
        conditions, measure = apply(members, member), apply(pairs, member, degree)
        if by_count := counting(operator, conditions, degree, measure):
            both = op("and", by_count.conditions, by_count.link)
            return self._isolated(by_count.word, [member, by_count.counted], both)
        word = superlative_word(operator, member, degree, measure)
        binds_member = any(
            _is_ready(p, set()) and member in p.free for p in open_conjuncts(conditions)
        )
        if word and binds_member and not is_own_degree(member, conditions, self._names):
            return self._isolated(word, [member], conditions)
        both = op("and", conditions, measure)
        if not is_own_degree(degree, both, self._names):
            raise InexpressibleError("the degree of a superlative would be taken for a thing")
        return self._isolated(SIZE_WORDS[operator], [degree], both, [member])

    def _isolated(
        self, word: str, variables: list[Free], formula: Term, others: Sequence[Free] = ()
    ) -> str:
        listed = ",".join(map(self.value, variables))
        return f"{word}({listed},{self.goal(formula, set(), binding=[*variables, *others])})"


def _as_test(formula: Term) -> Term:
    return op("not", op("not", formula)) if is_op(formula, "exists") else formula


def _steps(formula: Term, variables: dict[Term, Term]) -> list[Term]:
    """A conjunct as goals, with a variable for each name and aggregate among its arguments."""
    definitions: list[Term] = []

    def named(term: Term) -> Term:
        if term not in variables:
            variables[term] = fresh()
            definitions.append(op("=", variables[term], term))
        return variables[term]

    def simple(term: Term) -> Term:
        is_name = isinstance(term, Const) and isinstance(term.value, Entity | str)
        return named(term) if is_name or is_aggregate(term) else term

    match formula:
        case Op("most"):
            return _steps(most_as_counts(formula), variables)
        case Op("=", (left, right)):
            if isinstance(right, Free) and not isinstance(left, Free):
                left, right = right, left
            formula = op("=", left if isinstance(left, Free) else named(left), right)
        case App(winners, element) if not isinstance(element, Free):
            formula = App(winners, named(element))
        case Atom():
            formula = map_children(formula, simple)
        case Op(name) if name in MIRRORED:
            formula = map_children(formula, simple)
    return [formula, *definitions]


def _is_ready(formula: Term, bound: set[Free]) -> bool:
    match formula:
        case Atom() | App():
            return True
        case Op("=", (left, right)):
            return right.free <= bound or (isinstance(right, Free) and left.free <= bound)
    return formula.free <= bound or listed_values(formula) is not None
