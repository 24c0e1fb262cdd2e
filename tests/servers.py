"""Running `hybridsp serve` on a free port of loopback."""

import os
import subprocess
from contextlib import contextmanager
from threading import Thread
from typing import NamedTuple

from tests.commands import HYBRIDSP


class Server(NamedTuple):
    url: str
    process: subprocess.Popen
    log: list[str]


def gather_numbers(service, count):
    """A task for a worker, which can import it from here."""
    service._parser.model.grounding.kb.dictionary.encode_all(n + 0.25 for n in range(count))
    return os.getpid()


@contextmanager
def serving(*options):
    command = [*HYBRIDSP, "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        log = []
        reader = Thread(target=log.extend, args=(process.stderr,))
        try:
            for line in process.stderr:
                if line.startswith("Serving on "):
                    break
                log.append(line)
            else:
                raise RuntimeError("".join(log))
            reader.start()
            yield Server(line.split()[-1], process, log)
        finally:
            process.terminate()
            process.wait(60)
            if reader.ident:
                reader.join(10)
