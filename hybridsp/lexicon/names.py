"""The names in a knowledge base, and the ways of writing one that leave it the same name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.arrays import Codes
from hybridsp.kb.dictionary import KIND_CODES
from hybridsp.lexicon.linking_words import ARTICLES
from hybridsp.lexicon.tokens import spaced_identifier, words
from hybridsp.logic.values import Entity, Kind, Value

MAX_NAME_WORDS = 20

_MAX_CODE_LENGTH = 12
_MAX_CATEGORIES = 300
_APOSTROPHES = str.maketrans("", "", "'’")
_TRAILING_NOTE = re.compile(r"(?<=\S)(?: ?[(\[][^()\[\]]*[)\]])+$")
_ARTICLE = re.compile(rf"^(?:{'|'.join(ARTICLES)}) |, (?:{'|'.join(ARTICLES)})$", re.IGNORECASE)


class Name(NamedTuple):
    value: Value
    spelling: str
    is_category: bool
    """Whether it is one of the few values of some property, as a genre or a colour is."""

    @property
    def expects_capital(self) -> bool:
        """A category is written in lower case as often as not: "rock albums by Queen"."""
        return not (self.is_category or self.spelling.islower())


def squash(text: str) -> str:
    """What "R2-D2", "r2d2" and "R2 D2" have in common."""
    return "".join(map(_squash_chunk, text.split()))


@lru_cache(maxsize=1 << 16)
def _squash_chunk(chunk: str) -> str:
    return "".join(words(chunk.translate(_APOSTROPHES)))


def short_forms(spelling: str) -> list[str]:
    """The name without its article, its closing note in brackets, or both."""
    bare = _TRAILING_NOTE.sub("", spelling) if spelling.endswith((")", "]")) else spelling
    forms = dict.fromkeys((bare, _ARTICLE.sub("", bare)))
    return [form for form in forms if form != spelling]


def spellings(kb: KnowledgeBase) -> Iterator[tuple[int, str]]:
    """Each label, alias and short text of the facts, with the code of what it names."""
    entities = kb.dictionary.decode(kb.entity_codes)
    for code, entity in zip(kb.entity_codes.tolist(), entities, strict=True):
        assert isinstance(entity, Entity)
        if label := kb.labels.get(entity):
            yield code, label
        elif kb.schema.sort_of(entity) not in kb.schema.events:
            yield code, spaced_identifier(entity.local_name)
        for alias in kb.aliases.get(entity, ()):
            yield code, alias
    codes = stated_codes(kb, Kind.TEXT)
    for code, text in zip(codes.tolist(), map(str, kb.dictionary.decode(codes)), strict=True):
        if text.count(" ") < MAX_NAME_WORDS:
            yield code, text


def stated_codes(kb: KnowledgeBase, kind: Kind) -> Codes:
    """The values of a kind that facts state. The dictionary also has those that forms brought."""
    stated = np.zeros(len(kb.dictionary.kinds), bool)
    for relation in kb.relations.values():
        for column in relation.columns:
            stated[column] = True
    return np.flatnonzero(stated & (kb.dictionary.kinds == KIND_CODES[kind]))


def category_codes(kb: KnowledgeBase) -> Codes:
    """The values of the properties that have few values, and repeat them."""
    found = [np.empty(0, np.int64)]
    for relation in kb.relations.values():
        distinct = np.flatnonzero(np.bincount(relation.columns[-1]))
        if len(distinct) <= min(len(relation) // 2, _MAX_CATEGORIES):
            found.append(distinct)
    return np.concatenate(found)


def key_owners(kb: KnowledgeBase) -> tuple[Codes, Codes]:
    """The texts of each property that never gives two entities the same one, and their owners."""
    kinds, pairs = kb.dictionary.kinds, [np.empty((2, 0), np.int64)]
    for relation in kb.relations.values():
        owners, texts = relation.columns[0], relation.columns[-1]
        if (kinds[texts] == KIND_CODES[Kind.TEXT]).all() and (np.bincount(texts) <= 1).all():
            pairs.append(np.stack([texts, owners])[:, kinds[owners] == KIND_CODES[Kind.ENTITY]])
    texts, owners = np.concatenate(pairs, axis=1)
    return texts, owners


def may_be_a_key(name: Name) -> bool:
    return isinstance(name.value, str) and len(name.value) <= _MAX_CODE_LENGTH
