"""Lowering of DCS trees to the lambda core: the paper's algebra of denotations, run on formulas.

Where the paper has rows, a denotation here has the conditions that the rows satisfy.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hybridsp.errors import FormError
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import AGGREGATES, ORDERINGS, TRUE, VALUED, conjoin, exists, op
from hybridsp.logic.patterns import Patterns, shape_of
from hybridsp.logic.reduction import beta_normal
from hybridsp.logic.terms import Atom, Const, Free, Lam, Term, apply, fresh, lam, substitute
from hybridsp.logic.trees import Aggregate, Builtin, Execute, Head, Join, Mark, Predicate, Tree
from hybridsp.logic.typecheck import type_of

_QUANTIFIERS = (Builtin.SOME, Builtin.EVERY, Builtin.NO, Builtin.MOST)
_SUPERLATIVES = (Builtin.ARGMAX, Builtin.ARGMIN, Builtin.TOP, Builtin.BOTTOM)
_RANKERS = (*_SUPERLATIVES, Builtin.MORE, Builtin.LESS)

_LOWERED = Patterns(1_000)  # the trees of a search have few shapes

Conditions = tuple[Term, ...]


class _Store(NamedTuple):
    mark: Mark
    base: Conditions
    """What held of the node when it was marked."""
    child: Tree


class _Column(NamedTuple):
    components: tuple[Term, ...]
    """Variables, but for the `Lam` of a set that Σ made."""
    store: _Store | None = None

    @property
    def individuals(self) -> tuple[Term, ...]:
        if any(isinstance(component, Lam) for component in self.components):
            raise FormError("a node that holds a set is used as a value; join it under null")
        return self.components

    def component(self, number: int) -> Term:
        if not 1 <= number <= len(self.components):
            raise FormError(f"a join names component {number} of {len(self.components)}")
        return self.components[number - 1]


class _Denotation(NamedTuple):
    columns: tuple[_Column, ...]
    """The root, then the marked nodes not yet executed. With none, it is true or false."""
    conditions: Conditions

    @property
    def root(self) -> _Column:
        if not self.columns:
            raise FormError("a true-or-false subtree is used as if it had values")
        return self.columns[0]


def lower(tree: Tree, known: Patterns | None = None) -> Term:
    """The canonical form of a tree: a formula, or the set or relation that its root ranges over."""
    shape, names = shape_of(tree)
    known = known or _LOWERED
    return known.fill(shape, names) or known.keep(shape, names, _lower(tree))


def _lower(tree: Tree) -> Term:
    denotation = _denote(tree)
    if any(column.store for column in denotation.columns):
        raise FormError("the tree has a mark that no X edge executes")
    variables = denotation.root.individuals if denotation.columns else ()
    term = beta_normal(lam(*variables, conjoin(denotation.conditions)))
    type_of(term)  # refuses an operator that no Σ gave its set
    return canonical(term)


def _denote(tree: Tree) -> _Denotation:
    denotation = _leaf(tree)
    for position, (relation, child) in enumerate(tree.edges):
        match relation:
            case Mark():
                denotation = _mark(denotation, relation, child)
            case Join(parent, own) if not _is_rank(tree, relation):
                denotation = _join(denotation, _denote(child), [(parent, own)])
            case Aggregate() | Execute():
                below = _denote(child)
                below = (
                    _execute(below, relation)
                    if isinstance(relation, Execute)
                    else _aggregate(below)
                )
                if tree.head is Builtin.NULL and position == 0:
                    denotation = _null_like(below)
                denotation = _join_whole(denotation, below)
    return denotation


def _leaf(tree: Tree) -> _Denotation:
    head = tree.head
    if isinstance(head, Predicate):
        variables = tuple(fresh() for _ in range(head.arity))
        return _Denotation((_Column(variables),), (Atom(head.name, variables),))
    a, b, c = fresh(), fresh(), fresh()
    components: tuple[Term, ...] = (a, b)
    condition: Term
    match head:
        case Const():
            components, condition = (a,), op("=", a, head)
        case Builtin.NULL:
            return _Denotation((_Column((a,)),), ())
        case Builtin(value=name) if name in VALUED:
            condition = op("=", b, op(name, a))
        case Builtin(value=name) if name in ORDERINGS:
            condition = op(name, a, b)
        case Builtin.UNION:
            components, condition = (a, b, c), op("or", apply(a, c), apply(b, c))
        case Builtin() if head in _SUPERLATIVES:
            condition = apply(op(head.value, Lam(TRUE), a, _rank(tree)), b)
        case Builtin.MORE | Builtin.LESS:
            order, best = (">", "max") if head is Builtin.MORE else ("<", "min")
            components = (a, b, c)
            condition = op(order, op(best, apply(a, b)), op(best, apply(a, c)))
        case _:
            condition = _quantified(head, (c,), apply(a, c), apply(b, c))
    return _Denotation((_Column(components),), (condition,))


def _rank(tree: Tree) -> Const:
    match [child for relation, child in tree.edges if _is_rank(tree, relation)]:
        case []:
            return Const(1)
        case [Tree(Const() as rank, ())]:
            return rank
    raise FormError("the rank of a superlative must be one number")


def _is_rank(tree: Tree, relation: object) -> bool:
    return tree.head in _SUPERLATIVES and relation == Join(3, 1)


def _null_like(other: _Denotation) -> _Denotation:
    """Null takes the arity of what it first meets."""
    columns = [_Column(tuple(fresh() for _ in root.components)) for root in other.columns[:1]]
    return _Denotation(tuple(columns), ())


def _join_whole(parent: _Denotation, child: _Denotation) -> _Denotation:
    if not child.columns:
        return _Denotation(parent.columns, parent.conditions + child.conditions)
    arity = len(child.root.components)
    if len(parent.root.components) != arity:
        raise FormError("a Σ or X edge joins nodes of different arity")
    return _join(parent, child, [(number, number) for number in range(1, arity + 1)])


def _join(parent: _Denotation, child: _Denotation, pairs: Sequence[tuple[int, int]]) -> _Denotation:
    """Make components agree. Of the child's columns, only the marked ones stay."""
    into_parent: dict[Term, Term] = {}
    into_child: dict[Term, Term] = {}
    equalities = []
    for parent_number, child_number in pairs:
        above, below = parent.root.component(parent_number), child.root.component(child_number)
        if isinstance(below, Lam) and isinstance(above, Free) and not parent.root.store:
            into_parent[above] = below
        elif isinstance(below, Free) and not child.root.store:
            into_child[below] = above
        else:
            equalities.append(op("=", above, below))
    if into_parent:
        root = _Column(_substituted(parent.root.components, into_parent))
        conditions = _substituted(parent.conditions, into_parent)
        parent = _Denotation((root, *parent.columns[1:]), conditions)
    conditions = (*_substituted(child.conditions, into_child), *equalities)
    if child.root.store:
        return _Denotation(parent.columns + child.columns, parent.conditions + conditions)
    conditions = _hide(child.root.components, conditions)
    return _Denotation(parent.columns + child.columns[1:], parent.conditions + conditions)


