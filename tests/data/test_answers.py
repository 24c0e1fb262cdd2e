import pickle

import pytest

from hybridsp.data import GoldAnswer


@pytest.mark.parametrize(
    ("gold", "found"),
    [
        ("  sao  PAULO ", "São Paulo"),
        ("O’Hare", "O'Hare"),
        ("4", 4),
        ("Four", 4),
        (4.0, 4),
        (3, 3.0000000000000004),
        ("two hundred and twenty-one", 221),
        ("1.5 million", 1_500_000),
        ("1,200", 1200),
        ("12,5", 12.5),
        ("Yes", True),
        ("false", False),
        (True, "yes"),
        ("2004", 2004),
        (2004, "2004"),
        ("Seven", "seven"),
        ("2015-01-03", "2015-01-03T00:00:00"),
        ("3 January 2015", "2015-01-03"),
        ("2015-01-03 10:00Z", "2015-01-03T10:00:00+00:00"),
        ("15:00", "15:00:00"),
        (3.14, 3.14159),
        ("2.68", 2.675),
        (1e-05, 1.2e-05),
    ],
)
def test_answers_as_people_type_them_match(gold, found):
    assert GoldAnswer([gold]).matches([found])


@pytest.mark.parametrize(
    ("gold", "found"),
    [
        (True, 1),
        (1, True),
        ("no", 0),
        (4, 4.2),
        (3.14, 3.146),
        ("3.10", 3.14),
        (10**15, 10**15 + 1),
        ("02134", 2134),
        (7, "Seven"),
        ("03/04/2020", "2020-03-04"),
        ("か", "が"),
    ],
)
def test_different_answers_do_not(gold, found):
    assert not GoldAnswer([gold]).matches([found])


def test_answers_are_compared_as_sets():
    gold = GoldAnswer(["a", "A", "4", 4, 1, True])
    assert len(gold) == 4
    assert gold.matches([True, 1, 4, "a", "a"])
    assert not gold.matches([True, 4, "a"])
    assert not gold.matches([True, 1, 4, "a", "b"])
    assert GoldAnswer([]).matches([])
    assert not GoldAnswer([]).matches([0])


def test_matching_stops_at_the_first_wrong_item():
    items = iter(["a", "wrong", "unread"])
    assert not GoldAnswer(["a"]).matches(items)
    assert list(items) == ["unread"]


def test_a_gold_answer_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(GoldAnswer(("a", 1.5)))).matches([1.52, "A"])
