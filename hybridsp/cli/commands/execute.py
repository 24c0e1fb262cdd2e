"""`hybridsp execute`."""

import click

import hybridsp
from hybridsp.cli import display
from hybridsp.cli.batch import Inputs
from hybridsp.cli.options import input_option, json_option, kb_option, notation_option


@click.command()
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
        return display.json_line(execution.to_json()) if as_json else display.execution(execution)

    inputs.run(run, as_json)
