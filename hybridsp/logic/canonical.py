"""The canonical form, in which terms that differ only in how they were put together are equal.

It is beta-normal and free of `forall`, `implies` and double negation. Conjunctions are flat,
sorted and without repeats. A variable that only names another value is replaced by it. Each
`exists` has the narrowest scope, so a tree-shaped question is a tree of one-variable formulas,
which the executor can share between candidates.
"""

from itertools import count
from operator import attrgetter

from hybridsp.logic.blocks import (
    Block,
    Part,
    Variable,
    Variables,
    components,
    eliminate_equalities,
    flatten,
    outermost_choices,
    resolve,
)
from hybridsp.logic.operators import (
    CUTOFFS,
    MIRRORED,
    SUPERLATIVES,
    TRUE,
    conjoin,
    conjuncts,
    disjoin,
    disjuncts,
    is_op,
    op,
)
from hybridsp.logic.reduction import beta_normal
from hybridsp.logic.terms import App, Atom, Const, Lam, Op, Term, Var, body_of, bound, shift

# Variables that look alike could nest in factorially many orders. Once this many have been tried,
# the first order is taken: the result is still equivalent, though perhaps not unique.
_MAX_ORDERS = 500

_BLOCK_OPERATORS = frozenset({"and", "exists", "forall", "not", "implies"})
_FIRST = Const(1)
_key = attrgetter("key")


def canonical(term: Term) -> Term:
    term = beta_normal(term)
    while True:
        rewrite = _Rewrite()
        term = rewrite.build(term, (), ())
        if not rewrite.collapsed:
            break
    match term:
        case Lam(Op("=", (Var(0), Op() as value))) if not value.loose:
            return value
    return term


class _Rewrite:
    """One pass over a term, from the outside in.

    `names` are the variables that the old term's loose indices stand for, and `scope` are those
    that are bound around the new one.
    """

    def __init__(self) -> None:
        self.collapsed = False
        """A part vanished after the parts around it were arranged, so another pass is due."""
        self._orders = 0
        self._bits = map((1).__lshift__, count())

    def build(self, term: Term, names: Variables, scope: Variables) -> Term:
        if type(term) is Var:
            variable = names[term.index]
            if variable.value is None:
                return bound(scope.index(variable))
            term, names = resolve(term, names)
            return self.build(term, names, scope)
        if type(term) is Atom:
            return self._atom(term, names, scope)
        if type(term) is Op:
            return self._operation(term, names, scope)
        if type(term) is Lam:
            variable = Variable(next(self._bits))
            return _abstraction(self.build(term.body, (variable, *names), (variable, *scope)))
        if type(term) is App:
            return App(*[self.build(child, names, scope) for child in term.children])
        return term

    def _atom(self, atom: Atom, names: Variables, scope: Variables) -> Term:
        arguments, is_same = [], True
        for argument in atom.arguments:
            arguments.append(built := self.build(argument, names, scope))
            is_same = is_same and built is argument
        return atom if is_same else Atom(atom.predicate, tuple(arguments))

    def _operation(self, term: Op, names: Variables, scope: Variables) -> Term:
        name = term.operator
        if name in _BLOCK_OPERATORS:
            return conjoin(self._conjuncts([(term, names)], scope))
        if name in SUPERLATIVES:
            return self._superlative(term, names, scope)
        arguments = [self.build(argument, names, scope) for argument in term.arguments]
        if name == "or":
            branches = self._in_order([b for branch in arguments for b in disjuncts(branch)])
            self.collapsed |= len(branches) == 1
            return disjoin(branches)
        return _comparison(name, *arguments) if name in MIRRORED else Op(name, tuple(arguments))

    def _superlative(self, term: Op, names: Variables, scope: Variables) -> Term:
        """Divide a superlative's conditions: those that bear on the degree are the measure."""
        members, measure, rank = term.arguments
        member, degree = Variable(next(self._bits)), Variable(next(self._bits))
        both = [
            (body_of(members), (member, *names)),
            (body_of(body_of(measure)), (degree, member, *names)),
        ]
        parts = self._conjuncts(both, (degree, member, *scope))
        members = Lam(conjoin([shift(part, -1) for part in parts if not part.loose & 1]))
        measure = Lam(Lam(conjoin([part for part in parts if part.loose & 1])))
        name = CUTOFFS.get(term.operator, term.operator) if rank == _FIRST else term.operator
        return op(name, members, measure, rank)

    def _conjuncts(self, formulas: list[tuple[Term, Variables]], scope: Variables) -> list[Term]:
        block = Block([], [])
        for formula, names in formulas:
            flatten(formula, names, block, self._bits)
        if block.variables:
            eliminate_equalities(block, scope)
        return self._nest(block, scope)

    def _nest(self, block: Block, scope: Variables) -> list[Term]:
        """Rebuild a block with each quantifier around only what needs it."""
        parts: list[Term] = []
        if not block.variables:
            for formula in block.formulas:
                parts += self._literal(formula, scope)
            return self._in_order(parts)
        for bits, formulas in components(block):
            if bits:
                variables = [variable for variable in block.variables if variable.bit & bits]
                parts.append(self._quantify(Block(variables, formulas), scope))
            else:
                parts += self._literal(formulas[0], scope)
        return self._in_order(parts)

    def _quantify(self, block: Block, scope: Variables) -> Term:
        nestings, had_collapsed = [], self.collapsed
        for outermost in outermost_choices(block, scope):
            rest = Block([v for v in block.variables if v is not outermost], block.formulas)
            self.collapsed = False
            nestings.append((conjoin(self._nest(rest, (outermost, *scope))), self.collapsed))
            self._orders += 1
            if self._orders > _MAX_ORDERS:
                break
        # A collapse in an order that is passed over would recur on every pass.
        body, has_collapsed = min(nestings, key=lambda nesting: nesting[0].key)
        self.collapsed = had_collapsed or has_collapsed
        return Op("exists", (Lam(body),))

    def _literal(self, formula: Part, scope: Variables) -> tuple[Term, ...]:
        term, names = formula.term, formula.names
        if type(term) is not Op or term.operator != "not":
            built = self.build(term, names, scope)
        elif is_op(inner := self.build(term.children[0], names, scope), "not"):
            built, self.collapsed = inner.children[0], True
        else:
            built = op("not", inner)
        if built.loose.bit_count() < formula.uses.bit_count():
            self.collapsed = True
        return conjuncts(built)

    def _in_order(self, terms: list[Term]) -> list[Term]:
        if len(terms) < 2:
            return terms
        distinct = set(terms)
        self.collapsed |= len(distinct) < len(terms)
        return sorted(distinct, key=_key)


def _abstraction(body: Term) -> Term:
    match body:
        case App(Op() as members, Var(0)) if not members.loose & 1:
            return shift(members, -1)
    return Lam(body)


def _comparison(operator: str, left: Term, right: Term) -> Term:
    """Variables stand to the left of aggregates, and those to the left of constants."""
    if operator == "=" and left == right and not isinstance(left, Op):
        return TRUE
    spellings = (operator, left, right), (MIRRORED[operator], right, left)
    return op(*min(spellings, key=lambda s: (isinstance(s[1], Const), s[1].key, s[0])))
