"""What training shows to be normal, and so no reason for doubt."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hybridsp.hybrid.doubts.doubt import LASTING
from hybridsp.hybrid.doubts.inspection import Inspection
from hybridsp.logic.terms import Term

_SIGHTINGS_THAT_MAKE_A_HABIT = 2
_STRAY_CAPITALS_PER_QUESTION = 0.5


@dataclass(frozen=True)
class Habits:
    """Of the training questions, set against their right forms."""

    plain_words: frozenset[str] = frozenset()
    """The stems met more often outside a constant's name than in one."""
    idle_doubts: frozenset[str] = frozenset()
    capitals_mark_names: bool = True
    """False where other words have capitals too, as German nouns do."""

    @classmethod
    def of(cls, parses: Iterable[tuple[Inspection, Term]]) -> "Habits":
        balance: Counter[str] = Counter()
        doubts: Counter[str] = Counter()
        questions = capitalised = 0
        for inspection, form in parses:
            questions += 1
            named = inspection.question.places_naming(form)
            for place, token in enumerate(inspection.question.tokens):
                balance[token.stem] += -1 if place in named else 1
                capitalised += place > 0 and place not in named and token.text.istitle()
            doubts.update(doubt.key for doubt in inspection.doubts(form) if doubt.key != LASTING)
        return cls(
            frozenset(stem for stem, surplus in balance.items() if surplus > 0),
            frozenset(key for key, n in doubts.items() if n >= _SIGHTINGS_THAT_MAKE_A_HABIT),
            capitalised <= questions * _STRAY_CAPITALS_PER_QUESTION,
        )

    def to_json(self) -> dict[str, Any]:
        return {key: v if isinstance(v, bool) else sorted(v) for key, v in vars(self).items()}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Habits":
        words, doubts = frozenset(fields["plain_words"]), frozenset(fields["idle_doubts"])
        return cls(words, doubts, fields["capitals_mark_names"])
