"""The commands and their options."""

import logging
import sys
from collections.abc import Callable
from dataclasses import asdict
from io import TextIOWrapper
from typing import Any, TypeVar

import click

import hybridsp
from hybridsp.api.knowledge import open_kb
from hybridsp.api.options import DEFAULT_K, PARSERS, SUPERVISIONS
from hybridsp.cli import display
from hybridsp.cli.batch import Inputs
from hybridsp.notation import NOTATIONS
from hybridsp.progress import log

Command = TypeVar("Command", bound=Callable[..., None])

_NOTATION = click.Choice(NOTATIONS)

kb_option = click.option(
    "--kb", multiple=True, metavar="PATH", help="A file or folder of facts. May be repeated."
)
model_option = click.option("--model", metavar="DIR", help="A folder that `train` wrote.")
data_option = click.option(
    "--data", required=True, metavar="FILE", help="Examples, as JSON Lines, CSV or TSV."
)
input_option = click.option(
    "--input",
    "source",
    metavar="FILE",
    help="A file of examples, or of one item a line; - is standard input.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def notation_option(meaning: str, default: str | None = "lambda") -> Callable[[Command], Command]:
    return click.option(
        "--notation", type=_NOTATION, default=default, show_default=True, help=meaning
    )


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on it
        except (hybridsp.HybridspError, OSError) as error:
            display.error(str(error))
            ctx.exit(2)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hybridsp")
@click.pass_context
def main(context: click.Context) -> None:
    """Turn a question into a logical form and run it on your own knowledge base."""
    if isinstance(sys.stdout, TextIOWrapper):  # forms hold λ and ∧, whatever the locale
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    handler = logging.StreamHandler(sys.stderr)
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    context.call_on_close(lambda: log.removeHandler(handler))


@main.command()
@click.argument("question", required=False)
@input_option
@model_option
@kb_option
@notation_option("How forms are printed.")
@click.option(
    "-k", type=click.IntRange(1), help=f"List this many readings.  [default in JSON: {DEFAULT_K}]"
)
@click.option("--explain", is_flag=True, help="Show the links and the derivation.")
@json_option
def parse(
    question: str | None,
    source: str | None,
    model: str | None,
    kb: tuple[str, ...],
    notation: str,
    k: int | None,
    explain: bool,
    as_json: bool,
) -> None:
    """Answer QUESTION.

    With neither --model nor --kb, it is about the bundled United States geography. With --kb
    alone, the parser is untrained.
    """
    inputs = Inputs.of("question", question, source)
    parser = hybridsp.Parser.load(model, kb)

    def answer(text: str) -> str:
        result = parser.parse(text, k or DEFAULT_K, notation, explain=explain)
        if as_json:
            return display.json_line(result.to_json())
        return display.result(result, with_question=inputs.is_batch, all_readings=bool(k))

    inputs.run(answer, as_json)


@main.command()
@click.argument("form", required=False)
@input_option
@kb_option
@notation_option("How forms are written.")
@json_option
def execute(
    form: str | None, source: str | None, kb: tuple[str, ...], notation: str, as_json: bool
) -> None:
    """Run FORM and print its answer. Without --kb, on the bundled United States geography."""
    inputs = Inputs.of("form", form, source)
    facts = hybridsp.KnowledgeBase.load(*kb)

    def run(text: str) -> str:
        execution = hybridsp.execute(text, facts, notation)
        return display.json_line(asdict(execution)) if as_json else display.execution(execution)

    inputs.run(run, as_json)


@main.command()
@click.argument("form", required=False)
@input_option
@click.option("--from", "origin", type=_NOTATION, required=True, help="The notation to read.")
@click.option("--to", "target", type=_NOTATION, required=True, help="The notation to write.")
@kb_option
def convert(
    form: str | None, source: str | None, origin: str, target: str, kb: tuple[str, ...]
) -> None:
    """Write FORM in another notation. Without --kb, names are taken as written."""
    inputs = Inputs.of("form", form, source)
    facts = open_kb(kb)
    inputs.run(lambda text: display.safe(hybridsp.convert(text, origin, target, facts)), False)


@main.command()
@click.option(
    "--supervision", type=click.Choice(SUPERVISIONS), required=True, help="What to learn from."
)
@data_option
@click.option("--output", required=True, metavar="DIR", help="Where to write the model.")
@kb_option
@notation_option("How the examples' forms are written.")
@click.option("--parser", type=click.Choice(PARSERS), default="hybrid", show_default=True)
@click.option("--lexicon", metavar="FILE", help="Prototype words: a word and a predicate a line.")
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=0, help="Fixes all chance.")
def train(data: str, output: str, **options: Any) -> None:
    """Learn a model from questions with their answers or their forms."""
    hybridsp.train(data, output, **options)


@main.command()
@model_option
@data_option
@kb_option
@notation_option("How the examples' forms are written, if not as in training.", None)
@json_option
def evaluate(
    model: str | None, data: str, kb: tuple[str, ...], notation: str | None, as_json: bool
) -> None:
    """Score a model on examples, and sort its failures."""
    report = hybridsp.evaluate(model, data, kb=kb, notation=notation)
    click.echo(display.json_line(asdict(report)) if as_json else display.report(report))