def _substituted(terms: tuple[Term, ...], replacements: Mapping[Term, Term]) -> tuple[Term, ...]:
    return tuple(substitute(term, replacements) for term in terms)


def _hide(components: Sequence[Term], conditions: Conditions) -> Conditions:
    """Project columns away: quantify their variables over the conditions that mention them."""
    inner = [condition for condition in conditions if not condition.free.isdisjoint(components)]
    if not inner:
        return conditions
    body = conjoin(inner)
    outer = (condition for condition in conditions if condition not in inner)
    return (*outer, exists(*(variable for variable in components if variable in body.free), body))


def _aggregate(denotation: _Denotation) -> _Denotation:
    """Σ. The other columns range over their whole bases, so a group may be empty."""
    root, *others = denotation.root, *denotation.columns[1:]
    if root.store:
        raise FormError("Σ is applied to a node whose mark has not been executed")
    bases = tuple(base for column in others if column.store for base in column.store.base)
    conditions = (condition for condition in denotation.conditions if condition not in bases)
    members = lam(*root.individuals, conjoin(conditions))
    return _Denotation((_Column((members,)), *others), bases)


def _mark(denotation: _Denotation, mark: Mark, child: Tree) -> _Denotation:
    root, *others = denotation.root, *denotation.columns[1:]
    if root.store:
        raise FormError("a node has two marks")
    base = _hide([v for column in others for v in column.components], denotation.conditions)
    marked = _Column(root.individuals, _Store(mark, base, child))
    return _Denotation((marked, *others), denotation.conditions)


