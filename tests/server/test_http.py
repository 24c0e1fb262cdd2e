import asyncio
import json
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import psutil
import pytest
from filelock import FileLock

from hybridsp.data import read_examples
from hybridsp.server.settings import MAX_BODY_BYTES, MAX_WAITING, Settings
from hybridsp.server.workers import Workers
from tests.commands import HYBRIDSP, printed
from tests.servers import gather_numbers, serving

CAPITAL = {"question": "What is the capital of Texas?"}
LESSON = {"question": "Refused?", "answer": ["Austin"]}
VAST = "λa.∃b∃c∃d∃e.population(a, b) ∧ population(c, d) ∧ ∃f∃g∃h∃i∃j.population(e, f) ∧ "
VAST += "population(g, h) ∧ population(i, j) ∧ (b < d ∨ f < h ∨ j < b) ∧ (b < f ∨ d < h ∨ j < d)"
JSON = {"Content-Type": "application/json"}


def workers_of(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def test_replies_are_what_the_commands_print(client):
    assert client.post("/parse", json=CAPITAL).json() == printed("parse", CAPITAL["question"])
    options = {"k": 2, "notation": "prolog", "explain": True}
    assert client.post("/parse", json=CAPITAL | options).json() == printed(
        "parse", CAPITAL["question"], "-k", "2", "--notation", "prolog", "--explain"
    )
    form = {"form": "count(state)"}
    assert client.post("/execute", json=form).json() == printed("execute", form["form"])
    assert client.get("/health").json() == {"status": "ok"}


def test_a_reply_can_be_followed_up(client):
    reply = client.post("/parse", json=CAPITAL).json()
    for question, answer in (("and Ohio?", "Columbus"), ("and Utah?", "Salt Lake City")):
        reply = client.post("/parse", json={"question": question, "after": reply}).json()
        assert reply["answer"] == [answer]


def test_the_openapi_document_has_every_field_of_a_reply(client):
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    after = client.post("/parse", json=CAPITAL).json() | {"status": "unsure"}
    reply = client.post("/parse", json={"question": "and Ohio?", "after": after, "explain": True})
    assert set(reply.json()) == set(schemas["Parsed"]["properties"])
    assert set(reply.json()["candidates"][0]) == set(schemas["Reading"]["properties"])


def test_lessons_at_once_are_all_saved(client, taught_file):
    lessons = [{"question": f"Lesson {number}?", "answer": [number]} for number in range(16)]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda j: client.post("/teach", json=j).json(), lessons)) == lessons
    saved = {example.question for example in read_examples(taught_file)}
    assert {lesson["question"] for lesson in lessons} <= saved


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("/parse", "{", "JSON"),
        ("/parse", "[]", "the body"),
        ("/parse", "{}", "question: Field required"),
        ("/parse", '{"question": "?"}', "empty"),
        ("/parse", '{"question": "a \\ud83d"}', "question"),
        ("/parse", '{"question": "a", "k": 51}', "k: "),
        ("/parse", '{"question": "a", "explian": true}', "explian"),
        ("/parse", '{"question": "How big is Narnia?", "notation": "x"}', "notation"),
        ("/parse", '{"question": "a", "after": {"question": "b", "form": "("}}', '"after"'),
        ("/parse", json.dumps({"question": "why " * 60}), "limit of 50 words"),
        ("/execute", '{"form": "captial(utah)"}', "capital"),
        ("/execute", json.dumps({"form": VAST}), "over the work budget"),
        ("/teach", '{"question": "a"}', 'either "form" or "answer"'),
    ],
)
def test_bad_input_gets_a_message(client, path, body, message):
    response = client.post(path, content=body, headers=JSON)
    assert response.status_code == 422
    assert message in response.json()["error"]


def test_it_listens_on_loopback_alone(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [one.laddr.ip for one in sockets if one.status == "LISTEN"] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("Facts.example", 200),
        ("other.example", 400),
        ("localhost.other.example:80", 400),
        ("localhost:80@other.example", 400),
    ],
)
def test_a_foreign_host_header_is_refused(client, host, status):
    assert client.get("/page/overview", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_a_cross_site_write_is_refused(client, taught_file, headers, status):
    response = client.post("/teach", json=LESSON, headers=headers)
    assert response.status_code == status
    assert "access-control-allow-origin" not in response.headers
    assert not taught_file.exists() or LESSON["question"] not in taught_file.read_text()


def test_the_page_cannot_be_framed_or_run_inline_scripts(client):
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("send", [bytes, lambda body: iter([body])], ids=["declared", "chunked"])
def test_a_large_body_is_refused(client, send):
    body = json.dumps({"question": "x" * MAX_BODY_BYTES}).encode()
    response = client.post("/parse", content=send(body), headers=JSON)
    assert response.status_code == 413
    assert "error" in response.json()


def test_a_stuck_request_holds_up_no_other_and_is_stopped(tmp_path):
    with (
        serving("--teach", tmp_path / "a.jsonl", "--time-limit", 8) as server,
        httpx.Client(base_url=server.url, timeout=90, trust_env=False) as client,
        ThreadPoolExecutor() as threads,
    ):
        before = workers_of(server)
        with FileLock(tmp_path / ".a.jsonl.lock"):
            stuck = threads.submit(client.post, "/teach", json=LESSON)
            time.sleep(0.5)
            assert client.post("/parse", json=CAPITAL).json()["answer"] == ["Austin"]
            assert not stuck.done()
            assert stuck.result().status_code == 504
            while all(worker.is_running() for worker in before):
                time.sleep(0.05)
        assert [client.post("/parse", json=CAPITAL).status_code for _ in range(3)] == [200] * 3
        assert len(after := workers_of(server)) == 2
    assert not psutil.wait_procs(after, 30)[1]
    assert (server.process.returncode, server.log) == (0, [])


def test_a_worker_that_has_gathered_many_new_numbers_is_replaced(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")

    async def process_ids(workers, counts):
        return [await workers.run(gather_numbers, count) for count in counts]

    with closing(Workers(Settings(workers=1))) as workers:
        workers.start()
        first, *later = asyncio.run(process_ids(workers, [0, 1_000, 210_000, 0]))
    assert [one == first for one in later] == [True, True, False]


def test_a_full_queue_turns_requests_away(server, client):
    workers, excess = workers_of(server), 3
    with ThreadPoolExecutor(100) as threads:
        try:
            for worker in workers:
                worker.suspend()
            count = len(workers) + MAX_WAITING + excess
            form = {"form": "count(state)"}
            sent = [threads.submit(client.post, "/execute", json=form) for _ in range(count)]
            while sum(request.done() for request in sent) < excess:
                time.sleep(0.05)
            assert client.get("/health").status_code == 200
        finally:
            for worker in workers:
                worker.resume()
    codes = [request.result().status_code for request in sent]
    assert (codes.count(503), codes.count(200)) == (excess, count - excess)


def test_a_server_that_cannot_start_says_why(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for options, message in (
            (["--port", taken.getsockname()[1]], "in use"),
            (["--port", 0, "--model", tmp_path / "nowhere"], "does not exist"),
        ):
            command = [*HYBRIDSP, "serve", *map(str, options)]
            ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
            assert (ended.returncode, len(ended.stderr.splitlines())) == (2, 1)
            assert message in ended.stderr
