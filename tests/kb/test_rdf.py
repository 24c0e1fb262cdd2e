import gzip
import subprocess
import sys
from datetime import UTC, date, datetime, time

import pyoxigraph as ox
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybridsp.errors import FileError
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.loaders.graph_provenance import graph_source
from hybridsp.kb.loaders.loading import load_facts
from hybridsp.kb.loaders.rdf import reading
from hybridsp.kb.loaders.rdf.reading import base_iri, read_statements
from hybridsp.kb.loaders.rdf.xsd import literal_value
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity

PREFIXES = """@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


@pytest.fixture
def turtle(load):
    return lambda text: load(facts_ttl=PREFIXES + text)


def test_a_class_holds_the_members_of_its_subclasses_even_in_a_cycle(turtle):
    loaded = turtle(""":rex a :dog . :tom a :animal .
        :dog rdfs:subClassOf :hound . :hound rdfs:subClassOf :dog, :animal .""")
    assert loaded.members("hound") == {"<rex>"}
    assert loaded.members("animal") == {"<rex>", "<tom>"}


def test_declarations_give_words_but_no_entities_or_facts(turtle):
    loaded = turtle(""":dog a owl:Class ; rdfs:label "dog" ; skos:altLabel "hound" ;
            rdfs:comment "Barks." ; rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :age ] .
        :age rdfs:label "years" ; rdfs:domain :dog .
        :rex a :dog, owl:NamedIndividual ; :age 3 .""")
    assert loaded.rows == {"dog/1": {("<rex>",)}, "age/2": {("<rex>", 3)}}
    assert loaded.facts.predicate_words == {"dog": ["dog", "hound"], "age": ["years"]}
    assert not loaded.facts.labels


def test_a_class_with_facts_of_its_own_is_also_an_entity(turtle):
    loaded = turtle(':rex a :dog . :dog rdfs:label "Dog" ; :legs 4 .')
    assert loaded.values("legs") == {"<Dog>": 4}


@pytest.mark.parametrize(
    ("statements", "label", "aliases"),
    [
        ('skos:altLabel "c" ; rdfs:label "a", "b"', "a", ["b", "c"]),
        ('rdfs:label "Wien"@de, "Vienna"@en-GB', "Vienna", ["Wien"]),
        ('foaf:name "Ada" ; :title "Dr"', "Ada", []),
        (':name "Ada L." ; skos:prefLabel "Ada"', "Ada", ["Ada L."]),
        (':title "1984"', "1984", []),
    ],
)
def test_labels_and_aliases(turtle, statements, label, aliases):
    facts, entity = turtle(f":x {statements} .").facts, Entity("http://example.org/x")
    assert (facts.labels[entity], facts.aliases[entity]) == (label, aliases)


def test_properties_that_share_a_local_name_stay_apart(turtle):
    loaded = turtle(":a foaf:age 1 ; :age 2 ; a :age ; :type :b .")
    assert set(loaded.rows) == {"foaf.age/2", "example.org.age/2", "age/1", "type/2"}


def test_namesakes_that_no_word_tells_apart_keep_their_iris(load):
    loaded = load(a_nt="<a:x> <http://e.org/1/p> <a:y> .", b_nt="<a:x> <http://e.org/2/p> <a:y> .")
    assert set(loaded.rows) == {"http://e.org/1/p/2", "http://e.org/2/p/2"}


@pytest.mark.parametrize(
    ("literal", "value"),
    [
        ("007", 7),
        ("1.5e3", 1500.0),
        ('"12"^^xsd:unsignedByte', 12),
        ('"2004Z"^^xsd:gYear', 2004),
        ('"1"^^xsd:boolean', True),
        ('"2020-03-04+01:00"^^xsd:date', date(2020, 3, 4)),
        ('"13:30:00"^^xsd:time', time(13, 30)),
        ('"2020-03-04T05:06:07Z"^^xsd:dateTime', datetime(2020, 3, 4, 5, 6, 7, tzinfo=UTC)),
        ('"1_000"^^xsd:integer', "1_000"),
        ('"maybe"^^xsd:boolean', "maybe"),
        ('"2020-02-30"^^xsd:date', "2020-02-30"),
    ],
)
def test_literals(turtle, literal, value):
    found = turtle(f":a :p {literal} .").values("p")["<a>"]
    assert (found, type(found)) == (value, type(value))


def test_what_is_not_a_finite_number_is_left_out(turtle):
    loaded = turtle(f':a :p 1, "NaN"^^xsd:double, "-INF"^^xsd:float, 1e999, {"9" * 400} .')
    assert loaded.rows["p/2"] == {("<a>", 1)}


@pytest.mark.parametrize(
    ("objects", "values"),
    [
        ('"172", "1,358", "unknown", "N/A", 5', {172, 1358, 5}),
        ('"02134", "10001"', {"02134", "10001"}),
        ('"172", "tall"', {"172", "tall"}),
        ('"unknown"', {"unknown"}),
        ('"2020-03-04", "n/a"', {date(2020, 3, 4)}),
        ('"03/04/2020"', {"03/04/2020"}),
        ('"1", "2", "3", "4", "5", "6", "7", "8", "9", "many"', {*range(1, 10), "many"}),
        ('"1", "2", "3", "4", "5", "6", "7", "8", "9", "01"', {*"123456789", "01"}),
    ],
)
def test_strings_are_numbers_or_dates_only_if_nearly_all_of_a_property_are(turtle, objects, values):
    assert {value for _, value in turtle(f":a :p {objects} .").rows["p/2"]} == values


def test_blank_nodes_are_the_same_on_each_load_and_differ_between_files(load):
    files = {"a_ttl": "_:x <p> 1 . [] <p> 2 .", "b_ttl": "\ufeff_:x <p> 3 .\r\n"}
    assert load(**files).values("p") == {"<_:b1>": 1, "<_:b2>": 2, "<_:b3>": 3}


def test_a_syntax_error_names_the_file_and_line(turtle):
    with pytest.raises(FileError, match=r"facts\.ttl, line 8: "):
        turtle(":a :p 1 ;\n:b :p 2 .")


def test_a_semicolon_after_the_last_statement_is_refused(turtle):
    with pytest.raises(FileError, match=r"facts\.ttl, line 8: "):
        turtle(":a :p 1 .\n:b :p 2 ;")


@pytest.mark.parametrize(
    ("opening", "reason"),
    [("[ :p ", "nested deeper"), ("( ", "nested deeper"), ("<<( :a :p ", "statements about")],
)
def test_deep_nesting_is_refused(turtle, opening, reason):
    with pytest.raises(FileError, match=rf"facts\.ttl, line 7: {reason}"):
        turtle(":a :p " + opening * 200_000)


def test_brackets_in_text_are_not_nesting(turtle):
    many = "([<<" * 1001
    text = f""":a :p "{many}", '''it's\n{many}''', <a:{"(" * 1001}>, :b\\( . # {many}"""
    assert len(turtle(text).rows["p/2"]) == 4


def test_an_annotated_statement_is_refused(turtle):
    with pytest.raises(FileError, match="statements about statements"):
        turtle(":a :p :b {| :since 2020 |} .")


def test_provenance_names_the_iris_and_conversions(turtle):
    loaded = turtle(""":rex a :dog ; rdfs:label "Rex" ; foaf:name "R"@de ; :mass "1,358", "n/a" .
        :dog rdfs:subClassOf :animal .""")
    source = graph_source(loaded.facts.notes)
    assert source["classes"]["animal"] == {
        "iri": "http://example.org/animal",
        "types": ["http://example.org/dog"],
    }
    mass, name = source["properties"]["mass"], source["properties"]["name"]
    assert (mass["iri"], mass["converted"]) == ("http://example.org/mass", "number")
    assert (mass["missing"], name["converted"], name["languages"]) == (["n/a"], None, ["de"])
    assert source["label_properties"] == ["http://www.w3.org/2000/01/rdf-schema#label", name["iri"]]


def test_a_packed_file_gives_the_same_ids(tmp_path):
    (tmp_path / "a.ttl.gz").write_bytes(gzip.compress(b"<#x> <p> 1 ."))
    assert list(KnowledgeBase.load(tmp_path / "a.ttl.gz").entities) == [Entity("file:///a.ttl#x")]


def triples_read(path):
    found = read_statements([path])
    rows = zip(found.subjects, found.predicates, found.objects, strict=True)
    return [tuple(found.values[term] for term in row) for row in rows]


def triples_parsed(data):
    """What `triples_read` must give for N-Triples, one triple at a time."""
    blanks = {}

    def value(node):
        if isinstance(node, ox.BlankNode):
            return Entity(f"_:b{blanks.setdefault(node, len(blanks) + 1)}")
        if isinstance(node, ox.Literal):
            return literal_value(node.value, node.datatype.value)
        return Entity(node.value)

    return [tuple(map(value, quad.triple)) for quad in ox.parse(data, ox.RdfFormat.N_TRIPLES)]


NODES = ["<a:b>", "<a:\\u0062>", "<a:é>", "_:x", "_:x.y"]
LITERALS = ['"a b ."', '""', '"\\"\\n\\u00e9"', '"a"@EN-gb', '"a" @en', '"1"^^<a:b>', '"<a:b> #"']
FLAWS = ["<a b>", "<b>", "<a:b", '"', '"a"b"', '"\\q"', '"a"@', '"a"^^<b>', "_:", "_:x.#", "1", ""]
LINES = st.builds(
    "{1}{0}{2}{0}{3}{4}".format,
    st.sampled_from([" "] * 8 + ["\t", "  "]),
    st.sampled_from(NODES * 12 + FLAWS + LITERALS[:2]),
    st.sampled_from(NODES[:3] * 20 + FLAWS + NODES[3:]),
    st.sampled_from((NODES + LITERALS) * 4 + FLAWS),
    st.sampled_from(
        [" .\n"] * 20 + [".\n", " .\r\n", " .\r", " . # c .\n", " .\n\n", " ;\n", " ."]
    ),
)


@settings(max_examples=400)
@given(lines=st.lists(LINES, min_size=1, max_size=4), chunk=st.sampled_from([1, 1000]))
def test_lines_cut_in_bulk_mean_what_the_parser_says(tmp_path, monkeypatch, lines, chunk):
    monkeypatch.setattr(reading, "_CHUNK_BYTES", chunk)
    path, data = tmp_path / "a.nt", "".join(lines).encode()
    path.write_bytes(data)
    try:
        expected = triples_parsed(data)
    except SyntaxError:
        with pytest.raises(FileError, match=r"a\.nt, line \d"):
            triples_read(path)
    else:
        assert triples_read(path) == expected


@pytest.mark.parametrize("flawed", [b"<a:b> <a:p> <a b> .", b'<a:b> <a:p> "\xe9" .'])
def test_an_error_far_into_n_triples_names_its_line(load, flawed):
    lines = b"<a:b> <a:p> <a:c> .\r\n" * 30_000
    with pytest.raises(FileError, match=r"a\.nt, line 60003: "):
        load(a_nt=b"# a comment\n\n" + lines * 2 + flawed + b"\n" + lines)


def test_terms_keep_their_identity_as_their_table_grows(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_CHUNK_BYTES", 10_000)
    data = "".join(
        f'<a:{n * n % 7001}> <a:p> _:x{n % 3001} .\n<a:{n}> <a:p> "{n}" .\n' for n in range(6000)
    )
    (tmp_path / "a.nt").write_text(data)
    assert triples_read(tmp_path / "a.nt") == triples_parsed(data)
    both = read_statements([tmp_path / "a.nt"] * 2)
    assert len(both.values) == len(read_statements([tmp_path / "a.nt"]).values) + 3001


def canonical(triples):
    """The graph with its blank nodes named by their place in it."""

    def node(value):
        if not isinstance(value, Entity):
            return ox.Literal(repr(value))
        return ox.BlankNode(value.id[2:]) if value.id[0] == "_" else ox.NamedNode(value.id)

    graph = ox.Dataset(ox.Quad(*map(node, triple)) for triple in triples)
    graph.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(graph)


def test_the_w3c_turtle_tests_give_the_expected_triples(shared_data):
    folder = shared_data / "w3c_rdf" / "turtle"
    cases = [line.split("\t")[1:] for line in (folder / "index.tsv").read_text().splitlines()]
    for source, result in cases:
        published = (folder / result).read_bytes()
        base = b"https://w3c.github.io/rdf-tests/rdf/rdf11/rdf-turtle/"
        expected = published.replace(base, base_iri(folder / source).removesuffix(source).encode())
        assert canonical(triples_read(folder / source)) == canonical(triples_parsed(expected))
    assert len(cases) > 100


def test_the_w3c_n_triples_files_give_their_triples(shared_data):
    paths = list((shared_data / "w3c_rdf").rglob("*.nt"))
    for path in paths:
        if expected := triples_parsed(path.read_bytes()):
            assert triples_read(path) == expected
        else:
            with pytest.raises(FileError, match="holds no triples"):
                triples_read(path)
    assert len(paths) > 100


def test_the_bundled_facts_load_without_heavy_imports():
    script = (
        "import sys; from hybridsp.kb import KnowledgeBase; KnowledgeBase.load();"
        "print({'clevercsv', 'networkx', 'nltk', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_every_public_turtle_file_loads(shared_data):
    loaded = [KnowledgeBase.load(path) for path in shared_data.rglob("*.ttl")]
    assert len(loaded) > 100


def test_masses_written_as_strings_compare_as_numbers(shared_data):
    facts = load_facts([shared_data / "user_kbs" / "starwars.ttl"])
    heaviest, mass = max(facts.rows[Predicate("mass", 2)], key=lambda row: row[1])
    assert (facts.labels[heaviest], mass) == ("Jabba Desilijic Tiure", 1358)
