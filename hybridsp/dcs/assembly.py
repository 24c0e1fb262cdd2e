"""From a derivation to its DCS tree, with the Σ edges, marks and X edges that its rules imply."""

from collections.abc import Sequence
from typing import NamedTuple

from hybridsp.dcs.derivation import Derivation, Leaf, Link
from hybridsp.dcs.grammar import Channel, Offer, Rule
from hybridsp.dcs.shapes import Pending, Role, Shape
from hybridsp.lexicon import Match, Mention
from hybridsp.logic.operators import SUPERLATIVES
from hybridsp.logic.terms import Const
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
from hybridsp.logic.values import Kind

_EXTREMES: dict[Head, Head] = {Builtin.ARGMAX: Builtin.MAX, Builtin.ARGMIN: Builtin.MIN}
_CUTOFFS: dict[Head, Head] = {Builtin.ARGMAX: Builtin.TOP, Builtin.ARGMIN: Builtin.BOTTOM}
_COMPARATIVES: dict[Head, Head] = {
    Builtin.GREATER_THAN: Builtin.MORE,
    Builtin.LESS_THAN: Builtin.LESS,
}


class _Part(NamedTuple):
    tree: Tree
    out: int = 1
    """The component of the root that the phrase denotes."""
    marked: tuple["_Part", ...] = ()
    """Children with marks. They join last, so that all other joins are in the base."""
    operand: "_Part | None" = None
    """The first of an operator's two arguments."""
    origin: Tree | None = None
    """The first entity."""
    year: tuple[Tree, ...] = ()
    """If the phrase is a year: its first and last days."""
    summary: Head | None = None
    """If the phrase measures groups: the aggregate that gives each one degree."""

    def join(self, component: int, child: "_Part") -> "_Part":
        tree = self.tree.attach(Join(component, child.out), child.tree)
        return self._replace(tree=tree, origin=self.origin or child.origin)

    def unary(self) -> Tree:
        head = self.tree.head
        is_class = isinstance(head, Predicate) and head.arity == 1
        is_unary = is_class or isinstance(head, Const) or head is Builtin.NULL
        return self.tree if is_unary else NULL.attach(Join(1, self.out), self.tree)


def assemble(derivation: Derivation) -> Tree:
    return _assemble(derivation).tree


def _assemble(derivation: Derivation) -> _Part:
    step = derivation.step
    if isinstance(step, Link):
        head, child = derivation.parts
        offered = _offered(_assemble(child), child.shape, step.offer)
        return _apply(step, _assemble(head), head.shape, offered, child.shape)
    return _leaf(step) if step else _Part(NULL)


def _leaf(leaf: Leaf) -> _Part:
    if not isinstance(leaf.source, Mention):
        tree = Tree(_CUTOFFS[leaf.source.head] if leaf.is_cutoff else leaf.source.head)
        ranked = tree.attach(Join(3, 1), Tree(Const(leaf.rank))) if leaf.rank > 1 else tree
        return _Part(ranked, leaf.out)
    constants = tuple(Tree(Const(value)) for value in leaf.source.values)
    if leaf.source.match is Match.YEAR:
        after = Tree(Builtin.AT_LEAST).attach(Join(2, 1), constants[0])
        before = Tree(Builtin.AT_MOST).attach(Join(2, 1), constants[1])
        return _Part(after.attach(Join(1, 1), before), year=constants)
    tree = _union(constants)
    if leaf.kind_of:
        return _Part(Tree(leaf.kind_of.predicate)).join(2, _Part(tree))
    return _Part(tree, origin=tree if leaf.source.sort.kind is Kind.ENTITY else None)


def _offered(part: _Part, shape: Shape, offer: Offer) -> _Part:
    if offer.executed:
        part = _execute_pending(part, shape.pending)
    for step in reversed(offer.trace):
        part = _Part(Tree(step.predicate), step.out).join(3 - step.out, part)
    if offer.other and part.origin:
        part = _Part(_execute(part.unary(), _Part(_quantified(part.origin, Builtin.NO))))
    return part


def _execute_pending(part: _Part, pending: Pending) -> _Part:
    if pending is Pending.HERE:
        return _Part(_execute(NULL, part))
    if pending is Pending.RISING:  # no noun gives a base: take all that the relation holds of
        unfilled = _Part(Tree(part.tree.head, part.tree.edges[:-1]), part.out)
        return _Part(_execute(unfilled.unary(), part))
    tree = part.unary()
    for child in part.marked:
        tree = _execute(tree, child)
    return _Part(tree)


