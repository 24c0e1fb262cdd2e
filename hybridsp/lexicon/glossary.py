"""Reading another language word for word as English, so that the general lexicon applies to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from hybridsp.lexicon.general import FUNCTION_WORDS
from hybridsp.lexicon.question import FIRM_MATCHES, GUESSED_MATCHES, Question

Glosses = Mapping[str, str]
"""An English word for each folded word of another language."""

_LEAST_ENGLISH_SHARE = 0.2
_SHORTEST_STEM = 5
_LONGEST_ENDING = 2


def is_english(questions: Sequence[Question]) -> bool:
    words = [token.word for question in questions for token in question.tokens]
    return sum(word in FUNCTION_WORDS for word in words) >= _LEAST_ENGLISH_SHARE * len(words)


def unnamed(question: Question) -> list[int]:
    """The positions of the words that are surely no part of a constant."""
    firm = (m for m in question.mentions if m.match in FIRM_MATCHES)
    named = {place for mention in firm for place in range(mention.start, mention.end)}
    return [place for place in range(len(question.tokens)) if place not in named]


class Glossary:
    """A gloss is only a guess. A token keeps its own stem, under which training can correct it."""

    def __init__(self, glosses: Glosses) -> None:
        self.glosses = glosses

    def apply(self, question: Question) -> Question:
        if not self.glosses:
            return question
        tokens, glossed = list(question.tokens), set()
        for place in unnamed(question):
            if gloss := self._gloss(tokens[place].word):
                tokens[place] = tokens[place]._replace(word=gloss, foreign=tokens[place].word)
                glossed.add(place)
        # A word of the language is hardly a name misspelled.
        mentions = (
            m
            for m in question.mentions
            if m.match not in GUESSED_MATCHES or not glossed.issuperset(range(m.start, m.end))
        )
        return replace(question, tokens=tuple(tokens), mentions=tuple(mentions))

    def _gloss(self, word: str) -> str | None:
        """That of the word, or else of the nearest word that differs only in its ending."""
        if word in self.glosses:
            return self.glosses[word]
        for cut in range(_LONGEST_ENDING + 1):
            start = word[: len(word) - cut]
            for known, gloss in self.glosses.items() if len(start) >= _SHORTEST_STEM else ():
                if known.startswith(start) and len(known) <= len(start) + _LONGEST_ENDING:
                    return gloss
        return None
