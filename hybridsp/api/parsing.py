"""Answering questions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hybridsp import notation as notations
from hybridsp.api import notebook
from hybridsp.api.forms import Execution, execute
from hybridsp.api.knowledge import KnowledgeSource, StrPath, open_kb
from hybridsp.api.options import DEFAULT_K, require
from hybridsp.dialogue.follow_ups import follow_up, without_context
from hybridsp.dialogue.referents import Context
from hybridsp.errors import HybridspError, InexpressibleError
from hybridsp.execution import Answer
from hybridsp.hybrid import Model, Reading, Status, folder
from hybridsp.hybrid.model import Parse
from hybridsp.logic.terms import Term
from hybridsp.progress import log
from hybridsp.resources import BUNDLED_MODEL

if TYPE_CHECKING:
    from hybridsp.hybrid.explanation import Explanation

_DECIMALS = 4


@dataclass(frozen=True)
class Candidate:
    """The best form for one answer."""

    form: str
    answer: Answer | None
    confidence: float
    """Summed over all the forms that give this answer."""
    sources: list[str]
    term: Term = field(repr=False, compare=False)
    understood_as: str | None = None
    """For a follow-up, the whole question that this form answers."""

    def _repr_html_(self) -> str:
        return notebook.execution(self.form, self.answer)

    def to_json(self) -> dict[str, Any]:
        return _json(self, ("form", "answer", "confidence", "sources"), ("understood_as",))


@dataclass(frozen=True)
class Result:
    question: str
    status: Status
    form: str | None
    answer: Answer | None
    """None only when nothing was executed."""
    confidence: float
    candidates: list[Candidate]
    reason: str | None
    """Why the status is not `answered`."""
    explanation: Explanation | None = None

    @property
    def understood_as(self) -> str | None:
        """For a follow-up, the whole question that was answered."""
        return self.candidates[0].understood_as if self.candidates else None

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        always = ("question", "status", "form", "answer", "confidence", "candidates")
        fields = _json(self, always, ("reason", "understood_as"))
        fields["candidates"] = [candidate.to_json() for candidate in self.candidates]
        return fields | ({"explanation": asdict(self.explanation)} if self.explanation else {})

    def _repr_html_(self) -> str:
        return notebook.result(self)


def _context(after: Result | Context | None) -> Context | None:
    if not isinstance(after, Result):
        return after
    if not after.candidates:
        return None
    question, form = after.understood_as or after.question, after.candidates[0].term
    return Context(question, form, after.confidence, after.status is Status.ANSWERED)


def _json(record: object, always: Sequence[str], if_given: Sequence[str]) -> dict[str, Any]:
    given = (key for key in if_given if getattr(record, key))
    return {key: getattr(record, key) for key in (*always, *given)}


class Parser:
    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    def load(cls, model: StrPath | None = None, kb: KnowledgeSource | None = None) -> Parser:
        """With neither, the bundled model. A model alone finds the facts that it was trained on.

        Facts alone are parsed with no training.
        """
        facts = open_kb(kb)
        if model is None and facts:
            return cls(Model.untrained(facts))
        path = BUNDLED_MODEL if model is None else Path(model)
        return cls(folder.load(path, lambda trained_on: facts or open_kb(trained_on)))

    def parse(
        self,
        question: str,
        k: int = DEFAULT_K,
        notation: str = "lambda",
        *,
        explain: bool = False,
        after: Result | Context | None = None,
    ) -> Result:
        """`k` is the most candidates to list, and `notation` is how their forms are written.

        The question may be a follow-up to the result given as `after`.
        """
        if k < 1:
            raise HybridspError("k must be at least 1")
        require("notation", notation, notations.OUTPUT_NOTATIONS)
        parse, wholes = self._parse(question, _context(after))
        status, reason = parse.verdict
        readings = () if status is Status.UNKNOWN_ENTITY else parse.readings[:k]
        candidates = [self._candidate(reading, notation, wholes) for reading in readings]
        best = candidates[0] if candidates else None
        return Result(
            question=question,
            status=status,
            form=best.form if best else None,
            answer=best.answer if best else None,
            confidence=best.confidence if best else 0.0,
            candidates=candidates,
            reason=reason,
            explanation=self._explain(parse, len(readings), wholes) if explain else None,
        )

    def parse_all(
        self, questions: Sequence[str], k: int = DEFAULT_K, notation: str = "lambda"
    ) -> list[Result]:
        """As `parse` for each, but faster where the model has a network, which reads in batches."""
        return [self.parse(text, k, notation) for text in self.model.read_ahead(questions, str)]

    def execute(self, form: str, notation: str = "lambda") -> Execution:
        """Run a form on the facts that this parser answers from."""
        if (kb := self.model.grounding.kb) is None:
            raise HybridspError("this model has no facts to run a form on")
        return execute(form, kb, notation)

    def _parse(self, question: str, context: Context | None) -> tuple[Parse, Mapping[Term, str]]:
        if context is None:
            return without_context(self.model.parse(question)), {}
        return follow_up(self.model, question, context)

    def _explain(self, parse: Parse, k: int, wholes: Mapping[Term, str]) -> Explanation:
        from hybridsp.hybrid.explanation import explain

        excuses = {
            form: f'it takes the question for "{whole}"'
            for form, whole in wholes.items()
            if whole != parse.question.text
        }
        return explain(parse, self.model, k, excuses)

    def _candidate(self, reading: Reading, notation: str, wholes: Mapping[Term, str]) -> Candidate:
        best = reading.best
        return Candidate(
            self._write(best.form, notation),
            None if best.denotation is None else best.denotation.answer(),
            round(reading.confidence, _DECIMALS),
            sorted({name for candidate in reading.candidates for name in candidate.sources}),
            best.form,
            wholes.get(best.form),
        )

    def _write(self, form: Term, notation: str) -> str:
        try:
            return notations.write(form, notation, self.model.grounding.kb)
        except InexpressibleError as error:  # no reason to withhold the answer
            log.warning("%s; it is written in lambda", error)
            return notations.write(form, "lambda", self.model.grounding.kb)
