"""DCS trees and CCG derivations as one kind of labelled tree, which draws itself."""

from collections.abc import Iterator
from dataclasses import dataclass

from hybridsp.ccg.derivation import Derivation
from hybridsp.errors import InexpressibleError
from hybridsp.hybrid.picture import picture
from hybridsp.kb import KnowledgeBase
from hybridsp.logic.reduction import beta_normal
from hybridsp.logic.terms import Const, Term
from hybridsp.logic.trees import Aggregate, Builtin, Execute, Head, Join, Predicate, Relation, Tree
from hybridsp.logic.values import Entity
from hybridsp.notation import write_expression
from hybridsp.notation.dcs.raising import raise_form


@dataclass(frozen=True)
class Node:
    label: str
    kind: str
    """`predicate`, `operator` or `constant`; in a CCG derivation, `phrase`."""
    edge: str
    """The relation to its parent, or the rule that made a phrase."""
    children: list["Node"]

    def lines(self, first: str = "", rest: str = "") -> Iterator[str]:
        yield f"{first}{self.edge}{' ' * bool(self.edge)}{self.label}"
        for place, child in enumerate(self.children, 1):
            branch, below = ("└─ ", "   ") if place == len(self.children) else ("├─ ", "│  ")
            yield from child.lines(rest + branch, rest + below)

    def svg(self) -> str:
        return picture(self)

    _repr_svg_ = svg


def form_node(form: Term, kb: KnowledgeBase | None) -> Node | None:
    """None if no DCS tree means the form."""
    try:
        return dcs_node(raise_form(form), kb)
    except InexpressibleError:
        return None


def dcs_node(tree: Tree, kb: KnowledgeBase | None, edge: str = "") -> Node:
    children = [dcs_node(child, kb, _edge(relation)) for relation, child in tree.edges]
    return Node(*named(tree.head, kb), edge, children)


def ccg_node(derivation: Derivation, kb: KnowledgeBase | None) -> Node:
    meaning = write_expression(beta_normal(derivation.meaning), kb)
    return Node(
        f"{derivation.words} := {derivation.category} : {meaning}",
        "phrase",
        f"({derivation.rule})" if derivation.rule else "",
        [ccg_node(child, kb) for child in derivation.children],
    )


def named(head: Head, kb: KnowledgeBase | None) -> tuple[str, str]:
    """What to call it, and its kind."""
    match head:
        case Predicate(name):
            return name, "predicate"
        case Builtin(value=word):
            return "ø" if head is Builtin.NULL else str(word), "operator"
        case Const(Entity() as entity) if kb:
            return kb.label(entity), "constant"
    return str(head.value), "constant"


def _edge(relation: Relation) -> str:
    match relation:
        case Join(parent, child):
            return f"{parent}/{child}"
        case Execute(columns):
            return "X" + "".join(map(str, columns))
    return "Σ" if isinstance(relation, Aggregate) else relation.value
