"""Signs that a form answers some other question than the one asked, however probable it is."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from hybridsp.hybrid.doubtful_constants import LASTING, Doubt, doubtful_constants, doubtful_numbers
from hybridsp.hybrid.doubtful_joins import doubtful_joins, is_one_of_some_names
from hybridsp.hybrid.inexpressible import inexpressible, is_a_bare_month
from hybridsp.hybrid.ranking import used_words
from hybridsp.hybrid.unknown_names import unknown_name
from hybridsp.lexicon import Question, Source, Triggers
from hybridsp.lexicon.coverage import Coverage, Parts
from hybridsp.lexicon.general import DEGREES, FUNCTION_WORDS
from hybridsp.lexicon.phrasing import LIGHT, NAME, NUMBER, QUESTION_WORDS, Asks, Phrasing
from hybridsp.lexicon.thesaurus import is_plural
from hybridsp.logic.operators import AGGREGATES, SUPERLATIVES, conjuncts
from hybridsp.logic.sorts import infer_kinds, infer_sorts
from hybridsp.logic.terms import Atom, Const, Lam, Op, Term, Var, subterms
from hybridsp.logic.trees import Builtin, Predicate
from hybridsp.logic.values import Kind

_ANSWER_KINDS = {
    Asks.NUMBER: {Kind.NUMBER},
    Asks.TIME: {Kind.DATE, Kind.TIME, Kind.NUMBER},
    Asks.PERSON: {Kind.ENTITY, Kind.TEXT},
    Asks.PLACE: {Kind.ENTITY, Kind.TEXT, Kind.NUMBER},
}
_PARTLY_SAID = ("head", Source.PART, Source.SIMILAR)
_SIGHTINGS_THAT_MAKE_A_HABIT = 2
_STRAY_CAPITALS_PER_QUESTION = 0.5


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
        phrasing, strange = self._phrasing, self._strange_words(plain_words)
        return unknown_name(phrasing, [p for p in strange if not is_a_bare_month(phrasing, p)])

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
        yield from self._inexpressible(form, parts)
        yield from doubtful_numbers(self._phrasing, parts)
        yield from self._dropped_words(form)
        yield from self._wrong_answer(form, parts)
        yield from doubtful_constants(self._coverage, parts, rivals)
        yield from self._unspoken_measures(parts)
        yield from self._unspoken_bridges(form, parts)
        yield from self._borrowed_measures(form)
        yield from self._ranked_identifiers(form)
        yield from self._idle_form(form, parts)
        yield from doubtful_joins(self._coverage, form, parts)
        yield from self._rival_measures(parts)
        yield from self._unsummed_total(parts)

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
                negates = Builtin.NO in self._coverage.operator_phrases.get(span, ())
                yield Doubt(LASTING if negates else in_context, f'the form leaves out "{phrase}"')

    def _wrong_answer(self, form: Term, parts: Parts) -> Iterator[Doubt]:
        """An answer of another kind than the question's opening asks for."""
        phrasing, kinds = self._phrasing, self._answer_kinds(form)
        is_wrong = bool(kinds) and kinds.isdisjoint(_ANSWER_KINDS.get(phrasing.asks, kinds))
        if is_wrong or (phrasing.asks is Asks.TRUTH and kinds - {Kind.BOOLEAN}):
            opening = self.question.phrase(phrasing.opening, phrasing.opening + 2)
            key = LASTING if opening == "how many" else opening
            yield Doubt(key, f'the answer is not of the kind that "{opening}" asks for')
        is_a_figure = not parts.operators.keys().isdisjoint(("count", "sum", "average"))
        if phrasing.focus is None or phrasing.asks is Asks.NUMBER or is_a_figure:
            return
        named = phrasing.focus_predicates()
        # A link table goes by the names of both its ends, but "which bands" asks for bands.
        classes = [p for p in named if p.arity == 1 and phrasing.is_a_class(phrasing.focus)]
        expected = self._vocabulary.denoted(classes or named)
        inferred = infer_sorts(form, self._schema)
        if expected and inferred and inferred.result and expected.isdisjoint(inferred.result[0]):
            focus = phrasing.words[phrasing.focus]
            yield Doubt(f"which {focus}", f'the answer is not what "{focus}" asks for')

    def _unsummed_total(self, parts: Parts) -> Iterator[Doubt]:
        """The "total of the orders" is one figure, even if each order has its own `total`."""
        phrasing, focus = self._phrasing, self._phrasing.focus
        if focus is None or not parts.operators.keys().isdisjoint((*AGGREGATES, *SUPERLATIVES)):
            return
        operators = self._coverage.operator_phrases.get(range(focus, focus + 1), ())
        if Builtin.SUM in operators and any(map(is_plural, phrasing.words[focus + 1 :])):
            word = phrasing.words[focus]
            yield Doubt(f"each {word}", f'the form lists each "{word}" and adds nothing up')

    def _rival_measures(self, parts: Parts) -> Iterator[Doubt]:
        """A word that is as much a part of `score_home` as of `score_away`."""
        evidence, signatures = self._coverage.evidence, self._schema.signatures
        ordered = self._vocabulary.profiles.ordered
        for word, triggers in zip(self._phrasing.words, self._phrasing.suggestions, strict=True):
            heads = {t.head for t in triggers if isinstance(t.head, Predicate)}
            measures = sorted(p for p in heads if p.name in ordered and p.arity == 2)
            for used, other in permutations(measures, 2):
                if used not in parts.predicates or other in parts.predicates:
                    continue
                is_as_good = evidence(used) == evidence(other) and evidence(used) in _PARTLY_SAID
                if is_as_good and signatures[used] == signatures[other]:
                    yield Doubt(f"{word} {used.name}", f'"{word}" may also mean {other.name}')

    def _idle_form(self, form: Term, parts: Parts) -> Iterator[Doubt]:
        """A contest of one, an echo, or a relation guessed for a question that is only a name."""
        if isinstance(form, Lam):
            conditions = [c for c in conjuncts(form.body) if not self._is_a_whole_sort(c)]
            if len(conditions) == 1 and is_one_of_some_names(conditions[0]):
                yield Doubt("echo", "the answer only repeats the question")
        if parts.ranks_one_thing:
            yield Doubt("ranks one thing", "the form ranks one thing against no others")
        phrasing = self._phrasing
        kinds = {
            kind
            for place, kind in enumerate(phrasing.classes)
            if phrasing.suggestions[place] or not self._is_idle(place)
        }
        if kinds == {NAME} and phrasing.asks is Asks.ANYTHING:
            yield Doubt("only a name", "the question does not say what to find out")

    def _is_a_whole_sort(self, formula: Term) -> bool:
        match formula:
            case Atom(name, (_,)):
                return any(sort.name == name for sort in self._schema.sorts)
        return False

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

    def _ranked_identifiers(self, form: Term) -> Iterator[Doubt]:
        """The biggest customer is not the one with the greatest id."""
        identifiers = self._vocabulary.profiles.identifiers
        for part in subterms(form):
            match part:
                case Op(name, (_, Lam(Lam(Atom(measure))), *_)) if measure in identifiers:
                    is_unspoken = self._coverage.evidence(Predicate(measure, 2)) != "all"
                    if is_unspoken and name in (*AGGREGATES, *SUPERLATIVES):
                        yield Doubt(measure, f"{measure} only tells things apart")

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
        predicate = Predicate.of(atom)
        sorts = (self._schema.sort_of(a.value) for a in atom.arguments if isinstance(a, Const))
        return (
            not self._vocabulary.profiles.described.isdisjoint(sorts)
            and atom.predicate not in self._schema.event_roles | self._vocabulary.profiles.ordered
            and self._coverage.evidence(predicate) == "none"
        )

    def _is_figure(self, atom: Atom) -> bool:
        is_answer = atom.arguments == (Var(0), Var(1))
        return is_answer and atom.predicate in self._vocabulary.profiles.ordered
