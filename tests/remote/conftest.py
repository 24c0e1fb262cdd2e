import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from hybridsp.remote import errors
from tests.remote.mock_endpoint import MockEndpoint
from tests.remote.servers import Postgres, Virtuoso


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test uses the developer's proxy or passwords, or waits long between retries."""
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("PGPASSFILE", str(tmp_path / "pgpass"))
    monkeypatch.setattr(errors, "_PAUSES", (0.01, 0.01))


@pytest.fixture(scope="package")
def _running():
    """Gives the server of a kind, and starts it again if a test has stopped it."""
    servers = {}

    def running(kind):
        if kind not in servers:
            (own := Path(folder, kind.__name__)).mkdir()
            servers[kind] = kind(own)
        if not servers[kind].is_running:
            servers[kind].start()
        return servers[kind]

    with TemporaryDirectory() as folder:  # pytest's own are closed to the user postgres
        Path(folder).chmod(0o711)
        yield running
        for server in servers.values():
            if server.is_running:
                server.stop()


@pytest.fixture
def virtuoso(_running):
    return _running(Virtuoso)


@pytest.fixture
def postgres(_running):
    return _running(Postgres)


@pytest.fixture
def endpoint():
    with MockEndpoint() as mock:
        yield mock
