"""Random worlds and forms for the engines to answer, with names that need escaping."""

from datetime import date, time
from random import Random

from hybridsp.execution import Executor
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import op
from hybridsp.logic.terms import Atom, Const, Term, fresh, lam, map_children
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Value
from hybridsp.notation.queries.views import NOTE
from tests.oracles.random_terms import random_term
from tests.oracles.random_worlds import random_world

NAMESPACE = "http://example.org/"
NAMES = {"a": "O'Hare", "b": 'the "B" side', "c": "back\\u0022slash", "d": "%s; -- é", "e": "e"}
_TEXTS = {"a": 'it\'s "a" \\ {}', "1": "?x } # %s"}


def hostile(value: Value) -> Value:
    if isinstance(value, Entity):
        return Entity(NAMES[value.id])
    return _TEXTS[value] if isinstance(value, str) else value


def sample(seed: int, count: int = 40) -> tuple[KnowledgeBase, list[Term]]:
    """The predicate of three places is a view, as it would have to be in a user's data."""
    random = Random(seed)
    world, facts = random_world(random), Facts()
    facts.labels = {Entity(name): name for name in NAMES.values()}
    for name, rows in world.facts.items():
        for row in sorted(rows, key=repr) if name != "distance" else ():
            facts.add(name, *(hostile(individual.value) for individual in row))
    kb = with_distance(KnowledgeBase(facts))
    depths = [1, 2, 2, 3] * (count // 4)
    return kb, [canonical(renamed(random_term(random, depth), hostile)) for depth in depths]


def with_distance(kb: KnowledgeBase) -> KnowledgeBase:
    x, y, n = fresh(), fresh(), fresh()
    view = canonical(lam(x, y, n, op("and", Atom("border", (x, y)), Atom("size", (y, n)))))
    predicate = Predicate("distance", 3)
    sorts = [
        (*pair, size)
        for pair in kb.schema.signature("border", 2)
        for _, size in kb.schema.signature("size", 2)
    ]
    kb = kb.with_relation(predicate, Executor(kb).rows(view), sorts)
    kb.notes = kb.notes | {NOTE: {predicate: view}}
    return kb


def renamed(term: Term, rename) -> Term:
    if isinstance(term, Const):
        return Const(rename(term.value))
    return map_children(term, lambda child: renamed(child, rename))


def comparable(values) -> set:
    """Engines round differently, and some have no type for dates or truth values."""

    def plain(value):
        if isinstance(value, date | time):
            return value.isoformat()
        return round(float(value), 9) if isinstance(value, int | float) else value

    return set(map(plain, values))
