"""The evidence behind a parse, as plain data that the terminal, the page and notebooks all show."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from hybridsp.ccg.derivation import Derivation
from hybridsp.execution import Answer
from hybridsp.hybrid.alignment import Alignment, align, heads, mentioned
from hybridsp.hybrid.candidates import Candidate, Reading
from hybridsp.hybrid.drawing import Node, ccg_node, dcs_node, form_node, named
from hybridsp.hybrid.model import Model, Parse
from hybridsp.hybrid.support import supporting_facts
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon import Question
from hybridsp.logic.terms import Const, Term, constants
from hybridsp.logic.trees import Head, Predicate, Tree
from hybridsp.notation import write
from hybridsp.scoring import Feature

MAX_FACTS = 12
_MAX_REJECTED = 5
_MAX_REASONS = 3
# A feature that costs a form less than this, in log odds, is not why it lost.
_TELLING_COST = 0.25
_AGAINST = {
    "assessment": "the network finds it less likely",
    "template": "it is not the type of question that the network expects",
    "mentions": "its names are not those that the network sees in the question",
    "empty": "its answer is empty",
    "impossible": "it relates things that the facts never relate",
    "size": "its answer is of an unlikely size",
    "kind": "its answer is of an unlikely kind",
    "unexplained": "it leaves more words unexplained",
    "unsaid": "its wording lacks more of the question",
    "unasked": "its wording adds more to the question",
}


@dataclass(frozen=True)
class Words:
    """Words of the question, and what they stand for."""

    text: str
    start: int
    end: int
    """`[start, end)` character offsets."""
    meaning: str
    kind: str
    """`constant`, `predicate` or `operator`."""
    how: str


@dataclass(frozen=True)
class Fact:
    predicate: str
    arguments: Answer

    def __str__(self) -> str:
        return f"{self.predicate}({', '.join(map(str, self.arguments))})"


@dataclass(frozen=True)
class Loser:
    english: str
    reasons: list[str]


@dataclass(frozen=True)
class Explanation:
    english: str | None
    words: list[Words]
    unspoken: list[str]
    """The form's predicates that no word stands for."""
    passed_over: list[Words]
    """The other constants that words could have named."""
    probabilities: dict[str, float]
    """Of the answer, according to each proposer that reached it."""
    tree: Node | None
    """The form as a DCS tree, if it is one."""
    derivation: Node | None
    """The CCG parser's, if it reached the form."""
    facts: list[Fact]
    has_more_facts: bool
    runners_up: list[Loser]
    """One for each candidate after the first."""
    rejected: list[str]
    """Why other forms could not be run."""


def explain(parse: Parse, model: Model, k: int, excuses: Mapping[Term, str]) -> Explanation:
    """Of the best `k` readings. `excuses` are the caller's own reasons for demoting some forms."""
    question, kb, executor = parse.question, model.grounding.kb, model.grounding.executor
    rejected = [*dict.fromkeys(str(c.rejection) for c in parse.rejected)][:_MAX_REJECTED]
    readings = parse.readings[:k]
    used = set(constants(readings[0].best.form) if readings else ())
    passed_over = [
        _words(question, mentioned(m), kb) for m in question.mentions if used.isdisjoint(m.values)
    ]
    if not readings:
        return Explanation(None, [], [], passed_over, {}, None, None, [], False, [], rejected)
    best = readings[0].best
    aligned = align(question, best, model)
    unspoken = [h for h in heads(best.form) if all(h != a.head for a in aligned)]
    facts = supporting_facts(best.form, executor, MAX_FACTS + 1) if executor else []
    derivations = [proposal.derivation for proposal in best.sources.values()]
    words = [_words(question, alignment, kb) for alignment in aligned]
    meant = {*heads(best.form), *map(Const, used)}
    spoken = {a.head: w for a, w in zip(aligned, words, strict=True) if a.head in meant}
    contest = _Contest(parse, model, spoken)
    return Explanation(
        english=write(best.form, "english", kb),
        words=words,
        unspoken=[head.name for head in unspoken if isinstance(head, Predicate)],
        passed_over=passed_over,
        probabilities={name: round(p, 4) for name, p in _probabilities(readings[0]).items()},
        tree=_tree(best, kb),
        derivation=next((ccg_node(d, kb) for d in derivations if isinstance(d, Derivation)), None),
        facts=[Fact(f.predicate, [_shown(a, kb) for a in f.arguments]) for f in facts[:MAX_FACTS]],
        has_more_facts=len(facts) > MAX_FACTS,
        runners_up=[contest.loser(other, excuses.get(other.best.form)) for other in readings[1:]],
        rejected=rejected,
    )


