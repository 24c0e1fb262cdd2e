"""Reading another language word for word as English, so that the general lexicon applies to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain

from hybridsp.folding import fold
from hybridsp.lexicon.general import DEGREES, FUNCTION_WORDS, OPERATOR_WORDS, SHARED_WORDS
from hybridsp.lexicon.question import FIRM_MATCHES, GUESSED_MATCHES, Question, places_of
from hybridsp.lexicon.thesaurus import base, listed_words
from hybridsp.lexicon.tokens import Token

Glosses = Mapping[str, str]
"""An English word for each folded word of another language, or a compound's two halves."""

_LEAST_ENGLISH_SHARE = 0.2
_LEAST_OWN_SHARE = 0.2
_LEAST_KNOWN_SHARE = 0.4
_SHORTEST_STEM = 5
_LONGEST_ENDING = 2


def is_english(questions: Sequence[Question]) -> bool:
    """By their function words or, where they are terse, by the lexicon's other words."""
    words = [token.word for question in questions for token in question.tokens]
    closed = [word for word in words if word in FUNCTION_WORDS]
    own = sum(word not in SHARED_WORDS for word in closed)
    if len(closed) >= _LEAST_ENGLISH_SHARE * len(words) and own >= _LEAST_OWN_SHARE * len(closed):
        return True
    plain = [q.tokens[place].word for q in questions for place in unnamed(q)]
    telling = [word for word in plain if word not in SHARED_WORDS]
    known = set(map(base, {*FUNCTION_WORDS, *DEGREES, *OPERATOR_WORDS, *listed_words()}))
    return sum(base(word) in known for word in telling) >= _LEAST_KNOWN_SHARE * len(telling)


def unnamed(question: Question) -> list[int]:
    """The positions of the words outside the firmly linked constants."""
    named = places_of(m for m in question.mentions if m.match in FIRM_MATCHES)
    return [place for place in range(len(question.tokens)) if place not in named]


class Glossary:
    """A gloss is only a guess. A token keeps its own stem, under which training can correct it."""

    def __init__(self, glosses: Glosses) -> None:
        self.glosses = glosses

    def apply(self, question: Question) -> Question:
        if not self.glosses:
            return question
        free = unnamed(question)
        groups = [
            self._glossed(token) if place in free else [token]
            for place, token in enumerate(question.tokens)
        ]
        starts = [0, *accumulate(map(len, groups))]
        is_known = [any(token.foreign for token in group) for group in groups]
        mentions = (
            replace(m, start=starts[m.start], end=starts[m.end])
            for m in question.mentions
            # A word of the language is hardly a name misspelled.
            if m.match not in GUESSED_MATCHES or not all(is_known[m.start : m.end])
        )
        return Question(question.text, tuple(chain.from_iterable(groups)), tuple(mentions))

    def _glossed(self, token: Token) -> list[Token]:
        gloss = self._gloss(token.word)
        if gloss is None:
            return [token]
        first, _, second = gloss.partition(" ")
        if not second:
            return [token._replace(word=gloss, foreign=token.word)]
        # Folding can lengthen a word, as it does with ß.
        cut = sum(len(fold(token.text[:n])) < len(first) for n in range(len(token.text) - 1))
        return [
            self._half(first, token.text[:cut], token.start),
            self._half(second, token.text[cut:], token.start + cut),
        ]

    def _half(self, word: str, text: str, start: int) -> Token:
        gloss = self.glosses.get(word, word)
        return Token(text, word if " " in gloss else gloss, start, start + len(text), word)

    def _gloss(self, word: str) -> str | None:
        """That of the word, or else of the first word that differs only in its ending."""
        if word in self.glosses:
            return self.glosses[word]
        for cut in range(min(_LONGEST_ENDING, len(word) - _SHORTEST_STEM) + 1):
            start = word[: len(word) - cut]
            for known, gloss in self.glosses.items():
                if known.startswith(start) and len(known) <= len(start) + _LONGEST_ENDING:
                    return gloss
        return None