def _execute(denotation: _Denotation, execute: Execute) -> _Denotation:
    marked = [column for column in denotation.columns if column.store]
    numbers = set(execute.columns)
    if len(numbers) < len(execute.columns) or not numbers <= set(range(1, len(marked) + 1)):
        raise FormError(f"X must name distinct marks between 1 and {len(marked)}")
    for number in reversed(execute.columns):
        column = marked[number - 1]
        store, chosen = column.store, _Column(column.components)
        assert store
        others = tuple(other for other in denotation.columns if other != column)
        if store.mark is Mark.COMPARE:
            denotation = _compare(chosen, store.child, others, denotation.conditions)
            continue
        unmarked = [v for other in others if not other.store for v in other.components]
        kept = (other for other in others if other.store)
        denotation = _Denotation((chosen, *kept), _hide(unmarked, denotation.conditions))
        if store.mark is Mark.QUANTIFY:
            denotation = _quantify(denotation, store)
    return denotation


def _quantify(denotation: _Denotation, store: _Store) -> _Denotation:
    """Q: the base is the quantifier's restrictor, and the aggregated first column its scope."""
    if store.child.head not in _QUANTIFIERS or store.child.edges:
        raise FormError("the child of a Q edge must be some, every, no or most")
    variables = denotation.root.components
    # The quantifiers are conservative, so the scope need not repeat the restrictor.
    scope = tuple(condition for condition in denotation.conditions if condition not in store.base)
    grouped = _aggregate(_Denotation(denotation.columns, scope))
    restrictor, body = conjoin(store.base), apply(grouped.root.components[0], *variables)
    verdict = _quantified(store.child.head, variables, restrictor, body)
    return _Denotation(grouped.columns[1:], (*grouped.conditions, verdict))


def _quantified(quantifier: Head, variables: Sequence[Term], restrictor: Term, scope: Term) -> Term:
    if quantifier is Builtin.MOST:
        return op("most", lam(*variables, restrictor), lam(*variables, scope))
    if quantifier is Builtin.EVERY:
        scope = op("not", scope)
    witness = exists(*variables, op("and", restrictor, scope))
    return witness if quantifier is Builtin.SOME else op("not", witness)


def _compare(
    column: _Column, child: Tree, others: tuple[_Column, ...], conditions: Conditions
) -> _Denotation:
    """C: hand (member, degree) pairs to the stored child. The members are the next column."""
    if not others or len(others[0].individuals) != 1:
        raise FormError("a C mark needs a unary node above it, whose members are compared")
    members, *rest = others
    (member,) = members.components
    aggregate, child = _summary(child)
    if aggregate or len(column.components) == 1:
        degree: Term = fresh()
        grouped = _aggregate(_Denotation((column, *others), conditions))
        # Only a marked column has a base, and so members with a count of zero.
        counted = () if members.store else _hide(column.components, conditions)
        summary = op("=", degree, op(aggregate or "count", grouped.root.components[0]))
        conditions = (*grouped.conditions, *counted, summary)
    else:
        degree = column.components[1]
        conditions = _hide(column.components[:1] + column.components[2:], conditions)
    pairs = _aggregate(_Denotation((_Column((member, degree)), *rest), conditions))
    judge = _denote(child)
    if len(judge.columns) != 1 or judge.root.store:
        raise FormError("the child of a C edge has a mark that is not executed")
    first, *later = judge.root.individuals
    if child.head in _RANKERS:
        given = {first: pairs.root.components[0], later[0]: member}
        verdict = _hide(later[1:], _substituted(judge.conditions, given))
    else:
        measured = apply(pairs.root.components[0], member, first)
        verdict = _hide(judge.root.components, (measured, *judge.conditions))
    return _Denotation(others, (*pairs.conditions, *verdict))


def _summary(child: Tree) -> tuple[str | None, Tree]:
    """The aggregate that a C edge leads through, if any, and the child that judges the degrees."""
    match child:
        case Tree(Builtin(value=name), ((Mark.COMPARE, judge),)) if name in AGGREGATES:
            return name, judge
    return None, child
