"""Reads GeoQuery's Prolog queries, giving their left-to-right scoping a declarative meaning."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from hybridsp.logic.operators import (
    FALSE,
    TRUE,
    VALUED,
    conjoin,
    conjuncts,
    disjoin,
    exists,
    op,
)
from hybridsp.logic.terms import Atom, Const, Free, Op, Term, apply, fresh, lam, substitute
from hybridsp.notation.geoquery.reading import GeoReading, best, best_by_count
from hybridsp.notation.geoquery.words import (
    ANY,
    COUNTING_WORDS,
    EXTREME_OF,
    SUPERLATIVE_WORDS,
    is_own_degree,
)
from hybridsp.notation.names import Names
from hybridsp.notation.parsing import parse
from hybridsp.notation.reading import within_limits
from hybridsp.notation.syntax import Node, count_arguments

_COMPARATORS = {"=<": "<=", "\\=": "="}

_Scope = dict[str, Free]
"""The variables that the goals to the left have mentioned."""


def read(text: str, names: Names) -> Term:
    query = parse(text, "prolog")
    return _Reader(query, names).query()


def _variables(*nodes: Node) -> list[str]:
    """Each occurrence, from left to right."""
    found, pending = [], list(nodes[::-1])
    while pending:
        node = pending.pop()
        if node.children:
            pending += node.children[::-1]
        elif node.kind == "VARIABLE":
            found.append(node.text)
    return found


def _close(formula: Term, scope: _Scope, *, keep: Iterable[Term] = ()) -> Term:
    """Quantify a scope's variables existentially, but for some."""
    hidden = formula.free.difference(keep)
    return exists(*(variable for variable in scope.values() if variable in hidden), formula)


