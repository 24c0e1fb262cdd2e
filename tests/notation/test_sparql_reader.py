"""The reader, with Oxigraph as an independent oracle of what a query means."""

import re
from random import Random

import pyoxigraph
import pytest

from hybridsp.data import read_examples
from hybridsp.errors import FormError
from hybridsp.execution import Executor
from hybridsp.kb import KnowledgeBase
from hybridsp.logic.terms import constants
from hybridsp.notation import read, write

PREFIXES = """PREFIX : <http://example.org/>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
"""
GRAPH = """
:a a :Town ; :size 5 ; :near :b, :c, :d ; :in :e ; :since "1990-05-01"^^xsd:date ; :code "7" .
:b a :Town ; :size 7 ; :near :a, :c ; :in :e ; :since "2004-01-01"^^xsd:date ; :code "x" .
:c a :Town ; :size 2 ; :near :d ; :in :d ; :rank 3 ; :open true ; <http://other.org/rank> 9 .
:d a :Area ; :size 11 ; :near :d ; :rank 3 ; :open false ; :height "172" .
:e a :Area ; :size 13 ; :in :d ; :rank 4 ; rdfs:label "e" .
"""


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    path = tmp_path_factory.mktemp("graph") / "graph.ttl"
    path.write_text(PREFIXES + GRAPH)
    executor = Executor(KnowledgeBase.load(path))
    return lambda query: {
        str(item).lower()
        for item in executor.execute(read(PREFIXES + query, "sparql", executor.kb)).answer()
    }


@pytest.fixture(scope="module")
def oxigraph():
    store = pyoxigraph.Store()
    store.load(PREFIXES + GRAPH, pyoxigraph.RdfFormat.TURTLE)

    def answer(query):
        result = store.query(PREFIXES + query)
        if isinstance(result, pyoxigraph.QueryBoolean):
            return {str(bool(result)).lower()}
        return {row[0].value.rpartition("/")[2] for row in result if row[0] is not None}

    return answer


@pytest.mark.parametrize(
    "query",
    [
        "select * where { :a :near $x . # a comment\n }",
        "ASK { :a :near :b, :e }",
        "ASK WHERE { [] :in [ a :Area ; :size 13 ] }",
        "SELECT ?x { :a :near/(:in|^:near) ?x }",
        "SELECT ?x { ?x :size ?n FILTER (?n IN (5, 11) && ?x NOT IN (:a)) }",
        "SELECT ?x { VALUES ?y { :a :c } ?y :in ?x }",
        "SELECT ?x { { BIND (:a AS ?x) } UNION { ?y :in :d BIND (?y AS ?x) } }",
        "SELECT ?x { ?x :open ?o FILTER (!?o) }",
        "SELECT ?x { ?x <http://other.org/rank> ?r }",
        'SELECT ?x { ?x :code "7" }',
        'SELECT ?x { ?x :since ?d FILTER (?d < "2000-01-01"^^xsd:date) }',
        "SELECT ?x { ?x :size ?n . :b :size ?m FILTER (xsd:integer(?n) - ?m < 0) }",
        'SELECT ?x { ?x :in [ rdfs:label "e" ] }',
        "SELECT ?name { :a :in/:in [] ; :in [ rdfs:label ?name ] }",
        "SELECT ?x { ?x :size ?n } ORDER BY ?n",
        "SELECT ?x { ?x :size ?n } ORDER BY DESC(?n) LIMIT 1 OFFSET 2",
        "SELECT ?x { ?x :size ?n } ORDER BY ASC(?n) LIMIT 3",
        "SELECT ?n { ?x :size ?n } ORDER BY DESC(?n) LIMIT 1",
        "SELECT ?y { ?x :size ?n ; :in ?y } ORDER BY ?n LIMIT 1",
        "SELECT (COUNT(DISTINCT ?y) AS ?n) { ?x :near ?y }",
        "SELECT (COUNT(?y) AS ?n) { ?x :near ?y }",
        "SELECT (COUNT(*) AS ?n) { ?x a :Town }",
        "SELECT (SUM(?r) AS ?n) { ?x :rank ?r }",
        "SELECT (SUM(DISTINCT ?r) AS ?n) { ?x :rank ?r }",
        "SELECT (COALESCE(SUM(?s), 0) AS ?n) { SELECT DISTINCT ?x ?s { ?x :near [] ; :size ?s } }",
        "SELECT (AVG(?s) AS ?n) { ?x :size ?s }",
        "SELECT ?x { ?x :near ?y } GROUP BY ?x ORDER BY DESC(COUNT(?y)) LIMIT 1",
        "SELECT ?x { ?x :near/:size ?s } GROUP BY ?x HAVING (SUM(?s) > 10) (COUNT(*) < 3)",
        "SELECT ?x { ?x :size ?m { SELECT (MIN(?s) AS ?m) { ?x :size ?s } } }",
        "SELECT ?y { ?y :in ?x { SELECT ?x { ?x :size ?y } ORDER BY DESC(?y) LIMIT 1 } }",
    ],
)
def test_a_query_gives_oxigraphs_answer(query, ours, oxigraph):
    assert ours(query) == oxigraph(query) != set()


def random_group(random, depth):
    def thing():
        return random.choice(["?x", "?x", "?y", "?y", "?z", ":a", ":d"])

    def element():
        match random.randrange(8 if depth else 5):
            case 3:
                return f"{thing()} :size ?n FILTER (?n > {random.randrange(12)})"
            case 4:
                return f"FILTER ({thing()} != {thing()})"
            case 5:
                return f"{random_group(random, depth - 1)} UNION {random_group(random, depth - 1)}"
            case 6 | 7:
                return f"FILTER {random.choice(['', 'NOT'])} EXISTS {random_group(random, 0)}"
        return f"{thing()} {random.choice([':near', ':in', '^:in'])} {thing()} ."

    return f"{{ {thing()} :near {thing()} . {' '.join(element() for _ in range(depth + 1))} }}"


