import pytest

from hybridsp.logic.terms import Const
from hybridsp.logic.trees import NULL, Execute, Join, Mark, Predicate, Tree
from hybridsp.logic.values import Entity
from hybridsp.notation import read, read_tree, write, write_tree


@pytest.mark.parametrize(
    ("tree", "meaning"),
    [
        ("⟨city; 1/1:⟨loc; 2/1:⟨texas⟩⟩⟩", "λx.city(x) ∧ loc(x, texas)"),
        ("⟨null; 1/2:⟨capital; 1/1:⟨texas⟩⟩⟩", "capital(texas)"),
        ("⟨null; 1/2:⟨count; 1/1:⟨null; Σ:⟨capital⟩⟩⟩⟩", "count(capital)"),
        ("⟨null; 1/2:⟨sum; 1/1:⟨null; Σ:⟨size; 1/1:⟨city⟩⟩⟩⟩⟩", "sum(city, size)"),
        ("⟨river; 1/1:⟨len; 2/1:⟨null; 1/1:⟨>; 2/1:⟨500⟩⟩⟩⟩⟩", "λx.river(x) ∧ len(x) > 500"),
        (
            "⟨null; X12:⟨city; E:⟨null⟩; 1/1:⟨size; C:⟨argmax; 3/1:⟨2⟩⟩⟩⟩⟩",
            "argmax(city, size, 2)",
        ),
        (
            "⟨null; X12:⟨state; E:⟨null⟩; 1/2:⟨loc; 1/1:⟨city; C:⟨argmin⟩⟩⟩⟩⟩",
            "argmin(state, λx.count(λy.city(y) ∧ loc(y, x)))",
        ),
        ("⟨null; X12:⟨city; E:⟨null⟩; 1/1:⟨size; C:⟨top; 3/1:⟨2⟩⟩⟩⟩⟩", "top(city, size, 2)"),
        (
            "⟨null; X12:⟨state; E:⟨null⟩; 1/2:⟨loc; 1/1:⟨null; 1/1:⟨size; C:⟨sum; C:⟨argmax⟩⟩⟩⟩⟩⟩⟩",
            "argmax(state, λx.sum(λy.loc(y, x), size))",
        ),
        (
            "⟨null; X12:⟨river; E:⟨null⟩; 1/1:⟨traverse; 2/1:⟨state; Q:⟨every⟩⟩⟩⟩⟩",
            "λx.river(x) ∧ ∀y.state(y) → traverse(x, y)",
        ),
        (
            "⟨null; X1:⟨state; 1/2:⟨border; 1/1:⟨alaska⟩⟩; Q:⟨no⟩⟩⟩",
            "¬∃x.state(x) ∧ border(alaska, x)",
        ),
    ],
)
def test_reads_and_writes(tree, meaning, kb):
    form = read(meaning, kb=kb)
    assert read(tree, "dcs", kb) == form
    assert write(form, "dcs", kb) == tree


@pytest.mark.parametrize(
    ("ascii_", "unicode"),
    [
        ("<len; 2/1:<<; 2/1:<5>>; 2/1:<>=; 2/1:<1>>>", "⟨len; 2/1:⟨<; 2/1:⟨5⟩⟩; 2/1:⟨≥; 2/1:⟨1⟩⟩⟩"),
        ("<null; sigma:<<https://example.org/state/texas>>>", "⟨ø; Σ:⟨Texas⟩⟩"),
    ],
)
def test_ascii(ascii_, unicode, kb):
    assert read_tree(ascii_, kb) == read_tree(unicode, kb)


def test_sorts_settle_a_name(kb):
    tree = read_tree("⟨state; 1/2:⟨traverse; 1/1:⟨colorado⟩⟩⟩", kb)
    assert write_tree(tree, kb) == "⟨state; 1/2:⟨traverse; 1/1:⟨river:colorado⟩⟩⟩"


@pytest.mark.parametrize(
    ("tree", "text"),
    [
        (Tree(Predicate("city", 1)), "⟨city/1⟩"),
        (Tree(Const(Entity("CA"))), "⟨CA⟩"),
        (Tree(Const(Entity("CA"))).attach(Mark.EXTRACT, NULL), '⟨"CA"; E:⟨null⟩⟩'),
        (Tree(Predicate("count", 2)).attach(Join(2, 1), Tree(Const(5))), "⟨count/2; 2/1:⟨5⟩⟩"),
        (NULL.attach(Execute((10,)), NULL), "⟨null; X10,:⟨null⟩⟩"),
    ],
)
def test_trees_with_no_knowledge_base(tree, text):
    assert (write_tree(tree), read_tree(text)) == (text, tree)
