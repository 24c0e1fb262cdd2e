"""Questions to start from: forms over the schema, put into English, that the parser gets right."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from hybridsp.api.parsing import Parser
from hybridsp.errors import QuestionError
from hybridsp.hybrid import Status
from hybridsp.hybrid.candidates import checked
from hybridsp.kb import KnowledgeBase
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import op
from hybridsp.logic.terms import Atom, Const, Lam, Term, bound
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Kind
from hybridsp.notation import write

_TRIES = 5
_MAX_LENGTH = 70


def suggestions(parser: Parser) -> list[str]:
    """At most one each of a look-up, a list, a superlative and a count."""
    kb = parser.model.grounding.kb
    if kb is None:
        return []
    found = (
        next(filter(None, (_question(parser, form) for form in islice(forms(kb), _TRIES))), None)
        for forms in (_look_ups, _lists, _superlatives, _counts)
    )
    return list(filter(None, found))


def _question(parser: Parser, form: Term) -> str | None:
    grounding = parser.model.grounding
    wanted = checked(canonical(form), {}, grounding.executor)
    if not wanted.denotation or (len(wanted.denotation) > 1 and not isinstance(form, Lam)):
        return None  # a tie makes a poor example
    english = write(wanted.form, "english", grounding.kb)
    question = f"What {'are' if len(wanted.denotation) > 1 else 'is'} {english}?"
    with suppress(QuestionError):
        parse = parser.model.parse(question)
        if parse.verdict.status is Status.ANSWERED and len(question) <= _MAX_LENGTH:
            return question if parse.readings[0].best.outcome == wanted.outcome else None
    return None


def _links(kb: KnowledgeBase, target: Kind) -> Iterator[tuple[Atom, str, Const, Const]]:
    """For each relation to that kind: the class of a subject, the relation's name, and a fact."""
    for predicate, relation in kb.relations.items():
        if predicate.arity == 2 and len(relation):
            row = len(relation) // 2
            subject, value = (kb.dictionary.value(int(c[row])) for c in relation.columns)
            sort = kb.schema.sort_of(subject)
            is_named = Predicate(sort.name, 1) in kb.relations and sort not in kb.schema.events
            if is_named and kb.schema.sort_of(value).kind is target:
                yield Atom(sort.name, (bound(0),)), predicate.name, Const(subject), Const(value)


def _look_ups(kb: KnowledgeBase) -> Iterator[Term]:
    for _, name, subject, _ in _links(kb, Kind.NUMBER):
        yield Lam(Atom(name, (subject, bound(0))))


def _lists(kb: KnowledgeBase) -> Iterator[Term]:
    for is_member, name, _, value in (*_links(kb, Kind.ENTITY), *_links(kb, Kind.TEXT)):
        values = kb.relations[Predicate(name, 2)].columns[1]
        if (values == kb.dictionary.find(value.value)).sum() > 1:
            yield Lam(op("and", is_member, Atom(name, (bound(0), value))))


def _superlatives(kb: KnowledgeBase) -> Iterator[Term]:
    for is_member, name, _, _ in reversed(list(_links(kb, Kind.NUMBER))):
        measure = Lam(Lam(Atom(name, (bound(1), bound(0)))))
        yield op("argmax", Lam(is_member), measure, Const(1))


def _counts(kb: KnowledgeBase) -> Iterator[Term]:
    return (op("count", members) for members in reversed(list(_lists(kb))))
