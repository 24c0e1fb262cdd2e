"""`hybridsp evaluate`."""

from dataclasses import asdict

import click

import hybridsp
from hybridsp.cli import display
from hybridsp.cli.options import (
    data_option,
    json_option,
    kb_option,
    model_option,
    notation_option,
)
from hybridsp.evaluation import Report


@click.command()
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
    click.echo(display.json_line(asdict(report)) if as_json else _summary(report))


def _summary(scores: Report) -> str:
    shares = {
        "accuracy": scores.accuracy,
        "oracle accuracy": scores.oracle_accuracy,
        "exact match": scores.exact_match,
        "answered": scores.answered,
        "right when answered": scores.answered_accuracy,
    }
    return display.table(
        [
            ("examples", str(scores.examples)),
            *((name, f"{share:.1%}") for name, share in shares.items() if share is not None),
            *((name.replace("_", " "), str(count)) for name, count in scores.failures.items()),
        ]
    )
