"""A standard SPARQL endpoint on loopback, backed by Oxigraph, whose replies a test can spoil."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs

import pyoxigraph as ox


@dataclass
class Reply:
    body: bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


class MockEndpoint(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/sparql"
        self.store = ox.Store()
        self.row_limit = None
        self.authorization = None
        self.spoil = lambda query, reply: reply
        self.queries = []

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def serve(self, turtle):
        self.store.clear()
        self.store.load(turtle, ox.RdfFormat.TURTLE)
        return self.url

    def reply(self, query):
        self.queries.append(query)
        result = json.loads(self.store.query(query).serialize(format=ox.QueryResultsFormat.JSON))
        if self.row_limit and "results" in result:
            del result["results"]["bindings"][self.row_limit :]
        return self.spoil(query, Reply(json.dumps(result).encode()))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        is_allowed = self.server.authorization in (None, self.headers["Authorization"])
        reply = self.server.reply(*form["query"]) if is_allowed else Reply(b"", 401)
        with suppress(ConnectionError):  # the client may have given up
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)

    def log_message(self, *_):
        pass
