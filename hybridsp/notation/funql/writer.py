"""Writes FunQL, which has no variables and so says only tree-shaped forms."""

from collections.abc import Sequence
from functools import reduce

from hybridsp.errors import InexpressibleError
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import (
    FALSE,
    MIRRORED,
    ORDERINGS,
    conjoin,
    conjuncts,
    exists,
    is_op,
    op,
    superlative,
)
from hybridsp.logic.terms import App, Atom, Const, Free, Op, Term, apply, fresh, lam, map_children
from hybridsp.logic.typecheck import type_of
from hybridsp.logic.types import TRUTH
from hybridsp.notation.geoquery.words import (
    COMPARATIVE_WORDS,
    FUNQL_MEASURES,
    FUNQL_ONE,
    FUNQL_SUFFIXES,
    FUNQL_WORDS,
    NOT_NAMES,
    RELATION_WORDS,
    SIZE_WORDS,
    WORD_FOR,
    is_own_degree,
)
from hybridsp.notation.geoquery.writing import (
    Counting,
    counting,
    listed_values,
    superlative_word,
    write_atom,
    write_constant,
)
from hybridsp.notation.names import Names
from hybridsp.notation.shapes import (
    Branches,
    at_first_rank,
    only_about,
    open_answer,
    open_conjuncts,
    open_relation,
    open_set,
    partition,
)
from hybridsp.notation.tokens import quote

_ALL = "all"
_RESERVED = (*NOT_NAMES, *FUNQL_WORDS, *RELATION_WORDS, *FUNQL_MEASURES)


def write(form: Term, names: Names) -> str:
    if type_of(form) is TRUTH:
        raise InexpressibleError("it has no yes-or-no questions")
    return f"answer({_Writer(names).members(*open_answer(form))})"


def _fold(word: str, sets: Sequence[str]) -> str:
    return reduce(lambda first, second: f"{word}({first}, {second})", sets)


