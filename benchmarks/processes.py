"""Whole processes: their time and peak memory, and the generated files that they read."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from timing import Clock

GENERATED = Path("runs") / "generated"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """Of the largest process, if it starts others."""


def run_process(command: Sequence[object], cache: Path, clock: Clock) -> tuple[Cost, bytes]:
    """The cost and the output of a process that keeps its indexes in `cache`."""
    arguments, environment = list(map(str, command)), os.environ | {"HYBRIDSP_CACHE": str(cache)}
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        with subprocess.Popen(arguments, stdout=output, stderr=errors, env=environment) as process:
            _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if status:
            raise SystemExit(f"{' '.join(arguments)} failed:\n{errors.read().decode()}")
        seconds = usage.ru_utime + usage.ru_stime if clock is time.process_time else elapsed
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(seconds, megabytes), output.read()


def made_by(script: str, size: int, path: Path) -> Path:
    """Written once, by a process of its own, whose peak memory the timed ones do not inherit."""
    if not path.exists():
        aside = path.parent / "unfinished" / path.name
        shutil.rmtree(aside.parent, ignore_errors=True)
        aside.parent.mkdir(parents=True)
        command = [sys.executable, Path(__file__).with_name(script), size, aside]
        run_process(command, aside.parent, time.perf_counter)
        aside.rename(path)
        shutil.rmtree(aside.parent)
        time.sleep(3)  # a file that is newer than this is also hashed on each load
    return path


def generated_triples(size: int) -> Path:
    return made_by("generated.py", size, GENERATED / f"{size}.nt")


def compile_package() -> None:
    """As pip does on installing it."""
    compileall.compile_dir(Path(find_spec("hybridsp").origin).parent, quiet=1)
