"""PostgreSQL is only read, and gives a whole answer or an error."""

import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

import hybridsp
from hybridsp import KnowledgeBase
from hybridsp.errors import BudgetError, ServerError
from hybridsp.remote.address import Address
from hybridsp.remote.database import Database

_AWKWARD = r"""
CREATE SCHEMA "my stock";
CREATE TYPE mood AS ENUM ('calm', 'wild');
CREATE TABLE "my stock"."pet""s" (
    id UUID PRIMARY KEY DEFAULT gen_random_uuid(), name VARCHAR(40), "100% weight" REAL,
    mood mood, born TIMESTAMP, code CHAR(4), tags TEXT, photo BYTEA
);
INSERT INTO "my stock"."pet""s" (name, "100% weight", mood, born, code, tags) VALUES
    ('x''); DROP TABLE t; --', 0.1, 'calm', '2020-01-02 03:04:05', 'ab', 'old|big'),
    ('back\', 2.5, 'wild', '2021-01-01', 'cd', 'big'),
    ('Rex', NULL, 'wild', NULL, 'ab', 'old');
"""


@pytest.fixture
def url(postgres):
    return postgres.serve("CREATE TABLE t (name TEXT); INSERT INTO t VALUES ('a'), ('b')")


def test_awkward_names_and_types(postgres):
    kb = KnowledgeBase.load(postgres.serve(_AWKWARD))
    hostile = "x'); DROP TABLE t; --"
    expected = {
        'λx."100% weight"(x, 0.1)': [hostile],
        f'mood("{hostile}")': ["calm"],
        r'"100% weight"("back\\")': [2.5],
        'λx.mood(x, "wild")': ["Rex", "back\\"],
        "λx∃d.born(x, d) ∧ d < 2020-06-01": [hostile],
        f'born("{hostile}")': ["2020-01-02T03:04:05"],
        'λx.code(x, "cd")': ["back\\"],
        f'tags("{hostile}")': ["old|big"],
    }
    assert {form: hybridsp.execute(form, kb).answer for form in expected} == expected
    assert hybridsp.inspect(kb).tables[0].left_out == ("column 'photo' (bytea)",)


def test_nothing_can_be_written(postgres):
    write = "INSERT INTO t VALUES (1) RETURNING n"
    script = f"CREATE TABLE t (n INT); CREATE FUNCTION f() RETURNS INT AS '{write}' LANGUAGE SQL"
    with pytest.raises(ServerError, match="read-only"):
        Database(Address.parse(postgres.serve(script))).rows("SELECT f()", 1)


def test_rows_are_paged_up_to_a_limit(url):
    database, query = Database(Address.parse(url)), "SELECT generate_series(1, 25000)"
    assert database.rows(query, 25_000) == [(number,) for number in range(1, 25_001)]
    with pytest.raises(BudgetError, match="20,000 rows"):
        database.rows(query, 20_000)


def test_a_slow_query_ends_at_the_time_limit_and_the_next_one_runs(url, monkeypatch):
    kb = KnowledgeBase.load(url)
    with psycopg.connect(url) as other, monkeypatch.context() as patch:
        other.execute("LOCK TABLE t")
        patch.setenv("HYBRIDSP_TIMEOUT", "0.1")
        with pytest.raises(ServerError, match=r"over 0\.1 s"):
            hybridsp.execute("λx.t(x)", kb)
    assert hybridsp.execute("λx.t(x)", kb).answer == ["a", "b"]


def test_a_wrong_password_is_not_shown(postgres):
    with pytest.raises(ServerError, match="authentication failed") as raised:
        KnowledgeBase.load(f"postgresql://owner@127.0.0.1:{postgres.port}/postgres?password=guess")
    assert "guess" not in str(raised.value)


def test_a_stop_after_the_first_page_gives_an_error_and_a_restart_is_survived(postgres, url):
    database = Database(Address.parse(url))
    query = "SELECT n, pg_sleep(60 * (n / 15000)) FROM generate_series(1, 15000) AS n"
    sleeping = "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    with ThreadPoolExecutor() as pool:
        rows = pool.submit(database.rows, query, 20_000)
        with psycopg.connect(url, autocommit=True) as watcher:
            while not (rows.done() or watcher.execute(sleeping).rowcount):
                time.sleep(0.02)
        postgres.stop()
        with pytest.raises(ServerError, match="refused"):
            rows.result()
    postgres.start()
    assert database.rows("SELECT 1", 1) == [(1,)]
