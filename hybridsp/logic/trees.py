"""DCS trees (Liang, Jordan and Klein): a predicate with an ordered list of edges to subtrees."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from hybridsp.logic.terms import Atom, Const


class Predicate(NamedTuple):
    """A predicate of the knowledge base. One name may be both a class and a property."""

    name: str
    arity: int

    @classmethod
    def of(cls, atom: Atom) -> "Predicate":
        return cls(atom.predicate, len(atom.arguments))

    def __str__(self) -> str:
        return f"{self.name}/{self.arity}"


class Builtin(Enum):
    """The domain-independent predicates. In the comments, capitals are sets made by Σ."""

    NULL = "null"  # holds of anything; the paper's ø
    COUNT = "count"  # (S, number)
    SUM = "sum"  # (S, value), over the last component of the members of S
    AVERAGE = "average"
    MIN = "min"
    MAX = "max"
    UNION = "union"  # (A, B, x): x is in A or in B
    LESS_THAN = "<"  # (a, b)
    AT_MOST = "<="
    GREATER_THAN = ">"
    AT_LEAST = ">="
    ARGMAX = "argmax"  # (S of member-degree pairs, winner, rank); the rank is 1 unless joined
    ARGMIN = "argmin"
    TOP = "top"  # (S of member-degree pairs, winner, k): fewer than k members beat the winner
    BOTTOM = "bottom"
    MORE = "more"  # (S of member-degree pairs, x, y): x has a greater degree than y
    LESS = "less"
    SOME = "some"  # (restrictor A, scope B)
    EVERY = "every"
    NO = "no"
    MOST = "most"


@dataclass(frozen=True)
class Join:
    """Component `parent` of the parent equals component `child` of the child, counting from 1."""

    parent: int
    child: int


@dataclass(frozen=True)
class Aggregate:
    """Σ: the parent is the set of all that the child can be."""


class Mark(Enum):
    """Sets a node aside, to take its scope at an `Execute` higher in the tree."""

    EXTRACT = "E"  # the child is null
    QUANTIFY = "Q"  # the child is a quantifier
    # The child is a superlative, a comparative, or a set that holds the degree. Or it is an
    # aggregate, which makes one degree of a member's many and passes it to its own C child.
    COMPARE = "C"


@dataclass(frozen=True)
class Execute:
    """X: process the child's marked nodes, numbered from 1 in pre-order, the first outermost."""

    columns: tuple[int, ...]


Relation = Join | Aggregate | Mark | Execute
Head = Predicate | Builtin | Const


class Edge(NamedTuple):
    relation: Relation
    child: "Tree"


class Tree(NamedTuple):
    head: Head
    edges: tuple[Edge, ...] = ()

    def attach(self, relation: Relation, child: "Tree") -> "Tree":
        return Tree(self.head, (*self.edges, Edge(relation, child)))


NULL = Tree(Builtin.NULL)
