"""The words by which a question leans on the one before: openers, pronouns, demonstratives."""

import tomllib
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from hybridsp.lexicon import Match, Question, Token
from hybridsp.lexicon.general import FUNCTION_WORDS
from hybridsp.lexicon.question import places_of
from hybridsp.resources import GRAMMARS

_WORDS = tomllib.loads((GRAMMARS / "follow_ups.toml").read_text(encoding="utf-8"))
_OPENERS = sorted((opener.split() for opener in _WORDS["openers"]), key=len, reverse=True)
_QUESTION_WORDS, _BINDERS, _BE = (
    frozenset(_WORDS[key].split()) for key in ("question_words", "binders", "forms_of_be")
)
_PRONOUNS, _POSSESSIVES, _DEMONSTRATIVES, _SUBSTITUTES = (
    {word: number == "plural" for number, words in _WORDS[key].items() for word in words.split()}
    for key in ("pronouns", "possessives", "demonstratives", "substitutes")
)
_MAX_WORDS_OF_A_NOUN = 3

PERSON_NOUNS = frozenset(_WORDS["person_nouns"].split())
AGENT_SUFFIXES = tuple(_WORDS["agent_suffixes"])


class Role(Enum):
    OBJECT = auto()  # it, those, that one
    OWNER = auto()  # its
    PLACE = auto()  # there
    DETERMINER = auto()  # "that", before a noun
    CHOICE = auto()  # "of them" in "which of them", or "one" in "which one"
    UNSPOKEN = auto()  # nothing, at the end of "what is the capital?"


class Reference(NamedTuple):
    start: int
    end: int
    """`[start, end)` in tokens."""
    role: Role
    is_plural: bool = False
    may_be_bound: bool = False
    """It could also stand for something earlier in its own question."""

    def filled(self, question: Question, name: str) -> tuple[str, range]:
        """The question without its openers and with a name in this place; where the name is."""
        tokens, text = question.tokens, question.text
        first = tokens[self.start].start if self.start < self.end else tokens[-1].end
        before = text[tokens[min(opening(question), self.start)].start : first]
        before += {Role.PLACE: "in ", Role.UNSPOKEN: " of "}.get(self.role, "")
        after = text[tokens[self.end - 1].end :]
        if self.role is Role.OWNER and _is_a_noun(tokens[self.end :]):
            before += f"the {text[tokens[self.end].start : tokens[-1].end]} of "
            after = text[tokens[-1].end :]
        elif self.role is Role.OWNER:
            after = f"'s{after}"
        return before + name + after, range(len(before), len(before) + len(name))


def opening(question: Question) -> int:
    """How many words only announce a follow-up. At least one word is always left."""
    words, place = [token.word for token in question.tokens], 0
    while opener := next((o for o in _OPENERS if words[place : place + len(o)] == o), None):
        if place + len(opener) == len(words):
            break
        place += len(opener)
    return place


def is_fragment(question: Question) -> bool:
    """As "Ohio" and "the smallest" are, once the openers are gone."""
    return question.tokens[opening(question)].word not in _QUESTION_WORDS


def find_reference(question: Question) -> Reference | None:
    if any(token.foreign for token in question.tokens):  # glosses are too rough to tell pronouns by
        return None
    named = places_of(m for m in question.mentions if m.match in (Match.EXACT, Match.CASELESS))
    found = (_reference_at(question, at) for at in range(len(question.tokens)) if at not in named)
    return next(filter(None, found), None)


def _reference_at(question: Question, place: int) -> Reference | None:
    words = ["", *(token.word for token in question.tokens), "", ""]
    before, word, after, further = words[place : place + 4]
    is_noun_next = bool(after) and after not in FUNCTION_WORDS
    may_be_bound = not _BINDERS.isdisjoint(words[3:place])
    if word == "of" and (_PRONOUNS.get(after) or _DEMONSTRATIVES.get(after)):
        if before in ("which", "many", "any", "one") or before.endswith("st"):
            is_bare = after in _PRONOUNS or not (further and question.tokens[place + 2].is_plural)
            return Reference(place, place + 2, Role.CHOICE, True) if is_bare else None
    elif word in _SUBSTITUTES and after != "of" and (before == "which" or before.endswith("st")):
        return Reference(place, place + 1, Role.CHOICE, True)
    elif word in _POSSESSIVES and (is_noun_next or word not in _PRONOUNS):
        return Reference(place, place + 1, Role.OWNER, _POSSESSIVES[word], may_be_bound)
    elif word == "there":
        is_place = _BE.isdisjoint((before, after))
        return Reference(place, place + 1, Role.PLACE, False, may_be_bound) if is_place else None
    elif word in _PRONOUNS:
        return Reference(place, place + 1, Role.OBJECT, _PRONOUNS[word], may_be_bound)
    elif word in _DEMONSTRATIVES and not _opens_a_clause(question, place):
        role = Role.DETERMINER if is_noun_next else Role.OBJECT
        return Reference(place, place + 1 + (after in _SUBSTITUTES), role, _DEMONSTRATIVES[word])
    return None


def _opens_a_clause(question: Question, place: int) -> bool:
    """As "that" does in "the state that borders Utah"."""
    tokens = question.tokens
    if tokens[place].word != "that" or not place or place == len(tokens) - 1:
        return False
    before = tokens[place - 1]
    if before.word in FUNCTION_WORDS:
        return before.word in (*_SUBSTITUTES, *_DEMONSTRATIVES, "all", "anything", "something")
    return place < len(tokens) - 2 or tokens[place + 1].is_plural


def _is_a_noun(tokens: Sequence[Token]) -> bool:
    """A guess that takes "highest point", but not "capital located" or "capital in Utah"."""
    is_plain = all(token.text.islower() and token.word not in FUNCTION_WORDS for token in tokens)
    return is_plain and 0 < len(tokens) <= _MAX_WORDS_OF_A_NOUN and tokens[-1].word[-2:] != "ed"
