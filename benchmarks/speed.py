"""Every feature through the command line and the Python API, with its peak memory.

    python benchmarks/speed.py DATA_FOLDER [--only WORD]

A command is timed as a whole process. A call is timed alone, in a new process that has imported
hybridsp and loaded what the call is given. The generated inputs are kept in `runs/`.
"""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from processes import GENERATED, compile_package, made_by, run_process
from timing import Clock, command_line, print_header, print_row

CLI = Path(__file__).parents[1] / "cli.py"
SIZES = (10_000, 500_000)
FORMATS = (
    *("facts.nt", "facts.ttl", "facts.rdf", "facts.pl", "triples.tsv", "people.csv"),
    *("people.csv.gz", "people.jsonl", "people.xlsx", "people.parquet", "people.sqlite"),
)
USER_FILES = {
    "chinook": "chinook.sqlite",
    "starwars": "starwars.ttl",
    "world_cup": "world_cup_players.csv",
}
LONG_QUESTION = (
    "What is the total population of the largest cities in states that border states through "
    "which the longest river that does not flow through Texas or Ohio runs and whose capital has "
    "more people than the smallest city in Utah?"
)
PROGRAM = """
import json, time
from hybridsp import KnowledgeBase, {name}
def column(path, key):
    return [json.loads(line)[key] for line in open(path, encoding="utf-8")]
{setup}
started = time.{clock}()
{call}
print(time.{clock}() - started)
"""


class Feature(NamedTuple):
    title: str
    command: list[object]
    name: str
    """What the call imports."""
    setup: str
    call: str
    is_first_load: bool = False


def parsing(title: str, kb: Path | None, question: str, *, explain: bool = False) -> Feature:
    command = ["parse", question, *(["--kb", kb] if kb else []), *(["--explain"] * explain)]
    call = f"parser.parse({question!r}, explain={explain})"
    return Feature(title, command, "Parser", f"parser = Parser.load(kb={kb and str(kb)!r})", call)


def parsing_all(title: str, kb: Path, questions: Path) -> Feature:
    command = ["parse", "--input", questions, "--kb", kb]
    call = f"parser.parse_all(column({str(questions)!r}, 'question'))"
    return Feature(title, command, "Parser", f"parser = Parser.load(kb={str(kb)!r})", call)


def loading(title: str, kb: Path, *, is_first: bool) -> Feature:
    command, call = ["inspect", "--kb", kb], f"inspect({str(kb)!r})"
    return Feature(title, command, "inspect", "", call, is_first)


def on_real_facts(data: Path) -> Iterator[Feature]:
    form = "count(λx.border(x, texas))"
    setup, call = "kb = KnowledgeBase.load()", f"execute({form!r}, kb)"
    yield Feature("Bundled: execute a form", ["execute", form], "execute", setup, call)
    yield parsing("Bundled: parse", None, "What is the most populous city in California?")
    yield parsing("Bundled: parse 40 words", None, LONG_QUESTION)
    for name, file in USER_FILES.items():
        kb = data / "user_kbs" / file
        questions = Path(__file__).with_name("user_questions") / f"{name}.dev.jsonl"
        count = len(questions.read_bytes().splitlines())
        yield loading(f"{file}: first load, inspect", kb, is_first=True)
        yield parsing_all(f"{file}: parse {count} questions", kb, questions)


def on_generated_facts(folder: Path, scratch: Path) -> Iterator[Feature]:
    kb, forms, examples = (folder / name for name in ("facts.nt", "forms.jsonl", "examples.jsonl"))
    lines = examples.read_bytes().splitlines()
    question = json.loads(lines[2])["question"]
    setup = f"kb, forms = KnowledgeBase.load({str(kb)!r}), column({str(forms)!r}, 'form')"
    batch = ["--input", forms, "--kb", kb]
    yield loading("Open again, inspect", kb, is_first=False)
    call = "[execute(form, kb) for form in forms]"
    yield Feature("Execute 1,000 forms", ["execute", *batch], "execute", setup, call)
    for target in ("dcs", "sparql", "sql", "english"):
        command = ["convert", *batch, "--from", "lambda", "--to", target]
        call = f"[convert(form, 'lambda', {target!r}, kb) for form in forms]"
        yield Feature(f"Convert 1,000 forms to {target}", command, "convert", setup, call)
    yield parsing("Parse a question", kb, question)
    yield parsing("Parse and explain it", kb, question, explain=True)
    yield parsing_all(f"Parse {len(lines)} questions", kb, examples)
    for parser, supervision in (("dcs", "answers"), ("ccg", "forms")):
        model, options = scratch / parser, f"--parser {parser} --supervision {supervision}"
        command = ["train", "--kb", kb, "--data", examples, "--output", model, *options.split()]
        call = f"train({str(examples)!r}, kb=kb, {parser=}, {supervision=})"
        yield Feature(
            f"Train {parser} on {len(lines)} {supervision}", command, "train", setup, call
        )
        command = ["evaluate", "--model", model, "--data", examples]
        call, loaded = (
            f"evaluate(parser, {str(examples)!r})",
            f"parser = Parser.load({str(model)!r})",
        )
        yield Feature(f"Evaluate that {parser} model", command, "Parser, evaluate", loaded, call)


def through_command(feature: Feature, cache: Path, clock: Clock) -> str:
    if feature.is_first_load:
        shutil.rmtree(cache, ignore_errors=True)
    cost, _ = run_process([sys.executable, CLI, *feature.command], cache, clock)
    return f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB"


def through_api(feature: Feature, cache: Path, clock: Clock) -> str:
    if feature.is_first_load:
        shutil.rmtree(cache, ignore_errors=True)
    program = PROGRAM.format(**feature._asdict(), clock=clock.__name__)
    cost, output = run_process([sys.executable, "-c", program], cache, clock)
    return f"{float(output):.3f} s, {cost.megabytes:.0f} MB"


def report(columns: dict[str, list[Feature]], cache: Path, clock: Clock, only: str) -> None:
    """Each column has the same features, on other inputs."""
    print_header("Work", *(f"{way}{name}" for name in columns for way in ("Command", "Call")))
    for row in zip(*columns.values(), strict=True):
        if only in row[0].title.lower():
            ways = (through_command, through_api)
            print_row(row[0].title, *(way(one, cache, clock) for one in row for way in ways))


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--only", default="", metavar="WORD", help="the rows that have this word")
    arguments = parser.parse_args()
    clock, only = arguments.clock, arguments.only.lower()
    compile_package()
    folders = {n: made_by("speed_inputs.py", n, GENERATED / f"formats-{n}") for n in SIZES}
    with tempfile.TemporaryDirectory() as name:
        scratch, cache = Path(name), Path(name) / "cache"
        report({"": list(on_real_facts(arguments.folder))}, cache, clock, only)

        print_header("File", *(f"Of {size:,} facts" for size in SIZES), "Its size")
        for file in (file for file in FORMATS if only in f"load {file}"):
            paths = [folder / file for folder in folders.values()]
            costs = [through_command(loading("", p, is_first=True), cache, clock) for p in paths]
            print_row(f"`{file}`", *costs, f"{paths[-1].stat().st_size / 1e6:.1f} MB")

        columns = {}
        for size, folder in folders.items():
            (scratch / str(size)).mkdir()
            features = list(on_generated_facts(folder, scratch / str(size)))
            # This builds the indexes of facts and of names, which every later process opens.
            parse = next(feature for feature in features if feature.command[0] == "parse")
            through_command(parse, cache, clock)
            columns[f", {size:,} facts"] = features
        report(columns, cache, clock, only)


if __name__ == "__main__":
    main()
