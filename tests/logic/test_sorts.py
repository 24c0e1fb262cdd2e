"""Inference of the sorts that variables and answers can take."""

import pytest

from hybridsp.logic.operators import exists, op, superlative
from hybridsp.logic.sorts import infer_sorts
from hybridsp.logic.terms import Term, fresh, lam, substitute
from tests.oracles.atlas import ATLAS, CA, RED, atom, measure, members

SCHEMA = ATLAS.knowledge_base().schema
x, y, z = fresh(), fresh(), fresh()


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (atom("state", CA), []),
        (op("count", members("city")), [{"number"}]),
        (op("min", measure("founded")), [{"date"}]),
        (measure("population"), [{"city", "state"}, {"number"}]),
        (lam(x, atom("loc", x, CA)), [{"city"}]),
        (lam(x, op("or", atom("city", x), atom("river", x))), [{"city", "river"}]),
        (lam(x, op("and", atom("state", x), op("not", atom("river", x)))), None),
        (superlative("argmax", members("state"), measure("population")), [{"state"}]),
        (lam(x, exists(y, op("and", op("=", x, y), atom("traverse", RED, y)))), [{"city"}]),
        (lam(x, op("and", atom("city", x), atom("river", x))), None),
        (lam(x, atom("border", x, RED)), None),
        (superlative("argmax", members("river"), measure("population")), None),
    ],
)
def test_sorts_of_the_result(form: Term, expected: list[set[str]] | None) -> None:
    inferred = infer_sorts(form, SCHEMA)
    names = inferred and [{sort.name for sort in domain} for domain in inferred.result]
    assert names == expected


def test_free_variables_narrow_one_another() -> None:
    inferred = infer_sorts(op("and", atom("population", x, z), atom("traverse", y, x)), SCHEMA)
    assert inferred
    names = {
        variable: [sort.name for sort in domain] for variable, domain in inferred.variables.items()
    }
    assert names == {x: ["city"], y: ["river"], z: ["number"]}


def test_what_is_not_a_river_may_be_of_any_other_sort() -> None:
    inferred = infer_sorts(lam(x, op("not", atom("river", x))), SCHEMA)
    assert inferred
    assert {sort.name for sort in inferred.result[0]} >= {"city", "state"}


def test_a_long_path_is_inferred_without_doubling_the_work_at_each_step() -> None:
    path: Term = atom("border", x, CA)
    for _ in range(40):
        path = exists(y, op("and", atom("border", x, y), substitute(path, {x: y})))
    inferred = infer_sorts(lam(x, path), SCHEMA)
    assert inferred
    assert [sort.name for sort in inferred.result[0]] == ["state"]
