"""The words of SPARQL that its reader and its writer share."""

AGGREGATE_WORDS = {"count": "count", "sum": "sum", "avg": "average", "min": "min", "max": "max"}
"""Each with its operator."""
WORD_FOR = {operator: word.upper() for word, operator in AGGREGATE_WORDS.items()}
