"""`hybridsp serve`."""

import click

import hybridsp
from hybridsp.cli.options import kb_option, model_option, teach_option
from hybridsp.server.settings import Settings


@click.command()
@model_option
@kb_option
@teach_option
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks one."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--allow-host", multiple=True, metavar="NAME", help="Another name by which clients reach it."
)
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    default=Settings.workers,
    show_default=True,
    help="Processes, each with a copy of the model.",
)
@click.option(
    "--time-limit",
    type=click.FloatRange(0, 3600, min_open=True),
    default=Settings.time_limit,
    show_default=True,
    help="Seconds of work for one request.",
)
def serve(
    model: str | None,
    kb: tuple[str, ...],
    teach: str | None,
    port: int,
    host: str,
    allow_host: tuple[str, ...],
    workers: int,
    time_limit: float,
) -> None:
    """Answer questions over HTTP, and on a page in the browser."""
    try:
        from hybridsp.server.running import run
    except ModuleNotFoundError as error:
        raise hybridsp.HybridspError(
            f'{error.name} is missing; install the server extra, as by pip install ".[server]"'
        ) from error
    run(Settings(model, kb, teach, (host, *allow_host), workers, time_limit), host, port)
