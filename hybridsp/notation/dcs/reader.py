"""Reads DCS trees, and lowers them to the core."""

from contextlib import suppress

from hybridsp.errors import FormError
from hybridsp.logic.lowering import lower
from hybridsp.logic.operators import TRUE, op
from hybridsp.logic.terms import Const, Free, Term, map_children
from hybridsp.logic.trees import (
    Aggregate,
    Edge,
    Execute,
    Head,
    Join,
    Mark,
    Predicate,
    Relation,
    Tree,
)
from hybridsp.logic.values import Entity
from hybridsp.notation.dcs.words import BUILTINS, implied_arity
from hybridsp.notation.names import Names
from hybridsp.notation.parsing import parse
from hybridsp.notation.reading import Reading, reference_in, within_limits
from hybridsp.notation.syntax import Node, Place
from hybridsp.notation.tokens import read_literal


def read(text: str, names: Names) -> Term:
    reader = _Reader(text, names)
    return reader.reading.question(reader.lowered())


def read_tree(text: str, names: Names) -> Tree:
    return _Reader(text, names).settled()


class _Reader:
    def __init__(self, text: str, names: Names) -> None:
        root = parse(text, "dcs")
        self.reading = Reading(names, root.place)
        self._unsettled: dict[Term, Term] = {}
        """A head cannot be a variable, so a made-up entity stands in for each ambiguous name."""
        self._subtrees: list[tuple[Tree, Place]] = []
        self._root = self._tree(root, None)

    def lowered(self) -> Term:
        try:
            return self._lower(self._root)
        except FormError as error:
            *inner, (_, start) = self._subtrees
            place = next((place for tree, place in inner if _fails_so(tree, error)), start)
            raise place.error(str(error), type(error)) from None

    def settled(self) -> Tree:
        if not self._unsettled:
            return self._root
        context: Term = TRUE
        with suppress(FormError):  # a tree whose marks are not yet executed settles nothing
            context = self._lower(self._root)
        mentions = (op("=", name, name) for name in self._unsettled.values())
        constants = self.reading.settle(op("and", context, *mentions))

        def rebuild(tree: Tree) -> Tree:
            head = tree.head
            if isinstance(head, Const) and head in self._unsettled:
                head = constants[self._unsettled[head]]
            return Tree(head, tuple(Edge(edge, rebuild(child)) for edge, child in tree.edges))

        return rebuild(self._root)

    def _lower(self, tree: Tree) -> Term:
        def restore(term: Term) -> Term:
            return self._unsettled.get(term) or map_children(term, restore)

        term = within_limits(lower(tree))
        return restore(term) if self._unsettled else term

    def _tree(self, node: Node, above: Relation | None) -> Tree:
        head, *edges = node.children
        relations = [_relation(edge.children[0]) for edge in edges]
        tree = Tree(self._head(head, above, relations))
        for relation, edge in zip(relations, edges, strict=True):
            tree = tree.attach(relation, self._tree(edge.children[1], relation))
        self._subtrees.append((tree, node.place))
        return tree

    def _head(self, node: Node, above: Relation | None, below: list[Relation]) -> Head:
        names = self.reading.names
        if node.kind == "predicate":
            return self._predicate(node.children[0], int(node.children[1].text[1:]))
        if (literal := read_literal(node)) is not None:
            return Const(literal)
        if builtin := BUILTINS.get(node.text if node.kind == "COMPARATOR" else node.word):
            return builtin
        reference = reference_in(node)
        if node.kind == "NAME" or (node.kind == "QUOTED" and not names.values(reference)):
            if arity := implied_arity(node.text, above, below, names):
                return self._predicate(node, arity)
            if not names.values(reference):
                raise self.reading.unknown(reference, node.place, or_predicate=True)
        constant = self.reading.constant(reference, node.place)
        if isinstance(constant, Free):
            stand_in = Const(Entity(f"\0{constant.name}"))
            self._unsettled[stand_in] = constant
            return stand_in
        assert isinstance(constant, Const)
        return constant

    def _predicate(self, name: Node, arity: int) -> Predicate:
        return Predicate(self.reading.predicate(name, arity), arity)


def _fails_so(tree: Tree, error: FormError) -> bool:
    try:
        lower(tree)
    except FormError as own:
        return own.args == error.args
    return False


def _relation(token: Node) -> Relation:
    match token.kind:
        case "JOIN":
            return Join(*map(int, token.text.split("/")))
        case "MARK":
            return Mark(token.text)
        case "EXECUTE":
            numbers = token.text[1:]
            return Execute(
                tuple(map(int, numbers.strip(",").split(",") if "," in numbers else numbers))
            )
    return Aggregate()
