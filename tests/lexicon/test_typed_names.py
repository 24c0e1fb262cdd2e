"""Names as people type them: shortened, inflected, misspelled, or also plain words."""

import random
import string

import pytest
from rapidfuzz.distance import OSA

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.lexicon import Linker, Match
from hybridsp.lexicon.name_index import NameIndex
from hybridsp.logic.values import Entity

NAMES = {
    "person": "Luke Skywalker; Anakin Skywalker; Shmi Skywalker; Harrison Ford; Frances Ha; "
    "George W. Bush; R2-D2; C-3PO; Beyoncé Knowles; Jan Novak; Jan Novak; Darth Vader; Darth Maul",
    "artist": "AC/DC; The Beatles; Queen; The Who; Simon & Garfunkel",
    "album": "It; Up; Album; Black Dog (Live); The Empire Strikes Back; Schindler's List; "
    "Don't Stop; Spiderman; Rocky II; Class of 1984",
    "place": "Queens; Ireland; Australia; Texas; Chicago; Mississippi; Indiana; Franco; Iran",
}


def kb_of(names):
    facts = Facts()
    for kind, labels in names.items():
        for number, label in enumerate(labels):
            facts.add(kind, entity := Entity(f"{kind}{number}"))
            facts.labels[entity] = label
            if kind == "album":
                facts.add("genre", entity, ("Comedy", "Science Thriller", "Rock")[number % 3])
            if kind == "place":
                facts.add("postal_code", entity, f"0213{number}" if number else "T5K 2N1")
    return KnowledgeBase(facts)


KB = kb_of({kind: labels.split("; ") for kind, labels in NAMES.items()})
LINKER = Linker(KB)


def links(text, linker=LINKER, kb=KB):
    return sorted(
        (kb.label(value) if isinstance(value, Entity) else str(value), mention.match.value)
        for mention in linker.link(text).mentions
        if mention.match not in (Match.NESTED, Match.KEY)
        for value in mention.values
    )


@pytest.mark.parametrize(
    ("text", "name", "match"),
    [
        ("who is beyonce knowles", "Beyoncé Knowles", "exact"),
        ("how tall is R2D2", "R2-D2", "exact"),
        ("how tall is r2 d2", "R2-D2", "exact"),
        ("how tall is C3PO", "C-3PO", "exact"),
        ("songs by ACDC", "AC/DC", "exact"),
        ("songs by simon and garfunkel", "Simon & Garfunkel", "exact"),
        ("songs by The Who", "The Who", "exact"),
        ("what is Queen's best song", "Queen", "exact"),
        ("who filmed Schindlers List", "Schindler's List", "exact"),
        ("who sang Dont Stop", "Don't Stop", "exact"),
        ("who filmed Class of 1984", "Class of 1984", "exact"),
        ("who is in 02134", "02134", "exact"),
        ("who is in t5k 2n1", "T5K 2N1", "exact"),
        ("how many Beatles songs", "The Beatles", "exact"),
        ("who sang black dog", "Black Dog (Live)", "exact"),
        ("who is in Empire Strikes Back", "The Empire Strikes Back", "exact"),
        ("list the comedies", "Comedy", "exact"),
        ("list the science thrillers", "Science Thriller", "exact"),
        ("Do I own rock from Europe", "Rock", "exact"),
        ("how many beatles songs", "The Beatles", "partial"),
        ("what is Luke's height", "Luke Skywalker", "partial"),
        ("what is lukes height", "Luke Skywalker", "partial"),
        ("who is in Empire Strikes", "The Empire Strikes Back", "partial"),
        ("who is George Bush", "George W. Bush", "partial"),
        ("who is Ford, Harrison", "Harrison Ford", "partial"),
        ("how tall is R2", "R2-D2", "partial"),
        ("who is Luke Skywaker", "Luke Skywalker", "typo"),
        ("who is harison frod", "Harrison Ford", "typo"),
        ("who is Darth Vadr", "Darth Vader", "typo"),
        ("who is Harisson", "Harrison Ford", "typo"),
        ("songs by the Beatels", "The Beatles", "typo"),
        ("where is texsa", "Texas", "typo"),
        ("where is Chicgo", "Chicago", "typo"),
        ("where is Missisippi", "Mississippi", "typo"),
        ("who filmed Spider Man", "Spiderman", "typo"),
        ("who directed It", "It", "exact"),
        ('who directed "it"', "It", "exact"),
        ("who directed 'up'?", "Up", "exact"),
        ("who directed it", "It", "common"),
        ("WHO DIRECTED IT", "It", "common"),
        ("who shows up", "Up", "common"),
        ("who composed Album", "Album", "exact"),
        ("which Album is longest", "Album", "common"),
        ("the longest album", "Album", "common"),
    ],
)
def test_the_one_name_that_is_meant(text, name, match):
    assert links(text) == [(name, match)]


@pytest.mark.parametrize(
    "name", ["France", "Iceland", "Austria", "Iraq", "Taxes", "in Diana", "Vaedr", "Bo Harisson"]
)
def test_an_unknown_name_does_not_become_a_known_one(name):
    assert not any(match == "typo" for _, match in links(f"where is {name}"))


def test_a_sequel_is_no_typo():
    assert links("who filmed Rocky III") == [("Rocky II", "partial")]


@pytest.mark.parametrize("text", ["all that they would", "the postal code", "where is Columbia"])
def test_words_with_a_meaning_of_their_own_are_not_corrected(text):
    kb = kb_of({"place": ["Woulld", "Posttal", "Colombia", "Columbia"]})
    assert all(match == "exact" for _, match in links(text, Linker(kb), kb))


def test_each_of_a_few_bearers_is_offered():
    mentions = LINKER.link("who is Skywalker").mentions
    assert sorted(KB.label(m.values[0]).split()[0] for m in mentions) == ["Anakin", "Luke", "Shmi"]


def test_a_word_of_many_names_points_to_none():
    kb = kb_of({"person": [f"{letter}ay Smith" for letter in string.ascii_uppercase]})
    assert links("who is Smith", Linker(kb), kb) == []


@pytest.mark.parametrize("typed", ["Jan Novak", "Novak", "Jan Nowak"])
def test_two_people_with_one_name_stay_two(typed):
    (mention,) = LINKER.link(f"who is {typed}").mentions
    assert len(set(mention.values)) == 2


def test_the_filter_on_letters_loses_no_near_word():
    rng = random.Random(0)
    words = {"".join(rng.choices("abcdeжз", k=rng.randint(2, 7))) for _ in range(600)}
    index = NameIndex(kb_of({"thing": sorted(words)}))
    for word in sorted(words)[::10]:
        for edits in (1, 2):
            expected = {other for other in words if 0 < OSA.distance(word, other) <= edits}
            assert set(index.words_near(word, edits)) == expected


def test_a_knowledge_base_without_names_links_numbers():
    facts = Facts()
    facts.add("double", 2, 4)
    assert [m.values for m in Linker(KnowledgeBase(facts)).link("Twice 2").mentions] == [(2,)]


def test_a_contraction_is_no_abbreviation():
    kb = kb_of({"state": ["NT"]})
    assert links("who doesn't live here", Linker(kb), kb) == []
