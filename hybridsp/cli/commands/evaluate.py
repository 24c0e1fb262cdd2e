"""`hybridsp evaluate`."""

from dataclasses import asdict
from typing import Any

import click

import hybridsp
from hybridsp.cli import display
from hybridsp.cli.options import data_option, json_option, kb_option, model_option, notation_option
from hybridsp.evaluation import Report


@click.command()
@model_option
@data_option
@kb_option
@notation_option("How the examples' forms are written, if not as in training.", None)
@click.option("--paraphrases", metavar="FILE", help="Pairs of questions whose forms should agree.")
@click.option("--quick", is_flag=True, help="Skip the wide search that sorts the failures.")
@json_option
def evaluate(model: str | None, data: str, as_json: bool, **options: Any) -> None:
    """Score a model on examples, and sort its failures."""
    report = hybridsp.evaluate(model, data, **options)
    if as_json:
        click.echo(display.json_line(asdict(report)))
        return
    click.echo(_summary(report))
    if report.by_type:
        click.echo(f"\n{_by_type(report)}")


def _summary(scores: Report) -> str:
    is_hybrid = len(scores.proposers) > 1
    shares = {
        "accuracy": scores.accuracy,
        **{f"{name} alone": own for name, own in scores.proposers.items() if is_hybrid},
        "oracle accuracy": scores.oracle_accuracy,
        "exact match": scores.exact_match,
        "token for token": scores.token_match,
        "question type": scores.type_accuracy,
        "mentions": scores.mention_accuracy,
        "consistency (BLEU-4)": scores.consistency,
        "the same, by chance": scores.chance_consistency,
        "answered": scores.answered,
        "right when answered": scores.answered_accuracy,
        "calibration error": scores.calibration_error,
    }
    return display.table(
        [
            ("examples", str(scores.examples)),
            *((name, f"{share:.1%}") for name, share in shares.items() if share is not None),
            *((name.replace("_", " "), str(count)) for name, count in scores.failures.items()),
        ]
    )


def _by_type(scores: Report) -> str:
    rows = (
        (name, f"{row.examples:8}  {row.pattern:7.1%}  {row.entity:6.1%}  {row.form:6.1%}")
        for name, row in scores.by_type.items()
    )
    return display.table([("type", "examples  pattern  entity    form"), *rows])
