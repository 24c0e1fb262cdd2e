"""Scores parsing with no examples, and with a few.

    python benchmarks/untrained.py DATA_FOLDER [--test] [RUN ...]

Without --test it uses the development halves of the users' questions, and a sample of the other
training files. A run's name may be cut short to select several. Finished runs are kept in `runs/`,
so an interrupted benchmark resumes; delete `runs/untrained` after changing the parser.
"""

import json
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import click
from accuracy import OVERNIGHT
from timing import print_header, print_row
from user_questions import answers

import hybridsp
from hybridsp import Example, KnowledgeBase, Parser
from hybridsp.data import GoldAnswer, read_examples

RECORDS = Path("runs") / "untrained"
CURVE = (5, 25)
SAMPLED_QUESTIONS = 150

Figures = dict[str, float]


@dataclass(frozen=True)
class Run:
    name: str
    kb: Path
    questions: Callable[[], Sequence[Example]]
    examples: Callable[[int], Sequence[Example]] | None = None
    """To train on, by seed."""


def all_runs(data: Path, *, test: bool) -> Iterator[Run]:
    folder = data / "user_kbs"
    for name, file in answers.FILES.items():
        half = "test" if test else "dev"
        yield Run(f"users-{name}", folder / file, partial(answers.examples, folder, name, half))
    sets = {"geoquery": data / "geoquery" / "geobase.ttl"}
    sets |= {f"overnight-{name}": data / "overnight" / name / "kb.ttl" for name in OVERNIGHT}
    for name, kb in sets.items():
        shuffled = list(read_examples(kb.with_name("train.jsonl")))
        Random(0).shuffle(shuffled)
        sample, rest = shuffled[:SAMPLED_QUESTIONS], shuffled[SAMPLED_QUESTIONS:]
        questions = partial(read_examples, kb.with_name("test.jsonl")) if test else sample.copy
        yield Run(f"{name}-00", kb, questions)
        for size in CURVE:
            yield Run(f"{name}-{size:02}", kb, questions, partial(drawn, rest, size))


def drawn(examples: Sequence[Example], size: int, seed: int) -> list[Example]:
    return Random(seed).sample(examples, size)


def score(run: Run, seed: int, parser_name: str) -> Figures:
    kb = KnowledgeBase.load(run.kb)
    if run.examples:
        examples = run.examples(seed)
        parser = hybridsp.train(examples, supervision="answers", kb=kb, parser=parser_name)
    else:
        parser = Parser.load(kb=kb)
    marks, seconds = [], []
    for example in run.questions():
        started = time.process_time()
        result = parser.parse(example.question)
        seconds.append(time.process_time() - started)
        gold = GoldAnswer(example.answer or ())
        is_right = result.answer is not None and gold.matches(result.answer)
        marks.append((is_right, result.status == "answered"))
    return {
        "questions": len(marks),
        "right": statistics.mean(is_right for is_right, _ in marks),
        "answered right": marks.count((True, True)) / len(marks),
        "answered wrong": marks.count((False, True)) / len(marks),
        "milliseconds": 1000 * statistics.median(seconds),
    }


def recorded(record: Path, measure: Callable[[], Figures]) -> Figures:
    if not record.exists():
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(measure()))
    return json.loads(record.read_text())


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--test", is_flag=True, help="Score the test files. Do so only to report.")
@click.option("--parser", "parser_name", default="dcs", help="What the few examples train.")
@click.option("--draws", default=3, help="Draws of the few examples to average over.")
def main(data: Path, names: tuple[str, ...], test: bool, parser_name: str, draws: int) -> None:
    print_header("Run", "Questions", "Right", "Answered, right", "Answered, wrong", "Median parse")
    folder = RECORDS / ("test" if test else "dev")
    for run in all_runs(data, test=test):
        if run.name.startswith(names or ""):
            stem = f"{run.name}-{parser_name}" if run.examples else run.name
            tries = [
                recorded(folder / f"{stem}-{seed}.json", partial(score, run, seed, parser_name))
                for seed in range(draws if run.examples else 1)
            ]
            f = {key: statistics.mean(figures[key] for figures in tries) for key in tries[0]}
            shares = (f"{f[key]:.1%}" for key in ("right", "answered right", "answered wrong"))
            print_row(
                f"`{run.name}`", f"{f['questions']:.0f}", *shares, f"{f['milliseconds']:.0f} ms"
            )


if __name__ == "__main__":
    main()
