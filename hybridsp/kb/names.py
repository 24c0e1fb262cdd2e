"""The labels and aliases of entities, and the search for values by name."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, time
from itertools import chain
from typing import TypeVar, cast

import numpy as np

from hybridsp.kb.arrays import Arrays, Codes, distinct, run_starts
from hybridsp.kb.dictionary import Dictionary, Values
from hybridsp.kb.texts import TextIndex, Texts
from hybridsp.logic.values import Entity, Kind, local_id

AnswerItem = str | int | float | bool
"""A value as an answer shows it."""

_FEW = 200  # codes for which array operations cost more than they save

T = TypeVar("T")


def name_key(name: str) -> str:
    """What is left of a name when letter case and word separators do not count."""
    folded = unicodedata.normalize("NFC", name).casefold()
    return " ".join(folded.replace("_", " ").replace(",", " ").split())


class EntityNames:
    """Labels and aliases by code. In bulk, read `label_texts` and `alias_texts` with `take`."""

    def __init__(self, dictionary: Dictionary, arrays: Arrays) -> None:
        self._dictionary = dictionary
        self.label_texts = Texts.unpack("labels", arrays)
        """By code; empty where there is no label."""
        self.alias_texts = Texts.unpack("aliases", arrays)
        self.alias_owners: Codes = arrays["aliases.owners"]
        """The entity of each of `alias_texts`, sorted."""
        self._shown: dict[int, AnswerItem] = {}

    @staticmethod
    def pack(
        size: int, labelled: Codes, labels: Sequence[str], aliases: Mapping[int, Sequence[str]]
    ) -> Arrays:
        by_code = np.full(size, "", object)
        by_code[labelled] = labels
        owners = sorted(aliases)
        counts = np.array([len(aliases[code]) for code in owners], np.int64)
        return {
            **Texts.pack("labels", by_code.tolist()),
            **Texts.pack("aliases", [alias for code in owners for alias in aliases[code]]),
            "aliases.owners": np.array(owners, np.int64).repeat(counts),
        }

    def label(self, code: int) -> str:
        return self.label_texts[code] if code < self._dictionary.stored else ""

    def aliases(self, code: int) -> list[str]:
        if not len(self.alias_owners):
            return []
        start, end = self.alias_owners.searchsorted([code, code + 1]).tolist()
        return [self.alias_texts[position] for position in range(start, end)]

    def labelled(self) -> Codes:
        return self.label_texts.filled()

    def aliased(self) -> Codes:
        return distinct(self.alias_owners)

    def show(self, code: int) -> AnswerItem:
        shown = self._shown.get(code)
        if shown is None:
            shown = self._shown[code] = self.label(code) or self._show_unlabelled(code)
        return shown

    def show_all(self, codes: Codes) -> list[AnswerItem]:
        if len(codes) <= _FEW or codes.max() >= self._dictionary.stored:
            return list(map(self.show, codes.tolist()))
        labels = self.label_texts.take(codes)
        if all(labels):
            return cast("list[AnswerItem]", labels)
        return [label or self.show(c) for label, c in zip(labels, codes.tolist(), strict=True)]

    def index_entities(self) -> Arrays:
        """The entries of the `TextIndex` that `named` searches."""
        entities, labelled = self._dictionary.of_kind(Kind.ENTITY), self.labelled()
        ids = self._dictionary.texts.take(entities)
        labels = self.label_texts.take(labelled)
        aliases = self.alias_texts.take(np.arange(len(self.alias_owners)))
        keys = map(name_key, chain(ids, map(local_id, ids), labels, aliases))
        codes = np.concatenate([entities, entities, labelled, self.alias_owners])
        entries = TextIndex.pack(keys, codes)
        return {"entries": entries[run_starts(entries)]}

    def named(self, text: str, index: TextIndex) -> list[Entity]:
        key = name_key(text)
        found = [self._dictionary.value(c) for c in index.candidates(key) if self._has_name(c, key)]
        return cast("list[Entity]", found)

    def _has_name(self, code: int, key: str) -> bool:
        identifier = self._dictionary.texts[code]
        if name_key(local_id(identifier)) == key:
            return True
        others = filter(None, (self.label(code), identifier, *self.aliases(code)))
        return key in map(name_key, others)

    def _show_unlabelled(self, code: int) -> AnswerItem:
        value = self._dictionary.value(code)
        if isinstance(value, Entity):
            return value.local_name
        return value.isoformat() if isinstance(value, date | time) else value


class ByEntity(Mapping[Entity, T]):
    """A view of what `EntityNames` holds by code. An entity with an empty item is not in it."""

    def __init__(
        self, dictionary: Dictionary, item: Callable[[int], T], codes: Callable[[], Codes]
    ) -> None:
        self._dictionary, self._item, self._codes = dictionary, item, codes

    def __getitem__(self, entity: Entity) -> T:
        code = self._dictionary.find(entity)
        if code is None or not (item := self._item(code)):
            raise KeyError(entity)
        return item

    def __iter__(self) -> Iterator[Entity]:
        return cast("Iterator[Entity]", iter(Values(self._dictionary, self._codes())))

    def __len__(self) -> int:
        return len(self._codes())


def index_texts(dictionary: Dictionary) -> Arrays:
    """The entries of the `TextIndex` that `texts_named` searches."""
    codes = dictionary.of_kind(Kind.TEXT)
    keys = (name_key(dictionary.texts[code]) for code in codes.tolist())
    return {"entries": TextIndex.pack(keys, codes)}


def texts_named(text: str, dictionary: Dictionary, index: TextIndex) -> list[str]:
    key = name_key(text)
    if not (codes := index.candidates(key)):
        return []
    found = map(dictionary.texts.__getitem__, codes)
    return sorted(candidate for candidate in found if name_key(candidate) == key)
