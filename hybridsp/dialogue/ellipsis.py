"""Fragments that repeat the last question with one part changed: "and Ohio?", "the smallest?"."""

from collections.abc import Iterator

from hybridsp.dialogue.interpretations import Interpretation, Interpreter, is_class
from hybridsp.dialogue.references import opening
from hybridsp.dialogue.referents import Referent, set_of
from hybridsp.hybrid import Reading, Status
from hybridsp.hybrid.alignment import Alignment, named_constants
from hybridsp.hybrid.candidates import checked
from hybridsp.hybrid.model import Parse
from hybridsp.hybrid.status import Verdict
from hybridsp.lexicon import Match, Mention, Question, Trigger
from hybridsp.lexicon.general import FUNCTION_WORDS
from hybridsp.logic.canonical import canonical
from hybridsp.logic.sorts import infer_sorts
from hybridsp.logic.terms import Const, Term, constants
from hybridsp.logic.trees import Builtin, Predicate
from hybridsp.logic.values import Entity, Value
from hybridsp.proposal import Proposal

_SOURCE = "context"
_OF_ANOTHER_SORT = 0.1
_FOR_A_DESCRIPTION = 0.5
_RIVAL_OPERATORS = (
    {Builtin.ARGMAX, Builtin.ARGMIN},
    {Builtin.SUM, Builtin.AVERAGE, Builtin.MIN, Builtin.MAX},
)
_DOUBTFUL_MATCHES = (Match.PARTIAL, Match.TYPO, Match.COMMON)


class Fragment:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        self._grounding = interpreter.model.grounding
        self._question = question = interpreter.question
        self._context = context = interpreter.context
        self._last = self._grounding.linker.link(context.question)
        self._names = list(named_constants(self._last, context.form))
        self._triggers = interpreter.listed_triggers(question)
        self._start = opening(question)

    def new_names(self) -> Iterator[Interpretation]:
        """The last form about something else. The question is not parsed anew if it need not be."""
        if self._grounding.kb is None:
            yield from self._copied_names()
            return
        mentions = [mention for mention in self._question.mentions if self._is_all_of_it(mention)]
        swaps = [s for m in mentions for old in self._names if (s := self._swapped(old, m))]
        yield from swaps
        if mentions and not swaps:
            first = mentions[0]
            yield from (self._reparsed(old, first.start, first.end) for old in self._names)

    def new_words(self) -> Iterator[Interpretation]:
        """The last question with a word in place of its like, or a description for a name."""
        olds = self._interpreter.listed_triggers(self._last)
        for new in (t for t in self._triggers if self._covers_content(range(t.start, t.end))):
            for old in (old for old in olds if _are_alike(old, new)):
                yield self._reparsed(old, new.start, new.end)
        has_operator = any(isinstance(trigger.head, Builtin) for trigger in self._triggers)
        if has_operator and any(map(is_class, self._triggers)):
            for name in self._names:
                found = self._reparsed(name, self._start, len(self._question.tokens))
                yield found._replace(prior=_FOR_A_DESCRIPTION)

    def _is_all_of_it(self, mention: Mention) -> bool:
        """Apart from words such as "in", and the noun for its sort."""
        places = set(range(mention.start, mention.end))
        for noun in self._triggers:
            if noun.head == Predicate(mention.sort.name, 1):
                places.update(range(noun.start, noun.end))
        return mention.match is not Match.YEAR and self._covers_content(places)

    def _covers_content(self, places: range | set[int]) -> bool:
        words = enumerate(token.word for token in self._question.tokens)
        return all(at < self._start or at in places or w in FUNCTION_WORDS for at, w in words)

    def _swapped(self, old: Alignment, mention: Mention) -> Interpretation | None:
        kb = self._grounding.kb
        assert kb
        assert isinstance(old.head, Const)
        sort = kb.schema.sort_of(old.head.value)
        if sort.kind is not mention.sort.kind or old.how == Match.YEAR:
            return None
        form = self._replaced(old, mention.values)
        if infer_sorts(form, kb.schema) is None:
            return None
        verdict = Verdict(Status.ANSWERED)
        if mention.match in _DOUBTFUL_MATCHES:
            phrase = self._question.phrase(mention.start, mention.end)
            verdict = Verdict(Status.UNSURE, f'"{phrase}" is not quite a name')
        text = _spliced(self._last, old, self._question, mention.start, mention.end)
        return self._given(text, form, verdict, 1.0 if sort == mention.sort else _OF_ANOTHER_SORT)

    def _copied_names(self) -> Iterator[Interpretation]:
        """With no facts, the network says where the new name is, once it stands for the old."""
        known = set(constants(self._context.form))
        for old in self._names[:1]:
            found = self._reparsed(old, self._start, len(self._question.tokens))
            forms = (reading.best.form for reading in found.parse.readings)
            new = (
                v for f in forms for v in constants(f) if isinstance(v, Entity) and v not in known
            )
            if name := next(new, None):
                form = self._replaced(old, (name,))
                yield from filter(None, [self._given(found.text, form, found.parse.verdict, 1.0)])

    def _replaced(self, old: Alignment, values: tuple[Value, ...]) -> Term:
        bearers = [m.values for m in self._last.mentions if (m.start, m.end) == old[:2]]
        assert isinstance(old.head, Const)
        stand_ins = {old.head, *(Const(value) for values in bearers for value in values)}
        referent = Referent(values[0], set_of(values), "")
        return canonical(referent.replacing(self._context.form, stand_ins))

    def _given(
        self, text: str, form: Term, verdict: Verdict, prior: float
    ) -> Interpretation | None:
        candidate = checked(form, {_SOURCE: Proposal(form, 0.0)}, self._grounding.executor)
        if candidate.rejection:
            return None
        parse = Parse(self._grounding.linker.link(text), [Reading([candidate], 1.0)], [], verdict)
        return Interpretation(text, parse, prior, leans_on_form=True)

    def _reparsed(self, old: Alignment | Trigger, start: int, end: int) -> Interpretation:
        text = _spliced(self._last, old, self._question, start, end)
        return Interpretation(text, self._interpreter.parse(text))


def _spliced(last: Question, old: Alignment | Trigger, new: Question, start: int, end: int) -> str:
    before, after = last.tokens[old.start].start, last.tokens[old.end - 1].end
    return last.text[:before] + new.typed(start, end) + last.text[after:]


def _are_alike(old: Trigger, new: Trigger) -> bool:
    if isinstance(old.head, Predicate) and isinstance(new.head, Predicate):
        return old.head.arity == new.head.arity and old.head != new.head
    return any({old.head, new.head} <= rivals for rivals in _RIVAL_OPERATORS)
