"""`hybridsp parse`."""

import click

import hybridsp
from hybridsp.api.options import DEFAULT_K
from hybridsp.cli import display
from hybridsp.cli.batch import Inputs
from hybridsp.cli.options import input_option, json_option, kb_option, model_option, notation_option
from hybridsp.notation import OUTPUT_NOTATIONS


@click.command()
@click.argument("question", required=False)
@input_option
@model_option
@kb_option
@notation_option("How forms are printed.", choices=OUTPUT_NOTATIONS)
@click.option(
    "-k", type=click.IntRange(1), help=f"List this many readings.  [default in JSON: {DEFAULT_K}]"
)
@click.option(
    "--explain", is_flag=True, help="Show the English, words, tree, facts and runners-up."
)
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

    inputs.run(answer, as_json, lambda items: parser.model.read_ahead(items, str))
