"""Checks of the examples before training, which report every fault at once."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from hybridsp.data import AnswerItem, Example, GoldAnswer
from hybridsp.data.answers import is_ambiguous_date, names_meant
from hybridsp.errors import HybridspError
from hybridsp.execution import Executor
from hybridsp.folding import fold
from hybridsp.kb import KnowledgeBase
from hybridsp.logic.terms import Term
from hybridsp.notation import read

_MAX_LISTED = 3
_MIN_SIMILARITY = 70
# Each search for a near name passes over all names. So many misses mean the wrong facts anyway.
_MAX_SEARCHES = 200


@dataclass(frozen=True)
class Finding:
    place: str
    """The file and line, or else the question."""
    message: str
    is_fatal: bool = False
    """Training cannot use the example at all."""

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class _Label(NamedTuple):
    """What an example would teach."""

    place: str
    form: Term | None
    answer: GoldAnswer | None

    def agrees_with(self, other: "_Label") -> bool:
        if self.answer is not None and other.answer is not None:
            return self.answer.agrees_with(other.answer)
        return self.form == other.form


def audit(
    examples: Sequence[Example], kb: KnowledgeBase | None, notation: str | None
) -> list[Finding]:
    """The findings, in the examples' order. With no notation, answers teach and no form is read."""
    auditor = _Auditor(kb, notation)
    return [finding for example in examples for finding in auditor.check(example)]


class _Auditor:
    def __init__(self, kb: KnowledgeBase | None, notation: str | None) -> None:
        self._kb = kb
        self._notation = notation
        self._names = _Names(kb) if kb else None
        self._executor = Executor(kb) if kb and notation else None
        self._firsts: dict[str, _Label] = {}

    def check(self, example: Example) -> Iterator[Finding]:
        place = example.place or repr(example.question)
        given = None if example.answer is None else GoldAnswer(example.answer)
        if self._names and (unknown := self._names.objection(example.answer or ())):
            yield Finding(place, unknown)
        key, text = ("form", example.form) if self._notation else ("answer", example.answer)
        if text is None:
            yield Finding(place, f'there is no "{key}"', is_fatal=True)
            return
        label = _Label(place, None, given)
        if self._notation and example.form:
            try:
                form = read(example.form, self._notation, self._kb)
                executed = self._executor.execute(form).answer() if self._executor else None
            except HybridspError as error:
                yield Finding(place, f"in the form, {error}", is_fatal=True)
                return
            label = _Label(place, form, None if executed is None else GoldAnswer(executed))
            if executed is not None and given is not None and not given.matches(executed):
                shown = _listed([repr(item) for item in executed]) or "nothing"
                yield Finding(place, f'the form gives {shown}, which is not the "answer"')
        first = self._firsts.setdefault(fold(example.question).rstrip("?.! "), label)
        if first is not label and not label.agrees_with(first):
            yield Finding(place, f"the same question has another {key} at {first.place}")


class _Names:
    """The texts that an answer from a knowledge base can hold."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._advice: dict[str, str] = {}

    def objection(self, answer: Sequence[AnswerItem]) -> str | None:
        unknown = [i for i in dict.fromkeys(answer) if isinstance(i, str) and not self._has(i)]
        if not unknown:
            return None
        listed = [f"{item!r}{self._advise(item)}" for item in unknown[:_MAX_LISTED]]
        return f"the knowledge base lacks the answer {_listed(listed + unknown[_MAX_LISTED:])}"

    def _has(self, item: str) -> bool:
        if item in self._shown:
            return True
        names = names_meant(item)
        return names is None or any(name in self._folded for name in names)

    def _advise(self, item: str) -> str:
        if item not in self._advice:
            advice = self._likely_cause(item, may_search=len(self._advice) < _MAX_SEARCHES)
            self._advice[item] = advice and f" ({advice})"
        return self._advice[item]

    def _likely_cause(self, item: str, *, may_search: bool) -> str:
        if is_ambiguous_date(item):
            return "day and month could be either way round; write YYYY-MM-DD"
        parts = [part for part in re.split(r"[,;|\n]|\sand\s", item) if part.strip()]
        if len(parts) > 1 and all(map(self._has, parts)):
            return "give several answers as a JSON list or, in a table, with | between them"
        if named := self._kb.find_named(item):
            return f"answers call it {self._kb.label(named[0])!r}"
        nearest = may_search and process.extractOne(
            fold(item), self._choices, scorer=fuzz.ratio, score_cutoff=_MIN_SIMILARITY
        )
        return f"the nearest name is {self._folded[nearest[0]]!r}" if nearest else ""

    @cached_property
    def _shown(self) -> dict[str, None]:
        columns = [column for rows in self._kb.relations.values() for column in rows.columns]
        codes = np.unique(np.concatenate([self._kb.entity_codes, *columns]))
        return dict.fromkeys(item for item in self._kb.shown(codes) if isinstance(item, str))

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {fold(name): name for name in self._shown}

    @cached_property
    def _choices(self) -> list[str]:
        return list(self._folded)


def _listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - _MAX_LISTED} more" if len(items) > _MAX_LISTED else ""
    return ", ".join(items[:_MAX_LISTED]) + more
