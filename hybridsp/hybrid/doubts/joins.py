"""Signs that a form has the question's names and relations, but joins them in another way."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from hybridsp.hybrid.doubts.doubt import LASTING, Doubt
from hybridsp.lexicon import Mention
from hybridsp.lexicon.coverage import Coverage, Parts
from hybridsp.lexicon.general import CHOICE_WORDS, FUNCTION_WORDS, LIKENESS_WORDS
from hybridsp.lexicon.phrasing import Phrasing
from hybridsp.lexicon.thesaurus import is_plural
from hybridsp.logic.operators import conjuncts, is_op
from hybridsp.logic.terms import Atom, Const, Free, Lam, Op, Term, apply, constants, fresh, subterms
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Kind, Sort

_BEFORE_A_NOUN = ("article", "any", "one", "possessive", "s", "which")
_QUANTITY_WORDS = ("quantity", "qty")


class _Binding(NamedTuple):
    operator: str
    """The one that takes the abstraction, if any does."""
    variable: Free
    body: Term

    @property
    def atoms(self) -> list[Atom]:
        atoms = (part for part in subterms(self.body) if isinstance(part, Atom))
        return [atom for atom in atoms if self.variable in atom.arguments]


def doubtful_joins(coverage: Coverage, form: Term, parts: Parts) -> Iterator[Doubt]:
    phrasing = coverage.phrasing
    for mention in coverage.mentions(parts):
        yield from _reversed_relations(phrasing, form, mention)
    for binding in _bindings(form):
        if binding.operator == "exists":
            yield from _common_neighbour(coverage, binding)
            yield from _narrow_scope(coverage, binding)
            yield from _either_for_both(phrasing, binding)
        elif binding.operator == "count":
            yield from _counted_records(phrasing, binding)


def is_one_of_some_names(formula: Term) -> bool:
    """As `x = a` and `x = a ∨ x = b` are."""
    match formula:
        case Op("or", choices):
            return all(map(is_one_of_some_names, choices))
        case Op("=", sides):
            is_variable = any(not side.children and not isinstance(side, Const) for side in sides)
            return is_variable and any(isinstance(side, Const) for side in sides)
    return False


def _bindings(term: Term, operator: str = "") -> Iterator[_Binding]:
    if isinstance(term, Lam):
        variable = fresh()
        body = apply(term, variable)
        yield _Binding(operator, variable, body)
        yield from _bindings(body)
    else:
        for child in term.children:
            yield from _bindings(child, term.operator if isinstance(term, Op) else "")


def _reversed_relations(phrasing: Phrasing, form: Term, mention: Mention) -> Iterator[Doubt]:
    """The name after "in" is the object of `located_in`, and that before "'s" of `parent_of`."""
    before = mention.start - 1 - (phrasing.class_at(mention.start - 1) == "article")
    preposition = phrasing.words[before] if before >= 0 else ""
    owned = None
    if phrasing.class_at(mention.end) == "s":
        preposition, owned = "of", phrasing.words[mention.end + 1 : mention.end + 2]
    if preposition not in FUNCTION_WORDS:
        return
    atoms = [a for a in subterms(form) if isinstance(a, Atom) and len(a.arguments) == 2]
    named = set(map(Const, mention.values))
    as_object = {atom.predicate for atom in atoms if atom.arguments[1] in named}
    for atom in atoms if not as_object else ():
        name = phrasing.vocabulary.names.get(Predicate.of(atom), [("",)])[0]
        is_said = name[-1:] == (preposition,) and owned in (None, name[-2:-1])
        if is_said and atom.arguments[0] in named:
            reason = f"the form may have {atom.predicate} the wrong way round"
            yield Doubt(f"{atom.predicate} reversed", reason)


def _common_neighbour(coverage: Coverage, binding: _Binding) -> Iterator[Doubt]:
    """A town is not on a river just because both are in one county."""
    phrasing = coverage.phrasing
    relations = [atom for atom in binding.atoms if len(atom.arguments) > 1]
    if len(relations) < 2 or any(atom.arguments[0] == binding.variable for atom in relations):
        return
    if not LIKENESS_WORDS.isdisjoint(phrasing.words) or _nouns(phrasing, binding):
        return
    names = sorted({atom.predicate for atom in relations})
    for atom in relations:
        if coverage.evidence(Predicate.of(atom)) == "none":
            yield Doubt(" ∧ ".join(names), f"no word asks for {atom.predicate}")


def _narrow_scope(coverage: Coverage, binding: _Binding) -> Iterator[Doubt]:
    """Whoever "bought A but not B", or "both A and B", need not have done so in one order."""
    phrasing = coverage.phrasing
    conditions = [c for c in conjuncts(binding.body) if c.free == {binding.variable}]
    conditions = [c for c in conditions if any(isinstance(v, Entity | str) for v in constants(c))]
    pair = next((pair for pair in combinations(conditions, 2) if _may_hold_apart(*pair)), None)
    if pair is None:
        return
    # "An order with A but not B" does speak of one, but "A orders and no B orders" does not.
    nouns, names = _nouns(phrasing, binding), coverage.mentions(Parts.of(Op("and", pair)))
    if len(nouns) == 1 and all(nouns[0] < name.start for name in names):
        return
    things = sorted(sort.name for sort in _sorts(phrasing, binding) if sort.kind is Kind.ENTITY)
    if things and not _is_determined(phrasing, binding):
        yield Doubt(LASTING, f"the form wants both conditions met by one member of {things[0]}")


def _may_hold_apart(first: Term, second: Term) -> bool:
    """Whether two conditions say the same of different names, or one denies what the other says."""
    return not Parts.of(first).predicates.keys().isdisjoint(Parts.of(second).predicates)


def _either_for_both(phrasing: Phrasing, binding: _Binding) -> Iterator[Doubt]:
    """Where a thing has one colour, "red and blue" means either. Not so if it has several."""
    if "and" not in phrasing.words or not CHOICE_WORDS.isdisjoint(phrasing.words):
        return
    choices = (c for c in conjuncts(binding.body) if is_op(c, "or"))
    if not any(map(is_one_of_some_names, choices)):
        return
    for atom in binding.atoms:
        is_object = atom.arguments[1:] == (binding.variable,)
        if is_object and not phrasing.vocabulary.profiles.is_single(Predicate.of(atom), 2):
            yield Doubt(f"either {atom.predicate}", 'the form takes "and" for "or"')


def _counted_records(phrasing: Phrasing, binding: _Binding) -> Iterator[Doubt]:
    """The answer to "how many Widgets were ordered" is not the number of orders."""
    counted = phrasing.opening + 2
    if phrasing.words[phrasing.opening : counted] != ("how", "many"):
        return
    vocabulary, sorts = phrasing.vocabulary, _sorts(phrasing, binding)
    things = [m for m in phrasing.question.mentions if m.start == counted and phrasing.is_meant(m)]
    if not (things and sorts and sorts <= vocabulary.schema.events) or _nouns(phrasing, binding):
        return
    has_quantities = any(map(vocabulary.containing, _QUANTITY_WORDS))
    if has_quantities or any(thing.sort in vocabulary.profiles.described for thing in things):
        name = min(sort.name for sort in sorts)
        quoted = phrasing.question.quoted(counted, counted + 1)
        yield Doubt(f"count {name}", f"the form counts {name}, not {quoted}")


def _nouns(phrasing: Phrasing, binding: _Binding) -> list[int]:
    """The positions of the nouns for the variable's class: "an order", but not "ordered"."""
    classes = {Predicate(sort.name, 1) for sort in _sorts(phrasing, binding)}
    return [
        place
        for place, word in enumerate(phrasing.words)
        if (is_plural(word) or phrasing.class_at(place - 1) in _BEFORE_A_NOUN)
        and not word.endswith("ed")
        and any(trigger.head in classes for trigger in phrasing.suggestions[place])
    ]


def _is_determined(phrasing: Phrasing, binding: _Binding) -> bool:
    """Whether something outside leaves the variable one value at most, so that scope is moot."""
    return any(
        isinstance(other, Free)
        and phrasing.vocabulary.profiles.is_single(Predicate.of(atom), place)
        for atom in binding.atoms
        if len(atom.arguments) == 2
        for place, other in ((1, atom.arguments[1]), (2, atom.arguments[0]))
        if other != binding.variable
    )


def _sorts(phrasing: Phrasing, binding: _Binding) -> set[Sort]:
    signatures = phrasing.vocabulary.schema.signatures
    allowed = [
        {row[atom.arguments.index(binding.variable)] for row in signatures[Predicate.of(atom)]}
        for atom in binding.atoms
    ]
    return set.intersection(*allowed) if allowed else set()