class _Writer:
    def __init__(self, names: Names) -> None:
        self._names = names

    def members(self, variable: Free, formula: Term, *also: str) -> str:
        """The set of a formula's one variable, cut down to some other sets."""
        branches = Branches(open_conjuncts(only_about(variable, formula)))
        if branches.take_if(FALSE.__eq__):
            return f"exclude({_ALL}, {_ALL})"
        text = self._set(variable, branches.take(variable), branches, also)
        branches.finish()
        return text

    def _set(
        self, variable: Free, parts: list[Term], branches: Branches, also: Sequence[str] = ()
    ) -> str:
        classes, excluded, sets = [], [], []
        for part in parts:
            match part:
                case Atom(name, (argument,)) if argument == variable:
                    classes.append(self._class(name))
                case Op("not", (inner,)):
                    excluded.append(self.members(variable, inner))
                case _:
                    sets.append(self._condition(variable, part, branches))
        text = _fold("intersection", [*sets, *also] or [_ALL])
        for name in classes:
            text = f"{name}({text})"
        return _fold("exclude", [text, *excluded])

    def _condition(self, variable: Free, formula: Term, branches: Branches) -> str:
        listed = listed_values(formula)
        values = listed[1] if listed else []
        if len(values) > 1 and (constant := write_constant(values, self._names, quoted=True)):
            return constant
        match formula:
            case Op("or", options):
                return _fold("union", [self.members(variable, option) for option in options])
            case App(Op() as winners, member) if member == variable:
                return self._superlative(winners)
            case Atom(name, (first, second)) if variable in (first, second):
                source = self._value(first if second == variable else second, branches)
                return self._step(name, second == variable, source)
            case Op(name, (left, right)) if name in MIRRORED and variable in (left, right):
                name, other = (name, right) if left == variable else (MIRRORED[name], left)
                source = self._value(other, branches)
                return self._ordering(name, source) if name in ORDERINGS else source
        if isinstance(formula, Atom) and len(formula.arguments) > 2:
            raise InexpressibleError("it has no predicates of more than two places")
        raise InexpressibleError("it cannot test each member by an aggregate or a quantifier")

    def _value(self, term: Term, branches: Branches) -> str:
        if isinstance(term, Free):
            return self._set(term, branches.take(term), branches)
        if isinstance(term, Op):
            return self._aggregate(term)
        assert isinstance(term, Const)
        # What else is said of a constant, as in river(red) ∧ len(red, x), filters it here.
        variable = fresh()
        about = branches.take_if(lambda part: not part.free and _has_argument(part, term))
        parts = [map_children(part, lambda a: variable if a == term else a) for part in about]
        constant = write_constant([term.value], self._names, quoted=True)
        return self._set(variable, parts, branches, [str(constant)])

    def _aggregate(self, aggregate: Op) -> str:
        name = aggregate.operator
        (*keys, value), formula = open_relation(only_about(None, aggregate).children[0])
        if name == "count":
            return f"count({self.members(value, formula)})"
        if name in SIZE_WORDS and is_own_degree(value, formula, self._names):
            return f"{SIZE_WORDS[name]}({self.members(value, exists(*keys, formula))})"
        measure, conditions = partition(conjuncts(formula), lambda part: value in part.free)
        if name in SIZE_WORDS or len(keys) != 1:
            raise InexpressibleError(f"its {name} takes only a measure of the members of a set")
        return f"{name}({self._measured(keys[0], conjoin(conditions), value, conjoin(measure))})"

    def _measured(self, member: Free, conditions: Term, degree: Free, measure: Term) -> str:
        if not (isinstance(measure, Atom) and set(measure.arguments) == {member, degree}):
            raise InexpressibleError("its measures are single predicates of two places")
        return self._linked(measure, degree, self.members(member, conditions))

    def _linked(self, link: Atom, target: Free, source: str) -> str:
        if len(link.arguments) != 2:
            raise InexpressibleError("it has no predicates of more than two places")
        return self._step(link.predicate, link.arguments[1] == target, source, short=False)

    def _superlative(self, winners: Op) -> str:
        only_about(None, winners)
        members, pairs = at_first_rank(winners)
        (member, conditions), degree, operator = open_set(members), fresh(), winners.operator
        measure = apply(pairs, member, degree)
        if by_count := counting(operator, conditions, degree, measure):
            return self._counting(member, by_count)
        word = superlative_word(operator, member, degree, measure)
        if word and not is_own_degree(member, conditions, self._names):
            return f"{word}({self.members(member, conditions)})"
        if is_op(measure, "exists"):
            # The state with the highest point is the state of the highest of all their points.
            via, body = open_set(measure.arguments[0])
            link, rest = map(conjoin, partition(conjuncts(body), lambda part: member in part.free))
            if degree not in link.free:
                reached = lam(via, exists(member, op("and", conditions, link)))
                best = canonical(superlative(operator, reached, lam(via, degree, rest)))
                wins = exists(via, op("and", link, apply(best, via)))
                return self.members(member, op("and", conditions, wins))
        measured = self._measured(member, conditions, degree, measure)
        return f"{SIZE_WORDS[operator]}{FUNQL_ONE}({measured})"

    def _counting(self, member: Free, by_count: Counting) -> str:
        word, conditions, counted, link = by_count
        links, rest = partition(conjuncts(link), lambda part: member in part.free)
        match links:
            case [Atom(_, arguments) as step] if set(arguments) == {member, counted}:
                related = self._linked(step, member, self.members(counted, conjoin(rest)))
            case _:
                raise InexpressibleError(f"its {word} counts along a single predicate")
        tests, others = partition(conjuncts(conditions), lambda part: part.children == (member,))
        if others:
            related = f"intersection({self.members(member, conjoin(others))}, {related})"
        return f"{word}({self.members(member, conjoin(tests), related)})"

    def _class(self, name: str) -> str:
        if name.endswith(FUNQL_SUFFIXES) and not self._names.has(name, 1):
            raise InexpressibleError(f"the class {name} would be taken for a relation")
        return write_atom(name, _RESERVED)

    def _step(self, name: str, from_first: bool, source: str, *, short: bool = True) -> str:
        """One step along a relation. If `short`, a comparative may stand for three steps."""
        for word, (order, measure) in COMPARATIVE_WORDS.items():
            steps = f"{WORD_FOR[order]}_2({self._functor(measure, from_first=True)}("
            fits = short and name == measure and not from_first and source.startswith(steps)
            if fits and self._is_free(word):
                return f"{word}_2({source[len(steps) : -2]})"
        return f"{self._functor(name, from_first=from_first)}({source})"

    def _functor(self, name: str, *, from_first: bool) -> str:
        if from_first and name in FUNQL_MEASURES and not self._names.has(name, 1):
            return name
        functor = name + FUNQL_SUFFIXES[not from_first]
        if self._names.has(functor, 1):
            raise InexpressibleError(f"{functor} would be taken for a class")
        return quote(functor, "''") if name.lower() in RELATION_WORDS else write_atom(functor)

    def _ordering(self, order: str, source: str) -> str:
        if not self._is_free(WORD_FOR[order]):
            raise InexpressibleError(f"its word for {order} is a predicate of the knowledge base")
        return f"{WORD_FOR[order]}_2({source})"

    def _is_free(self, word: str) -> bool:
        return not (self._names.has(word, 2) or self._names.has(f"{word}_2", 1))


def _has_argument(formula: Term, value: Term) -> bool:
    return isinstance(formula, Atom | App) and value in formula.children
