"""Writes DCS trees in the paper's angle brackets."""

from hybridsp.logic.terms import Const, Term
from hybridsp.logic.trees import Aggregate, Builtin, Execute, Join, Predicate, Relation, Tree
from hybridsp.logic.values import Entity
from hybridsp.notation.dcs.raising import raise_form
from hybridsp.notation.dcs.words import BUILTINS, implied_arity
from hybridsp.notation.names import Names, Reference
from hybridsp.notation.tokens import BOOLEANS, is_name, write_literal


def write(form: Term, names: Names) -> str:
    return write_tree(raise_form(form), names)


def write_tree(tree: Tree, names: Names, above: Relation | None = None) -> str:
    edges = (f"{_label(edge)}:{write_tree(child, names, edge)}" for edge, child in tree.edges)
    return f"⟨{'; '.join([_head(tree, above, names), *edges])}⟩"


def _head(tree: Tree, above: Relation | None, names: Names) -> str:
    def bare_arity(name: str) -> int | None:
        return implied_arity(name, above, (edge.relation for edge in tree.edges), names)

    def is_word(name: str) -> bool:
        return name.lower() in BUILTINS or name.lower() in BOOLEANS

    match tree.head:
        case Builtin(value=word):
            return str(word)
        case Predicate(name, arity):
            is_clear = is_name(name) and not is_word(name) and bare_arity(name) == arity
            return name if is_clear else f"{Reference(name).spell()}/{arity}"
        case Const(Entity() | str() as value):
            reference = names.reference(value)
            if reference.qualifier is not None:
                return reference.spell()
            return reference.spell(lambda name: is_word(name) or bare_arity(name))
    return write_literal(tree.head.value)


def _label(relation: Relation) -> str:
    match relation:
        case Join(parent, child):
            return f"{parent}/{child}"
        case Aggregate():
            return "Σ"
        case Execute(columns):
            comma = "," if any(column > 9 for column in columns) else ""
            return "X" + "".join(f"{column}{comma}" for column in columns)
    return relation.value
