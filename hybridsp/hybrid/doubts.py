"""Signs that a form answers some other question than the one asked, however probable it is."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from hybridsp.hybrid.inexpressible import inexpressible
from hybridsp.hybrid.ranking import used_words
from hybridsp.hybrid.unknown_names import unknown_name
from hybridsp.lexicon import Match, Mention, Question, Source, Triggers
from hybridsp.lexicon.coverage import Coverage, Parts
from hybridsp.lexicon.general import DEGREES, FUNCTION_WORDS
from hybridsp.lexicon.phrasing import LIGHT, NAME, NUMBER, QUESTION_WORDS, Asks, Phrasing
from hybridsp.logic.operators import AGGREGATES, SUPERLATIVES, conjuncts
from hybridsp.logic.sorts import infer_kinds, infer_sorts
from hybridsp.logic.terms import Atom, Const, Lam, Op, Term, Var, constants, subterms
from hybridsp.logic.trees import Builtin, Predicate
from hybridsp.logic.values import Kind, Value

_ANSWER_KINDS = {
    Asks.NUMBER: {Kind.NUMBER},
    Asks.TIME: {Kind.DATE, Kind.TIME, Kind.NUMBER},
    Asks.PERSON: {Kind.ENTITY, Kind.TEXT},
    Asks.PLACE: {Kind.ENTITY, Kind.TEXT, Kind.NUMBER},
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

    def __init__(self, question: Question, triggers: Triggers) -> None:
        self.question = question
        self._phrasing = Phrasing(question, triggers)
        self._coverage = Coverage(self._phrasing)
        self._vocabulary = triggers.vocabulary
        self._schema = triggers.vocabulary.schema

    def unknown_name(self, plain_words: Container[str]) -> str:
        """The words that are meant as a name and name nothing, if there are any."""
        return unknown_name(self._phrasing, self._strange_words(plain_words))

    def unexplained_words(self, form: Term, plain_words: Container[str]) -> list[int]:
        """The positions of the words that training never met, and that the form leaves out or
        takes for a word that only begins alike.
        """
        named = used_words(self.question, form)
        guessed = (p for p in self._strange_words(plain_words) if self._only_begins_alike(p))
        return [
            place
            for place in sorted({*self._left_out(form), *(set(guessed) - named)})
            if not (self.question.tokens[place].stem in plain_words or self._is_idle(place))
        ]

    def doubts(self, form: Term, rivals: Iterable[Term] = ()) -> Iterator[Doubt]:
        """The `rivals` are the other forms worth a thought."""
        parts = Parts.of(form)
        elsewhere = {value for rival in rivals for value in constants(rival)}
        yield from self._inexpressible(form, parts)
        yield from self._dropped_words(form)
        yield from self._wrong_answer(form, parts)
        for mention in self._coverage.mentions(parts):
            yield from self._guessed_name(mention, parts)
            yield from self._other_bearers(mention, form, elsewhere)
        yield from self._unspoken_measures(parts)
        yield from self._unspoken_bridges(form, parts)
        yield from self._borrowed_measures(form)

    def _strange_words(self, plain_words: Container[str]) -> list[int]:
        """The positions of the words that neither the lexicon nor training knows."""
        listed = (t for t in self._phrasing.listed if t.source is not Source.LOOKALIKE)
        known = {place for trigger in listed for place in range(trigger.start, trigger.end)}
        return [
            place
            for place, token in enumerate(self.question.tokens)
            if not (place in known or token.stem in plain_words or self._is_idle(place))
        ]

    def _only_begins_alike(self, place: int) -> bool:
        heads = [t.head for t in self._phrasing.suggestions[place]]
        word = self._phrasing.words[place]
        return bool(heads) and not any(self._vocabulary.respells(word, head) for head in heads)

    def _is_idle(self, place: int) -> bool:
        word, kind = self._phrasing.words[place], self._phrasing.classes[place]
        is_closed = word in FUNCTION_WORDS or word in QUESTION_WORDS
        return kind == LIGHT or (is_closed and kind != NAME)

    def _left_out(self, form: Term) -> list[int]:
        is_numeric = Kind.NUMBER in self._answer_kinds(form)
        return self._coverage.left_out(Parts.of(form), is_numeric=is_numeric)

    def _answer_kinds(self, form: Term) -> set[Kind]:
        inferred = infer_sorts(form, self._schema) or infer_kinds(form, self._schema)
        return {sort.kind for sorts in inferred.result for sort in sorts}

    def _inexpressible(self, form: Term, parts: Parts) -> Iterator[Doubt]:
        named = used_words(self.question, form)
        for span, request in inexpressible(self._phrasing, parts):
            heads = (t.head for t in self._phrasing.suggestions[span.start])
            if span.start not in named and parts.predicates.keys().isdisjoint(heads):
                phrase = self.question.phrase(span.start, span.stop)
                yield Doubt(phrase, f'"{phrase}" asks for {request}, which no form expresses')

    def _dropped_words(self, form: Term) -> Iterator[Doubt]:
        """Words for an operator, a number or a relation that the form does not have."""
        phrasing = self._phrasing
        for place in self._left_out(form):
            spans = [span for span in self._coverage.operator_phrases if place in span]
            names_a_relation = not self._is_idle(place) and any(
                t.source is Source.NAME and isinstance(t.head, Predicate) and t.head.arity > 1
                for t in phrasing.suggestions[place]
            )
            if spans or names_a_relation or phrasing.classes[place] == NUMBER:
                span = spans[0] if spans else range(place, place + 1)
                phrase = self.question.phrase(span.start, span.stop)
                in_context = self.question.phrase(span.start, span.stop + 1)
                yield Doubt(in_context, f'the form leaves out "{phrase}"')

    def _wrong_answer(self, form: Term, parts: Parts) -> Iterator[Doubt]:
        """An answer of another kind than the question's opening asks for."""
        phrasing, kinds = self._phrasing, self._answer_kinds(form)
        is_wrong = bool(kinds) and kinds.isdisjoint(_ANSWER_KINDS.get(phrasing.asks, kinds))
        if is_wrong or (phrasing.asks is Asks.TRUTH and kinds - {Kind.BOOLEAN}):
            opening = self.question.phrase(phrasing.opening, phrasing.opening + 2)
            yield Doubt(opening, f'the answer is not of the kind that "{opening}" asks for')
        if phrasing.focus is None or phrasing.asks is Asks.NUMBER or "count" in parts.operators:
            return
        expected = self._vocabulary.denoted(phrasing.focus_predicates())
        inferred = infer_sorts(form, self._schema)
        if expected and inferred and inferred.result and expected.isdisjoint(inferred.result[0]):
            focus = phrasing.words[phrasing.focus]
            yield Doubt(f"which {focus}", f'the answer is not what "{focus}" asks for')

    def _guessed_name(self, mention: Mention, parts: Parts) -> Iterator[Doubt]:
        """Mexico is not New Mexico, though Ada may well be Ada Lee."""
        phrase, bearers = self.question.phrase(mention.start, mention.end), mention.values
        if mention.sort.kind is Kind.ENTITY and len(parts.constants.keys() & bearers) > 1:
            yield Doubt("namesakes", f'"{phrase}" names {len(bearers)} things; all are included')
        others = (m for m in self.question.mentions if m.match not in (Match.PARTIAL, Match.TYPO))
        if mention.end - mention.start > 1 or any(bearers[0] in m.values for m in others):
            return
        if mention.match is Match.TYPO:
            yield Doubt(phrase, f'"{phrase}" was taken for {bearers[0]}')
        elif mention.sort.name not in self._vocabulary.people:
            yield Doubt(phrase, f'"{phrase}" is only part of the name {bearers[0]}')

    def _other_bearers(
        self, mention: Mention, form: Term, elsewhere: Container[Value]
    ) -> Iterator[Doubt]:
        """A name that something else bears as well, where no word says which is meant."""
        phrasing, span = self._phrasing, (mention.start, mention.end)
        beside = phrasing.suggestions[max(mention.start - 2, 0) : mention.end + 1]
        if any(t.head == Predicate(mention.sort.name, 1) for word in beside for t in word):
            return
        for other in self.question.mentions:
            is_rival = (other.start, other.end) == span and other.match is mention.match
            is_rival &= other.sort.kind is Kind.ENTITY and other.values[0] not in constants(form)
            if is_rival and other.values[0] in elsewhere:
                phrase = self.question.phrase(*span)
                key = f"{mention.sort.name} or {other.sort.name}"
                yield Doubt(key, f'"{phrase}" may be the {key.replace(" or ", " or the ")}')

    def _borrowed_measures(self, form: Term) -> Iterator[Doubt]:
        """A ranking by the figure of one unspoken part, as of a book by its longest chapter."""
        for part in subterms(form):
            match part:
                case Op(name, (_, Lam(Lam(Op("exists") as body)), _)) if name in SUPERLATIVES:
                    used = Parts.of(body).predicates
                    names = sorted(p.name for p in used)
                    if all(p.arity > 1 for p in used) and self._schema.event_roles.isdisjoint(
                        names
                    ):
                        yield Doubt(" ∧ ".join(names), "the measure is that of something related")

    def _unspoken_measures(self, parts: Parts) -> Iterator[Doubt]:
        """A number that no word names, or an adjective for which the form only counts."""
        profiles, phrasing = self._vocabulary.profiles, self._phrasing
        measures = sorted(p for p in parts.predicates if p.name in profiles.ordered)
        for predicate in measures:
            is_quantity = Kind.NUMBER in profiles.kinds[predicate.name]
            is_quantity &= predicate.name not in profiles.years | profiles.identifiers
            if is_quantity and self._coverage.evidence(predicate) == "none":
                yield Doubt(predicate.name, f"no word asks for {predicate.name}")
        if not measures and all(t.head is not Builtin.COUNT for t in phrasing.listed):
            for span in self._coverage.operator_phrases:
                word = phrasing.words[span.stop - 1]
                if word in DEGREES and not parts.operators.keys().isdisjoint(SUPERLATIVES):
                    yield Doubt(word, f'nothing in the facts measures "{word}"')

    def _unspoken_bridges(self, form: Term, parts: Parts) -> Iterator[Doubt]:
        """A figure of something related, as a state's area for its city's, on no word's say."""
        if not parts.operators.keys().isdisjoint((*AGGREGATES, *SUPERLATIVES)):
            return
        for part in subterms(form):
            match part:
                case Op("exists", (Lam(Op("and", (Atom(), Atom())) as body),)):
                    first, second = (a for a in conjuncts(body) if isinstance(a, Atom))
                    for bridge, measure in ((first, second), (second, first)):
                        if self._is_bridge(bridge) and self._is_figure(measure):
                            key = " ∧ ".join(sorted((bridge.predicate, measure.predicate)))
                            yield Doubt(key, f"no word asks for {bridge.predicate}")

    def _is_bridge(self, atom: Atom) -> bool:
        predicate = Predicate(atom.predicate, len(atom.arguments))
        return (
            any(isinstance(argument, Const) for argument in atom.arguments)
            and atom.predicate not in self._schema.event_roles | self._vocabulary.profiles.ordered
            and self._coverage.evidence(predicate) == "none"
        )

    def _is_figure(self, atom: Atom) -> bool:
        is_answer = atom.arguments == (Var(0), Var(1))
        return is_answer and atom.predicate in self._vocabulary.profiles.ordered
