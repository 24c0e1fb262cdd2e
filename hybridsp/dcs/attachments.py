"""Signs, in a finished form, that a phrase was attached to the wrong word."""

from collections.abc import Iterator

from hybridsp.lexicon.coverage import Parts
from hybridsp.lexicon.phrasing import NOUN, PLURAL, SUPERLATIVE, Phrasing
from hybridsp.logic.operators import SUPERLATIVES, conjuncts
from hybridsp.logic.terms import Atom, Lam, Op, Term, Var, subterms


def unranked_nouns(phrasing: Phrasing, form: Term, parts: Parts) -> int:
    """In "the owner of the oldest house", it is houses that must be ranked, and not owners."""
    if parts.operators.keys().isdisjoint(SUPERLATIVES):
        return 0
    used = {predicate.name for predicate in parts.predicates if predicate.arity == 1}
    nouns = [names for names in _classes_after_superlatives(phrasing) if names & used]
    ranked = set(_ranked_classes(form)) if nouns else ()
    return sum(names.isdisjoint(ranked) for names in nouns)


def idle_links(form: Term, parts: Parts) -> int:
    """Links to just anything, beside another by the same predicate, which implies them.

    They come of reading "friends of friends of Ann" as friends of someone, and of Ann.
    """
    if not any(count > 1 for predicate, count in parts.predicates.items() if predicate.arity > 1):
        return 0
    idle = 0
    for conditions in map(conjuncts, subterms(form)):
        if len(conditions) > 1:
            links = [name for condition in conditions for name in _links(condition)]
            idle += sum(links.count(name) > 1 for name in filter(None, map(_open_link, conditions)))
    return idle


def _classes_after_superlatives(phrasing: Phrasing) -> Iterator[set[str]]:
    for place in range(1, len(phrasing.words)):
        ends_the_phrase = phrasing.class_at(place + 1) not in (NOUN, PLURAL)
        if phrasing.classes[place - 1] == SUPERLATIVE and ends_the_phrase:
            yield phrasing.class_names(place)


def _ranked_classes(form: Term) -> Iterator[str]:
    """Of the things that a superlative compares, and of any by which it measures them."""
    for part in subterms(form):
        match part:
            case Op(name, (Lam(members), measure, _)) if name in SUPERLATIVES:
                tests = (c for c in conjuncts(members) if c.children == (Var(0),))
                yield from (
                    a.predicate for a in (*tests, *subterms(measure)) if isinstance(a, Atom)
                )


def _links(condition: Term) -> list[str]:
    """The relations by which a condition reaches the variables around it."""
    match condition:
        case Atom(name, (_, _)):
            return [name]
        case Op("exists", (Lam(body),)):
            return [name for part in conjuncts(body) if part.loose > 1 for name in _links(part)]
    return []


def _open_link(condition: Term) -> str | None:
    """The relation of a condition that asks only for some partner, at most of some class."""
    match condition:
        case Op("exists", (Lam(body),)):
            match [part for part in conjuncts(body) if part.children != (Var(0),)]:
                case [Atom(name, (Var(), Var()))]:
                    return name
    return None
