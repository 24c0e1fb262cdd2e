"""The inverse of lowering: from a canonical, tree-shaped term back to a DCS tree.

Whatever takes scope over a node's members (a negation, a quantifier, a superlative, a test on a
count) becomes a mark below that node, executed by an X edge directly above it.
"""

from collections.abc import Iterable
from typing import NamedTuple

from hybridsp.errors import InexpressibleError
from hybridsp.logic.operators import (
    AGGREGATES,
    ORDERINGS,
    TRUE,
    conjoin,
    conjuncts,
    exists,
    is_op,
    op,
)
from hybridsp.logic.terms import App, Atom, Const, Free, Op, Term, apply, fresh, lam
from hybridsp.logic.trees import (
    NULL,
    Aggregate,
    Builtin,
    Execute,
    Head,
    Join,
    Mark,
    Predicate,
    Tree,
)
from hybridsp.logic.typecheck import type_of
from hybridsp.logic.types import TRUTH
from hybridsp.notation.dcs.statements import as_quantified
from hybridsp.notation.shapes import (
    Branches,
    counted_in,
    is_aggregate,
    only_about,
    open_answer,
    open_conjuncts,
    open_relation,
    open_set,
    partition,
    replace_child,
)

_SAME = Join(1, 1)


class _Marking(NamedTuple):
    """The variable whose node gets a mark, and the mark's child."""

    variable: Free
    mark: Mark
    child: Tree
    restrictor: Tree = NULL
    """Of a quantifier: what holds of the node before it is marked."""
    is_degree: bool = False
    """The variable is a predicate's second component, and that predicate's node is marked."""


def raise_form(form: Term) -> Tree:
    if type_of(form) is TRUTH:
        return _with_statements(NULL, conjuncts(form) if form != TRUE else (form,))
    return _set(*open_answer(form))


def _set(variable: Free, formula: Term, marking: _Marking | None = None) -> Tree:
    """The tree whose root ranges over a formula's variable."""
    statements, parts = partition(conjuncts(formula), lambda part: not part.free)
    builder = _Builder(open_conjuncts(conjoin(parts)), marking)
    tree = builder.node(variable)
    builder.finish()
    if statements and not tree.edges and tree.head is Builtin.NULL:
        tree = tree.attach(_SAME, NULL)  # or null would take the arity of the statement
    return _with_statements(tree, statements)


def _with_statements(tree: Tree, statements: Iterable[Term]) -> Tree:
    for statement in statements:
        quantifier, variable, restrictor, scope = as_quantified(statement)
        marked = _set(variable, restrictor).attach(Mark.QUANTIFY, Tree(quantifier))
        tree = tree.attach(Execute((1,)), _meet(marked, _set(variable, scope)))
    return tree


def _meet(tree: Tree, other: Tree) -> Tree:
    """The tree for being in both. A null node that only joins gives up its edges."""
    if tree == NULL:
        return other
    if other.head is Builtin.NULL and all(isinstance(e.relation, Join) for e in other.edges):
        return Tree(tree.head, tree.edges + other.edges)
    return tree.attach(_SAME, other)


def _sigma(tree: Tree) -> Tree:
    return NULL.attach(Aggregate(), tree)


def _scoped(members: Tree, marked: Tree) -> Tree:
    """Execute the one mark in `marked` over the members, and give back those that remain."""
    return NULL.attach(Execute((1, 2)), _meet(members.attach(Mark.EXTRACT, NULL), marked))