def _execute(base: Tree, marked: _Part) -> Tree:
    extracted = base.attach(Mark.EXTRACT, NULL).attach(Join(1, marked.out), marked.tree)
    return NULL.attach(Execute((1, 2)), extracted)


def _apply(link: Link, head: _Part, shape: Shape, child: _Part, child_shape: Shape) -> _Part:
    operand = head.operand or head
    match link.slot.rule:
        case Rule.RESTRICT if link.offer.channel is Channel.MARKED:
            # A superlative ranks what the other marks leave, wherever it was said.
            ranks = child_shape.mark.startswith(SUPERLATIVES)
            return head._replace(marked=(*head.marked, child) if ranks else (child, *head.marked))
        case Rule.RESTRICT:
            return head.join(head.out, child)
        case Rule.FILL:
            return head.join(3 - head.out, child)
        case Rule.AGGREGATE:
            members = child.tree if link.offer.channel is Channel.QUANTITY else child.unary()
            operator = Tree(_EXTREMES.get(head.tree.head, head.tree.head))
            return _Part(operator.attach(Join(1, 1), _set_of(members)), 2)
        case Rule.QUANTIFY:
            return _mark(child, link.offer, Mark.QUANTIFY, head.tree)
        case Rule.SUMMARISE:
            return child._replace(summary=head.tree.head)
        case Rule.RANK_TOTAL:
            return _judged(child._replace(summary=Builtin.SUM), head.tree)
        case Rule.RANK:
            return _judged(child, head.tree)
        case Rule.RANK_COUNT | Rule.BOUND_COUNT:
            return _mark(child, link.offer, Mark.COMPARE, head.tree)
        case Rule.COMPARE | Rule.COMPARE_COUNT | Rule.ALTERNATIVE:
            return head._replace(operand=child)
        case Rule.STANDARD if shape.role is Role.COUNT_COMPARISON:
            comparative = _Part(Tree(_COMPARATIVES[head.tree.head])).join(3, child)
            return _Part(operand.unary().attach(Mark.COMPARE, comparative.tree))
        case Rule.STANDARD:
            degree = _Part(Tree(operand.tree.head), 2).join(1, child)
            return operand.join(2, _bound(head, degree))
        case Rule.THRESHOLD:
            return operand.join(2, _bound(head, child)) if head.operand else _bound(head, child)
        case Rule.BOUND:
            return _judged(child, head.tree) if child.summary else child.join(2, head)
        case Rule.EITHER:
            return _Part(_union([child.unary(), operand.unary()]))
        case Rule.BOTH:
            return _Part(_quantified(_union([child.unary(), operand.unary()]), Builtin.EVERY))
        case Rule.TRUTH:
            is_marked = link.offer.channel is Channel.MARKED
            quantified = child.tree if is_marked else _quantified(child.unary(), Builtin.SOME)
            return _Part(NULL.attach(Execute((1,)), quantified))
    return _Part(child.unary())


def _judged(measure: _Part, judge: Tree) -> _Part:
    if measure.summary:
        judge = Tree(measure.summary).attach(Mark.COMPARE, judge)
    return _Part(measure.tree.attach(Mark.COMPARE, judge))


def _mark(noun: _Part, offer: Offer, mark: Mark, operator: Tree) -> _Part:
    if offer.channel is Channel.RELATIONAL:
        return _Part(noun.tree, 3 - noun.out).join(noun.out, _Part(NULL.attach(mark, operator)))
    return _Part(noun.unary().attach(mark, operator))


def _bound(comparison: _Part, standard: _Part) -> _Part:
    if standard.year:  # before a year is before its first day; after it, after its last
        is_last = comparison.tree.head in (Builtin.GREATER_THAN, Builtin.AT_MOST)
        standard = _Part(standard.year[is_last])
    return _Part(comparison.tree).join(2, standard)


def _quantified(tree: Tree, quantifier: Builtin) -> Tree:
    return tree.attach(Mark.QUANTIFY, Tree(quantifier))


def _set_of(tree: Tree) -> Tree:
    return NULL.attach(Aggregate(), tree)


def _union(trees: Sequence[Tree]) -> Tree:
    if len(trees) == 1:
        return trees[0]
    left, right = _union(trees[: len(trees) // 2]), _union(trees[len(trees) // 2 :])
    union = Tree(Builtin.UNION).attach(Join(1, 1), _set_of(left)).attach(Join(2, 1), _set_of(right))
    return NULL.attach(Join(1, 3), union)
