import csv
import sqlite3
from contextlib import closing
from datetime import date

import pytest

import hybridsp
from hybridsp.errors import FileError
from hybridsp.kb.loaders.loading import load_facts
from hybridsp.kb.loaders.locating import source_files
from tests.kb.conftest import Loaded

SHOP = """
CREATE TABLE "Odd ""Maker" (no INTEGER PRIMARY KEY, Name TEXT, logo BLOB, open BOOLEAN, zip TEXT);
CREATE TABLE Item (
    sku TEXT PRIMARY KEY, Title TEXT, src INTEGER REFERENCES "odd ""maker", made DATETIME,
    price TEXT, weight REAL, doubled AS (weight * 2), lost INTEGER REFERENCES Gone (id)
);
CREATE TABLE Shelf (aisle TEXT, place INTEGER, name TEXT, PRIMARY KEY (aisle, place));
CREATE TABLE Stock (
    name TEXT, aisle TEXT, place INTEGER, FOREIGN KEY (aisle, place) REFERENCES Shelf
);
CREATE TABLE Empty (id INTEGER PRIMARY KEY);
CREATE VIEW Endless AS WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT x FROM n;
INSERT INTO "Odd ""Maker" VALUES (7, 'Acme', x'00', 1, '02134'), (8, 'Bolt', NULL, 0, '10001');
INSERT INTO Item VALUES ('A-1', 'Nut', 8, '2020-03-04 00:00:00', '1,200.50', 1.234, 3),
    ('A-2', 'Cog', NULL, NULL, 'N/A', '', 3);
INSERT INTO Shelf VALUES ('a', 1, 'Low'), ('a', 2, 'High'), ('b', 2, 'Far');
INSERT INTO Stock VALUES ('Crate', 'a', 2);
"""


@pytest.fixture
def shop(tmp_path):
    path = tmp_path / "my shop?.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(SHOP)
    return path


def test_declared_keys_references_and_types_are_used(shop):
    loaded = Loaded(load_facts([shop]))
    assert loaded.values("src") == {"<Nut>": "<Bolt>"}
    assert loaded.values("Stock.place") == {"<Crate>": "<High>"}
    assert loaded.values("lost") == {"<Nut>": 3, "<Cog>": 3}
    assert loaded.values("open")["<Bolt>"] is False
    assert loaded.values("zip")["<Acme>"] == "<02134>"
    assert loaded.values("made") == {"<Nut>": date(2020, 3, 4)}
    assert (loaded.values("price"), loaded.values("weight")) == (
        {"<Nut>": 1200.5},
        {"<Nut>": 1.234},
    )


def test_what_gives_no_facts_is_reported_and_nothing_in_the_file_runs(shop, caplog):
    left_out = [part for table in hybridsp.inspect(shop).tables for part in table.left_out]
    assert left_out == ["column 'doubled' (computed)", "column 'logo' (binary)"]
    assert "left out: Endless" in caplog.text
    assert "'Empty' is left out" in caplog.text


def test_a_database_in_wal_mode_is_read_whole_and_left_as_it_is(shop):
    with closing(sqlite3.connect(shop, isolation_level=None)) as writer:
        writer.execute("PRAGMA journal_mode = WAL")
        writer.execute("INSERT INTO Stock VALUES ('Box', 'b', 2)")
        assert "<Box>" in Loaded(load_facts([shop])).members("Stock")
        assert [path.suffix for path in source_files([shop])] == [".sqlite", ".sqlite-wal"]
    before = shop.read_bytes()
    assert "<Box>" in Loaded(load_facts([shop])).members("Stock")
    assert (list(shop.parent.iterdir()), shop.read_bytes()) == ([shop], before)


@pytest.mark.parametrize(("size", "message"), [(0, "no table with rows"), (5000, "not readable")])
def test_a_database_that_was_cut_short_is_refused(shop, size, message):
    shop.write_bytes(shop.read_bytes()[:size])
    with pytest.raises(FileError, match=message):
        load_facts([shop])


@pytest.mark.parametrize("exported", [False, True])
def test_a_real_database_and_its_export_agree_with_sql(shared_data, tmp_path, exported):
    path = shared_data / "user_kbs" / "chinook.sqlite"
    checks = {
        "argmax(λa.artist(a), λa.count(λb.ArtistId(b, a)))": "SELECT Name FROM Artist "
        "JOIN Album USING (ArtistId) GROUP BY ArtistId ORDER BY count(*) DESC LIMIT 1",
        "count(λt.PlaylistTrack(Grunge, t))": "SELECT count(*) FROM PlaylistTrack "
        "JOIN Playlist USING (PlaylistId) WHERE Name = 'Grunge'",
        'count(λc.SupportRepId(c, "Jane Peacock"))': "SELECT count(*) FROM Customer JOIN "
        "Employee e ON SupportRepId = EmployeeId WHERE e.LastName = 'Peacock'",
        'count(λe.ReportsTo(e, "Nancy Edwards"))': "SELECT count(*) FROM Employee e JOIN "
        "Employee b ON e.ReportsTo = b.EmployeeId WHERE b.LastName = 'Edwards'",
    }
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        if exported:
            export(connection, path := tmp_path)
        kb = hybridsp.KnowledgeBase.load(path)
        for form, query in checks.items():
            assert hybridsp.execute(form, kb).answer == list(connection.execute(query).fetchone())


def export(connection, folder):
    for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
        rows = connection.execute(f"SELECT * FROM {name}")
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([[column[0] for column in rows.description], *rows])
