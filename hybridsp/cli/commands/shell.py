"""`hybridsp shell`."""

import sys
from collections.abc import Iterable
from contextlib import suppress

import click

import hybridsp
from hybridsp.cli import display
from hybridsp.cli.options import kb_option, model_option, notation_option, teach_option
from hybridsp.notation import OUTPUT_NOTATIONS


@click.command()
@model_option
@kb_option
@teach_option
@notation_option("How forms are printed.", choices=OUTPUT_NOTATIONS)
def shell(model: str | None, kb: tuple[str, ...], teach: str | None, notation: str) -> None:
    """Load once, then ask many questions, follow them up and correct the answers."""
    from hybridsp.cli.shell.conversation import Conversation

    parser = hybridsp.Parser.load(model, kb)
    teacher = None if teach is None else hybridsp.Teacher(parser, teach)
    conversation = Conversation(parser, teacher, notation)
    lines: Iterable[str] = (line.decode("utf-8-sig", "replace") for line in sys.stdin.buffer)
    if is_typed := sys.stdin.isatty():
        from hybridsp.cli.shell.prompt import Names, typed_lines

        click.echo("Ask a question. Tab completes a name, and :help lists the commands.", err=True)
        lines = typed_lines(Names(parser.model.grounding.kb, conversation.commands))
    failed = False
    with suppress(EOFError):
        for line in filter(None, map(str.strip, lines)):
            try:
                display.show(conversation.reply(line) + "\n")
            except hybridsp.HybridspError as error:
                failed = True
                display.error(str(error))
            except KeyboardInterrupt:
                if not is_typed:
                    raise
                display.error("interrupted")
    if failed and not is_typed:
        raise click.exceptions.Exit(1)
