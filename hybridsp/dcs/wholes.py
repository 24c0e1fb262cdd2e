"""The features of a whole parse: how its root, its form and its answer suit the question."""

from collections.abc import Iterator

from hybridsp.dcs.attachments import idle_links, unranked_nouns
from hybridsp.dcs.grammar import Rule
from hybridsp.dcs.shapes import Shape, image
from hybridsp.dcs.world import AbstractWorld
from hybridsp.execution import Denotation
from hybridsp.lexicon.coverage import Coverage, Parts
from hybridsp.lexicon.general import CHOICE_WORDS, FUNCTION_WORDS, OPERATOR_PHRASES, OPERATOR_WORDS
from hybridsp.lexicon.phrasing import Asks, Phrasing
from hybridsp.lexicon.thesaurus import is_plural
from hybridsp.logic.operators import SUPERLATIVES
from hybridsp.logic.terms import Term
from hybridsp.logic.values import Entity, Kind
from hybridsp.scoring import Feature


class RootFeatures:
    """What the start of a question says about its answer."""

    def __init__(self, phrasing: Phrasing, world: AbstractWorld) -> None:
        self._phrasing = phrasing
        self._world = world
        self._first_content = next(filter(_is_content, phrasing.words), "")
        self._focus_sorts = self._sorts_of_focus()

    def __call__(self, root: Shape, anchor: int) -> Iterator[Feature]:
        phrasing, sorts = self._phrasing, self._world.sorts(root.sorts)
        is_truth = root.label == Rule.TRUTH
        kind = "truth" if is_truth else Kind.ENTITY if root.sorts & self._world.things else None
        name = "truth" if is_truth else " ".join(sort.name for sort in sorts)
        yield "Asks", phrasing.asks, kind or sorts[0].kind
        if phrasing.asks is Asks.PERSON and self._world.people and not is_truth:
            is_other = root.sorts & self._world.entities & ~self._world.people
            yield "Who", "things" if is_other else "people or values"
        yield "OpeningSort", phrasing.question.phrase(0, 2), name
        yield "FirstWordSort", phrasing.words[0], name
        yield "FocusSort", self._first_content, name
        yield "Anchor", self._place_of(anchor), "truth" if is_truth else root.category
        if self._focus_sorts and not is_truth and root.category != "count":
            yield "Focus", "lost" if root.sorts & ~self._focus_sorts else "kept"
            if not root.sorts & self._focus_sorts:
                yield "Focus", "missed"

    def _place_of(self, anchor: int) -> str:
        focus = self._phrasing.focus
        if focus is None:
            return self._phrasing.classes[anchor]
        return "focus" if anchor == focus else "before" if anchor < focus else "after"

    def _sorts_of_focus(self) -> int:
        world, sorts = self._world, 0
        for predicate in self._phrasing.focus_predicates():
            if predicate.arity == 1:
                sorts |= world.members(predicate)
            for step in world.steps(predicate)[1:] if predicate.arity == 2 else ():
                sorts |= image(step.pairs, world.anything)
        return sorts


def _is_content(word: str) -> bool:
    return not (word in FUNCTION_WORDS or word in OPERATOR_WORDS or (word,) in OPERATOR_PHRASES)


def outcome_features(coverage: Coverage, form: Term, denotation: Denotation) -> tuple[Feature, ...]:
    phrasing, parts = coverage.phrasing, Parts.of(form)
    size = _size(phrasing, denotation)
    focus = "" if phrasing.focus is None else phrasing.words[phrasing.focus]
    number = ("plural" if is_plural(focus) else "singular") if focus else "no focus"
    is_numeric = len(denotation) > 0 and type(next(iter(denotation))) in (int, float)
    features: list[Feature] = [
        ("Answer", "empty" if size == "zero" else size),
        ("Answer", size, phrasing.asks),
        ("Answer", size, number) if phrasing.asks is not Asks.NUMBER else ("Answer", "number"),
    ]
    if not CHOICE_WORDS.isdisjoint(phrasing.classes):
        features.append(("Answer", size, "or"))
    for place in coverage.left_out(parts, is_numeric=is_numeric):
        claim = coverage.claim(place)
        features += [("LeftOut", claim), ("LeftOut", claim, phrasing.classes[place])]
    features += [("Repeated",)] * coverage.repeats(parts)
    features += [("RanksOneThing",)] * parts.ranks_one_thing
    features += [("Outnamed",)] * coverage.outnamed(parts)
    features += [("UnrankedNoun",)] * unranked_nouns(phrasing, form, parts)
    features += [("IdleLink",)] * idle_links(form, parts)
    features += [("OutOfRange",)] * _numbers_out_of_range(phrasing, parts)
    for predicate in sorted(parts.predicates):
        features.append(("Evidence", coverage.evidence(predicate), str(predicate.arity)))
    return tuple(features)


def _numbers_out_of_range(phrasing: Phrasing, parts: Parts) -> int:
    """How many of the form's numbers suit none of its measures, as 50,000 suits no age."""
    if not parts.operators.keys().isdisjoint(("count", "sum", *SUPERLATIVES)):
        return 0
    profiles = phrasing.vocabulary.profiles
    measures = [p.name for p in parts.predicates if p.name in profiles.ordered]
    numbers = [value for value in parts.constants if isinstance(value, int | float) and value]
    return sum(not any(profiles.is_near(name, n) for name in measures) for n in numbers)


def _size(phrasing: Phrasing, denotation: Denotation) -> str:
    if len(denotation) != 1:
        return "many" if len(denotation) else "empty"
    (value,) = denotation
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Entity) and any(value in m.values for m in phrasing.question.mentions):
        return "echo"
    return "zero" if value == 0 else "one"
