import random
from datetime import date, datetime, time

import pytest

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.lexicon import Linker, Match
from hybridsp.logic.values import Entity


def linker_over(**values):
    facts = Facts()
    for name, value in values.items():
        facts.add(name, Entity("thing"), value)
    return Linker(KnowledgeBase(facts))


def readings(linker, text):
    return [(m.match, *m.values) for m in linker.link(text).mentions]


def quantities(linker, text):
    return [(m.values[0], *m.measures) for m in linker.link(text).mentions if m.measures]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("over $5", [5]),
        ("over 10%", [10]),
        ("over 5k", [5000]),
        ("over 1.1M", [1_100_000]),
        ("over €2.5m", [2_500_000]),
        ("over 2m", [2]),
        ("half a million", [500_000]),
        ("two dozen", [24]),
        ("one and a half million", [1_500_000]),
        ("between 1 and 2 million", [1_000_000, 2_000_000]),
        ("between 500 and 2 million", [500, 2_000_000]),
        ("between a hundred and five hundred", [100, 500]),
        ("the 4th floor", [4]),
        ("the twelfth floor", [12]),
        ("the twenty-first floor", [21]),
        ("the second largest", []),
        ("a 30 second song", [30]),
        ("an MP3 file", []),
        ("March 3rd, 2020", [date(2020, 3, 3)]),
        ("the third of March 2020", [date(2020, 3, 3)]),
        ("3/25/2020", [date(2020, 3, 25)]),
        ("25/3/2020", [date(2020, 3, 25)]),
        ("03.04.2020", [date(2020, 4, 3)]),
        ("2020/3/4", [date(2020, 3, 4)]),
        ("03/04/2020", [date(2020, 3, 4), date(2020, 4, 3)]),
        ("3/25/62", [date(2062, 3, 25), date(1962, 3, 25)]),
    ],
)
def test_numbers_and_days(text, values):
    assert readings(Linker(None), text) == [(Match.LITERAL, value) for value in values]


def test_a_month_or_a_decade_is_a_period():
    linker = linker_over(born=date(2020, 2, 2))
    for text in ("in February 2020", "in feb of 2020", "in 2020-02", "in 2/2020"):
        assert readings(linker, text) == [(Match.YEAR, date(2020, 2, 1), date(2020, 2, 29))]
    assert readings(linker, "in the 1990s") == [
        (Match.YEAR, 1990, 1999),
        (Match.YEAR, date(1990, 1, 1), date(1999, 12, 31)),
    ]


def test_the_facts_supply_a_missing_year():
    linker = linker_over(born=date(2020, 2, 2))
    assert readings(linker, "on Feb 2") == [(Match.LITERAL, date(2020, 2, 2))]


def test_among_datetimes_a_period_lasts_until_midnight():
    linker, last = linker_over(sold=datetime(2020, 12, 31, 9)), date(2020, 12, 31)
    midnight = datetime.combine(last, time.max)
    assert readings(linker, "on 2020-12-31") == [(Match.YEAR, last, midnight)]
    assert (Match.YEAR, date(2020, 1, 1), midnight) in readings(linker, "in 2020")
    assert readings(linker, "31 Dec 2020 at 9am") == [(Match.LITERAL, datetime(2020, 12, 31, 9))]


@pytest.mark.parametrize(
    ("predicate", "text", "values"),
    [
        ("Milliseconds", "longer than 5 minutes", [300_000]),
        ("Milliseconds", "longer than five minutes and 30 seconds", [330_000]),
        ("Milliseconds", "between 3 and 5 min", [180_000, 300_000]),
        ("duration_min", "over an hour", [60]),
        ("duration_min", "less than half an hour", [30]),
        ("duration_min", "twice an hour", []),
        ("Bytes", "over 2MB", [2_000_000]),
        ("Height (cm)", "over 6 feet", [182.88]),
        ("Height (cm)", "over 6 ft 2 in", [187.96]),
        ("Height (cm)", "over 1.8m", [180]),
        ("Height (cm)", "the top 5 in Ohio", []),
        ("weight_kg", "under 500 grams", [0.5]),
        ("area_km2", "over 300 hectares", [3]),
        ("Share %", "over 10 per cent", [10]),
        ("weight_kg", "over 5 minutes", []),
        ("price_per_kg", "over 5 kg", []),
        ("year", "over 5 years", []),
    ],
)
def test_a_quantity_is_converted_to_the_unit_of_the_predicate(predicate, text, values):
    linker = linker_over(**{predicate: 7})
    assert quantities(linker, text) == [(value, predicate) for value in values]


def test_each_unit_gets_a_mention_and_the_bare_number_is_nested():
    question = linker_over(run_ms=7, wait_ms=7, Hours=7).link("over 30 minutes")
    assert {(m.start, m.end, m.match, m.values, m.measures) for m in question.mentions} == {
        (1, 3, Match.LITERAL, (1_800_000,), ("run_ms", "wait_ms")),
        (1, 3, Match.LITERAL, (0.5,), ("Hours",)),
        (1, 2, Match.NESTED, (30,), ()),
    }


def test_a_unit_that_no_predicate_states_is_left_uncovered():
    (mention,) = linker_over(temp_min=7, temp_max=9).link("over 5 minutes").mentions
    assert (mention.end, mention.match, mention.values) == (2, Match.LITERAL, (5,))


@pytest.mark.parametrize("text", ["over 10%", "over 10 percent"])
def test_a_percentage_may_be_held_as_a_proportion(text):
    linker = linker_over(discount=0.25, stock=40)
    assert quantities(linker, text) == [(0.1, "discount")]
    assert 10 in [value for _, value in readings(linker, text)]


def test_no_jumble_of_numbers_breaks_linking():
    linker, rng = linker_over(sold=datetime(2020, 3, 3, 9), run_ms=7), random.Random(0)
    pieces = [
        *("0", "3", "31", "2020", "0000", "9" * 400, "1.5", "-", "/", ".", ":", "%", "$", "²", "٣"),
        *("march", "of", "the", "and", "a", "half", "million", "third", "twenty", "k", "s", "pm"),
        *("minutes", "hours", "than", "at", "'", '"', " ", " ", " ", " "),
    ]
    for _ in range(1500):
        text = "x " + rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randint(1, 4)))
        question = linker.link(text)
        assert all(0 <= m.start < m.end <= len(question.tokens) for m in question.mentions)


@pytest.mark.parametrize("text", ["over $500", "over 500 dollars", "over €0.5k"])
def test_a_sum_of_money_fits_only_what_is_named_for_money(text):
    assert quantities(linker_over(unit_price=3, reviews=7), text) == [(500, "unit_price")]


def test_the_facts_settle_the_century():
    linker = linker_over(first=date(1990, 1, 1), last=date(2010, 1, 1))
    assert readings(linker, "25.03.99") == [(Match.LITERAL, date(1999, 3, 25))]
