"""What a worker process does for each request. Replies leave it as JSON, ready to send."""

import gc
import json
from collections.abc import Callable
from dataclasses import asdict
from functools import cache, cached_property
from pathlib import PurePath
from typing import Any, NamedTuple

from hybridsp.api import summaries
from hybridsp.api.forms import describe
from hybridsp.api.inspection import inspect
from hybridsp.api.parsing import Parser
from hybridsp.api.suggestions import suggestions
from hybridsp.api.teaching import Teacher
from hybridsp.dialogue.referents import Context
from hybridsp.errors import FormError, HybridspError
from hybridsp.notation import read
from hybridsp.server.messages import Asking, Earlier, Executing, Parsing, Teaching
from hybridsp.server.settings import Settings

Reply = dict[str, Any]

_MAX_NEW_VALUES = 200_000  # at about 250 bytes each


class Outcome(NamedTuple):
    reply: bytes
    is_worker_spent: bool


class Service:
    def __init__(self, settings: Settings) -> None:
        self._parser = Parser.load(settings.model, settings.kb)
        self._kb = self._parser.model.grounding.kb
        self._teacher = None if settings.teach is None else Teacher(self._parser, settings.teach)
        self._values_at_start = len(self._kb.dictionary) if self._kb else 0

    @property
    def is_spent(self) -> bool:
        """Each number that a form brings or computes keeps its code until the process ends."""
        values = len(self._kb.dictionary) if self._kb else 0
        return values > 2 * self._values_at_start + _MAX_NEW_VALUES

    def parse(self, request: Parsing) -> Reply:
        after = self._context(request.after)
        return self._parser.parse(
            request.question, request.k, request.notation, explain=request.explain, after=after
        ).to_json()

    def execute(self, request: Executing) -> Reply:
        return self._parser.execute(request.form, request.notation).to_json()

    def teach(self, request: Teaching) -> Reply:
        if self._teacher is None:
            raise HybridspError("to save corrections, start the server with --teach FILE")
        if request.form is not None:
            return self._teacher.teach_form(request.question, request.form)
        return self._teacher.teach_answer(request.question, request.answer or [])

    def ask(self, request: Asking) -> Reply:
        """All that the page shows of a question. Only the best answer is sent in full."""
        after = self._context(request.after)
        result = self._parser.parse(request.question, explain=True, after=after)
        reply = result.to_json()
        for fields in reply["candidates"]:
            fields["answer"] = summaries.answer_text(
                fields["answer"], summaries.ITEMS_OF_A_RUNNER_UP
            )
        if result.candidates and result.explanation:
            tree = result.explanation.tree
            reply["notations"] = describe(result.candidates[0].term, self._kb).notations
            reply["picture"] = tree and {"svg": tree.svg(), "text": "\n".join(tree.lines())}
            reply["facts"] = summaries.fact_lines(result.explanation)
        if result.answer:  # JavaScript would round a large whole number
            reply["answer"] = list(map(summaries.item_text, result.answer))
        return reply

    def overview(self) -> Reply:
        """What the page shows before any question. It tells no more of a path than the name."""
        return self._overview

    @cached_property
    def _overview(self) -> Reply:
        reply: Reply = {
            "suggestions": suggestions(self._parser),
            "teaching": self._teacher and self._teacher.path.name,
            "schema": None,
        }
        if self._kb:
            found = inspect(self._kb)
            reply["schema"] = {
                "sources": [PurePath(source).name for source in found.sources],
                "entities": found.entities,
                "facts": found.facts,
                "is_sample": found.is_sample,
                "types": list(map(asdict, found.types)),
                "predicates": list(map(asdict, found.predicates)),
            }
        return reply

    def _context(self, earlier: Earlier | None) -> Context | None:
        if earlier is None or earlier.form is None:
            return None
        try:
            form = read(earlier.form, "lambda", self._kb)
        except FormError as error:
            raise FormError(f'in the form of "after", {error}') from error
        question = earlier.understood_as or earlier.question
        return Context(question, form, earlier.confidence, earlier.status == "answered")


_service = cache(Service)


def load(settings: Settings) -> None:
    _service(settings)
    gc.freeze()  # or every full collection would scan the model again


def perform(settings: Settings, task: Callable[..., Reply], *arguments: object) -> Outcome:
    service = _service(settings)
    reply = json.dumps(task(service, *arguments), ensure_ascii=False).encode(errors="replace")
    return Outcome(reply, service.is_spent)
