"""Reading lines from a person, with history and the completion of names."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory

from hybridsp.folding import fold
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon.names import spellings

_MAX_COMPLETIONS = 50
_WORD_START = re.compile(r"(?<!\w)\w|^:")


class Names(Completer):
    """Completes the longest run of last words that begins a name, or a command."""

    def __init__(self, kb: KnowledgeBase | None, commands: Iterable[str]) -> None:
        self._kb = kb
        self._commands = list(commands)

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        typed = document.text_before_cursor
        for word in _WORD_START.finditer(typed):
            beginning = fold(typed[word.start() :]) + " " * typed.endswith(" ")
            if names := list(islice(self._beginning_with(beginning), _MAX_COMPLETIONS)):
                yield from (Completion(name, word.start() - len(typed)) for name in names)
                return

    def _beginning_with(self, beginning: str) -> Iterator[str]:
        places = range(bisect_left(self._names, (beginning,)), len(self._names))
        entries = map(self._names.__getitem__, places)
        return (name for _, name in takewhile(lambda e: e[0].startswith(beginning), entries))

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        names = set(self._commands)
        if self._kb:
            names.update(spelling for _, spelling in spellings(self._kb))
            names.update(predicate.name for predicate in self._kb.relations)
        return sorted((fold(name), name) for name in names if name.isprintable())


def typed_lines(completer: Completer) -> Iterator[str]:
    """Ctrl-C drops a line, and Ctrl-D raises `EOFError`."""
    history = Path(click.get_app_dir("hybridsp")) / "history"
    history.parent.mkdir(parents=True, exist_ok=True)
    history.touch(mode=0o600)  # questions are as private as the facts
    session: PromptSession[str] = PromptSession(
        "? ", history=FileHistory(history), completer=completer, complete_while_typing=False
    )
    while True:
        with suppress(KeyboardInterrupt):
            yield session.prompt()
