import gc
import subprocess
import sys
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybridsp.errors import InexpressibleError
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import op
from hybridsp.logic.terms import Atom, Const, Lam, Var
from hybridsp.logic.values import Entity
from hybridsp.notation import read, write

AWKWARD = (
    *("x", "X", "f", "λx", "not", "Lambda", "true", "in", "count", "most", "null", "ø", "all"),
    *("const", "higher", "len", "answer", "id", "valid", "city", "text", "entity", "a_1", "_"),
    *(
        "a b",
        "a_b",
        "A.b",
        "a, b",
        "it's",
        '"',
        "\\",
        "<=",
        ">",
        "a:b",
        "text:a",
        "1",
        "東京",
        "Ελλάδα",
    ),
    *("http://e.org/a/b", "http://e.org/city/b", "http://e.org/#"),
)
names = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=4)
literals = (
    st.integers(-(10**20), 10**20)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.dates()
    | st.datetimes()
    | st.times()
    | st.booleans()
    | st.text(max_size=4)
    | st.sampled_from(AWKWARD)
)


@pytest.mark.parametrize("notation", ["lambda", "dcs", "prolog", "funql"])
@settings(max_examples=120)
@given(st.tuples(names, names, names), st.lists(names, min_size=4, max_size=4), literals)
def test_any_name_reads_back(notation, predicates, words, literal):
    kind, link, attribute = predicates[0], predicates[1], f"{predicates[2]}{predicates[1]}"
    one, other = map(Entity, words[:2])
    facts = Facts()
    facts.labels.update({one: words[2], other: words[3]})
    facts.add(kind, one)
    facts.add(link, one, other)
    facts.add(attribute, one, literal)
    x = Var(0)
    parts = Atom(kind, (x,)), Atom(link, (x, Const(other))), Atom(attribute, (x, Const(literal)))
    form = canonical(Lam(op("and", *parts, op("=", x, Const(one)))))
    for kb in (KnowledgeBase(facts), None):
        try:
            text = write(form, notation, kb)
        except InexpressibleError:
            has_no_quotes = notation == "mspars"
            assert has_no_quotes or (notation == "funql" and kind.endswith(("_1", "_2")))
        else:
            assert read(text, notation, kb) == form


def test_an_opaque_id_gives_way_to_the_label():
    facts, obama = Facts(), Entity("http://e.org/Q76")
    facts.add("person", obama)
    facts.labels[obama] = "Barack Obama"
    kb = KnowledgeBase(facts)
    assert write(read("person(q76)", kb=kb), kb=kb) == "person(Barack_Obama)"


def test_a_shared_column_is_bare_or_qualified():
    facts, track, album = Facts(), Entity("t1"), Entity("a1")
    for table, row in (("track", track), ("album", album)):
        facts.add(table, row)
        facts.add("name", row, "Help")
        facts.add(f"{table}.name", row, "Help")
    kb = KnowledgeBase(facts)
    assert write(read("λx.Track.Name(x, help)", kb=kb), kb=kb) == 'λx.track.name(x, "Help")'
    assert write(read("λx.name(x, help)", kb=kb), kb=kb) == 'λx.name(x, "Help")'


def test_the_index_does_not_keep_a_knowledge_base_alive():
    facts = Facts()
    facts.add("person", Entity("alice"))
    kb = KnowledgeBase(facts)
    read("person(alice)", kb=kb)
    alive = weakref.ref(kb)
    del kb
    gc.collect()
    assert alive() is None


def test_writing_does_not_import_the_parser():
    script = """
import sys
from hybridsp.logic.terms import Atom, Lam, Var
from hybridsp.notation import write
for notation in ("lambda", "dcs", "prolog", "funql"):
    write(Lam(Atom("state", (Var(0),))), notation)
print("lark" in sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert result.stdout.strip() == b"False"
