"""Forms and relatives of English words, from `grammars/english_thesaurus.toml`."""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache

from hybridsp.lexicon.general import LIGHT_WORDS
from hybridsp.lexicon.tokens import has_plural_ending, stem
from hybridsp.resources import GRAMMARS

_THESAURUS = tomllib.loads((GRAMMARS / "english_thesaurus.toml").read_text(encoding="utf-8"))
_DERIVATIONAL_ENDING = re.compile(r"(?<=...)(?:er|or|ion|ant|ent|e)$")


def _lemmas(key: str) -> dict[str, str]:
    entries = [entry.split() for entry in _THESAURUS[key].split(",")]
    return {form: lemma for lemma, *forms in entries for form in forms}


_PAST_FORMS = _lemmas("irregular")
_PLURALS = _lemmas("irregular_plurals")
_VERBS = frozenset({*_THESAURUS["verbs"].split(), *_PAST_FORMS.values()})


@lru_cache(maxsize=1 << 16)
def base(word: str) -> str:
    """What a word's inflected forms share: "wrote" and "writes" have one base."""
    return stem(_PAST_FORMS.get(word) or _PLURALS.get(word, word))


def root(word: str) -> str:
    """What a word's derived forms share too: "wrote" and "writer" have one root."""
    return _DERIVATIONAL_ENDING.sub("", base(word))


def relatives(word: str) -> frozenset[str]:
    """The bases of the words that this one suggests."""
    return _relatives().get(base(word), frozenset())


def listed_words() -> set[str]:
    """Every word that it knows, as it is spelled there."""
    related = re.sub("#.*", "", _THESAURUS["related"]).replace(":", " ")
    return {*related.split(), *_VERBS, *LIGHT_WORDS}


def is_light(word: str) -> bool:
    """Whether it is a light word, in any inflection."""
    return not LIGHT_WORDS.isdisjoint(_uninflected(word))


def is_plural(word: str) -> bool:
    return word in _PLURALS or has_plural_ending(word)


def is_verb(word: str) -> bool:
    """A guess, good enough for a feature."""
    has_ending = word.endswith("ed") and stem(word) != word
    return has_ending or word in _PAST_FORMS or not _VERBS.isdisjoint(_uninflected(word))


@lru_cache(maxsize=1 << 16)
def _uninflected(word: str) -> frozenset[str]:
    """What the word may be an inflection of. A stem would take "location" for "locate"."""
    bare = re.sub("(?:s|ed|ing)$", "", word)
    if bare == word:
        return frozenset({word, _PAST_FORMS.get(word, word)})
    undoubled = re.sub(r"(.)\1$", r"\1", bare)
    return frozenset({word, bare, bare + "e", undoubled, re.sub("ie?$", "y", bare)})


@cache
def _relatives() -> dict[str, frozenset[str]]:
    related: dict[str, frozenset[str]] = defaultdict(frozenset)
    for line in _THESAURUS["related"].splitlines():
        synonyms, _, suggested = line.partition("#")[0].partition(":")
        for word in synonyms.split():
            related[base(word)] |= frozenset(map(base, f"{synonyms} {suggested}".split()))
    return dict(related)
