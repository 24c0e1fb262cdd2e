"""Views: predicates that a user defines in the lambda notation, worked out once on loading."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import TypeVar

from hybridsp.errors import FileError, FormError, HybridspError
from hybridsp.execution import Executor
from hybridsp.files import place, read_text
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.loaders.overrides import with_words
from hybridsp.kb.loaders.settings import Settings
from hybridsp.logic.sorts import infer_kinds, infer_sorts
from hybridsp.logic.trees import Predicate
from hybridsp.notation import read_relation
from hybridsp.notation.queries.views import NOTE, views_of

Base = TypeVar("Base", bound=KnowledgeBase)

_DEFINITION = re.compile(
    r"(?P<name>[^()]+?)\s*\((?P<variables>[^()]+)\)\s*:=(?P<formula>.+)", re.DOTALL
)


def with_views_and_words(kb: Base, files: Sequence[Path], settings: Settings) -> Base:
    kb = _with_views(kb, files, settings)
    predicates = {predicate.name for predicate in kb.relations}
    kb.predicate_words = with_words(kb.predicate_words, settings, predicates)
    return kb


def _with_views(kb: Base, files: Sequence[Path], settings: Settings) -> Base:
    """The knowledge base with each view as one more predicate. A view may use earlier ones."""
    for where, definition in _definitions(files, settings):
        try:
            kb = _define(kb, definition)
        except FormError as error:
            raise FileError(f"{where}: in the form, {error}") from error
        except HybridspError as error:
            raise FileError(f"{where}: {error}") from error
    return kb


def _definitions(files: Sequence[Path], settings: Settings) -> Iterator[tuple[str, str]]:
    for path in files:
        for number, line in enumerate(read_text(path).splitlines(), 1):
            if line.strip() and not line.lstrip().startswith("#"):
                yield place(path, number), line.strip()
    for entry in settings.views:
        if not entry.name.rstrip().endswith(")"):
            raise entry.error(f'name its variables too, as in "{entry.name}(x)" = "…"')
        yield entry.place, f"{entry.name} := {entry.value}"


def _define(kb: Base, line: str) -> Base:
    definition = _DEFINITION.fullmatch(line)
    if not definition:
        raise FileError("expected a definition such as: name(x) := formula")
    variables = [variable.strip() for variable in definition["variables"].split(",")]
    predicate = Predicate(definition["name"], len(variables))
    if str(predicate).casefold() in (str(known).casefold() for known in kb.relations):
        raise FileError(f"{predicate} is already a predicate")
    binders = "".join(f"λ{variable}." for variable in variables)
    relation = read_relation(binders + definition["formula"], kb)
    inferred = infer_sorts(relation, kb.schema) or infer_kinds(relation, kb.schema)
    if len(inferred.result) != len(variables):
        raise FileError("what follows := must be a true-or-false formula")
    rows = Executor(kb).rows(relation)
    extended = kb.with_relation(predicate, rows, product(*map(sorted, inferred.result)))
    extended.notes = kb.notes | {NOTE: views_of(kb) | {predicate: relation}}
    return extended
