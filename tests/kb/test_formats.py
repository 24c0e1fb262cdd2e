import gzip
import io
import json
import zipfile
from datetime import date, timedelta
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import hybridsp
from hybridsp import files
from hybridsp.errors import FileError
from hybridsp.kb.loaders.loading import load_facts
from tests.kb.conftest import Loaded

CSV = "name,wage,born,fit,zip\nAda,1200.5,1990-03-04,true,02134\nBo,,1985-11-23,false,10001\n"
HEADER = ["name", "wage", "born", "fit", "zip"]
ROWS = [
    ["Ada", 1200.5, date(1990, 3, 4), True, "02134"],
    ["Bo", None, date(1985, 11, 23), False, "10001"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
COLUMNS = {header: [record[header] for record in RECORDS] for header in HEADER}


def dumps(value):
    return json.dumps(value, default=str)


def workbook(merged=(), **sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(data)
    return data.getvalue()


def open_document(rows):
    def element(tag, parts):
        return f"<{tag}>{''.join(parts)}</{tag.split()[0]}>"

    def cell(text):
        return element('table:table-cell office:value-type="string"', element("text:p", text))

    lines = [element("table:table-row", map(cell, row)) for row in rows]
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", element('table:table table:name="Sheet1"', lines))
    return data.getvalue()


def parquet(columns):
    pq.write_table(pa.table(columns), data := io.BytesIO())
    return data.getvalue()


SAME_TABLE = {
    "json-list": ("json", dumps(RECORDS)),
    "json-wrapped": ("json", dumps({"data": {"results": RECORDS, "count": 2}})),
    "json-columns": ("json", dumps(COLUMNS)),
    "json-pandas": ("json", dumps({key: dict(enumerate(v)) for key, v in COLUMNS.items()})),
    "json-grid": ("json", dumps([HEADER, *ROWS])),
    "json-lines": ("json", "\n".join(map(dumps, RECORDS))),
    "jsonl": ("jsonl", "\ufeff" + "\r\n\r\n".join(map(dumps, RECORDS))),
    "xlsx": ("xlsx", workbook(Sheet1=[HEADER, *ROWS])),
    "xlsx-titled": (
        "xlsx",
        workbook(
            About=[["Saved by our system"], ["on a Monday"]],
            staff=[["Our staff"], [], HEADER, ROWS[0], [], ROWS[1], ["Total", 1200.5], ["* net"]],
        ),
    ),
    "ods": ("ods", open_document(line.split(",") for line in CSV.splitlines())),
    "parquet": ("parquet", parquet(COLUMNS)),
}


@pytest.mark.parametrize(("suffix", "data"), SAME_TABLE.values(), ids=SAME_TABLE)
def test_every_format_gives_the_same_facts(load, suffix, data):
    assert load(**{f"staff_{suffix}": data}).rows == load(staff_csv=CSV).rows


@pytest.mark.parametrize(
    ("suffix", "text"),
    [("csv", CSV), ("json", dumps(RECORDS)), ("txt", "a|likes|b\n"), ("ttl", "<a> <likes> <b> .")],
)
def test_text_may_be_gzipped(load, tmp_path, suffix, text):
    path = tmp_path / f"staff.{suffix}.gz"
    path.write_bytes(gzip.compress(text.encode()))
    assert Loaded(load_facts([path])).rows == load(**{f"staff_{suffix}": text}).rows


def test_gzip_that_is_damaged_or_expands_too_far_is_refused(tmp_path, monkeypatch):
    path, packed = tmp_path / "t.csv.gz", gzip.compress(b"0" * 2**20)
    monkeypatch.setattr(files, "_FREE_EXPANSION", 2**10)
    for data, message in [(packed, "200 times its size"), (packed[:20], "damaged")]:
        path.write_bytes(data)
        with pytest.raises(FileError, match=message):
            load_facts([path])


BOOKS = [
    {
        "title": "Up",
        "tags": ["sf", "kids"],
        "printer": {"city": "Ely"},
        "authors": [{"id": 1, "name": "Ada"}, {"id": 2, "name": "Bo"}],
        "sales": [{"copies": 5}, {"copies": 5}],
    },
    {"title": "It", "tags": [], "authors": [{"id": 2, "name": "Bo"}]},
]


@pytest.mark.parametrize("suffix", ["json", "parquet"])
def test_nested_objects_and_lists(load, suffix):
    data = dumps(BOOKS) if suffix == "json" else parquet(pa.Table.from_pylist(BOOKS))
    loaded = load(**{f"books_{suffix}": data})
    assert loaded.rows["tags/2"] == {("<Up>", "<sf>"), ("<Up>", "<kids>")}
    assert loaded.values("printer.city") == {"<Up>": "<Ely>"}
    assert loaded.rows["authors/2"] == {("<Up>", "<Ada>"), ("<Up>", "<Bo>"), ("<It>", "<Bo>")}
    assert len(loaded.facts.labels.keys() & {e for (e,) in loaded.facts.rows["authors", 1]}) == 2
    assert len(loaded.members("sales")) == 2


def test_one_document_may_hold_several_tables(load):
    teams = [{"id": 1, "name": "Reds"}, {"id": 2, "name": "Blues"}]
    loaded = load(db_json=dumps({"teams": teams, "players": [{"name": "Ada", "team_ids": [1, 2]}]}))
    assert loaded.rows["team_ids/2"] == {("<Ada>", "<Reds>"), ("<Ada>", "<Blues>")}


def test_the_keys_of_an_object_of_objects_name_its_rows(load):
    assert load(t_json='{"Ada": {"age": 3}, "Bo": {"age": 4}}').values("age")["<Bo>"] == 4


def test_a_merged_cell_stands_for_each_of_its_rows(load):
    rows = [["team", "name", "age"], ["Reds", "Ada", 1], [None, "Bo", 2]]
    loaded = load(t_xlsx=workbook(["A2:A3"], players=rows))
    assert loaded.values("team") == {"<Ada>": "<Reds>", "<Bo>": "<Reds>"}


def test_a_formula_that_was_never_worked_out_is_reported(load, caplog):
    assert (
        "twice/2" not in load(t_xlsx=workbook(t=[["name", "n", "twice"], ["a", 1, "=B2*2"]])).rows
    )
    assert "formulas with no value" in caplog.text


def test_the_types_of_parquet_become_plain_values(load):
    cells = {
        "price": pa.array([Decimal("1.25")]),
        "share": pa.array([0.1], pa.float32()),
        "seen": pa.array([1583280000 * 10**9 + 1], pa.timestamp("ns")),
        "took": pa.array([timedelta(minutes=2)]),
    }
    loaded = load(t_parquet=parquet({"name": ["a"], **cells}))
    assert [loaded.values(name)["<a>"] for name in cells] == [1.25, 0.1, date(2020, 3, 4), 120]


REFUSED = {
    "syntax": ("json", '[{"a": 1},\n{"a": }]', "line 2: Expecting value"),
    "syntax-lines": ("jsonl", '{"a": 1}\n\n{"a": }', "line 3: Expecting value"),
    "mixed": ("json", '[{"a": 1}, 2]', "record 2: expected an object"),
    "scalar": ("json", "3", "expected a list"),
    "no-records": ("json", "[]", "holds no records"),
    "surrogate": ("json", '[{"a": "\\ud800"}]', "surrogates"),
    "long-number": ("json", f'[{{"a": {"9" * 5000}}}]', "digits"),
    "deep": ("json", '{"a":' * 100 + "1" + "}" * 100, "limit of 64 levels"),
    "deeper": ("json", "[" * 100_000, "limit of 64 levels"),
    "ambiguous": ("json", '[{"a": "x"}, {"day": "03/04/2020"}]', "record 2: .* date_order"),
    "no-workbook": ("xlsx", "name\nAda\n", "not readable as a workbook"),
    "no-parquet": ("parquet", "name\nAda\n", "not readable as Parquet"),
    "no-sqlite": ("db", "name\nAda\n" * 20, "not readable as an SQLite"),
}


@pytest.mark.parametrize(("suffix", "data", "message"), REFUSED.values(), ids=REFUSED)
def test_what_cannot_be_read_is_named(load, suffix, data, message):
    with pytest.raises(FileError, match=rf"t\.{suffix}.*{message}"):
        load(**{f"t_{suffix}": data})


def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD20000"] = "x"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(FileError, match="more than the limit"):
        load_facts([tmp_path / "t.xlsx"])


@pytest.mark.parametrize(
    ("pattern", "shown"),
    [("00000", ["02134", "9410312"]), (r"000\-00", ["021-34", "94103-12"])],
)
def test_a_number_formatted_as_a_code_keeps_its_zeros(tmp_path, pattern, shown):
    book = openpyxl.Workbook()
    for row in ([], [None, "name", "zip"], [None, "Ada", 2134], [None, "Bram", 9410312]):
        book.active.append(row)
    for cell in book.active["C"]:
        cell.number_format = pattern
    book.save(tmp_path / "people.xlsx")
    assert hybridsp.execute("λx.∃y.zip(y, x)", tmp_path / "people.xlsx").answer == shown


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([True, 1, 5], ["True", 1, 5]),
        ([1, True, 5], [1, "True", 5]),
        ([True, 1, False], [True, True, False]),
    ],
)
def test_true_and_one_stay_apart_among_other_numbers(load, cells, expected):
    records = [{"name": name, "level": cell} for name, cell in zip("abc", cells, strict=True)]
    levels = load(options_json=json.dumps(records)).values("level")
    assert [repr(levels[f"<{name}>"]) for name in "abc"] == list(map(repr, expected))
