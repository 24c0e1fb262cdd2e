"""The `hybridsp` program: it finds a command, and turns bad input into a message."""

import logging
import pkgutil
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

import hybridsp
from hybridsp.cli import commands, display
from hybridsp.progress import log


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"{commands.__name__}.{cmd_name}"), cmd_name)
        return command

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
