"""Running a logical form, and writing it in another notation."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hybridsp import notation as notations
from hybridsp.api import notebook
from hybridsp.api.knowledge import KnowledgeBase, KnowledgeSource, open_kb
from hybridsp.errors import InexpressibleError
from hybridsp.execution import Answer, Executor
from hybridsp.logic.terms import Term

if TYPE_CHECKING:
    from hybridsp.hybrid.drawing import Node


@dataclass(frozen=True)
class Execution:
    form: str
    answer: Answer

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {"form": self.form, "answer": self.answer}

    def _repr_html_(self) -> str:
        return notebook.execution(self.form, self.answer)


@dataclass(frozen=True)
class Description:
    english: str
    notations: dict[str, str]
    """The form in each notation that can express it."""
    tree: "Node | None"
    """The form as a DCS tree, if it is one."""

    def _repr_html_(self) -> str:
        return notebook.description(self)


def execute(form: str, kb: KnowledgeSource | None = None, notation: str = "lambda") -> Execution:
    """Run a form on a knowledge base or, with none, on the bundled one."""
    facts = open_kb(kb) or KnowledgeBase.load()
    denotation = Executor(facts).execute(notations.read(form, notation, facts))
    return Execution(form.strip(), denotation.answer())


def convert(form: str, source: str, target: str, kb: KnowledgeSource | None = None) -> str:
    """With a knowledge base, names are checked and resolved; with none, they stay as written."""
    facts = open_kb(kb)
    return notations.write(notations.read(form, source, facts), target, facts)


def describe(
    form: str | Term, kb: KnowledgeSource | None = None, notation: str = "lambda"
) -> Description:
    """A form in every way that it can be shown. Names are treated as by `convert`."""
    from hybridsp.hybrid.drawing import form_node

    facts = open_kb(kb)
    term = notations.read(form, notation, facts) if isinstance(form, str) else form
    written = {}
    for target in notations.OUTPUT_NOTATIONS:
        with suppress(InexpressibleError):
            written[target] = notations.write(term, target, facts)
    return Description(written.pop("english"), written, form_node(term, facts))
