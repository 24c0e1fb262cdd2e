"""Running a logical form, and writing it in another notation."""

from dataclasses import dataclass

from hybridsp import notation as notations
from hybridsp.api.knowledge import KnowledgeBase, KnowledgeSource, open_kb
from hybridsp.execution import Answer, Executor


@dataclass(frozen=True)
class Execution:
    form: str
    answer: Answer


def execute(form: str, kb: KnowledgeSource | None = None, notation: str = "lambda") -> Execution:
    """Run a form on a knowledge base or, with none, on the bundled one."""
    facts = open_kb(kb) or KnowledgeBase.load()
    denotation = Executor(facts).execute(notations.read(form, notation, facts))
    return Execution(form.strip(), denotation.answer())


def convert(form: str, source: str, target: str, kb: KnowledgeSource | None = None) -> str:
    """With a knowledge base, names are checked and resolved; with none, they stay as written."""
    facts = open_kb(kb)
    return notations.write(notations.read(form, source, facts), target, facts)