class _Reader:
    def __init__(self, query: Node, names: Names) -> None:
        self._query = query
        self._reading = GeoReading(names, query.place)

    @cached_property
    def _occurrences(self) -> Counter[str]:
        return Counter(_variables(self._query))

    def query(self) -> Term:
        functor, *arguments = self._query.children
        if functor.word != "answer":
            raise functor.place.error("expected answer(Variable, Goal)")
        count_arguments(functor, len(arguments), 1, 2)
        scope: _Scope = {}
        formula = self._goal(arguments[-1], scope)
        wanted = [self._bound(variable, scope) for variable in arguments[:-1]]
        return self._reading.question(lam(*wanted, _close(formula, scope, keep=wanted)))

    def _goal(self, node: Node, scope: _Scope) -> Term:
        """The formula of a goal. The variables that it binds join the scope."""
        match node.kind, node.children:
            case "call", (functor, *arguments):
                formula = self._call(functor, arguments, scope)
            case "conjunction", goals:
                parts = [part for goal in goals for part in conjuncts(self._goal(goal, scope))]
                formula = conjoin(parts)
            case "disjunction", goals:
                formula = self._disjunction(goals, scope)
            case "not", goals:
                formula = self._negation(goals, scope)
            case "comparison", (left, sign, right):
                conditions: list[Term] = []
                sides = self._values([left, right], scope, conditions)
                formula = op(_COMPARATORS.get(sign.text, sign.text), *sides)
                formula = op("not", formula) if sign.text == "\\=" else formula
                formula = conjoin([formula, *conditions])
            case _ if node.word in ("true", "fail", "false"):
                formula = TRUE if node.word == "true" else FALSE
            case _:
                raise node.place.error("expected a goal, such as state(A)")
        return self._reading.note(formula, node.place)

    def _call(self, functor: Node, arguments: list[Node], scope: _Scope) -> Term:
        word = functor.word
        if word == "not":
            return self._negation(arguments, scope)
        conditions: list[Term] = []
        # The notation's words take goals, so user predicates of the same names still work.
        takes_goal = any(map(self._is_goal, arguments))
        if word == "const" and len(arguments) == 2 and arguments[1].kind != "VARIABLE":
            value = self._value(arguments[0], scope, conditions)
            formula = self._reading.equals(value, arguments[1])
        elif takes_goal and word in SUPERLATIVE_WORDS:
            count_arguments(functor, len(arguments), 2)
            formula = self._superlative(functor, arguments, scope)
        elif takes_goal and word in COUNTING_WORDS:
            count_arguments(functor, len(arguments), 3)
            formula = self._counting(word, arguments, scope)
        elif takes_goal and word in VALUED:
            count_arguments(functor, len(arguments), 3)
            aggregate = self._aggregate(word, arguments[0], arguments[1], scope)
            formula = op("=", self._value(arguments[2], scope, conditions), aggregate)
        else:
            if takes_goal and self._reading.names.schema:
                self._reading.predicate(functor, len(arguments))
            formula = self._reading.relates(functor, *self._values(arguments, scope, conditions))
        return conjoin([formula, *conditions]) if conditions else formula

    def _is_goal(self, node: Node) -> bool:
        return bool(node.children) and not self._reading.is_constant(node)

    def _values(self, nodes: Sequence[Node], scope: _Scope, conditions: list[Term]) -> list[Term]:
        return [self._value(node, scope, conditions) for node in nodes]

    def _value(self, node: Node, scope: _Scope, conditions: list[Term]) -> Term:
        """A variable or a constant. A constant with several matches adds a condition."""
        if node.kind == "VARIABLE" and node.text != ANY:
            return scope.get(node.text) or scope.setdefault(node.text, fresh())
        if node.kind != "VARIABLE" and len(matches := self._reading.constants(node)) == 1:
            return matches[0]
        anonymous = scope[f"@{node.place.offset}"] = fresh()
        if node.kind != "VARIABLE":
            conditions.append(self._reading.equals(anonymous, node))
        return anonymous

    def _bound(self, variable: Node, scope: _Scope) -> Free:
        if variable.kind != "VARIABLE":
            raise variable.place.error("expected a variable")
        if variable.text not in scope:
            raise variable.place.error(f"no goal binds the variable {variable.text}")
        return scope[variable.text]

    def _shared(self, *nodes: Node) -> list[str]:
        """The variables of some nodes that also occur elsewhere in the query."""
        inside = Counter(_variables(*nodes))
        return [name for name in inside if name != ANY and inside[name] < self._occurrences[name]]

    def _negation(self, goals: Sequence[Node], scope: _Scope) -> Term:
        inner = dict(scope)
        formula = conjoin([self._goal(goal, inner) for goal in goals])
        return op("not", _close(formula, inner, keep=scope.values()))

    def _disjunction(self, goals: Sequence[Node], scope: _Scope) -> Term:
        before, branches = dict(scope), []
        for goal in goals:
            inner = dict(before)
            formula = self._goal(goal, inner)
            shared = (name for name in self._shared(goal) if name in inner)
            exported: dict[Term, Term] = {inner[n]: scope.setdefault(n, inner[n]) for n in shared}
            formula = _close(formula, inner, keep=[*before.values(), *exported])
            branches.append(substitute(formula, exported))
        return disjoin(branches)

    def _aggregate(self, name: str, variable: Node, goal: Node, scope: _Scope) -> Term:
        inner = dict(scope)
        formula = self._goal(goal, inner)
        value = self._bound(variable, inner)
        if variable.text in scope:
            value, formula = (copy := fresh()), op("and", formula, op("=", copy, value))
        own = [v for name, v in inner.items() if name not in scope and v != value]
        # Prolog adds over all solutions, so each variable that can vary tells rows apart.
        keys = [] if name == "count" else [v for v in own if _varies(v, formula)]
        body = _close(formula, inner, keep=[*scope.values(), *keys, value])
        return op(name, lam(*keys, value, body))

    def _counting(self, word: str, arguments: list[Node], scope: _Scope) -> Term:
        member, counted, goal = arguments
        inner: _Scope = {}
        formula = self._goal(goal, inner)
        pair = self._bound(member, inner), self._bound(counted, inner)
        winners = best_by_count(COUNTING_WORDS[word], *pair, _close(formula, inner, keep=pair))
        return apply(winners, scope.setdefault(member.text, fresh()))

    def _superlative(self, word: Node, arguments: list[Node], scope: _Scope) -> Term:
        """The goal is solved in isolation, and its winning solutions then join the rest."""
        variable, goal = arguments
        inner: _Scope = {}
        formula = within_limits(self._goal(goal, inner))
        ranked = degree = self._bound(variable, inner)
        operator, measure = SUPERLATIVE_WORDS[word.word]
        measured = formula
        if not is_own_degree(ranked, formula, self._reading.names):
            degree = fresh()
            measured = op("and", formula, self._reading.measure(word, measure, ranked, degree))
        shared = {name: inner[name] for name in self._shared(variable, goal) if name in inner}

        def wins(member: Free) -> Term:
            if member == degree:
                owners = [v for v in inner.values() if _has_degree(v, degree, formula)][:1]
                table = lam(*owners, degree, _close(formula, inner, keep=[*owners, degree]))
                return op("=", degree, op(EXTREME_OF[operator], table))
            pairs = _close(measured, inner, keep=[member, degree])
            return apply(best(operator, member, degree, pairs), member)

        if len(shared) == 1:
            result = wins(*shared.values())
        else:  # the other variables must be solved for again, with the winner in place
            others = [part for part in conjuncts(formula) if part.free - {ranked}]
            result = _close(conjoin([wins(ranked), *others]), inner, keep=shared.values())
        return substitute(result, {v: scope.setdefault(name, v) for name, v in shared.items()})


def _varies(variable: Free, formula: Term) -> bool:
    for part in conjuncts(formula):
        match part:
            case Op("=", (left, Const())) if left == variable:
                return False
    return True


def _has_degree(owner: Free, degree: Free, formula: Term) -> bool:
    return any(isinstance(p, Atom) and p.arguments == (owner, degree) for p in conjuncts(formula))
