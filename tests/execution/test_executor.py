"""What forms mean, case by case, on the atlas."""

from datetime import date, time
from itertools import pairwise

import pytest

from hybridsp.errors import BudgetError, IllTypedError, UnboundedError
from hybridsp.execution import Answer, Executor
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import FALSE, TRUE, exists, op, superlative
from hybridsp.logic.terms import Const, Term, fresh, lam
from hybridsp.logic.values import Entity
from tests.oracles.atlas import AK, ATLAS, CA, LA, NV, SF, atom, measure, members, pairs_of

KB = ATLAS.knowledge_base()
x, y, n = fresh(), fresh(), fresh()

STATES, CITIES = members("state"), members("city")
NEIGHBOURS = op("count", lam(y, atom("border", x, y)))
BY_NEIGHBOURS = lam(x, n, op("=", n, NEIGHBOURS))
ALASKAN = lam(x, atom("loc", x, AK))
CITY_SIZES = pairs_of(lambda c, size: op("and", atom("city", c), atom("population", c, size)))
NO_SIZES = pairs_of(lambda c, size: op("and", atom("loc", c, AK), atom("population", c, size)))
NO_AVERAGE = op("average", NO_SIZES)


def answer(form: Term) -> Answer:
    return Executor(KB).execute(canonical(form)).answer()


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (superlative("argmax", CITIES, measure("population")), ["LA"]),
        (superlative("argmin", CITIES, measure("population")), ["Reno", "Salem"]),
        (superlative("argmin", CITIES, measure("population"), 2), ["SF"]),
        (superlative("argmin", CITIES, measure("population"), 4), []),
        (superlative("argmin", CITIES, measure("founded")), ["SF"]),
        (superlative("argmax", CITIES, measure("opens")), ["LA"]),
        (superlative("argmax", STATES, measure("elevation")), ["AK"]),
        (superlative("argmin", STATES, measure("elevation")), ["CA"]),
        (superlative("argmax", STATES, measure("elevation"), 3), ["NV"]),
        (superlative("argmin", STATES, BY_NEIGHBOURS), ["AK"]),
        (superlative("argmax", ALASKAN, measure("population")), []),
        (superlative("top", CITIES, measure("population"), 2), ["LA", "SF"]),
        (superlative("top", CITIES, measure("population"), 3), ["LA", "Reno", "SF", "Salem"]),
        (superlative("bottom", CITIES, measure("population"), 2), ["Reno", "Salem"]),
    ],
    ids=[
        "one winner",
        "a tie",
        "a tie takes one rank",
        "a rank beyond the last",
        "dates",
        "times",
        "the greatest of several degrees",
        "the least of several degrees",
        "only the best degree ranks",
        "the fewest counts zeros",
        "no members",
        "the best two",
        "a tie at the edge",
        "a tie fills two places",
    ],
)
def test_superlatives(form: Term, expected: Answer) -> None:
    assert answer(form) == expected


def test_sum_and_average_are_over_distinct_pairs() -> None:
    assert answer(op("sum", CITY_SIZES)) == [40 + 9 + 2 + 2]
    assert answer(op("average", CITY_SIZES)) == [13.25]


def test_a_sum_shows_no_rounding_noise() -> None:
    assert answer(op("sum", measure("toll"))) == [0.3]


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (op("count", ALASKAN), [0]),
        (op("sum", NO_SIZES), [0]),
        (NO_AVERAGE, []),
        (op("min", NO_SIZES), []),
        (op("max", NO_SIZES), []),
        (op("=", NO_AVERAGE, NO_AVERAGE), [False]),
        (op("<=", NO_AVERAGE, Const(0)), [False]),
        (exists(n, op("and", op("=", n, NO_AVERAGE), op("not", op("<", n, Const(0))))), [False]),
        (op("forall", lam(x, op("implies", atom("loc", x, AK), FALSE))), [True]),
        (op("most", ALASKAN, CITIES), [False]),
    ],
)
def test_empty_input(form: Term, expected: Answer) -> None:
    assert answer(form) == expected


def test_most_is_strictly_more_than_half() -> None:
    assert answer(op("most", CITIES, lam(x, atom("loc", x, CA)))) == [False]
    assert answer(op("most", STATES, lam(x, exists(y, atom("border", x, y))))) == [True]


@pytest.mark.parametrize(
    ("name", "order", "limit", "expected"),
    [
        ("population", ">", Const(9), ["CA", "LA"]),
        ("population", "<=", Const(9.0), ["Reno", "SF", "Salem"]),
        ("founded", "<", Const(date(1780, 1, 1)), ["SF"]),
        ("opens", ">=", Const(time(9)), ["LA"]),
        ("population", ">", op("max", lam(n, atom("population", LA, n))), ["CA"]),
    ],
)
def test_comparisons(name: str, order: str, limit: Term, expected: Answer) -> None:
    assert answer(lam(x, exists(n, op("and", atom(name, x, n), op(order, n, limit))))) == expected


