"""Ranking the pooled candidates by a log-linear model over what each part makes of them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from hybridsp.hybrid.candidates import Candidate, Reading
from hybridsp.kb.schema import Schema
from hybridsp.lexicon import Question
from hybridsp.logic.sorts import infer_sorts
from hybridsp.logic.templates import question_type
from hybridsp.logic.terms import Term
from hybridsp.scoring import Feature, Weights, log_softmax

if TYPE_CHECKING:
    from hybridsp.neural.proposer import Assessment

Features = dict[Feature, float]

# No part is trusted so far that a lower probability than this would count against a form.
_LEAST_PROBABILITY = math.exp(-10)
_LEAST_ASSESSMENT = -25.0
_FEW = 10
_WEIGHT_OF_A_NOVICE = 0.03
_CHECKS: Features = {
    ("assessment",): 0.15,
    ("template",): 0.05,
    ("impossible",): -1.0,
    ("unexplained",): -0.2,
    ("unsaid",): -0.1,
    ("unasked",): -0.1,
}


def prior(proposers: Sequence[str]) -> Weights:
    """A lone proposer keeps its own probabilities. Several vote, the grammars more loudly."""
    if len(proposers) == 1:
        return Weights({("form", proposers[0]): 1.0})
    weights = Weights(_CHECKS)
    for name in proposers:
        is_grammar = name != "neural"
        # Two grammars spell one meaning differently, so then only their answers can agree.
        weights["form", name] = 0.2 if is_grammar and len(proposers) == 2 else 0.05
        weights["answer", name] = 0.35 if is_grammar else 0.05
    return weights


def trusted(weights: Weights, proposers: Sequence[str]) -> Weights:
    """The weights to parse with. The chart knows English from the start and the others do not, so
    until there are examples enough to fit the ranker, they only break its ties.
    """
    if "dcs" not in proposers or weights != prior(proposers):
        return weights
    others = {("answer", name): _WEIGHT_OF_A_NOVICE for name in proposers if name != "dcs"}
    return Weights([(("form", "dcs"), 1.0), *others.items()])


def describe(
    question: Question,
    candidates: Sequence[Candidate],
    proposers: Iterable[str],
    assessment: Assessment | None,
    schema: Schema | None,
) -> list[Features]:
    """The features of each candidate. The assessment is the network's, of these very forms."""
    described = [_answer_features(question, candidate, schema) for candidate in candidates]
    for name in proposers:
        # Proposers spell one meaning differently, so their agreement shows in the answers.
        support: dict[object, float] = defaultdict(float)
        shares = [_probability(candidate, name) for candidate in candidates]
        for candidate, share in zip(candidates, shares, strict=True):
            support[candidate.outcome] += share
        for features, candidate, share in zip(described, candidates, shares, strict=True):
            features["form", name] = _log(share)
            features["answer", name] = _log(support[candidate.outcome])
    if assessment:
        scored = zip(described, candidates, assessment.log_probabilities, strict=True)
        for features, candidate, log_probability in scored:
            type_ = question_type(candidate.form, schema.event_roles if schema else ())
            features["assessment",] = max(log_probability, _LEAST_ASSESSMENT)
            features["template",] = _log(assessment.types.get(type_, 0.0))
            features["mentions",] = _mention_disagreement(question, candidate.form, assessment)
    return described


def rank(
    candidates: Sequence[Candidate], features: Sequence[Mapping[Feature, float]], weights: Weights
) -> list[Reading]:
    """The answers, by the summed probability of the candidates that give them."""
    scores = list(map(weights.dot, features))
    ordered = sorted(zip(log_softmax(scores), candidates, strict=True), key=lambda pair: -pair[0])
    groups: dict[object, list[tuple[float, Candidate]]] = defaultdict(list)
    for log_probability, candidate in ordered:
        groups[candidate.outcome].append((math.exp(log_probability), candidate))
    readings = (
        Reading([candidate for _, candidate in group], min(sum(share for share, _ in group), 1.0))
        for group in groups.values()
    )
    return sorted(readings, key=lambda reading: -reading.confidence)


def choice_of(proposer: str, candidates: Iterable[Candidate]) -> Candidate | None:
    """What the proposer would answer alone."""
    own = [candidate for candidate in candidates if proposer in candidate.sources]
    features: list[Features] = [
        {("form", proposer): candidate.sources[proposer].log_probability} for candidate in own
    ]
    return rank(own, features, prior([proposer]))[0].best if own else None


def with_consensus_first(readings: list[Reading], candidates: Sequence[Candidate]) -> list[Reading]:
    """An answer that both grammars give gets half of all confidence, if it was ranked lower.

    The ranker is fitted on questions like the training ones. On longer or novel ones it trusts the
    network too much, while the grammars go on composing.
    """
    first, second = choice_of("dcs", candidates), choice_of("ccg", candidates)
    if not (first and second and first.outcome == second.outcome != readings[0].best.outcome):
        return readings
    mixed = (
        reading._replace(
            confidence=(reading.confidence + (reading.best.outcome == first.outcome)) / 2
        )
        for reading in readings
    )
    return sorted(mixed, key=lambda reading: -reading.confidence)


def _answer_features(question: Question, candidate: Candidate, schema: Schema | None) -> Features:
    """The size and kind of the answer, beside the words that open the question."""
    if candidate.denotation is None or schema is None:
        return {}
    impossible: Features = {("impossible",): float(infer_sorts(candidate.form, schema) is None)}
    if not (size := len(candidate.denotation)):
        return impossible | {("empty",): 1.0}
    opening = " ".join(token.stem for token in question.tokens[:2])
    number = "one" if size == 1 else "few" if size <= _FEW else "many"
    kind = schema.sort_of(next(iter(candidate.denotation))).kind
    return impossible | dict.fromkeys(
        [("size", number), ("size", opening, number), ("kind", opening, str(kind))], 1.0
    )


def _mention_disagreement(question: Question, form: Term, assessment: Assessment) -> float:
    used = question.places_naming(form)
    return sum(abs((place in used) - p) for place, p in enumerate(assessment.mention_probabilities))


def _probability(candidate: Candidate, proposer: str) -> float:
    proposal = candidate.sources.get(proposer)
    return math.exp(proposal.log_probability) if proposal else 0.0


def _log(probability: float) -> float:
    return math.log(max(probability, _LEAST_PROBABILITY))
