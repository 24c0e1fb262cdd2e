"""How the time and memory of `hybridsp train` grow from 60 of GeoQuery's examples to all 600.

    python benchmarks/training_growth.py DATA_FOLDER [RUN ...]

The runs are those of accuracy.py, by default `geoquery-hybrid-answers`. The larger training is that
benchmark's own, so neither repeats it. The 60 are a seeded sample.
"""

import random
from dataclasses import replace
from pathlib import Path

import click
from accuracy import all_runs
from running import RUNS, measure, train
from timing import print_header, print_row

GROWTH = 10


def tenth_of(examples: Path, name: str) -> Path:
    lines = examples.read_bytes().splitlines()
    path = RUNS / "splits" / f"{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"\n".join(random.Random(0).sample(lines, len(lines) // GROWTH)))
    return path


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
def main(data: Path, names: tuple[str, ...]) -> None:
    print_header("Run", "A tenth of the examples", "All", "Growth in time", "Growth in memory")
    for run in all_runs(data):
        if run.name.startswith(names or "geoquery-hybrid-answers"):
            name = f"tenth-of-{run.name}"
            small = measure(replace(run, name=name, train=tenth_of(run.train, name)), [train])
            large = measure(run, [train])
            if small["cores"] != large["cores"]:
                raise click.ClickException(f"{run.name} was trained on {large['cores']} cores")
            print_row(
                f"`{run.name}`",
                *(f"{f['minutes']:.1f} min, {f['gigabytes']:.1f} GB" for f in (small, large)),
                *(f"{large[key] / small[key]:.1f}" for key in ("minutes", "gigabytes")),
            )


if __name__ == "__main__":
    main()
