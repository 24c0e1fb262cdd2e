"""The options that several commands share."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from hybridsp.notation import NOTATIONS

Command = TypeVar("Command", bound=Callable[..., None])

kb_option = click.option(
    "--kb",
    multiple=True,
    metavar="PATH",
    help="A file or folder of facts (may be repeated), or a SPARQL or PostgreSQL URL.",
)
model_option = click.option("--model", metavar="DIR", help="A folder that `train` wrote.")
data_option = click.option(
    "--data", required=True, metavar="FILE", help="Examples: JSON Lines, CSV, TSV or MSParS blocks."
)
input_option = click.option(
    "--input",
    "source",
    metavar="FILE",
    help="A file of examples, or of one item a line; - is standard input.",
)
teach_option = click.option(
    "--teach", metavar="FILE", help="A .jsonl file of examples, to which corrections are added."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def notation_option(
    meaning: str, default: str | None = "lambda", choices: Sequence[str] = NOTATIONS
) -> Callable[[Command], Command]:
    return click.option(
        "--notation", type=click.Choice(choices), default=default, show_default=True, help=meaning
    )
