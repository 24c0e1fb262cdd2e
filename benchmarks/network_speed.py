"""Times and scores the default network beside T5, both trained on MSParS.

    python benchmarks/network.py DATA_FOLDER mspars-default
    python benchmarks/t5_peer.py DATA_FOLDER/mspars/train.txt runs/mspars-t5
    python benchmarks/network_speed.py DATA_FOLDER

hybridsp searches a beam of five and checks, ranks and writes its forms. T5 decodes greedily.
"""

import statistics
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import click
from running import RUNS
from t5_peer import Peer
from timing import print_header, print_row

from hybridsp import HybridspError, Parser
from hybridsp.data import Example, read_examples
from hybridsp.notation import read

SINGLE_QUESTIONS = 40
PEER_BATCH_SIZE = 64

ParseAll = Callable[[Sequence[str]], list[str | None]]


def median_milliseconds(parse_all: ParseAll, questions: Sequence[str]) -> float:
    seconds = []
    for question in questions[:SINGLE_QUESTIONS]:
        started = time.perf_counter()
        parse_all([question])
        seconds.append(time.perf_counter() - started)
    return 1000 * statistics.median(seconds)


def is_exact(form: str | None, example: Example) -> bool:
    with suppress(HybridspError):
        return form is not None and read(form, "mspars") == read(example.form, "mspars")
    return False


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    examples = read_examples(data / "mspars" / "test.txt")
    parser, peer = Parser.load(RUNS / "mspars-default" / "model"), Peer(RUNS / "mspars-t5")

    def ours(questions: Sequence[str]) -> list[str | None]:
        return [result.form for result in parser.parse_all(questions, notation="mspars")]

    def theirs(questions: Sequence[str]) -> list[str | None]:
        ordered, forms = sorted(questions, key=len), {}
        for first in range(0, len(ordered), PEER_BATCH_SIZE):
            batch = ordered[first : first + PEER_BATCH_SIZE]
            forms |= zip(batch, peer.parse(batch), strict=True)
        return [forms[question] for question in questions]

    questions = [example.question for example in examples]
    print_header("Parser", "Exact match", "One parse", "Batch")
    for name, parse_all in (("hybridsp", ours), ("t5-small", theirs)):
        single = median_milliseconds(parse_all, questions)
        started = time.perf_counter()
        forms = parse_all(questions)
        rate = len(questions) / (time.perf_counter() - started)
        exact = statistics.mean(map(is_exact, forms, examples))
        print_row(name, f"{exact:.1%}", f"{single:.1f} ms", f"{rate:.1f} questions/s")


if __name__ == "__main__":
    main()