class _Builder:
    """Builds one tree from the conjuncts of one scope, with at most one mark left open."""

    def __init__(self, parts: list[Term], marking: _Marking | None) -> None:
        self._branches = Branches(parts)
        self._marking = marking
        self._marks = 0

    def finish(self) -> None:
        self._branches.finish()
        if self._marking and not self._marks:
            raise InexpressibleError("a quantifier or a measure is not joined to its members")

    def node(self, variable: Term) -> Tree:
        if not isinstance(variable, Free):
            return Tree(variable) if isinstance(variable, Const) else _aggregate(variable)
        parts = self._branches.take(variable)
        tree, scoping, open_branch = NULL, [], NULL
        for part in sorted(parts, key=lambda part: not isinstance(part, App)):
            if _takes_scope(part):
                scoping.append(part)
                continue
            marks = self._marks
            branch = self._branch(variable, part)
            # The open mark stays outside the X edges of this node, which number their own.
            if self._marks > marks:
                open_branch = branch
            else:
                tree = _meet(tree, branch)
        for part in scoping:
            tree = _scoped(tree, self._marked(variable, part))
        if open_branch != NULL:
            tree = _meet(tree, open_branch)
        marking = self._marking
        if marking is None or marking.variable != variable or marking.is_degree:
            return tree
        self._marks += 1
        if marking.mark is Mark.COMPARE:
            return tree.attach(marking.mark, marking.child)
        return _meet(marking.restrictor.attach(marking.mark, marking.child), tree)

    def predicate(self, head: Head, arguments: tuple[Term, ...], *, but: int = 0) -> Tree:
        """A node joined to the tree of each argument, but for the one that is its parent."""
        tree = Tree(head)
        for number, argument in enumerate(arguments, 1):
            if number != but and (child := self.node(argument)) != NULL:
                tree = tree.attach(Join(number, 1), child)
        return tree

    def _branch(self, variable: Free, part: Term) -> Tree:
        """The set of the values of a variable that one conjunct allows."""
        match part:
            case Atom(name, arguments):
                return self._relation(Predicate(name, len(arguments)), arguments, variable)
            case Op("=", (left, right)):
                return self.node(right if left == variable else left)
            case Op(name, sides) if name in ORDERINGS:
                return self._relation(Builtin(name), sides, variable)
            case App(Op() as winners, _):
                return _superlative(winners)
        first, *others = [_set(variable, only_about(variable, option)) for option in part.children]
        for other in others:
            both = Tree(Builtin.UNION).attach(_SAME, _sigma(first))
            first = NULL.attach(Join(1, 3), both.attach(Join(2, 1), _sigma(other)))
        return first

    def _relation(self, head: Head, arguments: tuple[Term, ...], variable: Free) -> Tree:
        own = arguments.index(variable) + 1
        tree = self.predicate(head, arguments, but=own)
        marking = self._marking
        holds_degree = marking and marking.is_degree and arguments[1:2] == (marking.variable,)
        if marking and holds_degree and own != 2 and isinstance(head, Predicate):
            self._marks += 1
            tree = tree.attach(marking.mark, marking.child)
        return tree if len(arguments) == 1 else NULL.attach(Join(1, own), tree)

    def _marked(self, variable: Free, part: Term) -> Tree:
        """A branch from a variable down to the mark that says what a conjunct does."""
        match part:
            case Op("most", (restrictor, scope)):
                other, conditions = open_set(only_about(None, restrictor))
                path = only_about(variable, scope)
                return _quantified(variable, Builtin.MOST, other, conditions, apply(path, other))
            case Op("not", (inner,)):
                return _denied(variable, only_about(variable, inner))
        counts = [child for child in part.children if child.free and is_aggregate(child)]
        match counts:
            case [Op(name, (members,)) as aggregate] if not isinstance(part, App):
                degree, marks = fresh(), self._marks
                test = replace_child(part, aggregate, degree)
                judge = _without_null_root(self._branch(degree, test))
                counted, path = open_set(only_about(variable, members))
                by_count = path, _Marking(counted, Mark.COMPARE, judge)
                found = by_count if name == "count" else _summarised(aggregate, judge)
                if found and marks == self._marks:
                    return _set(variable, *found)
        raise InexpressibleError("it can test each member by one aggregate of one predicate only")


def _without_null_root(judge: Tree) -> Tree:
    """Drop a null root whose one child is joined by its first component, which C tests."""
    match judge:
        case Tree(Builtin.NULL, ((Join(1, 1), child),)):
            return child
    return judge


