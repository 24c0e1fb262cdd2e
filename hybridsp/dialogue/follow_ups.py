"""Follow-up questions. Each is rewritten into the whole questions that it may stand for; those
are parsed as any others, and their readings pooled. So follow-ups need no training of their own.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from hybridsp.dialogue.ellipsis import Fragment
from hybridsp.dialogue.interpretations import Interpretation, Interpreter
from hybridsp.dialogue.references import Reference, Role, find_reference, is_fragment, opening
from hybridsp.dialogue.referents import Context
from hybridsp.errors import QuestionError
from hybridsp.hybrid import Model, Reading, Status
from hybridsp.hybrid.model import Parse
from hybridsp.hybrid.status import MIN_CONFIDENCE, Verdict
from hybridsp.lexicon import Match
from hybridsp.logic.terms import Lam, Term, atoms, constants

# How much less likely an interpretation is if its parse is in doubt, or its answer is empty.
_DOUBTED, _EMPTY = 0.1, 0.05
_STANDS_ALONE = 5.0
_MAX_WORDS_OF_AN_AFTERTHOUGHT = 3


class FollowUp(NamedTuple):
    parse: Parse
    understood_as: dict[Term, str]
    """For each reading's form, the whole question that it answers. Empty if that was asked."""


def follow_up(model: Model, text: str, context: Context) -> FollowUp:
    interpreter = Interpreter(model, model.grounding.linker.link(text), context)
    reference = find_reference(interpreter.question)
    found: list[Interpretation] = []
    with suppress(QuestionError):  # the whole question would be too long
        found = _interpretations(interpreter, reference)
    if found := [option for option in found if option.parse.readings]:
        return _pooled(found, context, text)
    parse = interpreter.parse(text)
    if reference and not reference.may_be_bound and parse.verdict.status is Status.ANSWERED:
        phrase = interpreter.question.phrase(reference.start, reference.end)
        reason = f'nothing in the last question or its answer fits "{phrase}"'
        parse = replace(parse, verdict=Verdict(Status.UNSURE, reason))
    return FollowUp(parse, {})


def without_context(parse: Parse) -> Parse:
    """With no question before it, "what is its area?" does not ask for every area."""
    if parse.verdict.status is not Status.ANSWERED or _has_a_subject(parse.readings[0].best.form):
        return parse
    if (reference := find_reference(parse.question)) is None or reference.may_be_bound:
        return parse
    phrase = parse.question.phrase(reference.start, reference.end)
    return replace(parse, verdict=Verdict(Status.UNSURE, f'nothing says what "{phrase}" refers to'))


def _interpretations(interpreter: Interpreter, reference: Reference | None) -> list[Interpretation]:
    question = interpreter.question
    has_opener, names_something = opening(question) > 0, _names_something(interpreter)
    if is_fragment(question) and (has_opener or interpreter.model.grounding.kb):
        fragment = Fragment(interpreter)
        if names_something and (found := list(fragment.new_names())):
            return found
        if has_opener and not reference and (found := _sure(fragment.new_words())):
            return found
    if reference:
        found = list(interpreter.resolutions(reference))
        if reference.may_be_bound:
            found.append(
                Interpretation(question.text, interpreter.parse(question.text), _STANDS_ALONE)
            )
        return found
    if names_something or interpreter.parse(question.text).verdict.status is Status.UNKNOWN_ENTITY:
        return []
    length = len(question.tokens)
    gap = Reference(length, length, Role.UNSPOKEN)
    is_brief = is_fragment(question) or length - opening(question) <= _MAX_WORDS_OF_AN_AFTERTHOUGHT
    if interpreter.model.grounding.kb is None or (has_opener and is_brief):
        return list(interpreter.resolutions(gap))
    is_complete = _is_complete(interpreter.parse(question.text))
    return [] if is_complete else _sure(interpreter.resolutions(gap))


def _names_something(interpreter: Interpreter) -> bool:
    model, question = interpreter.model, interpreter.question
    if model.grounding.kb is None and model.network:
        return bool(model.network.assess(question, []).mentions)
    return any(mention.match is not Match.COMMON for mention in question.mentions)


def _is_complete(parse: Parse) -> bool:
    """Whether it says what it is about, unlike "what is the population?"."""
    if not parse.readings:
        return False
    form = parse.readings[0].best.form
    if len(atoms(form)) == 1 and isinstance(form, Lam) and not constants(form):
        return any(token.is_plural for token in parse.question.tokens)  # "the capitals" are all
    return _has_a_subject(form)


def _has_a_subject(form: Term) -> bool:
    return bool(constants(form)) or any(len(atom.arguments) == 1 for atom in atoms(form))


def _sure(options: Iterable[Interpretation]) -> list[Interpretation]:
    return [option for option in options if option.parse.verdict.status is Status.ANSWERED]


def _weight(option: Interpretation) -> float:
    best = option.parse.readings[0]
    weight = option.prior * best.confidence
    if option.parse.verdict.status is not Status.ANSWERED:
        weight *= _DOUBTED
    denotation = best.best.denotation
    return weight * (_EMPTY if denotation is not None and not len(denotation) else 1.0)


def _pooled(options: list[Interpretation], context: Context, asked: str) -> FollowUp:
    total = sum(map(_weight, options))
    agreeing: dict[object, list[tuple[float, Reading, Interpretation]]] = defaultdict(list)
    for option in options:
        share = _weight(option) / total * (context.confidence if option.leans_on_form else 1.0)
        for reading in option.parse.readings:
            agreeing[reading.best.outcome].append((share * reading.confidence, reading, option))
    pooled = []
    for group in agreeing.values():
        _, reading, option = max(group, key=lambda entry: entry[0])
        pooled.append((Reading(reading.candidates, sum(entry[0] for entry in group)), option))
    pooled.sort(key=lambda entry: -entry[0].confidence)
    best, winner = pooled[0]
    verdict = winner.parse.verdict
    if verdict.status is Status.ANSWERED and winner.leans_on_form and not context.is_sure:
        verdict = Verdict(Status.UNSURE, "it builds on an unsure answer")
    elif verdict.status is Status.ANSWERED and best.confidence < MIN_CONFIDENCE:
        verdict = Verdict(Status.UNSURE, "it may refer to something else")
    parse = replace(winner.parse, readings=[reading for reading, _ in pooled], verdict=verdict)
    return FollowUp(parse, {r.best.form: o.text for r, o in pooled if o.text != asked})
