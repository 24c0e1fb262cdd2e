"""Debian's Virtuoso and PostgreSQL, each run on loopback with a folder and ports of its own."""

import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest

ROW_LIMIT = 150
"""Virtuoso's silent limit, set low so that ordinary answers pass it."""
PASSWORD = "s3cr:t/@pass"

_VIRTUOSO_INI = """\
[Database]
DatabaseFile = {folder}/virtuoso.db
ErrorLogFile = {folder}/virtuoso.log
LockFile = {folder}/virtuoso.lck
TransactionFile = {folder}/virtuoso.trx
xa_persistent_file = {folder}/virtuoso.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = {folder}/temp.db
TransactionFile = {folder}/temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = {folder}
NumberOfBuffers = 10000
MaxDirtyBuffers = 6000
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = {row_limit}
"""


def _program(name: str, *folders: Path) -> str:
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if not found:
        stop = pytest.fail if os.environ.get("HYBRIDSP_REQUIRE_SERVERS") else pytest.skip
        stop(f"{name} is not installed; .ci/install-packages installs it")
    return found


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _wait_until(is_ready, process: subprocess.Popen) -> None:
    deadline = time.monotonic() + 120
    while not is_ready():
        assert process.poll() is None, "the server stopped while starting"
        assert time.monotonic() < deadline, "the server did not start"
        time.sleep(0.1)


class _Server:
    _process: subprocess.Popen | None = None

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None


class Virtuoso(_Server):
    def __init__(self, folder: Path) -> None:
        self._server, self._client = _program("virtuoso-t"), _program("isql-vt")
        self._folder, self._sql_port, self._graphs = folder, free_port(), 0
        self.port = free_port()
        ports = {"sql_port": self._sql_port, "http_port": self.port}
        settings = _VIRTUOSO_INI.format(folder=folder, row_limit=ROW_LIMIT, **ports)
        (folder / "virtuoso.ini").write_text(settings)

    def start(self) -> None:
        log = self._folder / "output.log"
        (self._folder / "virtuoso.lck").unlink(missing_ok=True)
        with log.open("w") as output:
            command = [self._server, "+foreground", "+configfile", "virtuoso.ini"]
            self._process = subprocess.Popen(command, cwd=self._folder, stderr=output)
        _wait_until(lambda: "Server online at" in log.read_text(), self._process)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def serve(self, turtle: str) -> str:
        """The URL of an endpoint that holds just these triples."""
        self._graphs += 1
        graph, path = f"urn:test:{self._graphs}", self._folder / "load.ttl"
        path.write_text(turtle, encoding="utf-8")
        load = f"exec=DB.DBA.TTLP(file_to_string_output('{path}'), '', '{graph}')"
        command = [self._client, f"127.0.0.1:{self._sql_port}", "dba", "dba", load]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        assert "Error" not in done.stdout + done.stderr, done.stdout + done.stderr
        return f"http://127.0.0.1:{self.port}/sparql?default-graph-uri={graph}"


class Postgres(_Server):
    def __init__(self, folder: Path) -> None:
        folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
        initdb, self._server = _program("initdb", *folders), _program("postgres", *folders)
        self._folder, self.port, self._databases = folder, free_port(), 0
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        (folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(folder, self._user)
        options = ["--username=owner", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
        command = [initdb, *options, "--encoding=UTF8", "--locale=C.UTF-8", "data"]
        subprocess.run(command, cwd=folder, user=self._user, check=True, capture_output=True)

    def start(self) -> None:
        log = self._folder / "output.log"
        with log.open("w") as output:
            command = [self._server, "-D", "data", "-h", "127.0.0.1", "-p", str(self.port)]
            command += ["-k", "", "-F"]
            self._process = subprocess.Popen(
                command, cwd=self._folder, user=self._user, stderr=output
            )
        _wait_until(lambda: "ready to accept connections" in log.read_text(), self._process)

    def stop(self) -> None:
        self._process.send_signal(signal.SIGQUIT)  # at once, as in a crash
        self._process.wait()

    def url(self, database: str) -> str:
        return f"postgresql://owner:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/{database}"

    def serve(self, script: str) -> str:
        """The URL of a new database in which a script has run."""
        self._databases += 1
        name = f"test{self._databases}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        with psycopg.connect(self.url(name)) as connection:
            connection.execute(script)
        return self.url(name)
