"""How the chart reached a tree. Only the derivations that finish are assembled into trees."""

from typing import NamedTuple

from hybridsp.dcs.grammar import Offer, Slot
from hybridsp.dcs.shapes import Shape, Step
from hybridsp.lexicon import Mention, Trigger
from hybridsp.scoring import Feature


class Leaf(NamedTuple):
    """A phrase, read as a constant or as a predicate."""

    source: Mention | Trigger
    features: tuple[Feature, ...]
    out: int = 1
    """For a binary predicate, the component that it denotes."""
    rank: int = 1
    is_cutoff: bool = False
    """Whether a superlative keeps all down to its rank, as "top 3" does, or only those at it."""
    kind_of: Step | None = None
    """For a constant used as a noun, as in "two vans", the step to the things of that kind."""


class Link(NamedTuple):
    """One way to put a child of some shape into a slot of a head of some shape."""

    slot: Slot
    offer: Offer
    side: str
    """Where the child's words lie: left or right of the head's, or the same words."""
    shape: Shape
    features: tuple[Feature, ...]
    """Those that the offer does not have alone."""


class Derivation(NamedTuple):
    score: float
    meaning: int
    """A hash of the tree that ignores the order of joins and whether a word triggered them."""
    shape: Shape
    start: int
    end: int
    anchor: int
    """The position of the word that the phrase is about: a noun rather than its operator."""
    step: Leaf | Link | None = None
    parts: tuple["Derivation", ...] = ()
    """Under a link, the head and the child."""
