"""Signs that a form answers some other question than the one asked, however probable it is."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hybridsp.hybrid.ranking import used_words
from hybridsp.kb.schema import Schema
from hybridsp.lexicon import Match, Question, Source, Trigger, Triggers
from hybridsp.lexicon.general import FUNCTION_WORDS
from hybridsp.logic.operators import ORDERINGS, SUPERLATIVES, conjuncts
from hybridsp.logic.sorts import infer_kinds
from hybridsp.logic.terms import Atom, Const, Lam, Op, Term, Var, constants, subterms
from hybridsp.logic.trees import Builtin, Predicate
from hybridsp.logic.values import Kind

_COMPARING = (*SUPERLATIVES, *ORDERINGS, "max", "min")
_EXPRESSED_BY: dict[Predicate | Builtin, tuple[str, ...]] = {
    Builtin.NO: ("not", *ORDERINGS),
    Builtin.SUM: ("sum", "count"),
    Builtin.AVERAGE: ("average",),
    Builtin.ARGMAX: (*_COMPARING, "most"),
    **dict.fromkeys((Builtin.ARGMIN, Builtin.AT_LEAST, Builtin.AT_MOST), _COMPARING),
}
_SIGHTINGS_THAT_MAKE_A_HABIT = 2
_STRAY_CAPITALS_PER_QUESTION = 0.5


class Doubt(NamedTuple):
    key: str
    """The same wherever this doubt arises, so that training can show it to be idle."""
    reason: str


@dataclass(frozen=True)
class Habits:
    """What the training questions and their right forms showed to be normal."""

    plain_words: frozenset[str] = frozenset()
    """The stems met more often outside a constant's name than in one."""
    idle_doubts: frozenset[str] = frozenset()
    capitals_mark_names: bool = True
    """False where other words have capitals too, as German nouns do."""

    @classmethod
    def of(cls, parses: Iterable[tuple["Inspection", Term]]) -> "Habits":
        balance: Counter[str] = Counter()
        doubts: Counter[str] = Counter()
        questions = capitalised = 0
        for inspection, form in parses:
            questions += 1
            named = used_words(inspection.question, form)
            for place, token in enumerate(inspection.question.tokens):
                balance[token.stem] += -1 if place in named else 1
                capitalised += place > 0 and place not in named and token.text.istitle()
            doubts.update(doubt.key for doubt in inspection.doubts(form))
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


class Inspection:
    """Sets the words of one question against the parts of a form."""

    def __init__(self, question: Question, triggers: Triggers, schema: Schema) -> None:
        self.question = question
        self._schema = schema
        found = triggers.find(question, triggers.predicates(question))
        self._listed = [trigger for trigger in found if trigger.source is not Source.OPEN]

    def strange_words(self, plain_words: Container[str]) -> list[int]:
        """The positions of the words that neither the lexicon nor training accounts for."""
        known = (trigger for trigger in self._listed if trigger.source is not Source.SIMILAR)
        triggering = {place for trigger in known for place in range(trigger.start, trigger.end)}
        return [
            place
            for place, token in enumerate(self.question.tokens)
            if not (
                token.word in FUNCTION_WORDS or token.stem in plain_words or place in triggering
            )
        ]

    def doubts(self, form: Term) -> Iterator[Doubt]:
        yield from self._dropped_words(form)
        yield from self._guessed_names(form)
        yield from self._unspoken_bridges(form)

    def _dropped_words(self, form: Term) -> Iterator[Doubt]:
        """Words for an operator or a relation that the form does not have."""
        named = used_words(self.question, form)
        symbols = {part.operator for part in subterms(form) if isinstance(part, Op)}
        predicates = {part.predicate for part in subterms(form) if isinstance(part, Atom)}
        for trigger in self._listed:
            head = trigger.head
            if trigger.start in named or _is_inside_another(trigger, self._listed):
                continue
            if head is Builtin.COUNT:
                dropped = trigger.start == 0 and not self._is_numeric(form)
            elif isinstance(head, Builtin):
                dropped = head in _EXPRESSED_BY and symbols.isdisjoint(_EXPRESSED_BY[head])
            else:
                dropped = self._names_a_relation(trigger) and not any(
                    isinstance(other.head, Predicate) and other.head.name in predicates
                    for other in self._listed
                    if other.start < trigger.end and trigger.start < other.end
                )
            if dropped:
                phrase = self.question.phrase(trigger.start, trigger.end)
                in_context = self.question.phrase(trigger.start, trigger.end + 1)
                yield Doubt(in_context, f'the form leaves out "{phrase}"')

    def _guessed_names(self, form: Term) -> Iterator[Doubt]:
        """Mexico is not New Mexico."""
        mentions = self.question.mentions
        named = {value for m in mentions if m.match is not Match.PARTIAL for value in m.values}
        guessed = set(constants(form)) - named
        for mention in mentions:
            if not guessed.isdisjoint(mention.values):
                phrase = self.question.phrase(mention.start, mention.end)
                yield Doubt(phrase, f'"{phrase}" is only part of the name {mention.values[0]}')

    def _unspoken_bridges(self, form: Term) -> Iterator[Doubt]:
        """A constant swapped for something related, as a city for its state, on no word's say."""
        spoken = {t.head.name for t in self._listed if isinstance(t.head, Predicate)}
        for part in subterms(form):
            match part:
                case Op("exists", (Lam(body),)) if len(conjuncts(body)) == 2:
                    atoms = [a for a in conjuncts(body) if isinstance(a, Atom)]
                    if len(atoms) < 2 or any(a.arguments == (Var(0),) for a in atoms):
                        continue
                    for atom in atoms:
                        if atom.predicate not in spoken | self._schema.event_roles and any(
                            isinstance(argument, Const) for argument in atom.arguments
                        ):
                            key = " ∧ ".join(sorted(atom.predicate for atom in atoms))
                            yield Doubt(key, f"no word asks for {atom.predicate}")

    def _names_a_relation(self, trigger: Trigger) -> bool:
        words = self.question.tokens[trigger.start : trigger.end]
        return (
            trigger.source is Source.NAME
            and isinstance(trigger.head, Predicate)
            and trigger.head.arity > 1
            and not all(token.word in FUNCTION_WORDS for token in words)
        )

    def _is_numeric(self, form: Term) -> bool:
        places = infer_kinds(form, self._schema).result
        return any(sort.kind is Kind.NUMBER for sorts in places for sort in sorts)


def _is_inside_another(inner: Trigger, listed: Sequence[Trigger]) -> bool:
    """As "least" is in "at least", or "highest" in a property named "highest point"."""
    return any(
        outer.start <= inner.start and inner.end <= outer.end
        for outer in listed
        if outer.end - outer.start > inner.end - inner.start
    )
