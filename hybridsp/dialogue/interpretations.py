"""The whole questions that a follow-up may stand for, each parsed by the ordinary model."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from hybridsp.dialogue import referents
from hybridsp.dialogue.chaining import chains
from hybridsp.dialogue.references import Reference, Role
from hybridsp.dialogue.referents import Context, Referent, name_of
from hybridsp.errors import QuestionError
from hybridsp.hybrid import Model, Reading, Status
from hybridsp.hybrid.alignment import named_constants
from hybridsp.hybrid.candidates import Candidate, checked, denotation_of
from hybridsp.hybrid.model import Parse
from hybridsp.lexicon import Question, Source, Trigger
from hybridsp.logic.canonical import canonical
from hybridsp.logic.terms import Atom, Const, Lam, Term, bound
from hybridsp.logic.trees import Predicate
from hybridsp.notation import write

# "It" is more often the one thing just found than the thing that was asked about.
_SALIENT, _PLAUSIBLE, _OF_THE_WRONG_NUMBER = 1.0, 0.25, 0.02
# A class noun lets the parser choose among the members, or count them, which one name does not.
_BY_ONE_NAME = 0.2
# The parser sees only a name, so it splits its confidence between the bearers. Forms about the
# referent get that back, unless they had so little that the name can hardly be the cause.
_LEAST_SHARE_OF_A_NAMESAKE = 0.3


class Interpretation(NamedTuple):
    text: str
    parse: Parse
    prior: float = 1.0
    leans_on_form: bool = False
    """It is right only if the form of the question before was."""


class Interpreter:
    """Reads one follow-up in one context."""

    def __init__(self, model: Model, question: Question, context: Context) -> None:
        self.model = model
        self.question = question
        self.context = context
        self.parse = cache(model.parse)

    def resolutions(self, reference: Reference) -> Iterator[Interpretation]:
        """One for each thing that the reference may stand for."""
        grounding = self.model.grounding
        answer = referents.answer(self.context, grounding)
        options = [*filter(None, [answer]), *referents.topics(self.context, grounding)]
        if reference.role is Role.DETERMINER and (noun := self._class_after(reference)):
            reference = reference._replace(end=noun.end, role=Role.OBJECT)
            assert isinstance(noun.head, Predicate)
            options = [option for option in options if self._is_a(option, noun.head.name)]
        elif reference.role is Role.DETERMINER and grounding.kb:  # "that place"
            reference = reference._replace(end=reference.end + 1, role=Role.OBJECT)
        for referent in options:
            with suppress(QuestionError):  # with the name in it, the question is too long
                yield from filter(None, self._resolved(reference, referent))

    def listed_triggers(self, question: Question) -> list[Trigger]:
        """The phrases that name a predicate or an operator outright, the longest first."""
        triggers = self.model.grounding.triggers
        found = triggers.listed(question) if triggers else []
        listed = (trigger for trigger in found if trigger.source in (Source.NAME, Source.GENERAL))
        return sorted(listed, key=lambda trigger: trigger.start - trigger.end)

    def _resolved(
        self, reference: Reference, referent: Referent
    ) -> Iterator[Interpretation | None]:
        kb, prior = self.model.grounding.kb, self._salience(reference, referent)
        is_choice = reference.role is Role.CHOICE
        shown = reference.filled(self.question, "of " * is_choice + referent.description)[0]
        if kb and referent.members:
            name = kb.schema.sort_of(referent.sample).name
            if Predicate(name, 1) in kb.relations:
                plural = write(Lam(Atom(name, (bound(0),))), "english", kb)
                noun = plural.removeprefix("the ") if is_choice else plural
                parse = self.parse(reference.filled(self.question, noun)[0])
                if is_choice or not self._mentions_class(name):
                    narrow = partial(_narrowed, referent, name)
                    yield self._rebuilt(Interpretation(shown, parse, prior, True), narrow)
                prior *= _BY_ONE_NAME
        if is_choice and kb:
            return
        text, span = reference.filled(self.question, name_of(referent.sample, self.model.grounding))
        parse = self.parse(text)
        if kb is None and referent.is_answer and parse.readings:
            is_chain = chains(self.context.form, parse.readings[0].best.form)
            prior = _SALIENT if is_chain else _OF_THE_WRONG_NUMBER
        pin = partial(self._pinned, referent, parse.question, span)
        yield self._rebuilt(Interpretation(shown, parse, prior, referent.is_answer), pin)

    def _salience(self, reference: Reference, referent: Referent) -> float:
        if self.model.grounding.kb is None:
            return _PLAUSIBLE
        if reference.is_plural != (referent.members is not None):
            return _OF_THE_WRONG_NUMBER
        return _SALIENT if referent.is_answer else _PLAUSIBLE

    def _pinned(
        self, referent: Referent, question: Question, span: range, form: Term
    ) -> Term | None:
        """The form about the referent, whichever bearer of its name the parser took."""
        kb, tokens = self.model.grounding.kb, question.tokens
        stand_ins = {
            head
            for start, end, head, _ in named_constants(question, form)
            if tokens[start].start < span.stop and span.start < tokens[end - 1].end
            if isinstance(head, Const)
            and (not kb or kb.schema.sort_of(head.value) == kb.schema.sort_of(referent.sample))
        }
        return referent.replacing(form, stand_ins) if stand_ins else None

    def _rebuilt(
        self, draft: Interpretation, change: Callable[[Term], Term | None]
    ) -> Interpretation | None:
        """With each form changed to speak of the referent. Those that cannot be are dropped."""
        model, parse = self.model, draft.parse
        if parse.verdict.status is Status.UNKNOWN_ENTITY:
            return draft
        kept: dict[object, tuple[Candidate, Candidate]] = {}
        shares: dict[object, float] = defaultdict(float)
        for reading in parse.readings:
            changes = ((old, self._changed(old, change)) for old in reading.candidates)
            if pair := next(((old, new) for old, new in changes if new), None):
                kept.setdefault(pair[1].outcome, pair)
                shares[pair[1].outcome] += reading.confidence
        if not any(shares.values()):
            return None
        scale = max(sum(shares.values()), _LEAST_SHARE_OF_A_NAMESAKE)
        ranked = sorted(kept, key=shares.__getitem__, reverse=True)
        originals, readings = (
            [Reading([kept[outcome][side]], shares[outcome] / scale) for outcome in ranked]
            for side in (0, 1)
        )
        verdict = model.judge(parse.question, originals)
        question = model.grounding.linker.link(draft.text)
        return draft._replace(parse=Parse(question, readings, parse.rejected, verdict))

    def _changed(self, old: Candidate, change: Callable[[Term], Term | None]) -> Candidate | None:
        if (form := change(old.form)) is None:
            return None
        if (form := canonical(form)) == old.form:
            return old
        sources = {n: replace(p, form=form, derivation=None) for n, p in old.sources.items()}
        new = checked(form, sources, self.model.grounding.executor)
        return None if new.rejection else new

    def _classes(self) -> Iterator[Trigger]:
        return filter(is_class, self.listed_triggers(self.question))

    def _class_after(self, reference: Reference) -> Trigger | None:
        return next((noun for noun in self._classes() if noun.start == reference.end), None)

    def _mentions_class(self, name: str) -> bool:
        return any(noun.head == Predicate(name, 1) for noun in self._classes())

    def _is_a(self, referent: Referent, class_name: str) -> bool:
        claim = Atom(class_name, (Const(referent.sample),))
        return True in (denotation_of(claim, self.model.grounding.executor) or ())


def _narrowed(referent: Referent, class_name: str, form: Term) -> Term | None:
    narrowed = referent.narrowing(form, class_name)
    return None if narrowed is form else narrowed


def is_class(trigger: Trigger) -> bool:
    return isinstance(trigger.head, Predicate) and trigger.head.arity == 1
