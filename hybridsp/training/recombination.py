"""More examples for the network, made by putting one question in place of a name in another.

After Jia and Liang 2016. "What is the largest island?" and "Who governs Crete?" give "Who governs
the largest island?". The grammars compose by themselves, but a network must see it done.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from hybridsp.errors import QuestionError
from hybridsp.execution import Executor
from hybridsp.hybrid.candidates import denotation_of
from hybridsp.lexicon import Linker, Match, Mention, Question
from hybridsp.lexicon.general import FUNCTION_WORDS, WORD_CLASSES
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import op
from hybridsp.logic.terms import (
    Atom,
    Const,
    Lam,
    Term,
    Var,
    body_of,
    constants,
    map_children,
    shift,
)
from hybridsp.logic.typecheck import type_of
from hybridsp.logic.types import SET
from hybridsp.logic.values import Entity, Sort
from hybridsp.neural.examples import NetworkExample

_SHARE = 0.5
_ENOUGH_EXAMPLES = 1000
_MAX_WORDS = 10
_TRIES_EACH = 10
_OPENERS_OF_A_PHRASE = ("which", "request")


class _Phrase(NamedTuple):
    text: str
    members: Term


def recombined(
    examples: Sequence[NetworkExample], linker: Linker, executor: Executor, seed: int
) -> list[NetworkExample]:
    """Half as many as were given, or as many as make enough. Each has an answer in the facts."""
    count = min(round(_SHARE * len(examples)), _ENOUGH_EXAMPLES - len(examples))
    if count <= 0:
        return []
    short = [e for e in examples if e.weight == 1 and len(e.question.tokens) <= _MAX_WORDS]
    phrases = _phrases(short, executor)
    hosts = [(e, name) for e in short for name in _last_names(e) if name.sort in phrases]
    if not hosts:
        return []
    chance = Random(seed)
    drawn = chance.choices(hosts, k=_TRIES_EACH * count)
    pairs = dict.fromkeys((e, name, chance.choice(phrases[name.sort])) for e, name in drawn)
    made = (_nested(*pair, linker, executor) for pair in pairs)
    return list(islice(filter(None, made), count))


def _phrases(examples: Sequence[NetworkExample], executor: Executor) -> dict[Sort, list[_Phrase]]:
    """The questions that ask for entities, by their sort."""
    phrases = defaultdict(list)
    for example in examples:
        text, form = _without_opening(example.question), example.forms[0]
        found = next(iter(denotation_of(form, executor) or ()), None)
        if text and isinstance(found, Entity) and type_of(form) == SET:
            phrases[executor.kb.schema.sort_of(found)].append(_Phrase(text, form))
    return dict(phrases)


def _without_opening(question: Question) -> str | None:
    words = [token.word for token in question.tokens]
    if WORD_CLASSES.get(words[0]) not in _OPENERS_OF_A_PHRASE:
        return None
    starts = (n for n, word in enumerate(words) if word == "the" or word not in FUNCTION_WORDS)
    return next((question.typed(start, len(words)) for start in starts), None)


def _last_names(example: NetworkExample) -> Iterator[Mention]:
    """Only at the end of a question does a phrase leave no doubt about where it stops."""
    tokens, used = example.question.tokens, constants(example.forms[0])
    for mention in example.question.mentions:
        is_last = mention.end == len(tokens) and tokens[mention.start - 1].word != "the"
        is_plain = mention.match is Match.EXACT and len(mention.values) == 1
        if is_last and is_plain and used.count(mention.values[0]) == 1:
            yield mention


def _nested(
    host: NetworkExample, name: Mention, phrase: _Phrase, linker: Linker, executor: Executor
) -> NetworkExample | None:
    form = canonical(_replaced(host.forms[0], Const(name.values[0]), phrase.members))
    if name.values[0] in constants(form) or not denotation_of(form, executor):
        return None
    text, tokens = host.question.text, host.question.tokens
    start, end = tokens[name.start].start, tokens[-1].end
    try:
        return NetworkExample(linker.link(text[:start] + phrase.text + text[end:]), (form,))
    except QuestionError:  # too long
        return None


def _replaced(term: Term, name: Const, members: Term) -> Term:
    """p(name, x)  ⇒  ∃y.members(y) ∧ p(y, x)"""
    if isinstance(term, Atom) and name in term.arguments:
        claim = map_children(term, lambda part: Var(0) if part == name else shift(part, 1))
        return op("exists", Lam(op("and", body_of(members), claim)))
    return map_children(term, lambda child: _replaced(child, name, members))
