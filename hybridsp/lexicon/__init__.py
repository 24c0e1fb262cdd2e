"""From raw text to what its words may mean: tokens, linked constants and triggered predicates."""

from hybridsp.lexicon.linker import Linker
from hybridsp.lexicon.question import Match, Mention, Question
from hybridsp.lexicon.tokens import Token, tokenize
from hybridsp.lexicon.triggers import Source, Trigger, Triggers

__all__ = [
    "Linker",
    "Match",
    "Mention",
    "Question",
    "Source",
    "Token",
    "Trigger",
    "Triggers",
    "tokenize",
]
