import re

import pytest

from hybridsp.ccg import Entry, read_entries, write_entries
from hybridsp.ccg.signatures import signature
from hybridsp.ccg.templates import Templates
from hybridsp.errors import FormError
from hybridsp.logic.operators import OPERATORS


@pytest.mark.parametrize(
    ("line", "written"),
    [
        (r"Saw:=s\np/np:\y.\x.saw(x,y)", r"saw := (S\NP)/NP : λx.λy.saw(y, x)"),
        ("  show me := N/N : λf.f", "show me := N/N : λx.x"),
        ("(NP) => N/N : λy.λf.λx.f(x) ∧ to(x, y)", "NP => N/N : λx.λf.λy.f(y) ∧ to(y, x)"),
    ],
)
def test_entry_is_read_and_written(slides_kb, line, written):
    entries = read_entries(f"# a comment\n\n{line}\n", slides_kb)
    assert write_entries(entries, slides_kb) == f"{written}\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("saw", "column 4: expected `words := category : meaning`"),
        ("saw := (S/NP : λx.x", "column 14: expected"),
        ("saw := VP : λx.x", "column 8: unknown category VP"),
        ("?! := N : λx.flight(x)", "column 1: an entry needs at least one word"),
        ("flights := N : λx.flight(x", "column 27: expected"),
        ("flights := N : λx.flihgt(x)", "column 19: "),
        ("saw := N : λy.λx.saw(x, y)", "column 12: the meaning does not fit the category N"),
        ("bob := N/N : bob", "column 14: the meaning does not fit the category N/N"),
    ],
)
def test_error_gives_line_and_column(slides_kb, line, message):
    with pytest.raises(FormError, match=f"^line 3, {re.escape(message)}"):
        read_entries(f"Bob := NP : bob\n\n{line}\n", slides_kb)


@pytest.mark.parametrize(
    ("entry", "rows"),
    [
        (r"(N\N)/NP : λy.λf.λx.f(x) ∧ to(x, y)", {("flight", "flight", "city")}),
        ("N/N : λf.λx.x = count(λy.f(y) ∧ state(y))", {("number", "state")}),
        ("S/(N/N) : λm.m(λx.x = alice)(boston)", {("city", "person")}),
        ("N : λx.flight(x) ∧ state(x)", set()),
    ],
)
def test_signature_gives_the_sorts_of_each_atom(slides_kb, entry, rows):
    ((_, category, meaning),) = read_entries(f"word := {entry}", slides_kb)
    assert signature(category, meaning, slides_kb.schema) == rows


def test_whatever_the_templates_make_survives_saving(bundled_kb):
    symbols = [*bundled_kb.relations, *OPERATORS]
    templates = Templates(bundled_kb.schema)
    entries = [
        Entry(phrase, sense.shape.category, sense.meaning)
        for phrase in (("word",), ())
        for sense in templates.senses(symbols, unspoken=not phrase)
    ]
    assert len(entries) > 200
    assert read_entries(write_entries(entries, bundled_kb), bundled_kb) == entries
