"""The factored lexicon: a phrase has symbols, and may combine them with any template."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from hybridsp.ccg.chart import Leaf
from hybridsp.ccg.entries import Entry
from hybridsp.ccg.features import Context, Span
from hybridsp.ccg.senses import Head, Sense, Symbol, name_sense, set_sense
from hybridsp.ccg.templates import Templates, symbols_of
from hybridsp.kb.schema import Schema
from hybridsp.lexicon import Match, Mention, Question, Source, Trigger
from hybridsp.lexicon.general import OPENERS, Phrase
from hybridsp.lexicon.numbers import ordinal
from hybridsp.lexicon.tokens import stem
from hybridsp.logic.operators import SUPERLATIVES, is_op, op
from hybridsp.logic.terms import Const, Term, Var, map_children
from hybridsp.logic.trees import Builtin, Predicate
from hybridsp.notation import write_expression

_OPERATORS = {Builtin.NO: ("not",), Builtin.EVERY: ("forall",), Builtin.UNION: ("or", "and")}


class Lexicon:
    """An entry that a template makes adds its symbols to the phrase. Any other is kept as it is."""

    def __init__(self, entries: Iterable[Entry], schema: Schema) -> None:
        self.entries = list(entries)
        self._templates = Templates(schema)
        self._lexemes: dict[Phrase, dict[Symbol, None]] = defaultdict(dict)
        self._listed: dict[Phrase, list[Sense]] = defaultdict(list)
        for entry in self.entries:
            if sense := self._factor(entry):
                self._lexemes[tuple(map(stem, entry.phrase))] |= dict.fromkeys(sense.symbols)
            else:
                label = f"{entry.category} : {write_expression(entry.meaning)}"
                head = Head(str(entry.category), label)
                self._listed[entry.phrase].append(self._templates.sense(entry, head))
        self._longest = max(map(len, (*self._lexemes, *self._listed)), default=0)

    def __contains__(self, word: str) -> bool:
        return (stem(word),) in self._lexemes or (word,) in self._listed

    def shifts(self, more: Iterable[Symbol] = ()) -> list[Sense]:
        """The type shifts, as they would be if they could also insert `more` predicates."""
        symbols = dict.fromkeys((*self._lexemes.get((), ()), *more))
        return self._listed.get((), []) + self._templates.senses(symbols, unspoken=True)

    def symbols(self, question: Question) -> dict[tuple[int, int], list[Symbol]]:
        """The symbols that the lexicon gives to each span."""
        stems = tuple(stem(token.word) for token in question.tokens)
        return {
            (start, end): list(self._lexemes[stems[start:end]])
            for start, end in spans(len(stems), self._longest)
            if stems[start:end] in self._lexemes
        }

    def leaves(
        self, context: Context, symbols: Mapping[tuple[int, int], Collection[Symbol]]
    ) -> Iterator[Leaf]:
        """The senses of the question's names, of listed entries, and of the given symbols."""
        question = context.question
        for mention in question.mentions:
            span = Span(context, mention.start, mention.end)
            for sense in _constant_senses(mention):
                yield Leaf(mention.start, mention.end, sense, span.as_name(mention, sense))
        words = tuple(token.word for token in question.tokens)
        for start, end in spans(len(words), self._longest):
            for sense in self._listed.get(words[start:end], ()):
                yield Leaf(start, end, sense, Span(context, start, end).as_listed(sense))
        for (start, end), offered in symbols.items():
            span = Span(context, start, end)
            rank = ordinal(words[start - 1]) if start else None
            for sense in self._templates.senses(offered):
                features = span.as_lexeme(sense)
                yield Leaf(start, end, sense, features)
                if rank and rank > 1 and sense.symbols[0] in SUPERLATIVES:  # "second longest"
                    ranked = replace(sense, meaning=_with_rank(sense.meaning, rank))
                    yield Leaf(start - 1, end, ranked, [*features, ("listed",)])

    def _factor(self, entry: Entry) -> Sense | None:
        for sense in self._templates.senses(symbols_of(entry.meaning), unspoken=not entry.phrase):
            if (sense.shape.category, sense.meaning) == (entry.category, entry.meaning):
                return sense
        return None


def spans(length: int, longest: int) -> Iterator[tuple[int, int]]:
    for start in range(length):
        yield from ((start, end) for end in range(start + 1, min(start + longest, length) + 1))


def triggered_symbols(
    question: Question, triggers: Iterable[Trigger]
) -> dict[tuple[int, int], dict[Symbol, Source]]:
    """The triggers that all grammar parsers share, in the symbols of this one."""
    triggered: dict[tuple[int, int], dict[Symbol, Source]] = defaultdict(dict)
    for start, end, head, source in triggers:
        if isinstance(head, Predicate):
            triggered[start, end][head] = source
        else:
            triggered[start, end] |= dict.fromkeys(_OPERATORS.get(head, [head.value]), source)
    if OPENERS.get(question.tokens[0].word) == "truth":
        triggered[0, 1]["exists"] = Source.GENERAL
    return dict(triggered)


def _constant_senses(mention: Mention) -> list[Sense]:
    if mention.match is not Match.YEAR:
        return [name_sense(mention.values, mention.sort)]
    # "before 1790" is before its first day, "after" is after its last, and "in" is between them.
    first, last = map(Const, mention.values)
    during = op("and", op(">=", Var(0), first), op("<=", Var(0), last))
    senses = [name_sense((day,), mention.sort) for day in mention.values]
    senses.append(set_sense(during, mention.sort))
    return [
        replace(sense, head=Head(sense.head.template, label))
        for sense, label in zip(senses, ("start of year", "end of year", "year"), strict=True)
    ]


def _with_rank(term: Term, rank: int) -> Term:
    if is_op(term, *SUPERLATIVES):
        return op(term.operator, *term.arguments[:2], Const(rank))
    return map_children(term, lambda child: _with_rank(child, rank))
