"""What the shell does with each line: a question, or a command that begins with a colon."""

from collections.abc import Callable
from typing import Any, NamedTuple

from hybridsp.api.options import require
from hybridsp.api.parsing import Parser, Result
from hybridsp.api.teaching import Teacher
from hybridsp.cli import display
from hybridsp.dialogue.referents import Context
from hybridsp.errors import HybridspError
from hybridsp.notation import OUTPUT_NOTATIONS


class Command(NamedTuple):
    run: Callable[..., str]
    argument: str
    help: str


class Conversation:
    def __init__(self, parser: Parser, teacher: Teacher | None, notation: str) -> None:
        self._parser, self._teacher, self._notation = parser, teacher, notation
        self._context: Result | Context | None = None
        self._last: tuple[Result, Result | Context | None] | None = None
        """The last question's result, and what that question followed."""
        self.commands = {
            ":readings": Command(self._readings, "", "list the last question's readings"),
            ":explain": Command(self._explain, "", "show the evidence for its answer"),
            ":pick": Command(self._pick, "N", "say that reading N is the right one"),
            ":answer": Command(self._answer, "A | B", "give the right answer; [] for none"),
            ":new": Command(self._new, "", "forget the last question"),
            ":run": Command(self._run, "FORM", "run a form in the lambda notation"),
            ":notation": Command(self._set_notation, "NAME", "print forms in this notation"),
            ":help": Command(self._help, "", "show this"),
            ":quit": Command(self._quit, "", "leave, as Ctrl-D does"),
        }

    def reply(self, line: str) -> str:
        """Raises `EOFError` when the conversation is over."""
        if not line.startswith(":"):
            return self._ask(line)
        name, *argument = line.split(maxsplit=1)
        if (command := self.commands.get(name)) is None:
            raise HybridspError(f"there is no command {name}; :help lists them")
        if bool(argument) != bool(command.argument):
            raise HybridspError(f"write it as: {name} {command.argument}".rstrip())
        return command.run(*argument)

    def _ask(self, question: str) -> str:
        result = self._parser.parse(question, notation=self._notation, after=self._context)
        self._last = result, self._context
        if result.candidates:  # a misspelt name need not end the topic
            self._context = result
        return display.result(result)

    def _asked(self) -> tuple[Result, Result | Context | None]:
        if self._last is None:
            raise HybridspError("ask a question first")
        return self._last

    def _explained(self) -> Result:
        result, after = self._asked()
        return self._parser.parse(
            result.question, notation=self._notation, explain=True, after=after
        )

    def _explain(self) -> str:
        return display.result(self._explained())

    def _readings(self) -> str:
        return display.readings(self._explained())

    def _pick(self, number: str) -> str:
        result, _ = self._asked()
        choices = {str(place): one for place, one in enumerate(result.candidates, 1)}
        if (chosen := choices.get(number)) is None:
            raise HybridspError(f"there is no reading {number}; :readings lists them")
        question = chosen.understood_as or result.question
        self._context = Context(question, chosen.term)
        if self._teacher is None:
            return "Follow-ups now build on it. To save it too, start the shell with --teach FILE."
        return self._saved(self._teacher.teach_form(question, chosen.term))

    def _answer(self, text: str) -> str:
        result, _ = self._asked()
        if self._teacher is None:
            raise HybridspError("to save corrections, start the shell with --teach FILE")
        example = self._teacher.teach_answer(result.understood_as or result.question, text)
        self._context = None  # it would build on the wrong form
        return self._saved(example)

    def _saved(self, example: dict[str, Any]) -> str:
        assert self._teacher
        return display.saved(example, self._teacher.path)

    def _new(self) -> str:
        self._context = self._last = None
        return "The next question stands alone."

    def _run(self, form: str) -> str:
        return display.execution(self._parser.execute(form))

    def _set_notation(self, name: str) -> str:
        require("the notation", name, OUTPUT_NOTATIONS)
        self._notation = name
        return f"Forms are printed in {name}."

    def _help(self) -> str:
        rows = [(f"{name} {c.argument}", c.help) for name, c in self.commands.items()]
        return display.table([("QUESTION", 'ask it, or follow the last with "and …?"'), *rows])

    def _quit(self) -> str:
        raise EOFError
