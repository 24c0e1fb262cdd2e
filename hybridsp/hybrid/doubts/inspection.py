"""Setting the words of one question against the parts of a form."""

from collections.abc import Container, Iterable, Iterator

from hybridsp.hybrid.doubts.doubt import LASTING, Doubt
from hybridsp.hybrid.doubts.inexpressible import inexpressible, is_a_bare_month
from hybridsp.hybrid.doubts.joins import doubtful_joins, is_one_of_some_names
from hybridsp.hybrid.doubts.measures import rival_measures, unasked_measures, unsummed_total
from hybridsp.hybrid.doubts.mentions import doubtful_constants, doubtful_numbers
from hybridsp.hybrid.doubts.unknown_names import unknown_name
from hybridsp.lexicon import Question, Source, Triggers
from hybridsp.lexicon.coverage import Coverage, Parts
from hybridsp.lexicon.general import FUNCTION_WORDS
from hybridsp.lexicon.phrasing import LIGHT, NAME, NUMBER, QUESTION_WORDS, Asks, Phrasing
from hybridsp.logic.operators import conjuncts
from hybridsp.logic.sorts import infer_kinds, infer_sorts
from hybridsp.logic.terms import Atom, Lam, Term
from hybridsp.logic.trees import Builtin, Predicate
from hybridsp.logic.values import Kind

_ANSWER_KINDS = {
    Asks.NUMBER: {Kind.NUMBER},
    Asks.TIME: {Kind.DATE, Kind.TIME, Kind.NUMBER},
    Asks.PERSON: {Kind.ENTITY, Kind.TEXT},
    Asks.PLACE: {Kind.ENTITY, Kind.TEXT, Kind.NUMBER},
}


class Inspection:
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
        named = self.question.places_naming(form)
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
        yield from unasked_measures(self._coverage, form, parts)
        yield from self._idle_form(form, parts)
        yield from doubtful_joins(self._coverage, form, parts)
        yield from rival_measures(self._coverage, parts)
        yield from unsummed_total(self._coverage, parts)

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
        named = self.question.places_naming(form)
        for span, request in inexpressible(self._phrasing, parts):
            heads = (t.head for t in self._phrasing.suggestions[span.start])
            if span.start not in named and parts.predicates.keys().isdisjoint(heads):
                phrase = self.question.phrase(span.start, span.stop)
                quoted = self.question.quoted(span.start, span.stop)
                yield Doubt(phrase, f"{quoted} asks for {request}, which no form expresses")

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
                quoted = self.question.quoted(span.start, span.stop)
                in_context = self.question.phrase(span.start, span.stop + 1)
                negates = Builtin.NO in self._coverage.operator_phrases.get(span, ())
                yield Doubt(LASTING if negates else in_context, f"the form leaves out {quoted}")

    def _wrong_answer(self, form: Term, parts: Parts) -> Iterator[Doubt]:
        """An answer of another kind than the question's opening asks for."""
        phrasing, kinds = self._phrasing, self._answer_kinds(form)
        is_wrong = bool(kinds) and kinds.isdisjoint(_ANSWER_KINDS.get(phrasing.asks, kinds))
        if is_wrong or (phrasing.asks is Asks.TRUTH and kinds - {Kind.BOOLEAN}):
            opening = self.question.phrase(phrasing.opening, phrasing.opening + 2)
            key = LASTING if opening == "how many" else opening
            quoted = self.question.quoted(phrasing.opening, phrasing.opening + 2)
            yield Doubt(key, f"the answer is not of the kind that {quoted} asks for")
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
            quoted = self.question.quoted(phrasing.focus, phrasing.focus + 1)
            yield Doubt(f"which {focus}", f"the answer is not what {quoted} asks for")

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
