"""Training and scoring one run through the command line. A finished stage is never repeated."""

import json
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import psutil

from hybridsp import Parser
from hybridsp.data import read_examples
from hybridsp.errors import IllTypedError
from hybridsp.logic.typecheck import check

RUNS = Path("runs")
HYBRIDSP = [sys.executable, str(Path(__file__).parents[1] / "cli.py")]
TIMED_QUESTIONS = 300


@dataclass(frozen=True)
class Run:
    name: str
    train: Path
    test: Path
    options: tuple[str | Path, ...]
    scoring_options: tuple[str | Path, ...] = ()


def train(run: Run, model: Path) -> dict[str, Any]:
    log = model.with_name("train.log")
    command = [*HYBRIDSP, "train", *run.options, "--data", run.train, "--output", model]
    started, peak = time.perf_counter(), 0
    with log.open("w") as stream:
        process = psutil.Popen(command, stderr=stream)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.5)
    if process.returncode:
        raise click.ClickException(f"training failed; see {log}")
    return {
        "minutes": (time.perf_counter() - started) / 60,
        "cores": len(psutil.Process().cpu_affinity()),
        "gigabytes": peak / 1e9,
    }


def score(run: Run, model: Path) -> dict[str, Any]:
    command = [*HYBRIDSP, "evaluate", "--model", model, "--data", run.test, *run.scoring_options]
    finished = subprocess.run([*command, "--json"], check=True, stdout=subprocess.PIPE)
    return json.loads(finished.stdout)


def time_parses(run: Run, model: Path) -> dict[str, Any]:
    parser, seconds = Parser.load(model), []
    for example in read_examples(run.test)[:TIMED_QUESTIONS]:
        started = time.perf_counter()
        parser.parse(example.question)
        seconds.append(time.perf_counter() - started)
    return {"milliseconds": 1000 * statistics.median(seconds)}


def count_ill_typed(run: Run, model: Path) -> dict[str, Any]:
    """Over every form that the network proposes, not only the best."""
    loaded, proposed, ill_typed = Parser.load(model).model, 0, 0
    kb = loaded.grounding.kb
    for example in loaded.read_ahead(read_examples(run.test), lambda example: example.question):
        for proposal in loaded.network.propose(loaded.grounding.linker.link(example.question), 5):
            proposed += 1
            try:
                check(proposal.form, kb and kb.schema)
            except IllTypedError:
                ill_typed += 1
    return {"proposed": proposed, "ill_typed": ill_typed}


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"


def cost(figures: dict[str, Any]) -> str:
    return f"{figures['minutes']:.1f} min on {figures['cores']}, {figures['gigabytes']:.1f} GB"


def measure(run: Run, stages=(train, score, time_parses)) -> dict[str, Any]:
    folder = RUNS / run.name
    folder.mkdir(parents=True, exist_ok=True)
    figures = {}
    for stage in stages:
        record = folder / f"{stage.__name__}.json"
        if not record.exists():
            record.write_text(json.dumps(stage(run, folder / "model")))
        figures |= json.loads(record.read_text())
    return figures
