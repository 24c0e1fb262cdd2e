import subprocess
import sys
from datetime import UTC, date, datetime, time

import pytest

from hybridsp.errors import FileError
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.loaders import load_facts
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
    ],
)
def test_strings_are_numbers_only_if_all_of_a_property_are(turtle, objects, values):
    assert {value for _, value in turtle(f":a :p {objects} .").rows["p/2"]} == values


def test_blank_nodes_are_the_same_on_each_load_and_differ_between_files(load):
    files = {"a_ttl": "_:x <p> 1 . [] <p> 2 .", "b_ttl": "\ufeff_:x <p> 3 .\r\n"}
    assert load(**files).values("p") == {"<_:b1>": 1, "<_:b2>": 2, "<_:b3>": 3}


def test_a_syntax_error_names_the_file_and_line(turtle):
    with pytest.raises(FileError, match=r"facts\.ttl, line 8: "):
        turtle(":a :p 1 ;\n:b :p 2 .")


def test_the_bundled_facts_load_without_heavy_imports():
    script = (
        "import sys; from hybridsp.kb import KnowledgeBase; KnowledgeBase.load();"
        "print({'clevercsv', 'nltk', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_every_public_turtle_file_loads(shared_data):
    loaded = [KnowledgeBase.load(path) for path in shared_data.rglob("*.ttl")]
    assert len(loaded) > 100


def test_masses_written_as_strings_compare_as_numbers(shared_data):
    facts = load_facts([shared_data / "user_kbs" / "starwars.ttl"])
    heaviest, mass = max(facts.rows[Predicate("mass", 2)], key=lambda row: row[1])
    assert (facts.labels[heaviest], mass) == ("Jabba Desilijic Tiure", 1358)
