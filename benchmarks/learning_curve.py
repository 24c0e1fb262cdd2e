"""Trains the hybrid on more and more of GeoQuery's answers, and draws docs/learning_curve.svg.

    python benchmarks/learning_curve.py DATA_FOLDER

Each set of examples holds the smaller ones. Finished runs are kept in `runs/`, and the largest is
the run `geoquery-hybrid-answers` of accuracy.py.
"""

from dataclasses import replace
from pathlib import Path
from random import Random

import click
from accuracy import all_runs
from matplotlib.figure import Figure
from running import RUNS, Run, measure, percent, score, train
from timing import print_header, print_row

SIZES = (25, 100, 300)
PICTURE = Path(__file__).parents[1] / "docs" / "learning_curve.svg"


def with_fewer(whole: Run, size: int) -> Run:
    lines = whole.train.read_text(encoding="utf-8").splitlines(keepends=True)
    Random(0).shuffle(lines)
    examples = RUNS / "splits" / f"curve-{size}.jsonl"
    examples.write_text("".join(lines[:size]), encoding="utf-8")
    return replace(whole, name=f"curve-{size}", train=examples, scoring_options=("--quick",))


def draw(accuracies: dict[int, dict[str, float]]) -> None:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes, sizes = figure.subplots(), list(accuracies)
    for name, marker in zip(accuracies[sizes[0]], "os^", strict=True):
        axes.plot(
            sizes, [100 * row[name] for row in accuracies.values()], marker=marker, label=name
        )
    axes.set(xscale="log", xlabel="Training examples (answers only)", ylabel="Right answers (%)")
    axes.set_xticks(sizes, map(str, sizes))
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(PICTURE, metadata={"Date": None, "Creator": None})


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    whole = next(run for run in all_runs(data) if run.name == "geoquery-hybrid-answers")
    runs = {size: with_fewer(whole, size) for size in SIZES}
    runs[len(whole.train.read_text(encoding="utf-8").splitlines())] = whole
    print_header("Examples", "Hybrid", "DCS", "Network", "Answered (right)")
    accuracies = {}
    for size, run in runs.items():
        f = measure(run, (train, score))
        alone = f["proposers"]
        accuracies[size] = {
            "hybrid": f["accuracy"],
            "DCS": alone["dcs"],
            "network": alone["neural"],
        }
        answered = f"{percent(f['answered'])} ({percent(f['answered_accuracy'])})"
        print_row(str(size), *map(percent, accuracies[size].values()), answered)
    draw(accuracies)


if __name__ == "__main__":
    main()
