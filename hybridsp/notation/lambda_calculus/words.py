"""The words and signs of the lambda notation, which its reader and its writer share."""

from hybridsp.logic.operators import SUPERLATIVES, VALUED

QUANTIFIERS = ("every", "some", "no", "most")
OPERATOR_WORDS = frozenset({*VALUED, *SUPERLATIVES, *QUANTIFIERS})
"""Operators where they are called, and ordinary names elsewhere."""
KEYWORDS = frozenset({"lambda", "exists", "forall", "not", "true", "false"})

COMPARATORS = {"≤": "<=", "≥": ">=", "≠": "!="}
"""The ASCII spelling of each Unicode sign."""
SIGNS = {name: sign for sign, name in COMPARATORS.items()}
