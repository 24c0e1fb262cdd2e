"""The words of a knowledge base's predicates, indexed by the English words that suggest them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

from rapidfuzz.distance import OSA

from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon.general import DIMENSIONS, FUNCTION_WORDS, OPPOSITE_DIMENSIONS, Phrase
from hybridsp.lexicon.profiles import Profiles
from hybridsp.lexicon.thesaurus import base, is_verb, relatives, root
from hybridsp.lexicon.tokens import identifier_words, stem
from hybridsp.logic.trees import Head, Predicate
from hybridsp.logic.values import Kind, Sort

_TELLING_PREFIX = 5
_SHORTEST_ABBREVIATION = 3
_MAX_SLIPS = 2
_COUNT_PREFIXES = ("num", "number", "no", "nr", "n")


class Vocabulary:
    def __init__(self, kb: KnowledgeBase) -> None:
        self.schema = kb.schema
        self.label = kb.label
        self.profiles = Profiles(kb)
        self.names: dict[Predicate, list[Phrase]] = {}
        self.stems: dict[Predicate, list[str]] = {}
        """Of the content words of each predicate's names."""
        files = [source for source in kb.sources if not isinstance(source, str)]
        self.subject = frozenset(word for file in files for word in identifier_words(file.stem))
        """The words of the files' names, which say what all the facts are about."""
        self._by_base: dict[str, list[Predicate]] = defaultdict(list)
        self._by_root: dict[str, list[Predicate]] = defaultdict(list)
        self._by_prefix: dict[str, list[Predicate]] = defaultdict(list)
        for predicate in self.profiles.predicates:
            spellings = (*kb.predicate_words.get(predicate.name, ()), predicate.name)
            names = [identifier_words(spelling) for spelling in spellings]
            self._add(predicate, names)
            # If every person is some club's member, "members" may just mean people.
            whole = self.profiles.range_class(predicate)
            if whole and len(names[0]) == 1 and not is_verb(names[0][0]):
                self._by_root[root(names[0][0])].append(whole)

    def containing(self, word: str) -> list[Predicate]:
        return self._by_base.get(base(word), [])

    def sharing_root(self, word: str) -> list[Predicate]:
        return self._by_root.get(root(word), [])

    def related_to(self, word: str) -> list[Predicate]:
        related = self._with_bases(relatives(word))
        return related + self._dated if {"date", "year"} <= relatives(word) else related

    def looking_like(self, word: str) -> list[Predicate]:
        """With a word that shares a long beginning, or is this one cut short, as `len` is."""
        lengths = range(_SHORTEST_ABBREVIATION, min(len(word), _TELLING_PREFIX) + 1)
        return [p for length in lengths for p in self._by_prefix.get(word[:length], ())]

    def spells_a_class(self, word: str) -> bool:
        """Whether the word, singular or plural, is a class's name and not just of its stem."""
        names = (name for p in self.containing(word) if p.arity == 1 for name in self.names[p])
        return any(" ".join(name).removesuffix("s") == word.removesuffix("s") for name in names)

    def respells(self, word: str, head: Head) -> bool:
        """Whether the word is one of the predicate's, spelled out, cut short or mistyped."""
        names = self.names.get(head, ()) if isinstance(head, Predicate) else ()
        return any(
            word.startswith(own) or own.startswith(word) or OSA.distance(word, own) <= _MAX_SLIPS
            for name in names
            for own in name
            if own not in FUNCTION_WORDS
        )

    def measures(
        self, adjective: str, *, opposite_too: bool, loosely: bool = False
    ) -> list[Predicate]:
        """Those that the adjective's own nouns name or, loosely, suggest."""
        found = self._measured_by(DIMENSIONS.get(adjective, ()), loosely=loosely)
        opposite = self._measured_by(OPPOSITE_DIMENSIONS.get(adjective, ()), loosely=loosely)
        return found + opposite if opposite_too else found

    def opposite_measures(self, adjective: str) -> frozenset[str]:
        """Those that fall as the adjective grows, as the date of birth does with "old"."""
        opposite = self._measured_by(OPPOSITE_DIMENSIONS.get(adjective, ()), loosely=True)
        return frozenset(predicate.name for predicate in opposite)

    def denoted(self, predicates: Iterable[Predicate]) -> set[Sort]:
        """The sorts of the classes' members and of the properties' values or, if labels, owners."""
        return {
            row[0] if (predicate.name, row[0]) in self.profiles.namings else row[-1]
            for predicate in predicates
            for row in self.schema.signatures[predicate]
        }

    @cached_property
    def people(self) -> frozenset[str]:
        """The names of the sorts that "who" asks for."""
        classes = [predicate for predicate in self.related_to("who") if predicate.arity == 1]
        return frozenset(sort.name for sort in self.denoted(classes))

    def is_verbal(self, predicate: Predicate) -> bool:
        """Whether its subject does it, as with `teaches`. `taught_by` is like `teacher`."""
        name = self.names.get(predicate, [()])[0]
        if not name or name[-1] == "by":
            return False
        return name[-1] in FUNCTION_WORDS or (is_verb(name[0]) and name[0].endswith(("s", "ed")))

    def _add(self, predicate: Predicate, names: list[Phrase]) -> None:
        contents = [tuple(word for word in name if word not in FUNCTION_WORDS) for name in names]
        # `is_vegan` is called "vegan", and `num_pages` "pages".
        pairs = zip(names, contents, strict=True)
        bare = [content for name, content in pairs if "name" not in name]
        bare += [name[1:] for name in names if name[:1] == name[1:2]]  # `order.order_id`
        bare += [content[1:] for content in contents if content and content[0] in _COUNT_PREFIXES]
        self.names[predicate] = [name for name in dict.fromkeys(names + bare) if name]
        own = list(dict.fromkeys(word for content in contents for word in content))
        self.stems[predicate] = list(map(stem, own))
        for word in own:
            self._by_base[base(word)].append(predicate)
            self._by_prefix[word[:_TELLING_PREFIX]].append(predicate)
        # A "builder" may be `built_by`, but is no `place_of_building`.
        leading = {word for name in names for word in takewhile("of".__ne__, name)}
        for word in filter(leading.__contains__, own):
            self._by_root[root(word)].append(predicate)

    def _with_bases(self, bases: Iterable[str]) -> list[Predicate]:
        return [predicate for key in sorted(bases) for predicate in self._by_base.get(key, ())]

    def _measured_by(self, nouns: Iterable[str], *, loosely: bool) -> list[Predicate]:
        found: list[Predicate] = []
        for noun in nouns:
            found += self.containing(noun)
            if loosely:
                found += self.related_to(noun) + self.looking_like(noun)
                found += self._dated if noun == "date" else []
        return [p for p in found if p.arity == 2 and p.name in self.profiles.ordered]

    @cached_property
    def _dated(self) -> list[Predicate]:
        """The properties that say when, whatever they are called."""
        profiles = self.profiles
        return [
            Predicate(name, 2)
            for name, kinds in profiles.kinds.items()
            if Kind.DATE in kinds or name in profiles.years
        ]
