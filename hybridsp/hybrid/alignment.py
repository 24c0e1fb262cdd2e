"""Which words of a question gave rise to which constants, predicates and operators of a form."""

from collections.abc import Iterator
from typing import NamedTuple

from hybridsp.ccg import derivation as ccg
from hybridsp.dcs import DcsProposer
from hybridsp.dcs import derivation as dcs
from hybridsp.dcs.assembly import assemble
from hybridsp.dcs.proposer import PARSING_BEAM
from hybridsp.hybrid.candidates import Candidate
from hybridsp.hybrid.model import Model
from hybridsp.lexicon import Mention, Question, Source, Trigger
from hybridsp.lexicon.tokens import words
from hybridsp.logic.terms import Atom, Const, Op, Term, constants, subterms
from hybridsp.logic.trees import Builtin, Head, Predicate, Tree
from hybridsp.logic.values import Entity

_BUILTINS = {builtin.value: builtin for builtin in Builtin} | {
    "not": Builtin.NO,
    "top": Builtin.ARGMAX,
    "bottom": Builtin.ARGMIN,
}
_LEARNED = "learned"


class Alignment(NamedTuple):
    start: int
    end: int
    """`[start, end)` in tokens."""
    head: Head
    how: str
    """The kind of a mention's match, or of a trigger's source."""


def align(question: Question, candidate: Candidate, model: Model) -> list[Alignment]:
    """From a grammar's derivation if there is one, or else from the lexicon."""
    found: list[Alignment] = []
    for proposer in model.proposers:
        proposal = candidate.sources.get(proposer.name)
        derivation = proposal.derivation if proposal else None
        if isinstance(proposer, DcsProposer) and isinstance(derivation, Tree):
            found = found or list(_from_chart(question, derivation, proposer))
    names = list(named_constants(question, candidate.form))
    for proposal in candidate.sources.values():
        if not found and isinstance(proposal.derivation, ccg.Derivation):
            found = names + list(_from_entries(proposal.derivation, 0))
    found = found or _from_lexicon(question, candidate.form, names, model)
    return sorted(found, key=lambda alignment: alignment.start)


def named_constants(question: Question, form: Term) -> Iterator[Alignment]:
    """Where each constant is named: by a mention or, with no facts, by its own spelling."""
    spoken = tuple(token.word for token in question.tokens)
    for value in dict.fromkeys(constants(form)):
        if mentions := [mention for mention in question.mentions if value in mention.values]:
            mention = max(mentions, key=lambda mention: mention.end - mention.start)
            yield Alignment(mention.start, mention.end, Const(value), mention.match)
        elif isinstance(value, Entity) and (name := words(value.local_name)):
            starts = (at for at in range(len(spoken)) if spoken[at : at + len(name)] == name)
            if (start := next(starts, None)) is not None:
                yield Alignment(start, start + len(name), Const(value), "copied")


def mentioned(mention: Mention) -> Alignment:
    """The first of a mention's values stands for them all."""
    return Alignment(mention.start, mention.end, Const(mention.values[0]), mention.match)


def heads(term: Term) -> list[Predicate | Builtin]:
    """The predicates and operators that a term uses."""
    found: list[Predicate | Builtin] = []
    for part in subterms(term):
        if isinstance(part, Atom):
            found.append(Predicate.of(part))
        elif isinstance(part, Op) and part.operator in _BUILTINS:
            found.append(_BUILTINS[part.operator])
    return list(dict.fromkeys(found))


def _from_chart(question: Question, tree: Tree, proposer: DcsProposer) -> Iterator[Alignment]:
    """A proposal keeps only its tree, so the search is run again for the tree's words."""
    finished = proposer.chart(question, PARSING_BEAM).finish()
    if derivation := next((d for d in finished if assemble(d) == tree), None):
        for source in _sources(derivation):
            if isinstance(source, Mention):
                yield mentioned(source)
            else:
                yield _triggered(source)


def _sources(derivation: dcs.Derivation) -> Iterator[Mention | Trigger]:
    if isinstance(derivation.step, dcs.Leaf):
        yield derivation.step.source
    for part in derivation.parts:
        yield from _sources(part)


def _from_entries(derivation: ccg.Derivation, start: int) -> Iterator[Alignment]:
    if not derivation.children:
        end = start + len(derivation.words.split())
        yield from (Alignment(start, end, head, "entry") for head in heads(derivation.meaning))
    for child in derivation.children:
        yield from _from_entries(child, start)
        start += len(child.words.split())


def _from_lexicon(
    question: Question, form: Term, names: list[Alignment], model: Model
) -> list[Alignment]:
    found, wanted = list(names), heads(form)
    triggers = model.grounding.triggers
    listed = triggers.find(question, triggers.predicates(question)) if triggers else []
    for trigger in sorted(listed, key=lambda t: (list(Source).index(t.source), t.start - t.end)):
        is_free = all(trigger.end <= taken.start or taken.end <= trigger.start for taken in found)
        if trigger.head in wanted and trigger.source is not Source.OPEN and is_free:
            wanted.remove(trigger.head)
            found.append(_triggered(trigger))
    return found


def _triggered(trigger: Trigger) -> Alignment:
    how = _LEARNED if trigger.source is Source.OPEN else trigger.source
    return Alignment(trigger.start, trigger.end, trigger.head, how)