def _takes_scope(part: Term) -> bool:
    if is_op(part, "not", "most"):
        return True
    return any(child.free and is_aggregate(child) for child in part.children)


def _denied(variable: Free, formula: Term) -> Tree:
    if is_op(formula, "exists"):
        other, body = open_set(formula.arguments[0])
        path, conditions = partition(conjuncts(body), lambda part: variable in part.free)
        match path:
            case [Op("not", (claim,))]:
                return _quantified(variable, Builtin.EVERY, other, conjoin(conditions), claim)
        return _quantified(variable, Builtin.NO, other, conjoin(conditions), conjoin(path))
    # No member of the formula's set is this one.
    other = fresh()
    conditions_on_other = apply(lam(variable, formula), other)
    return _quantified(variable, Builtin.NO, other, conditions_on_other, op("=", variable, other))


def _quantified(
    variable: Free, quantifier: Builtin, other: Free, restrictor: Term, scope: Term
) -> Tree:
    marking = _Marking(other, Mark.QUANTIFY, Tree(quantifier), _set(other, restrictor))
    return _set(variable, scope, marking)


def _superlative(winners: Op) -> Tree:
    members, pairs, rank = only_about(None, winners).children
    assert isinstance(rank, Const)
    ranker = Tree(Builtin(winners.operator))
    ranker = ranker if rank == Const(1) else ranker.attach(Join(3, 1), Tree(rank))
    (member, conditions), degree = open_set(members), fresh()
    measure = apply(pairs, member, degree)
    marking = _Marking(degree, Mark.COMPARE, ranker, is_degree=True)
    if counted := counted_in(degree, measure):
        variable, measure = open_set(counted)
        marking = _Marking(variable, Mark.COMPARE, ranker)
    match measure:
        case Op("=", (left, aggregate)) if left == degree:
            measure, marking = _summarised(aggregate, ranker) or (measure, marking)
    return _scoped(_set(member, conditions), _set(member, measure, marking))


def _summarised(aggregate: Term, judge: Tree) -> tuple[Term, _Marking] | None:
    """The path to the values of a member's sum or average, and the mark that judges the result."""
    if not is_op(aggregate, *AGGREGATES):
        return None
    variables, formula = open_relation(aggregate.children[0])
    if len(variables) != 2 or not _atoms_over(variables, formula):
        return None
    child = Tree(Builtin(aggregate.operator)).attach(Mark.COMPARE, judge)
    return formula, _Marking(variables[1], Mark.COMPARE, child, is_degree=True)


def _aggregate(aggregate: Term) -> Tree:
    assert isinstance(aggregate, Op)
    variables, formula = open_relation(only_about(None, aggregate).children[0])
    roots = _atoms_over(variables, formula)
    if roots and len(variables) > 1:
        table = _table(roots[0], [part for part in conjuncts(formula) if part != roots[0]])
    elif len(variables) == 1 or aggregate.operator in ("min", "max"):
        table = _set(variables[-1], exists(*variables[:-1], formula))
    else:
        raise InexpressibleError("it adds up only the rows of a single predicate")
    return NULL.attach(Join(1, 2), Tree(Builtin(aggregate.operator)).attach(_SAME, _sigma(table)))


def _atoms_over(variables: list[Free], formula: Term) -> list[Atom]:
    """The conjuncts whose arguments are just these variables, in this order."""
    return [p for p in conjuncts(formula) if isinstance(p, Atom) and p.children == (*variables,)]


def _table(root: Atom, conditions: list[Term]) -> Tree:
    """The tree for the rows of a predicate that meet some conditions."""
    statements, parts = partition(conditions, lambda part: not part.free)
    builder = _Builder(open_conjuncts(conjoin(parts)), None)
    tree = builder.predicate(Predicate.of(root), root.arguments)
    builder.finish()
    return _with_statements(tree, statements)
