"""Trains and scores each benchmark run through the command line, and prints a table.

    python benchmarks/accuracy.py DATA_FOLDER [RUN ...]

A run's name may be cut short to select several. Finished runs are kept in `runs/` and are not
repeated, so an interrupted benchmark resumes; delete a run's folder to do it again.
"""

import codecs
import json
from collections.abc import Iterator
from pathlib import Path

import click
from running import RUNS, Run, cost, measure, percent
from timing import print_header, print_row

from hybridsp import KnowledgeBase
from hybridsp.data import read_examples
from hybridsp.lexicon import Linker, Match
from hybridsp.resources import BUNDLED_FACTS

PROTOTYPES = Path(__file__).with_name("geoquery_prototypes.tsv")
LANGUAGES = ("english", "german", "spanish", "turkish")
OVERNIGHT = ("basketball", "calendar", "housing", "restaurants", "socialnetwork")


def on_facts(name: str, kb: Path, folder: Path, options: tuple[str, ...]) -> Run:
    """Only GeoQuery is small enough to search every failure again, widely."""
    scoring = () if kb.stem == "geobase" else ("--quick",)
    train, test = folder / "train.jsonl", folder / "test.jsonl"
    return Run(name, train, test, ("--kb", kb, *options), scoring)


def all_runs(data: Path) -> Iterator[Run]:
    geoquery = data / "geoquery"
    geobase, clarke = geoquery / "geobase.ttl", split(geoquery, "clarke250")
    answers = ("--supervision", "answers")
    forms = ("--supervision", "forms", "--notation", "prolog")
    dcs = (*answers, "--parser", "dcs")
    prototypes = (*dcs, "--lexicon", str(PROTOTYPES))
    yield on_facts("geoquery-hybrid-answers", geobase, geoquery, answers)
    yield on_facts("geoquery-hybrid-forms", geobase, geoquery, forms)
    for seed in ("1", "2"):
        yield on_facts(f"geoquery-seed-{seed}", geobase, geoquery, (*answers, "--seed", seed))
    for name in ("template", "length", "tmcd"):
        yield on_facts(f"geoquery-{name}", geobase, split(geoquery, name), forms)
    yield on_facts("geoquery-dcs-plain", geobase, geoquery, dcs)
    yield on_facts("geoquery-dcs-prototypes", geobase, geoquery, prototypes)
    yield on_facts("geoquery-ccg", geobase, geoquery, (*forms, "--parser", "ccg"))
    yield on_facts("clarke-dcs-plain", geobase, clarke, dcs)
    yield on_facts("clarke-dcs-prototypes", geobase, clarke, prototypes)
    yield on_facts("enciphered-dcs", geobase, enciphered(clarke, geobase), dcs)
    for language in LANGUAGES:
        yield on_facts(f"language-{language}", BUNDLED_FACTS, translated(language), dcs)
    unglossed = (*dcs, "--network", "gru")
    yield on_facts("unglossed-spanish", BUNDLED_FACTS, translated("spanish"), unglossed)
    for parser, options in (("dcs", dcs), ("hybrid", answers)):
        yield on_facts(f"metaqa-{parser}", data / "metaqa" / "kb.txt", data / "metaqa", options)
        for domain in OVERNIGHT:
            folder = data / "overnight" / domain
            yield on_facts(f"overnight-{parser}-{domain}", folder / "kb.ttl", folder, options)


def split(geoquery: Path, name: str) -> Path:
    """Write out one of the splits that splits.json lists by id."""
    parts = ("train", "test")
    lines = [line for part in parts for line in (geoquery / f"{part}.jsonl").open(encoding="utf-8")]
    by_id = {json.loads(line)["id"]: line for line in lines}
    folder = RUNS / "splits" / name
    folder.mkdir(parents=True, exist_ok=True)
    for part, ids in json.loads((geoquery / "splits.json").read_text())[name].items():
        (folder / f"{part}.jsonl").write_text("".join(by_id[id_] for id_ in ids), encoding="utf-8")
    return folder


def translated(language: str) -> Path:
    """The bundled examples in one language. Every third is for testing."""
    examples = read_examples(BUNDLED_FACTS.with_name("examples.jsonl"))
    questions = [example.question for example in examples]
    if language != "english":
        path = Path(__file__).with_name("languages") / f"{language}.txt"
        questions = path.read_text(encoding="utf-8").splitlines()
    parts = {"train": "", "test": ""}
    for number, (question, example) in enumerate(zip(questions, examples, strict=True)):
        row = json.dumps({"question": question, "answer": example.answer})
        parts["train" if number % 3 else "test"] += row + "\n"
    folder = RUNS / "splits" / language
    folder.mkdir(parents=True, exist_ok=True)
    for part, text in parts.items():
        (folder / f"{part}.jsonl").write_text(text, encoding="utf-8")
    return folder


def enciphered(folder: Path, kb: Path) -> Path:
    """The same questions in a made-up language: every word but the names is respelled."""
    linker, target = Linker(KnowledgeBase.load(kb)), RUNS / "splits" / "enciphered"
    target.mkdir(exist_ok=True)
    for name in ("train.jsonl", "test.jsonl"):
        rows = []
        for example in read_examples(folder / name):
            question = linker.link(example.question)
            words = [codecs.encode(token.word, "rot13") + "q" for token in question.tokens]
            for mention in question.mentions:
                if mention.match is not Match.PARTIAL:
                    span = slice(mention.start, mention.end)
                    words[span] = [token.word for token in question.tokens[span]]
            rows.append(json.dumps({"question": " ".join(words), "answer": example.answer}) + "\n")
        (target / name).write_text("".join(rows), encoding="utf-8")
    return target


def failures(unreachable: int, lost_from_beam: int, misranked: int, not_proposed: int = 0) -> str:
    return f"{not_proposed or f'{unreachable} + {lost_from_beam}'}, {misranked}"


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
def main(data: Path, names: tuple[str, ...]) -> None:
    print_header(
        *("Run", "Accuracy", "Each proposer alone", "Exact match", "Oracle"),
        *("Not proposed, misranked", "Answered (right)", "Calibration error"),
        *("Training, cores", "Median parse"),
    )
    for run in all_runs(data):
        if run.name.startswith(names or ""):
            f = measure(run)
            parts = f["proposers"] if len(f["proposers"]) > 1 else {}
            print_row(
                f"`{run.name}`",
                percent(f["accuracy"]),
                ", ".join(f"{name} {percent(share)}" for name, share in parts.items()),
                percent(f["exact_match"]),
                percent(f["oracle_accuracy"]),
                failures(**f["failures"]),
                f"{percent(f['answered'])} ({percent(f['answered_accuracy'])})",
                percent(f["calibration_error"]),
                cost(f),
                f"{f['milliseconds']:.0f} ms",
            )


if __name__ == "__main__":
    main()