def test_a_random_query_is_refused_as_unbound_or_gives_oxigraphs_answer(ours, oxigraph):
    random, compared = Random(0), 0
    for _ in range(300):
        query = f"SELECT ?x {random_group(random, random.randrange(3))}"
        try:
            found = ours(query)
        except FormError as error:
            if not re.search("not bound|unbound", str(error)):
                raise
        else:
            assert found == oxigraph(query), query
            compared += 1
    assert compared > 100


@pytest.mark.parametrize(
    ("query", "meaning"),
    [
        (
            "PREFIX ns: <http://example.org/ns/> SELECT DISTINCT ?x WHERE { FILTER (?x != ns:m.0f)"
            "FILTER (!isLiteral(?x) OR lang(?x) = '' OR langMatches(lang(?x), 'en'))"
            "ns:m.0f ns:film.director.film ?x .}",
            "λx.film.director.film(m.0f, x) ∧ x ≠ m.0f",
        ),
        (
            "SELECT ?x { ?x a :t FILTER(NOT EXISTS {?x :to ?a} || EXISTS {?x :to ?b . "
            'FILTER(xsd:datetime(?b) >= "2009-01-02"^^xsd:dateTime) }) }',
            "λx.t(x) ∧ (¬(∃a.to(x, a)) ∨ to(x) ≥ 2009-01-02)",
        ),
        (
            'ASK { :a :p "2100", "008", "5"^^xsd:string }',
            "p(a, 2100) ∧ p(a, text:008) ∧ p(a, text:5)",
        ),
        ('ASK { :a :p "1966"^^xsd:dateTime }', "p(a, 1966)"),
        ('ASK { :a :p ?s FILTER (str(?s) = "State"@en) }', "p(a, text:State)"),
        ("SELECT COUNT(?x) { :a :p ?x }", "count(λx.p(a, x))"),
    ],
)
def test_virtuosos_dialect_with_no_knowledge_base(query, meaning):
    assert read(query, "sparql") == read(meaning)


def test_a_loose_literal_takes_the_kind_of_its_place(ours):
    assert ours('SELECT ?x { ?x :since ?d FILTER (?d < "2000"^^xsd:dateTime) }') == {"a"}
    assert ours('SELECT ?x { ?x :height "172" }') == {"d"}


def test_undeclared_prefixes_name_things_as_other_notations_do(answer):
    assert answer("SELECT ?n { river:colorado :len ?n }", "sparql") == [1450]
    assert answer("SELECT ?x { :Texas :capital ?x }", "sparql") == ["Austin"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT ?x { ?x a :Town OPTIONAL { ?x :in ?y } }", "column 24: OPTIONAL is not supported"),
        ("SELECT ?x ?y { ?x :in ?y }", "just one variable"),
        ("SELECT ?x { ?x ?p :a }", "a variable as a predicate"),
        ("SELECT ?x { ?x :in+ :d }", "a path with"),
        ("SELECT ?x { ?x a :Town } LIMIT 2", "arbitrary"),
        ("SELECT ?x { ?x :size ?n } ORDER BY ?n ?x LIMIT 1", "one key"),
        ("SELECT ?x { ?x :size ?n } ORDER BY ?n LIMIT 2 OFFSET 1", "only with LIMIT 1"),
        ("SELECT ?x { ?x :size ?n FILTER (?n + 1 > 2) }", "arithmetic"),
        ("SELECT ?x { ?x :code ?c FILTER regex(?c, 'x') }", "the function regex"),
        ("SELECT ?x { ?x :code ?c FILTER (lang(?c) = 'de') }", "the function lang"),
        ("SELECT ?x { ?x a :Town FILTER (?x != ?c) }", r"\?c is not bound"),
        ("SELECT (COUNT(?x) AS ?n) { ?x :in|:near :d }", "DISTINCT"),
        ("SELECT ?x { ?x :sise 5 }", "did you mean size"),
        ("SELECT ?x { ?x :in <http://other.org/d> }", "unknown constant"),
        ("SELECT ?x { ?x :size :a }", "must be of type number"),
        ("SELECT ?x { ?x :in :d", "the form ends"),
        ("BASE <http://[broken/> SELECT ?x { ?x <in> :d }", "no valid IRI"),
    ],
)
def test_what_the_core_cannot_mean_is_refused(query, message, ours):
    with pytest.raises(FormError, match=message):
        ours(query)


def test_a_number_may_have_any_number_of_leading_zeros():
    padded, plain = (f"SELECT ?x {{ ?x :size {zeros}5 }}" for zeros in ("0" * 5000, ""))
    assert read(padded, "sparql") == read(plain, "sparql")


@pytest.mark.parametrize(
    "form",
    ["capital(texas)", "argmax(state, size)", "sum(city, population)", "count(λx.loc(x, texas))"],
)
def test_a_written_query_gives_the_forms_answer(form, kb, answer):
    assert answer(write(read(form, kb=kb), "sparql", kb), "sparql") == answer(form)


def test_two_iris_never_become_one_name():
    with pytest.raises(FormError, match="share a local name"):
        read("ASK { <http://a.org/x> :p <http://b.org/x> }", "sparql")


def test_real_queries_keep_their_entities(shared_data):
    for example in read_examples(shared_data / "cwq" / "train.jsonl")[:400]:
        form = read(example.form, "sparql")
        named = set(re.findall(r"ns:([mg]\.\w+)", example.form))
        assert named <= set(map(str, constants(form)))
