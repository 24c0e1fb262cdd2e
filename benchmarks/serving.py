"""`hybridsp serve` under eight clients on loopback.

    python benchmarks/serving.py [--requests 2000] [--new] [--workers 2] [--model DIR --data FILE]

The clients take the examples in turn, three questions to each form, and every reply is compared
with what the command line prints. The exit status is 1 if one fails or differs. Memory is
summed over the server's processes.

With --new no question comes twice: each is an example with other names and numbers.
"""

import json
import re
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from random import Random

import psutil
from running import HYBRIDSP
from timing import plain_command_line

from hybridsp import Parser
from hybridsp.data import read_examples
from hybridsp.lexicon import Match
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Kind
from hybridsp.resources import BUNDLED_FACTS

CLIENTS = 8
STAGES = 4


def expected(command, key, items, options):
    """Each request, with what the command line prints for it."""
    lines = "".join(json.dumps({key: item}) + "\n" for item in items)
    printed = subprocess.run(
        [*HYBRIDSP, command, "--input", "-", "--json", *options],
        input=lines,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    replies = map(json.loads, printed.stdout.splitlines())
    return [(f"/{command}", {key: item}, reply) for item, reply in zip(items, replies, strict=True)]


def new_questions(questions, count, model):
    grounding, chance = Parser.load(model).model.grounding, Random(0)
    kb, linked, found = grounding.kb, list(map(grounding.linker.link, questions)), {}

    def another(mention):
        if mention.match is Match.LITERAL and mention.sort.kind is Kind.NUMBER:
            return chance.randint(2, 10 ** chance.randint(1, 7))
        members = kb and kb.relations.get(Predicate(mention.sort.name, 1))
        if members and mention.match is Match.EXACT:
            return kb.names.show(int(chance.choice(members.columns[0])))
        return None

    while len(found) < count:
        before = len(found)
        for question in chance.choices(linked, k=count):
            text, limit = question.text, len(question.tokens)
            for mention in sorted(question.mentions, key=lambda mention: -mention.start):
                if mention.end <= limit and (other := another(mention)):
                    words, limit = question.tokens[mention.start : mention.end], mention.start
                    text = f"{text[: words[0].start]}{other}{text[words[-1].end :]}"
            found[text] = None
        if len(found) == before:
            raise SystemExit(f"the examples give only {before} distinct questions")
    return list(found)[:count]


def gist(reply):
    """A network's confidence differs in its last digits between a batch and a lone question."""
    return reply["answer"], reply["form"], reply.get("status")


class Client(threading.local):
    def __init__(self, address):
        self._connection = HTTPConnection(address, timeout=120)

    def send(self, path, body, wanted):
        started = time.perf_counter()
        self._connection.request(
            "POST", path, json.dumps(body), {"Content-Type": "application/json"}
        )
        response = self._connection.getresponse()
        reply = json.loads(response.read())
        seconds, failed = time.perf_counter() - started, response.status != 200
        return seconds, failed, not failed and gist(reply) != gist(wanted), reply == wanted


def load(server, address, requests):
    family = [server, *server.children()]

    def cpu_seconds():
        return sum(sum(process.cpu_times()[:2]) for process in family)

    client, outcomes, megabytes = Client(address), [], []
    started, cpu_at_start = time.perf_counter(), cpu_seconds()
    with ThreadPoolExecutor(CLIENTS) as clients:
        for stage in range(STAGES):
            part = requests[len(requests) * stage // STAGES : len(requests) * (stage + 1) // STAGES]
            outcomes += clients.map(lambda request: client.send(*request), part)
            megabytes.append(sum(process.memory_info().rss for process in family) / 1e6)
    elapsed, cpu = time.perf_counter() - started, cpu_seconds() - cpu_at_start
    seconds, failed, differing, identical = zip(*outcomes, strict=True)
    percentiles = statistics.quantiles(seconds, n=100)
    cores = len(psutil.Process().cpu_affinity())
    print(f"{len(requests):,} requests from {CLIENTS} clients, on {cores} cores")
    print(f"errors            {sum(failed)}")
    print(f"other answers     {sum(differing)} ({sum(identical):,} replies are the same in full)")
    print(f"throughput        {len(requests) / elapsed:.0f} a second")
    print(f"latency           median {percentiles[49] * 1e3:.0f} ms,", end=" ")
    print(f"95th percentile {percentiles[94] * 1e3:.0f} ms")
    print(f"server CPU        {cpu / len(requests) * 1e3:.1f} ms a request")
    print(f"memory by quarter {', '.join(f'{size:.0f}' for size in megabytes)} MB")
    return any(failed) or any(differing)


def main():
    options = plain_command_line(__doc__)
    options.add_argument("--requests", type=int, default=2000)
    options.add_argument("--new", action="store_true", help="send only questions, none twice")
    options.add_argument("--workers", default="2")
    options.add_argument("--model", help="then only questions are sent")
    options.add_argument("--data", type=Path, default=BUNDLED_FACTS.with_name("examples.jsonl"))
    arguments = options.parse_args()

    examples = read_examples(arguments.data)
    model = ["--model", arguments.model] if arguments.model else []
    questions = [e.question for e in examples]
    if arguments.new:
        questions = new_questions(questions, arguments.requests, arguments.model)
    distinct = expected("parse", "question", questions, model)
    if not (model or arguments.new):
        distinct += expected("execute", "form", [e.form for e in examples[::3]], [])
    Random(0).shuffle(distinct)
    command = [*HYBRIDSP, "serve", "--port", "0", "--workers", arguments.workers, *model]
    with psutil.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            found = (re.match(r"Serving on http://(\S+)", line) for line in server.stderr)
            address = next(filter(None, found))[1]
            sys.exit(load(server, address, list(islice(cycle(distinct), arguments.requests))))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
