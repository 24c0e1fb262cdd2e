"""`hybridsp train`."""

from typing import Any

import click

import hybridsp
from hybridsp.api.options import NETWORK_PARTS, NETWORKS, PARSERS, SUPERVISIONS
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
@click.option(
    "--schema", metavar="FILE", help="Predicate names, one a line, where there are no facts."
)
@click.option("--auxiliary", metavar="FILE", help="Questions with a type or mentions but no form.")
@click.option(
    "--paraphrases", multiple=True, metavar="FILE", help="Two tab-separated questions a line."
)
@click.option(
    "--network",
    type=click.Choice(NETWORKS),
    default="pretrained",
    show_default=True,
    help="gru and paper need no download.",
)
@click.option("--encoder", metavar="NAME", help="A hub name or folder, in place of MiniLM.")
@click.option("--word-vectors", metavar="FILE", help="In GloVe's format, for gru and paper.")
@click.option(
    "--without", multiple=True, type=click.Choice(NETWORK_PARTS), help="Switch a part of it off."
)
@click.option(
    "--effort",
    type=click.FloatRange(0, 100, min_open=True),
    default=1.0,
    help="Scales the network's training time.",
)
@click.option(
    "--scheduler", metavar="ADDRESS", help="Search on this Dask cluster, not on the local cores."
)
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=0, help="Fixes all chance.")
def train(data: str, output: str, **options: Any) -> None:
    """Learn a model from questions with their answers or their forms."""
    hybridsp.train(data, output, **options)
