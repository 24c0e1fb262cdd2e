"""Examples, the files that hold them, and the test of whether an answer is right."""

from hybridsp.data.answers import GoldAnswer
from hybridsp.data.example import Example
from hybridsp.data.lists import read_paraphrases, read_schema
from hybridsp.data.reading import read_answer, read_dialogues, read_examples, read_items
from hybridsp.kb.names import AnswerItem

__all__ = [
    "AnswerItem",
    "Example",
    "GoldAnswer",
    "read_answer",
    "read_dialogues",
    "read_examples",
    "read_items",
    "read_paraphrases",
    "read_schema",
]
