"""Trains and scores the network alone: the default, and the ablations of Shao et al.

    python benchmarks/network.py DATA_FOLDER [RUN ...]

A run's name may be cut short to select several. Finished runs are kept in `runs/`.
"""

import json
import random
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
import networkx as nx
from running import RUNS, Run, cost, count_ill_typed, measure, percent, score, train
from timing import print_header, print_row

from hybridsp.data import read_examples, read_paraphrases

HELD_OUT_PAIRS = 500
QUICK = ("--quick",)
NO_HEADS = ("--without", "type", "--without", "mentions")


def default_runs(data: Path) -> Iterator[Run]:
    mspars, cwq, geoquery = data / "mspars", data / "cwq", data / "geoquery"
    yield Run(
        "mspars-default",
        mspars / "train.txt",
        mspars / "test.txt",
        (
            *("--supervision", "forms", "--notation", "mspars"),
            *("--schema", mspars / "predicates.txt", "--auxiliary", mspars / "auxiliary.jsonl"),
            *("--paraphrases", data / "paraphrases" / "comqa.tsv"),
        ),
        QUICK,
    )
    options = ("--supervision", "forms", "--notation", "sparql")
    yield Run("cwq-default", cwq / "train.jsonl", cwq / "test.jsonl", options, QUICK)
    options += ("--paraphrases", cwq / "paraphrases.tsv")
    yield Run("cwq-paraphrases", cwq / "train.jsonl", cwq / "test.jsonl", options, QUICK)
    for supervision in ("forms", "answers"):
        options = ("--kb", geoquery / "geobase.ttl", "--parser", "neural", "--notation", "prolog")
        files = geoquery / "train.jsonl", geoquery / "test.jsonl"
        yield Run(
            f"geoquery-neural-{supervision}", *files, (*options, "--supervision", supervision)
        )


def paper_runs(data: Path) -> Iterator[Run]:
    taught, held_out = split_pairs(data / "paraphrases" / "comqa.tsv")
    whole, test = data / "mspars" / "train.txt", data / "mspars" / "test.txt"
    paper = ("--supervision", "forms", "--notation", "mspars", "--network", "paper")
    weak = ("--paraphrases", taught)

    def run(name: str, examples: Path, *options: str | Path) -> Run:
        scoring = (*QUICK, "--paraphrases", held_out)
        return Run(f"paper-{name}", examples, test, (*paper, *options), scoring)

    yield run("baseline", whole, *NO_HEADS)
    yield run("mtl", whole)
    yield run("mtl-no-mentions", whole, "--without", "mentions")
    yield run("mtl-no-type", whole, "--without", "type")
    yield run("ws-mtl", whole, *weak)
    yield run("seed-1-baseline", whole, *NO_HEADS, "--seed", "1")
    yield run("seed-1-ws-mtl", whole, *weak, "--seed", "1")
    yield run("fifth-baseline", fifth(whole), *NO_HEADS)
    yield run("fifth-ws-mtl", fifth(whole), *weak)


def split_pairs(path: Path) -> tuple[Path, Path]:
    """Pairs to train on and pairs to measure consistency on, with no question in common."""
    pairs = read_paraphrases(path)
    groups = sorted(map(sorted, nx.connected_components(nx.Graph(pairs))))
    random.Random(0).shuffle(groups)
    rank = {question: place for place, group in enumerate(groups) for question in group}
    last = sorted(rank[first] for first, _ in pairs)[HELD_OUT_PAIRS]
    paths = RUNS / "splits" / "pairs-train.tsv", RUNS / "splits" / "pairs-test.tsv"
    for target, is_held_out in zip(paths, (False, True), strict=True):
        target.parent.mkdir(parents=True, exist_ok=True)
        lines = (f"{a}\t{b}\n" for a, b in pairs if (rank[a] < last) == is_held_out)
        target.write_text("".join(lines), encoding="utf-8")
    return paths


def fifth(path: Path) -> Path:
    target = RUNS / "splits" / "mspars-fifth.jsonl"
    rows = (json.dumps(asdict(example)) + "\n" for example in read_examples(path)[::5])
    target.write_text("".join(rows), encoding="utf-8")
    return target


def print_table(header: list[str], rows: list[list[str]]) -> None:
    if rows:
        print_header(*header)
        for row in rows:
            print_row(*row)


def print_runs(figures: dict[str, dict[str, Any]]) -> None:
    shares = {
        "Accuracy": "accuracy",
        "Exact match": "exact_match",
        "Token for token": "token_match",
        "Type": "type_accuracy",
        "Mentions": "mention_accuracy",
        "BLEU-4": "consistency",
        "By chance": "chance_consistency",
    }
    rows = [
        [
            f"`{name}`",
            *(percent(f[key]) for key in shares.values()),
            f"{f['ill_typed']} of {f['proposed']}" if "proposed" in f else "",
            cost(f),
        ]
        for name, f in figures.items()
    ]
    print_table(["Run", *shares, "Ill-typed", "Training, cores"], rows)


def print_types(figures: dict[str, dict[str, Any]], names: list[str]) -> None:
    """Table 8: pattern, entity and whole form, by question type."""
    tables = {name: figures[name]["by_type"] for name in names if name in figures}
    aspects = ("pattern", "entity", "form")
    rows = [
        [
            f"{type_} ({row['examples']})",
            *(", ".join(percent(t[type_][aspect]) for aspect in aspects) for t in tables.values()),
        ]
        for type_, row in next(iter(tables.values()), {}).items()
    ]
    print_table(["Pattern, entity, form", *(f"`{name}`" for name in tables)], rows)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
def main(data: Path, names: tuple[str, ...]) -> None:
    plans = [
        *((run, (train, score, count_ill_typed)) for run in default_runs(data)),
        *((run, (train, score)) for run in paper_runs(data)),
    ]
    figures = {
        run.name: measure(run, stages) for run, stages in plans if run.name.startswith(names or "")
    }
    print_runs(figures)
    print_types(figures, ["paper-baseline", "paper-ws-mtl", "mspars-default"])
    print_types(figures, ["cwq-default"])


if __name__ == "__main__":
    main()
