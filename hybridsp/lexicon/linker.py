"""Entity linking: every span of a raw question that names a constant, under each of its sorts."""

from collections.abc import Iterable
from dataclasses import replace

from hybridsp.errors import QuestionError
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon.general import OPENERS
from hybridsp.lexicon.glossary import Glossary, Glosses
from hybridsp.lexicon.guessed_names import GuessedNames
from hybridsp.lexicon.literals import Literals
from hybridsp.lexicon.name_index import NameIndex
from hybridsp.lexicon.question import Match, Mention, Question
from hybridsp.lexicon.tokens import Token, tokenize
from hybridsp.lexicon.whole_names import WholeNames
from hybridsp.lexicon.wording import SchemaWords, Wording

MAX_QUESTION_WORDS = 50
MAX_QUESTION_CHARACTERS = 2_000

# Too doubtful to demote what lies inside them.
_WEAK_MATCHES = (Match.COMMON, Match.PARTIAL)
# These say how to read the values, or are doubted already.
_LASTING_MATCHES = (Match.YEAR, Match.PARTIAL, Match.TYPO)


class Linker:
    def __init__(self, kb: KnowledgeBase | None, glosses: Glosses | None = None) -> None:
        """With no knowledge base, only numbers, dates and times are linked."""
        self.glossary = Glossary(glosses or {})
        self._literals = Literals(kb)
        self._names = (NameIndex(kb), kb.schema, SchemaWords(kb)) if kb else None

    def link(self, text: str) -> Question:
        tokens = _question_tokens(text)
        mentions = list(self._literals.mentions(text, tokens))
        if self._names:
            index, schema, schema_words = self._names
            wording = Wording(text, tokens, schema_words)
            mentions[:0] = WholeNames(index, schema, wording).mentions()
            mentions += list(GuessedNames(index, schema, wording, mentions).mentions())
        marked = (_marked_if_nested(mention, mentions) for mention in mentions)
        return self.glossary.apply(Question(text, tokens, tuple(marked)))


def _question_tokens(text: str) -> tuple[Token, ...]:
    tokens = tokenize(text[: MAX_QUESTION_CHARACTERS + 1])
    if len(tokens) > MAX_QUESTION_WORDS or len(text) > MAX_QUESTION_CHARACTERS:
        raise QuestionError(
            f"the question is longer than the limit of {MAX_QUESTION_WORDS} words "
            f"or {MAX_QUESTION_CHARACTERS:,} characters"
        )
    if not tokens:
        raise QuestionError("the question is empty: it has no words")
    if OPENERS.get(tokens[0].word) == "truth" and tokens[1:] and tokens[1].start == tokens[0].end:
        return (tokens[0], *tokens[2:])  # "Isn't it?" asks the same as "Is it?"
    return tokens


def _marked_if_nested(mention: Mention, others: Iterable[Mention]) -> Mention:
    length = mention.end - mention.start
    is_nested = mention.match not in _LASTING_MATCHES and any(
        other.start <= mention.start and mention.end <= other.end
        for other in others
        if other.end - other.start > length and other.match not in _WEAK_MATCHES
    )
    return replace(mention, match=Match.NESTED) if is_nested else mention
