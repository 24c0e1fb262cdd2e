"""`hybridsp train`."""

from typing import Any

import click

import hybridsp
from hybridsp.api.options import PARSERS, SUPERVISIONS
from hybridsp.cli.options import data_option, kb_option, notation_option


@click.command()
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
