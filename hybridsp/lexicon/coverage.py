"""Which words of a question a form accounts for, and which of its predicates no word asks for."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import permutations
from typing import NamedTuple

from hybridsp.lexicon.general import FUNCTION_WORDS, LIKENESS_WORDS, LIMIT_WORDS, RANGE_WORDS
from hybridsp.lexicon.numbers import ordinal
from hybridsp.lexicon.phrasing import (
    NAME,
    NOUN,
    NUMBER,
    PLURAL,
    SUPERLATIVE,
    UNKNOWN,
    VERB,
    Asks,
    Phrasing,
)
from hybridsp.lexicon.question import Match, Mention, places_of
from hybridsp.lexicon.thesaurus import base
from hybridsp.lexicon.triggers import Source, Trigger, best_source
from hybridsp.logic.operators import ORDERINGS, SUPERLATIVES, conjuncts
from hybridsp.logic.terms import Atom, Const, Lam, Op, Term, Var, subterms
from hybridsp.logic.trees import Builtin, Predicate
from hybridsp.logic.values import Value

_RANKING = (*SUPERLATIVES, "max", "min")
_EXPRESSED_BY: dict[Builtin, tuple[str, ...]] = {
    Builtin.NO: ("not",),
    Builtin.EVERY: ("not",),
    Builtin.MOST: ("most",),
    Builtin.UNION: ("or",),
    Builtin.COUNT: ("count",),
    Builtin.SUM: ("sum",),
    Builtin.AVERAGE: ("average",),
    **dict.fromkeys((Builtin.ARGMAX, Builtin.ARGMIN, Builtin.MAX, Builtin.MIN), _RANKING),
    **dict.fromkeys(map(Builtin, ORDERINGS), ORDERINGS),
}
_RANGE_OPENERS = frozenset(opener for opener, _ in RANGE_WORDS)
_SUMMARIES = frozenset({*_RANKING, "sum", "average"})
_CONTENT = frozenset({NAME, NOUN, PLURAL, VERB, UNKNOWN})


class Parts(NamedTuple):
    """What a form is made of."""

    predicates: Counter[Predicate]
    operators: Counter[str]
    constants: Counter[Value]
    ranks_one_thing: bool
    """Whether a superlative chooses among just one named thing, which then cannot but win."""

    @classmethod
    def of(cls, form: Term) -> "Parts":
        predicates, constants, operators = Counter[Predicate](), Counter[Value](), Counter[str]()
        ranks_one_thing = False
        for part in subterms(form):
            if isinstance(part, Atom):
                predicates[Predicate.of(part)] += 1
            elif isinstance(part, Op):
                operators[part.operator] += 1
                if part.operator in SUPERLATIVES:
                    ranks_one_thing |= _is_one_named_thing(part.arguments[0])
                    constants[1] -= part.arguments[-1] == Const(1)  # a rank that no one says
            elif isinstance(part, Const):
                constants[part.value] += 1
        return cls(predicates, operators, +constants, ranks_one_thing)


def _is_one_named_thing(members: Term) -> bool:
    return isinstance(members, Lam) and any(
        isinstance(part, Op)
        and part.operator == "="
        and Var(0) in part.arguments
        and any(isinstance(argument, Const) for argument in part.arguments)
        for part in conjuncts(members.body)
    )


class Coverage:
    """Sets one question against its forms."""

    def __init__(self, phrasing: Phrasing) -> None:
        self.phrasing = phrasing
        self._schema = phrasing.vocabulary.schema
        self.operator_phrases = _operator_phrases(phrasing)
        self._namings = {name for name, _ in phrasing.vocabulary.profiles.namings}
        self._in_long_names = {
            place
            for mention in phrasing.question.mentions
            if mention.match is Match.EXACT and mention.end - mention.start > 1
            for place in range(mention.start, mention.end)
            if place and phrasing.question.tokens[place].text.istitle()
        }
        bases = list(map(base, phrasing.words))
        self._repetitions = [bases[:place].count(own) for place, own in enumerate(bases)]
        self.evidence = cache(self._evidence)

    def mentions(self, parts: Parts) -> list[Mention]:
        """Those that the form uses."""
        return [
            m
            for m in self.phrasing.question.mentions
            if not parts.constants.keys().isdisjoint(m.values)
        ]

    def left_out(self, parts: Parts, *, is_numeric: bool) -> list[int]:
        """The positions of the words, bar function words, for which the form has nothing."""
        phrasing = self.phrasing
        covered = places_of(self.mentions(parts))
        sorts = self._sort_names(parts)
        for place, triggers in enumerate(phrasing.suggestions):
            earlier = self._repetitions[place]
            if any(self._is_used(trigger, parts, sorts, earlier) for trigger in triggers):
                covered.add(place)
        covered -= self._torn_names(parts)
        if max(parts.predicates.values(), default=0) > 1:
            covered.update(p for p, word in enumerate(phrasing.words) if word in LIKENESS_WORDS)
        unused = parts.operators.copy()
        covered.update(self._ranks(parts))
        if sum(unused[ordering] for ordering in ORDERINGS) > 1:
            covered.update(p for p, word in enumerate(phrasing.words) if word in _RANGE_OPENERS)
        for span, operators in self.operator_phrases.items():
            if covered.issuperset(span) or self._is_implied(span, operators, parts, is_numeric):
                covered.update(span)
            elif found := [s for op in operators for s in _EXPRESSED_BY[op] if unused[s]]:
                unused[found[0]] -= 1
                covered.update(span)
        required = {span.start for span in self.operator_phrases}
        required |= {place for place, kind in enumerate(phrasing.classes) if kind == NAME}
        return [
            place
            for place, word in enumerate(phrasing.words)
            if place not in covered and (word not in FUNCTION_WORDS or place in required)
        ]

    def repeats(self, parts: Parts) -> int:
        """How many numbers the form uses more often than the question says them."""
        said = Counter(value for m in self.phrasing.question.mentions for value in m.values)
        return sum(type(v) is int and 0 < said[v] < n for v, n in parts.constants.items())

    def outnamed(self, parts: Parts) -> int:
        """How many predicates take a word from one that is named in full, and is left out, as
        `start_time` would from "end time".
        """
        used = parts.predicates
        return len({one for one, full in self._outnamings if one in used and full not in used})

    @cached_property
    def _outnamings(self) -> set[tuple[Predicate, Predicate]]:
        pairs = set()
        for triggers in self.phrasing.suggestions:
            heads = [t.head for t in triggers if t.source in (Source.NAME, Source.PART)]
            for one, other in permutations({h for h in heads if isinstance(h, Predicate)}, 2):
                is_a_phrase = len(self._places(other)) > 1
                if is_a_phrase and self.evidence(other) == "all" != self.evidence(one):
                    pairs.add((one, other))
        return {(one, other) for one, other in pairs if one.arity == other.arity}

    def _places(self, predicate: Predicate) -> set[int]:
        """Of the words that suggest it."""
        suggestions = enumerate(self.phrasing.suggestions)
        return {place for place, own in suggestions if any(t.head == predicate for t in own)}

    def _evidence(self, predicate: Predicate) -> str:
        """How much of the predicate's name the question says, from "all" to "none"."""
        phrasing, places = self.phrasing, self._places(predicate)
        best = best_source(t.source for t in phrasing.listed if t.head == predicate)
        if best is None:
            measured = (predicate.name in m.measures for m in phrasing.question.mentions)
            return "unit" if any(measured) else "none"
        said = {base(phrasing.words[place]) for place in places}
        names = phrasing.vocabulary.names.get(predicate, ())
        if best is Source.NAME or any(said.issuperset(map(base, name)) for name in names):
            return "all"
        if all(map(phrasing.is_a_class, places)):
            return "its class"  # "nurses" hardly asks for `head_nurse`
        if len(said) > 1:
            return "several"
        if any(base(name[-1]) in said for name in names):
            return "head"
        return best

    def claim(self, place: int) -> str:
        """The best reason that a form has to account for a word."""
        phrasing = self.phrasing
        mentions = [m for m in phrasing.question.mentions if m.start <= place < m.end]
        if any(map(phrasing.is_meant, mentions)):
            return "constant"
        if any(place in span for span in self.operator_phrases):
            return "operator"
        best = best_source(trigger.source for trigger in phrasing.suggestions[place])
        is_guess = any(m.match not in (Match.COMMON, Match.NESTED) for m in mentions)
        return best or ("guessed constant" if is_guess else "nothing")

    def _torn_names(self, parts: Parts) -> set[int]:
        """The words of a name in capitals that the form takes apart, as if White Cross were a
        colour. "Ohio River" may still be the river Ohio.
        """
        used = self.mentions(parts)
        spans = places_of(used)
        classes = {Predicate(mention.sort.name, 1) for mention in used}
        return {
            place
            for place in self._in_long_names - spans
            if classes.isdisjoint(trigger.head for trigger in self.phrasing.suggestions[place])
        }

    def _ranks(self, parts: Parts) -> Iterator[int]:
        """The positions of ordinals such as that of "second largest", if the form has them."""
        for place, word in enumerate(self.phrasing.words):
            if ordinal(word) in parts.constants:
                yield place

    def _sort_names(self, parts: Parts) -> set[str]:
        """Of the sorts that the form speaks of, with or without their classes."""
        names = {self._schema.sort_of(value).name for value in parts.constants}
        for predicate in parts.predicates:
            for sorts in zip(*self._schema.signatures.get(predicate, ()), strict=True):
                entities = {sort.name for sort in sorts if sort.name != sort.kind}
                names |= entities if len(entities) == 1 else set()
        return names

    def _is_used(self, trigger: Trigger, parts: Parts, sorts: set[str], earlier: int) -> bool:
        """A word that has come `earlier` times before needs its predicate once more."""
        head = trigger.head
        assert isinstance(head, Predicate)
        if parts.predicates[head] > earlier:
            return True
        if head.arity == 1:
            return head.name in sorts
        return head.name in self._namings and trigger.source is Source.NAME

    def _is_implied(
        self, span: range, operators: list[Builtin], parts: Parts, is_numeric: bool
    ) -> bool:
        """Whether the words need no operator of their own."""
        phrasing, present = self.phrasing, parts.operators.keys()
        word = phrasing.words[span.start]
        if Builtin.COUNT in operators or Builtin.SUM in operators:
            if word == "how":  # "how many pages" may be a property
                return is_numeric
            if Builtin.COUNT not in operators:  # "the total number of"
                return "count" in present or (
                    is_numeric and phrasing.class_at(span.start - 1) == "in"
                )
            is_in_a_name = span.start > 0 and bool(phrasing.suggestions[span.start - 1])
            return is_numeric or is_in_a_name or not present.isdisjoint((*_RANKING, *ORDERINGS))
        if word == "both":  # a conjunction says it, but not a union
            return "or" not in present
        if Builtin.EVERY in operators:  # "list all the books", "the price of all the books"
            is_early = _CONTENT.isdisjoint(phrasing.classes[: span.start])
            is_early &= phrasing.asks is not Asks.TRUTH  # but not "are all the books long?"
            follows_of = phrasing.class_at(span.start - 1) == "of"
            return is_early or follows_of or not _SUMMARIES.isdisjoint(present)
        if word in LIMIT_WORDS and phrasing.class_at(span.stop) in (NUMBER, SUPERLATIVE):
            return not present.isdisjoint(_RANKING)  # "the top 3 longest"
        return word == "and" and len(span) == 1


def _operator_phrases(phrasing: Phrasing) -> dict[range, list[Builtin]]:
    """The listed operators of each phrase that no longer one contains."""
    triggers = [trigger for trigger in phrasing.listed if isinstance(trigger.head, Builtin)]
    phrases: dict[range, list[Builtin]] = {}
    for trigger in _outermost(triggers):
        assert isinstance(trigger.head, Builtin)
        phrases.setdefault(range(trigger.start, trigger.end), []).append(trigger.head)
    return phrases


def _outermost(triggers: list[Trigger]) -> Iterator[Trigger]:
    for inner in triggers:
        length = inner.end - inner.start
        longer = (outer for outer in triggers if outer.end - outer.start > length)
        if not any(outer.start <= inner.start and inner.end <= outer.end for outer in longer):
            yield inner
