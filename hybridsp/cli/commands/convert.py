"""`hybridsp convert`."""

import click

import hybridsp
from hybridsp.api.knowledge import open_kb
from hybridsp.cli import display
from hybridsp.cli.batch import Inputs
from hybridsp.cli.options import input_option, kb_option
from hybridsp.notation import NOTATIONS, OUTPUT_NOTATIONS


@click.command()
@click.argument("form", required=False)
@input_option
@click.option(
    "--from", "origin", type=click.Choice(NOTATIONS), required=True, help="The notation to read."
)
@click.option(
    "--to",
    "target",
    type=click.Choice(OUTPUT_NOTATIONS),
    required=True,
    help="The notation to write.",
)
@kb_option
def convert(
    form: str | None, source: str | None, origin: str, target: str, kb: tuple[str, ...]
) -> None:
    """Write FORM in another notation. Without --kb, names are taken as written."""
    inputs = Inputs.of("form", form, source)
    facts = open_kb(kb)
    inputs.run(lambda text: display.safe(hybridsp.convert(text, origin, target, facts)), False)
