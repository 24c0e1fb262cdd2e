import pickle
from datetime import UTC, date, datetime, time, timedelta, timezone
from zlib import crc32

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts, Picks
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, kind_of, magnitude

TEXTS = st.text("a1 é\0\ud800", max_size=3)
ZONES = st.sampled_from([None, UTC, timezone(timedelta(hours=2))])
VALUES = st.one_of(
    TEXTS,
    TEXTS.map(Entity),
    st.booleans(),
    st.sampled_from([0, 1, 1.0, -0.0, 2**70, 2**70 + 1, 1e22]),
    st.floats(allow_nan=False, allow_infinity=False),
    st.dates(),
    st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1), timezones=ZONES),
    st.times(timezones=ZONES),
)


def typed(values):
    return {(kind_of(value), value) for value in values}


@given(st.lists(VALUES, min_size=1), VALUES)
def test_values_come_back_as_they_went_in(values, other):
    facts = Facts()
    facts.add_columns("p", values)
    facts.add_columns("q", Picks([other, *values], np.arange(len(values)) + 1))
    kb = KnowledgeBase(facts)
    (codes,), dictionary = kb.relations[Predicate("p", 1)].columns, kb.dictionary
    assert codes.tolist() == kb.relations[Predicate("q", 1)].columns[0].tolist()
    assert (dictionary.find(other) is None) == typed([other]).isdisjoint(
        typed([*values, True, False])
    )
    assert set(map(dictionary.find, values)) == set(codes.tolist())
    assert typed(dictionary.decode(codes)) == typed(values)
    assert dictionary.texts.take(codes) == [dictionary.texts[code] for code in codes]
    for value in [*values, other]:
        code = dictionary.encode(value)
        assert dictionary.values[code] == value
        assert np.array_equal(dictionary.magnitudes[code], magnitude(value), equal_nan=True)


def test_one_moment_in_two_zones_is_one_value():
    facts = Facts()
    facts.add("p", datetime(2020, 1, 1, 12, tzinfo=UTC))
    elsewhere = datetime(2020, 1, 1, 14, tzinfo=timezone(timedelta(hours=2)))
    assert KnowledgeBase(facts).dictionary.find(elsewhere) == 0


def named_things():
    facts, ada, bo = Facts(), Entity("http://e.org/Q%201"), Entity("bo")
    facts.add("knows", ada, bo)
    facts.add("motto", bo, "Ada  LEE")
    facts.labels[ada] = "Ada Lee"
    facts.aliases[ada] += ["Bo", "ada_lee"]
    return KnowledgeBase(facts), ada, bo


def test_entities_are_found_by_any_of_their_names():
    kb, ada, bo = named_things()
    assert kb.find_named("ADA_lee") == kb.find_named("q 1") == kb.find_named(ada.id) == [ada]
    assert (kb.find_named("bo"), kb.find_named("ada")) == ([ada, bo], [])
    assert kb.find_texts("ada lee") == ["Ada  LEE"]
    assert (dict(kb.labels), dict(kb.aliases)) == ({ada: "Ada Lee"}, {ada: ["Bo", "ada_lee"]})
    assert [kb.label(entity) for entity in (ada, bo, Entity("new"))] == ["Ada Lee", "bo", "new"]


def test_names_that_share_a_hash_stay_apart():
    assert crc32(b"plumless") == crc32(b"buckeroo")
    facts = Facts()
    facts.add("p", Entity("plumless"), "plumless")
    kb = KnowledgeBase(facts)
    assert kb.find_named("buckeroo") == kb.find_texts("buckeroo") == []
    assert kb.dictionary.find("buckeroo") is None


def test_many_answers_are_shown_as_each_is():
    facts, entities = Facts(), [Entity(f"http://e.org/e{number}") for number in range(300)]
    facts.add_columns("p", [*entities, 1.5, date(2020, 3, 4), time(9), "text"])
    facts.labels.update({entity: f"É {entity}" for entity in entities[1:]})
    kb = KnowledgeBase(facts)
    labels = [f"É e{number}" for number in range(1, 300)]
    assert kb.shown(np.arange(1, 300)) == labels
    assert kb.shown(np.arange(304)) == ["e0", *labels, 1.5, "2020-03-04", "09:00:00", "text"]


def test_a_worker_gets_a_whole_copy():
    kb, ada, _ = named_things()
    code, _ = kb.dictionary.encode(7), kb.find_named("bo")
    copied = pickle.loads(pickle.dumps(kb))
    assert (copied.find_named("ada lee"), copied.labels[ada]) == ([ada], "Ada Lee")
    assert (copied.dictionary.find(7), copied.dictionary.encode(8)) == (code, code + 1)
