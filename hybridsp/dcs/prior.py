"""The weights that hold before any training on the user's examples."""

from functools import cache

from hybridsp.dcs.features import LEFT, RIGHT, SAME
from hybridsp.dcs.grammar import Rule
from hybridsp.dcs.shapes import Pending
from hybridsp.lexicon import Match, Source
from hybridsp.lexicon.phrasing import Asks
from hybridsp.logic.values import Kind
from hybridsp.resources import ENGLISH_WEIGHTS
from hybridsp.scoring import Feature, Weights

_TRUTHS: dict[Feature, float] = {
    ("Asks", asks, "truth"): 3.0 if asks is Asks.TRUTH else -4.0 for asks in Asks
}

PRIOR = Weights(
    {
        ("Source", "predicate", Source.NAME): 1.5,
        ("Source", "predicate", Source.PART): 0.5,
        ("Source", "predicate", Source.SIMILAR): 0.5,
        ("Source", "predicate", Source.RELATED): 0.0,
        ("Source", "predicate", Source.LOOKALIKE): 0.0,
        ("Source", "predicate", Source.OPEN): -1.5,
        ("Source", "operator", Source.NAME): 1.5,
        ("Source", "operator", Source.GENERAL): 1.0,
        ("Source", "operator", Source.OPPOSITE): 0.5,
        ("Source", "operator", Source.OPEN): -3.5,
        ("Source", "function word"): -2.0,
        ("Source", "class word"): -1.0,
        ("Evidence", "its class", "2"): -1.0,
        ("Source", "phrase"): 1.0,
        ("Source", "operator word"): -2.0,
        ("Match", Match.EXACT): 1.5,
        ("Match", Match.LITERAL): 1.0,
        ("Match", Match.YEAR): 1.0,
        ("Match", Match.KEY): 0.5,
        ("Match", Match.PARTIAL): 0.5,
        ("Match", Match.TYPO): 0.25,
        ("Match", Match.CASELESS): -1.0,
        ("Match", Match.COMMON): -2.0,
        ("Skip", "constant"): -2.0,
        ("Skip", "operator"): -2.0,
        ("Skip", "predicate"): -1.0,
        ("Skip", "content"): -0.5,
        ("Limit", "beside"): 2.0,
        ("Limit", "after a limit word"): 2.0,
        ("Limit", "in the focus"): 2.0,
        ("Limit", "before"): -1.0,
        ("Echo", "by"): 2.0,
        ("Echo", "in"): -1.0,
        ("RanksOneThing",): -7.0,
        ("OutOfRange",): -2.0,
        ("Outnamed",): -2.5,
        ("UnrankedNoun",): -2.5,
        ("IdleLink",): -2.0,
        ("Repeated",): -5.0,
        ("Rival", "mere value"): -2.0,
        ("Rival", "namesakes"): -3.0,
        ("Nominal", "singular"): -2.0,
        ("Answer", "echo", Asks.CHOICE): 3.0,
        ("TraceHit",): -1.0,
        ("TraceHit", "root"): -2.0,
        ("Unfilled",): -2.0,
        ("Redundant",): -2.0,
        ("Apposition", "plural"): -2.5,
        ("CountsWinners",): -2.0,
        ("Misscoped",): -3.0,
        ("Execute", Pending.HERE): -1.5,
        ("Execute", Pending.RISING): -1.0,
        ("Inverse",): -0.5,
        ("Inverse", Rule.FILL): -0.5,
        ("Incommensurate", Rule.FILL): -4.0,
        ("Incommensurate", Rule.THRESHOLD): -1.5,
        ("Incommensurate", Rule.STANDARD): -4.0,
        ("Other",): -1.0,
        ("Rel", Rule.FILL, LEFT): -0.5,
        ("Rel", Rule.BOTH, LEFT): -1.0,
        ("Rel", Rule.BOTH, RIGHT): -4.0,
        ("Rel", Rule.EITHER, RIGHT): -4.0,
        ("Rel", Rule.BOUND_COUNT, RIGHT): -0.5,
        ("Rel", Rule.COMPARE_COUNT, RIGHT): -0.5,
        ("Rel", Rule.RANK_COUNT, RIGHT): -0.5,
        ("Rel", Rule.RANK_TOTAL, RIGHT): -0.5,
        ("Rel", Rule.RANK_TOTAL, LEFT): -0.5,
        ("Rel", Rule.RANK_TOTAL, SAME): -2.0,
        ("Rel", Rule.SUMMARISE, LEFT): -2.0,
        ("Rel", Rule.ALTERNATIVE, LEFT): -4.0,
        ("Rel", Rule.AGGREGATE, LEFT): -1.0,
        ("Rel", Rule.QUANTIFY, LEFT): -2.0,
        ("Rel", Rule.RANK_COUNT, LEFT): -2.0,
        ("Rel", Rule.BOUND_COUNT, LEFT): -2.0,
        ("Rel", Rule.COMPARE_COUNT, LEFT): -2.0,
        ("Category", "sum how many"): -1.0,
        **_TRUTHS,
        ("Asks", Asks.NUMBER, Kind.NUMBER): 2.0,
        ("Asks", Asks.ENTITY, Kind.ENTITY): 1.0,
        ("Asks", Asks.PERSON, Kind.ENTITY): 1.0,
        ("Asks", Asks.PLACE, Kind.ENTITY): 1.0,
        ("Asks", Asks.TIME, Kind.ENTITY): -2.0,
        # "The manager of Ann", "Ann's manager" and "no manager" speak of the relation's object.
        ("TraceDirection", "of", RIGHT, "object"): 1.5,
        ("TraceDirection", "s", LEFT, "object"): 1.5,
        ("Relational", "object"): 0.5,
        ("Focus", "kept"): 1.0,
        ("Answer", "empty"): -1.5,
        ("Answer", "echo"): -1.0,
        ("LeftOut", "constant"): -1.0,
        ("LeftOut", "guessed constant"): -1.5,
        ("LeftOut", "operator"): -1.0,
        ("LeftOut", Source.NAME): -1.0,
    }
)
"""Chosen by reason, for any language. All other weights were learned, starting from these."""


@cache
def english_weights() -> Weights:
    """Of general features, learned from English questions about several knowledge bases."""
    return Weights.load(ENGLISH_WEIGHTS)