class _Contest:
    """Sets each runner-up against the best reading."""

    def __init__(self, parse: Parse, model: Model, spoken: Mapping[Head, Words]) -> None:
        self._model = model
        self._spoken = spoken
        self._winner = parse.readings[0]
        self._inspection = model.grounding.inspect(parse.question)
        pooled = [candidate for reading in parse.readings for candidate in reading.candidates]
        self._features = dict(zip(pooled, model.describe(parse.question, pooled), strict=True))

    def loser(self, reading: Reading, excuse: str | None) -> Loser:
        form = reading.best.form
        reasons = [excuse] if excuse else [*self._faults(form)[:1], *self._costs(reading)]
        return Loser(
            write(form, "english", self._model.grounding.kb),
            [*dict.fromkeys(reasons)][:_MAX_REASONS] or ["fewer forms agree on its answer"],
        )

    def _faults(self, form: Term) -> list[str]:
        """What is doubtful about the form and not about the winner's, or else where they part."""
        faults = []
        if self._inspection:
            shared = set(self._inspection.doubts(self._winner.best.form))
            faults = [d.reason for d in self._inspection.doubts(form) if d not in shared]
        used = {*heads(form), *map(Const, constants(form))}
        dropped = (words for head, words in self._spoken.items() if head not in used)
        return faults + list(map(_dropping, dropped))

    def _costs(self, reading: Reading) -> Iterator[str]:
        """The ranker's features that count most against it."""
        own, best = self._features[reading.best], self._features[self._winner.best]
        costs = {
            feature: weight * (best.get(feature, 0.0) - own.get(feature, 0.0))
            for feature, weight in self._model.weights.items()
        }
        for feature in sorted(costs, key=costs.__getitem__, reverse=True):
            if costs[feature] >= _TELLING_COST:
                yield self._against(feature, reading)

    def _against(self, feature: Feature, reading: Reading) -> str:
        if feature[0] in ("form", "answer"):
            name = feature[1]
            own, best = (_probabilities(r).get(name, 0.0) for r in (reading, self._winner))
            if not own:
                return f"{name} did not propose it"
            share = "under 1%" if own < 0.01 else f"{own:.0%}"
            return f"{name} gives it {share}, and the best reading {best:.0%}"
        return _AGAINST[feature[0]]


def _dropping(words: Words) -> str:
    if words.text.casefold() == words.meaning.casefold():
        return f'it leaves out "{words.text}"'
    return f'it does not read "{words.text}" as {words.meaning}'


def _probabilities(reading: Reading) -> dict[str, float]:
    shares: dict[str, float] = {}
    for candidate in reading.candidates:
        for name, proposal in candidate.sources.items():
            shares[name] = shares.get(name, 0.0) + math.exp(proposal.log_probability)
    return dict(sorted(shares.items()))


def _words(question: Question, alignment: Alignment, kb: KnowledgeBase | None) -> Words:
    start, end = question.tokens[alignment.start].start, question.tokens[alignment.end - 1].end
    meaning, kind = named(alignment.head, kb)
    if isinstance(alignment.head, Const):  # which tells the state from the river
        meaning = write(alignment.head, "english", kb)
    return Words(question.text[start:end], start, end, meaning, kind, str(alignment.how))


def _tree(candidate: Candidate, kb: KnowledgeBase | None) -> Node | None:
    for proposal in candidate.sources.values():
        if isinstance(proposal.derivation, Tree):
            return dcs_node(proposal.derivation, kb)
    return form_node(candidate.form, kb)


def _shown(constant: Term, kb: KnowledgeBase | None) -> str | int | float | bool:
    assert isinstance(constant, Const)
    value = constant.value
    return value if isinstance(value, int | float) else named(constant, kb)[0]
