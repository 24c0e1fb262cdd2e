"""Whatever a table holds, it loads or is refused with a message."""

import csv
import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

import hybridsp

HEADERS = st.sampled_from(
    ["id", "name", "a_id", "b_id", "a", "b", "first", "last", "date", "is_x", "ReportsTo", "", "%"]
)
TEXTS = st.sampled_from(
    [
        *(
            "",
            " ",
            "N/A",
            "1",
            "2",
            "0",
            "01",
            "1.0",
            "1,5",
            "1.200",
            "1e999",
            "$5",
            "(5)",
            "43894",
        ),
        *("Ada", "ada ", "a_1", "Ada|Bo", "|", "Total", "Y", "2020-03-04", "3/4/2020", "9:30", "é"),
    ]
)
VALUES = st.recursive(
    TEXTS | st.sampled_from([None, True, 0, 1, 2.5, 10**400, float("nan")]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(HEADERS, inner, max_size=3),
    max_leaves=6,
)
GRIDS = st.lists(HEADERS, min_size=1, max_size=4, unique=True).flatmap(
    lambda header: st.lists(st.tuples(*[TEXTS] * len(header)), min_size=1, max_size=4).map(
        lambda rows: [header, *rows]
    )
)
DOCUMENTS = st.lists(
    st.dictionaries(HEADERS, VALUES, min_size=1, max_size=4), min_size=1, max_size=3
)


def check(*paths):
    with suppress(hybridsp.HybridspError):
        found = hybridsp.inspect(paths)
        counts = {kind.name: kind.count for kind in found.types}
        assert all(counts[table.name] >= table.size for table in found.tables if table.is_class)


@settings(max_examples=100)
@given(GRIDS, GRIDS)
def test_any_two_grids(tmp_path_factory, one, other):
    paths = [tmp_path_factory.getbasetemp() / name for name in ("a.csv", "b.csv")]
    for path, grid in zip(paths, (one, other), strict=True):
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(grid)
    check(*paths)


@settings(max_examples=100)
@given(DOCUMENTS | VALUES)
def test_any_document(tmp_path_factory, document):
    path = tmp_path_factory.getbasetemp() / "a.json"
    path.write_text(json.dumps(document))
    check(path)
