"""The CCG parser as one of the hybrid's proposers, and its files in a model folder."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np

from hybridsp.ccg.chart import Beam
from hybridsp.ccg.derivation import derive
from hybridsp.ccg.entries import Entry, read_entries, write_entries
from hybridsp.ccg.features import PRIOR
from hybridsp.ccg.lexicon import Lexicon
from hybridsp.ccg.search import Parse, Search
from hybridsp.errors import FileError, FormError, ModelError
from hybridsp.execution import Executor
from hybridsp.files import read_text
from hybridsp.lexicon import Question, Triggers
from hybridsp.logic.terms import Term
from hybridsp.proposal import Proposal
from hybridsp.scoring import Weights, log_softmax

_LEXICON_FILE = "ccg_lexicon.txt"
_WEIGHTS_FILE = "ccg_weights.json"
_MIN_PARSES = 30
_WIDE_BEAM = Beam(size=120, margin=20.0, full_length=9)
_WIDE_PARSES = 1_000


class CcgProposer:
    name = "ccg"

    def __init__(
        self,
        entries: Iterable[Entry],
        executor: Executor,
        triggers: Triggers,
        weights: Weights = PRIOR,
    ) -> None:
        self.lexicon = Lexicon(entries, executor.kb.schema)
        self.weights = weights
        self._executor = executor
        self._triggers = triggers
        self._search = Search(self.lexicon, weights, executor, triggers)

    @classmethod
    def load(cls, folder: Path, executor: Executor, triggers: Triggers) -> Self:
        path = folder / _WEIGHTS_FILE
        try:
            weights = Weights.load(path)
            path = folder / _LEXICON_FILE
            entries = read_entries(read_text(path), executor.kb)
        except FileError as error:
            raise ModelError(str(error)) from error
        except FormError as error:
            raise ModelError(f"{path}, {error}") from error
        except (ValueError, TypeError, LookupError) as error:
            raise ModelError(f"{path} is damaged: {error}") from error
        return cls(entries, executor, triggers, weights)

    def save(self, folder: Path) -> None:
        lexicon = write_entries(self.lexicon.entries, self._executor.kb)
        (folder / _LEXICON_FILE).write_text(lexicon, encoding="utf-8")
        self.weights.save(folder / _WEIGHTS_FILE)

    def propose(self, question: Question, k: int) -> list[Proposal]:
        parses = list(self._search.parse(question, max(2 * k, _MIN_PARSES)))
        if not parses:
            return []
        parses.sort(key=lambda parse: -parse.score)
        by_form: dict[Term, list[tuple[float, Parse]]] = defaultdict(list)
        for share, parse in zip(log_softmax([p.score for p in parses]), parses, strict=True):
            by_form[parse.form].append((share, parse))
        totals = {
            form: min(float(np.logaddexp.reduce([share for share, _ in ways])), 0.0)
            for form, ways in by_form.items()
        }
        words, kb = [token.text for token in question.tokens], self._executor.kb
        return [
            Proposal(form, totals[form], derive(by_form[form][0][1].item, words, kb))
            for form in sorted(totals, key=lambda form: -totals[form])[:k]
        ]

    def reaches(self, question: Question, is_right: Callable[[Term], bool]) -> bool:
        """Whether any parse in a much wider beam is right."""
        parses = self._search.parse(question, _WIDE_PARSES, _WIDE_BEAM)
        return any(is_right(parse.form) for parse in parses)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        # The caches rest on the identity of shapes, which does not survive the journey.
        return type(self), (self.lexicon.entries, self._executor, self._triggers, self.weights)