def test_answers_show_dates_times_and_booleans() -> None:
    assert answer(lam(x, atom("founded", SF, x))) == ["1776-06-29"]
    assert answer(lam(x, atom("opens", SF, x))) == ["07:30:00"]
    assert answer(lam(x, atom("coastal", NV, x)))[0] is False
    assert answer(lam(x, atom("elevation", x, True))) == []


def test_a_constant_that_no_fact_mentions_matches_nothing() -> None:
    assert answer(lam(x, atom("border", x, Entity("Atlantis")))) == []


def test_a_variable_that_nothing_restricts_ranges_over_entities() -> None:
    assert answer(op("count", lam(x, TRUE))) == [len(ATLAS.entities)]
    neither = op("not", op("or", atom("state", x), atom("city", x)))
    assert answer(lam(x, neither)) == ["Blue", "Red"]


def test_a_number_may_come_from_an_unrestricted_entity() -> None:
    counts = exists(x, op("=", n, NEIGHBOURS))
    assert answer(lam(n, op("and", counts, op(">", n, Const(0))))) == [1, 2]


def test_a_number_may_come_from_one_branch_of_a_disjunction() -> None:
    assert answer(lam(n, op("or", atom("population", LA, n), atom("state", LA)))) == [40]


def test_a_measure_may_supply_the_members_of_a_superlative() -> None:
    itself = lam(n, y, op("and", exists(x, atom("population", x, n)), op("=", y, n)))
    assert answer(superlative("argmin", lam(n, op(">", n, Const(5))), itself)) == [9]


@pytest.mark.parametrize(
    "form",
    [
        lam(n, op(">", n, Const(5))),
        lam(n, op("not", atom("population", LA, n))),
        lam(n, op("or", atom("population", LA, n), op("<", n, Const(0)))),
        op("count", lam(n, exists(y, op("and", atom("population", LA, y), op("<", n, y))))),
    ],
)
def test_infinite_answers_are_refused(form: Term) -> None:
    with pytest.raises(UnboundedError, match="infinitely many"):
        answer(form)


def test_a_relation_is_refused() -> None:
    with pytest.raises(IllTypedError, match="relation"):
        answer(measure("population"))


def test_a_form_that_is_not_canonical_is_refused() -> None:
    with pytest.raises(ValueError, match="canonical"):
        Executor(KB).execute(op("forall", lam(x, TRUE)))


def all_different(size: int) -> Term:
    """Counts the tuples of entities in which neighbours differ: nearly a whole cross product."""
    variables = [fresh() for _ in range(size)]
    differences = (op("not", op("=", a, b)) for a, b in pairwise(variables))
    return op("sum", lam(*variables, n, op("and", *differences, op("=", n, Const(1)))))


def test_the_budget_stops_a_huge_cross_product_and_starts_anew_for_the_next_form() -> None:
    executor = Executor(KB, budget=10_000)
    with pytest.raises(BudgetError, match="10,000 rows"):
        executor.execute(canonical(all_different(12)))
    assert executor.execute(canonical(all_different(3))).answer() == [10 * 9 * 9]


def test_nothing_is_spent_after_a_conjunct_fails() -> None:
    form = lam(x, op("and", atom("state", LA), op("=", x, all_different(12))))
    assert Executor(KB, budget=100).execute(canonical(form)).answer() == []


def test_a_table_too_large_for_memory_is_refused_before_it_is_made() -> None:
    facts = Facts()
    for number in range(5000):
        facts.add("city", Entity(str(number)))
    with pytest.raises(BudgetError, match="25,000,000 rows in memory"):
        Executor(KnowledgeBase(facts)).execute(canonical(all_different(2)))


@pytest.mark.parametrize(("name", "best"), [("sum", "b"), ("average", "a")])
def test_groups_are_totalled_by_a_measure_that_some_members_lack(name: str, best: str) -> None:
    facts = Facts()
    groups = {"a": [5, None, "n/a"], "b": [4, 2.5, 99], "c": [None]}
    for group, sizes in groups.items():
        facts.add("state", Entity(group))
        for number, size in enumerate(sizes):
            facts.add("loc", member := Entity(f"{group}{number}"), Entity(group))
            if size != 99:
                facts.add("city", member)
            if size is not None:
                facts.add("population", member, size)
    size = fresh()
    rows = lam(y, size, op("and", atom("loc", y, x), atom("city", y), atom("population", y, size)))
    form = superlative("argmax", STATES, lam(x, n, op("=", n, op(name, rows))))
    assert Executor(KnowledgeBase(facts)).execute(canonical(form)).answer() == [best]


@pytest.mark.filterwarnings("error")
def test_a_sum_beyond_the_largest_number_is_refused() -> None:
    facts = Facts()
    for name in "ab":
        facts.add("population", Entity(name), 1.7e308)
    with pytest.raises(BudgetError, match="too large to add up"):
        Executor(KnowledgeBase(facts)).execute(canonical(op("sum", measure("population"))))
