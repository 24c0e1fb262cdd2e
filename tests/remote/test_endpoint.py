"""A SPARQL endpoint gives a whole answer or an error, however it misbehaves."""

import json
import time
from base64 import b64encode
from dataclasses import replace

import pytest

import hybridsp
from hybridsp import KnowledgeBase
from hybridsp.errors import BudgetError, ServerError
from hybridsp.kb.facts import DATE_ORDER_NOTE
from hybridsp.remote.address import Address
from hybridsp.remote.http import Http
from hybridsp.remote.server import searching
from tests.remote import shop
from tests.remote.mock_endpoint import MockEndpoint, Reply
from tests.remote.servers import ROW_LIMIT

ITEMS, FEW_NAMES = "λx.item(x)", [f"Item {number}" for number in range(1, 9)]


@pytest.fixture
def kb(endpoint):
    endpoint.row_limit = 3
    loaded = KnowledgeBase.load(endpoint.serve(shop.FEW))
    endpoint.queries.clear()
    return loaded


def with_rows(reply, change):
    result = json.loads(reply.body)
    result["results"]["bindings"] = change(result["results"]["bindings"])
    return Reply(json.dumps(result).encode())


def test_a_silent_row_limit_is_paged_past(kb):
    assert hybridsp.execute(ITEMS, kb).answer == FEW_NAMES


def test_pages_that_overlap_are_fetched_again_in_order(kb, endpoint):
    def overlapping(query, reply):
        is_unstable = "OFFSET" in query and "ORDER BY" not in query
        return with_rows(reply, lambda rows: rows[:1] * len(rows)) if is_unstable else reply

    endpoint.spoil = overlapping
    assert hybridsp.execute(ITEMS, kb).answer == FEW_NAMES


def test_a_limit_that_paging_cannot_pass_is_an_error(kb, endpoint):
    endpoint.spoil = lambda q, reply: with_rows(reply, lambda _: []) if "OFFSET" in q else reply
    with pytest.raises(ServerError, match="counts 8 rows but gave 3"):
        hybridsp.execute(ITEMS, kb)


@pytest.mark.parametrize(
    ("spoil", "message", "attempts"),
    [
        (lambda r: Reply(r.body[:-9], headers={"Content-Length": len(r.body)}), "Incomplete", 3),
        (lambda r: Reply(r.body[:-9]), "not a whole SPARQL result", 3),
        (lambda r: Reply(b"<html>Welcome"), "not a whole SPARQL result", 1),
        (lambda r: replace(r, headers={"X-SQL-State": "S1TAT"}), "stopped early", 1),
        (lambda r: Reply(b"busy", 503), "HTTP 503", 3),
        (lambda r: Reply(b"out of memory", 500), "out of memory", 1),
    ],
)
def test_a_spoiled_reply_is_an_error_after_few_attempts(kb, endpoint, spoil, message, attempts):
    endpoint.spoil = lambda _, reply: spoil(reply)
    with pytest.raises(ServerError, match=message):
        hybridsp.execute(ITEMS, kb)
    assert len(endpoint.queries) == attempts


def test_a_passing_failure_is_retried(kb, endpoint):
    endpoint.spoil = lambda _, reply: Reply(b"", 503) if len(endpoint.queries) < 3 else reply
    assert hybridsp.execute(ITEMS, kb).answer == FEW_NAMES


def test_a_slow_query_ends_at_the_time_limit(kb, endpoint, monkeypatch):
    monkeypatch.setenv("HYBRIDSP_TIMEOUT", "0.1")
    endpoint.spoil = lambda _, reply: time.sleep(1) or reply
    with pytest.raises(ServerError, match=r"over 0\.1 s"):
        hybridsp.execute(ITEMS, kb)


def test_only_training_goes_on_without_an_unanswered_form(kb, endpoint):
    endpoint.spoil = lambda query, reply: Reply(b"", 500) if "price" in query else reply
    with searching(kb), pytest.raises(BudgetError):
        hybridsp.execute('price("Item 1")', kb)
    with pytest.raises(ServerError):
        hybridsp.Parser.load(kb=kb).parse("What is the price of Item 1?")
    endpoint.spoil = lambda query, reply: Reply(b"", 500)
    with searching(kb), pytest.raises(ServerError):
        hybridsp.execute('price("Item 1")', kb)


def test_a_redirect_is_not_followed(kb, endpoint):
    with MockEndpoint() as other:
        endpoint.spoil = lambda *_: Reply(b"", 307, {"Location": other.url})
        with pytest.raises(ServerError, match="redirects are not followed"):
            hybridsp.execute(ITEMS, kb)
        assert other.queries == []


def test_a_password_comes_from_the_url_or_netrc_and_is_never_shown(endpoint, tmp_path):
    url = endpoint.serve(shop.FEW)
    endpoint.authorization = f"Basic {b64encode(b'ada:s3cr@t').decode()}"
    with pytest.raises(ServerError, match="401"):
        KnowledgeBase.load(url)
    kb = KnowledgeBase.load(url.replace("//", "//ada:s3cr%40t@"))
    assert kb.sources == (url,)
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login ada password s3cr@t")
    assert hybridsp.execute(ITEMS, url).answer == FEW_NAMES
    endpoint.spoil = lambda *_: Reply(b"ada:s3cr@t may not", 403)
    with pytest.raises(ServerError, match=r"ada:\*\*\* may not"):
        hybridsp.execute(ITEMS, kb)


def test_an_endpoint_with_no_facts_is_an_error(endpoint):
    with pytest.raises(ServerError, match="no facts"):
        KnowledgeBase.load(endpoint.url)


def test_virtuosos_own_login(virtuoso):
    url = virtuoso.serve(shop.FEW).replace("/sparql", "/sparql-auth")
    assert hybridsp.execute(ITEMS, url.replace("//", "//dba:dba@")).answer == FEW_NAMES


def test_virtuoso_stopped_between_pages_gives_an_error(virtuoso, monkeypatch):
    url = virtuoso.serve("\n".join(f"<urn:{n}> a <http://example.org/Item> ." for n in range(400)))
    assert len(Http(Address.parse(url)).query("SELECT ?s WHERE { ?s a ?o }")) == ROW_LIMIT
    kb, query = KnowledgeBase.load(url), Http.query

    def stop_before_the_last_page(http, text):
        if f"OFFSET {2 * ROW_LIMIT}" in text:
            virtuoso.stop()
        return query(http, text)

    monkeypatch.setattr(Http, "query", stop_before_the_last_page)
    with pytest.raises(ServerError, match="refused"):
        hybridsp.execute(ITEMS, kb)


def test_settings_hold_for_a_server_as_for_files(endpoint, tmp_path):
    settings, file = tmp_path / "settings.toml", tmp_path / "shop.ttl"
    settings.write_text('date_order = "day-first"\nignore = "price"\naliases."Item 1" = "Prime"')
    file.write_text(shop.FEW)
    for source in (file, endpoint.serve(shop.FEW)):
        kb = KnowledgeBase.load(source, settings)
        assert kb.notes[DATE_ORDER_NOTE] == "day-first"
        assert "price" not in {predicate.name for predicate in kb.relations}
        assert list(map(kb.label, kb.find_named("prime"))) == ["Item 1"]
