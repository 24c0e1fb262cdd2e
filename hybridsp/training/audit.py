"""Signs that an example, though it can be read, would teach the wrong thing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz, process

from hybridsp.data import AnswerItem, Example, GoldAnswer
from hybridsp.data.answers import is_ambiguous_date, names_meant
from hybridsp.folding import fold
from hybridsp.kb import KnowledgeBase
from hybridsp.training.lessons import Lesson

_MAX_LISTED = 3
_MIN_SIMILARITY = 70
# Each search for a near name passes over all names. So many misses mean the wrong facts anyway.
_MAX_SEARCHES = 200


def audit(
    taught: Iterable[tuple[Example, Lesson]], kb: KnowledgeBase | None
) -> Iterator[tuple[Example, str]]:
    """Each suspect example, with what is wrong with it."""
    names = _Names(kb) if kb and not kb.is_sample else None  # what a sample lacks may well exist
    firsts: dict[str, tuple[Example, Lesson]] = {}
    for example, lesson in taught:
        if names and (unknown := names.objection(example.answer or ())):
            yield example, unknown
        if lesson.form and lesson.answer is not None and example.answer is not None:
            executed = lesson.answer.items
            if not GoldAnswer(example.answer).matches(executed):
                shown = _listed(list(map(repr, executed))) or "nothing"
                yield example, f'the form gives {shown}, which is not the "answer"'
        first, its = firsts.setdefault(fold(example.question).rstrip("?.! "), (example, lesson))
        if its is not lesson and not _agree(its, lesson):
            key = "form" if lesson.form else "answer"
            yield example, f"the same question has another {key} at {first.place}"


def _agree(one: Lesson, other: Lesson) -> bool:
    if one.answer is not None and other.answer is not None:
        return one.answer.agrees_with(other.answer)
    return one.form == other.form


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
