"""Signs that a form ranks, adds up or gives a figure other than the one asked for."""

from collections.abc import Iterator
from itertools import permutations

from hybridsp.hybrid.doubts.doubt import Doubt
from hybridsp.lexicon import Source
from hybridsp.lexicon.coverage import Coverage, Parts
from hybridsp.lexicon.general import DEGREES
from hybridsp.lexicon.thesaurus import is_plural
from hybridsp.logic.operators import AGGREGATES, SUPERLATIVES, conjuncts
from hybridsp.logic.terms import Atom, Const, Lam, Op, Term, Var, subterms
from hybridsp.logic.trees import Builtin, Predicate
from hybridsp.logic.values import Kind

_PARTLY_SAID = ("head", Source.PART, Source.SIMILAR)


def unasked_measures(coverage: Coverage, form: Term, parts: Parts) -> Iterator[Doubt]:
    yield from _unspoken_measures(coverage, parts)
    yield from _unspoken_bridges(coverage, form, parts)
    yield from _borrowed_measures(coverage, form)
    yield from _ranked_identifiers(coverage, form)


def rival_measures(coverage: Coverage, parts: Parts) -> Iterator[Doubt]:
    """A word that is as much a part of `score_home` as of `score_away`."""
    phrasing, evidence = coverage.phrasing, coverage.evidence
    signatures = phrasing.vocabulary.schema.signatures
    ordered = phrasing.vocabulary.profiles.ordered
    for place, triggers in enumerate(phrasing.suggestions):
        heads = {t.head for t in triggers if isinstance(t.head, Predicate)}
        measures = sorted(p for p in heads if p.name in ordered and p.arity == 2)
        for used, other in permutations(measures, 2):
            if used not in parts.predicates or other in parts.predicates:
                continue
            is_as_good = evidence(used) == evidence(other) and evidence(used) in _PARTLY_SAID
            if is_as_good and signatures[used] == signatures[other]:
                word, quoted = phrasing.words[place], phrasing.question.quoted(place, place + 1)
                yield Doubt(f"{word} {used.name}", f"{quoted} may also mean {other.name}")


def unsummed_total(coverage: Coverage, parts: Parts) -> Iterator[Doubt]:
    """The "total of the orders" is one figure, even if each order has its own `total`."""
    phrasing, focus = coverage.phrasing, coverage.phrasing.focus
    if focus is None or not parts.operators.keys().isdisjoint((*AGGREGATES, *SUPERLATIVES)):
        return
    operators = coverage.operator_phrases.get(range(focus, focus + 1), ())
    if Builtin.SUM in operators and any(map(is_plural, phrasing.words[focus + 1 :])):
        word, quoted = phrasing.words[focus], phrasing.question.quoted(focus, focus + 1)
        yield Doubt(f"each {word}", f"the form lists each {quoted} and adds nothing up")


def _unspoken_measures(coverage: Coverage, parts: Parts) -> Iterator[Doubt]:
    """A number that no word names, or an adjective for which the form only counts."""
    phrasing, profiles = coverage.phrasing, coverage.phrasing.vocabulary.profiles
    measures = sorted(p for p in parts.predicates if p.name in profiles.ordered)
    for predicate in measures:
        is_quantity = Kind.NUMBER in profiles.kinds[predicate.name]
        is_quantity &= predicate.name not in profiles.years | profiles.identifiers
        if is_quantity and coverage.evidence(predicate) == "none":
            yield Doubt(predicate.name, f"no word asks for {predicate.name}")
    if not measures and all(t.head is not Builtin.COUNT for t in phrasing.listed):
        for span in coverage.operator_phrases:
            word = phrasing.words[span.stop - 1]
            if word in DEGREES and not parts.operators.keys().isdisjoint(SUPERLATIVES):
                quoted = phrasing.question.quoted(span.stop - 1, span.stop)
                yield Doubt(word, f"nothing in the facts measures {quoted}")


def _unspoken_bridges(coverage: Coverage, form: Term, parts: Parts) -> Iterator[Doubt]:
    """A figure of something related, as a state's area for its city's, on no word's say."""
    if not parts.operators.keys().isdisjoint((*AGGREGATES, *SUPERLATIVES)):
        return
    for part in subterms(form):
        match part:
            case Op("exists", (Lam(Op("and", (Atom(), Atom())) as body),)):
                first, second = (a for a in conjuncts(body) if isinstance(a, Atom))
                for bridge, measure in ((first, second), (second, first)):
                    if _is_bridge(coverage, bridge) and _is_figure(coverage, measure):
                        key = " ∧ ".join(sorted((bridge.predicate, measure.predicate)))
                        yield Doubt(key, f"no word asks for {bridge.predicate}")


def _is_bridge(coverage: Coverage, atom: Atom) -> bool:
    schema, profiles = coverage.phrasing.vocabulary.schema, coverage.phrasing.vocabulary.profiles
    sorts = (schema.sort_of(a.value) for a in atom.arguments if isinstance(a, Const))
    return (
        not profiles.described.isdisjoint(sorts)
        and atom.predicate not in schema.event_roles | profiles.ordered
        and coverage.evidence(Predicate.of(atom)) == "none"
    )


def _is_figure(coverage: Coverage, atom: Atom) -> bool:
    is_answer = atom.arguments == (Var(0), Var(1))
    return is_answer and atom.predicate in coverage.phrasing.vocabulary.profiles.ordered


def _borrowed_measures(coverage: Coverage, form: Term) -> Iterator[Doubt]:
    """A ranking by the figure of one unspoken part, as of a book by its longest chapter."""
    roles = coverage.phrasing.vocabulary.schema.event_roles
    for part in subterms(form):
        match part:
            case Op(name, (_, Lam(Lam(Op("exists") as body)), _)) if name in SUPERLATIVES:
                used = Parts.of(body).predicates
                names = sorted(p.name for p in used)
                if all(p.arity > 1 for p in used) and roles.isdisjoint(names):
                    yield Doubt(" ∧ ".join(names), "the measure is that of something related")


def _ranked_identifiers(coverage: Coverage, form: Term) -> Iterator[Doubt]:
    """The biggest customer is not the one with the greatest id."""
    identifiers = coverage.phrasing.vocabulary.profiles.identifiers
    for part in subterms(form):
        match part:
            case Op(name, (_, Lam(Lam(Atom(measure))), *_)) if measure in identifiers:
                is_unspoken = coverage.evidence(Predicate(measure, 2)) != "all"
                if is_unspoken and name in (*AGGREGATES, *SUPERLATIVES):
                    yield Doubt(measure, f"{measure} only tells things apart")
