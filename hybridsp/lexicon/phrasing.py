"""A question's words by the part that they play, which is the same on any knowledge base."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from hybridsp.lexicon.general import (
    CHOICE_WORDS,
    DEGREES,
    FUNCTION_WORDS,
    OPENERS,
    OPERATOR_PHRASES,
    OPERATOR_WORDS,
    WORD_CLASSES,
    Phrase,
)
from hybridsp.lexicon.question import FIRM_MATCHES, GUESSED_MATCHES, Mention, Question
from hybridsp.lexicon.thesaurus import is_light, is_plural, is_verb
from hybridsp.lexicon.triggers import Source, Trigger, Triggers, best_source
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import ORDERED_KINDS

NAME, NUMBER, NOUN, PLURAL, VERB = "<name>", "<number>", "<noun>", "<plural>", "<verb>"
SUPERLATIVE, LIGHT, UNKNOWN, EDGE = "<superlative>", "<light>", "<unknown>", "<edge>"


class Asks(StrEnum):
    ANYTHING = "anything"
    TRUTH = "truth"
    CHOICE = "choice"
    NUMBER = "number"
    ENTITY = "entity"
    PERSON = "person"
    PLACE = "place"
    TIME = "time"


QUESTION_WORDS = {
    "how": Asks.NUMBER,
    "which": Asks.ENTITY,
    "what": Asks.ANYTHING,
    "whats": Asks.ANYTHING,
    "who": Asks.PERSON,
    "whom": Asks.PERSON,
    "whose": Asks.PERSON,
    "where": Asks.PLACE,
    "when": Asks.TIME,
}


class Phrasing:
    def __init__(self, question: Question, triggers: Triggers) -> None:
        self.question = question
        self.vocabulary = triggers.vocabulary
        self.words = tuple(token.word for token in question.tokens)
        self.listed = triggers.listed(question)
        self.suggestions: list[list[Trigger]] = [[] for _ in self.words]
        """For each word, the listed triggers of predicates that it is part of."""
        for trigger in self.listed:
            for place in range(trigger.start, trigger.end):
                if isinstance(trigger.head, Predicate):
                    self.suggestions[place].append(trigger)
        self.classes = [self._class(place) for place in range(len(self.words))]
        """A closed-class word stands for itself, and any other for its kind."""
        self.asks, self.opening = self._read_opening()
        self.focus = self._find_focus()
        """The position of the noun that says what is asked for, if there is one."""

    def class_at(self, place: int) -> str:
        return self.classes[place] if 0 <= place < len(self.classes) else EDGE

    def occurrences(self, phrases: Sequence[Phrase]) -> Iterator[range]:
        for start in range(len(self.words)):
            for phrase in phrases:
                if self.words[start : start + len(phrase)] == phrase:
                    yield range(start, start + len(phrase))

    def focus_predicates(self) -> list[Predicate]:
        """What the focus triggers for the best of its reasons."""
        triggers = [] if self.focus is None else self.suggestions[self.focus]
        best = best_source(trigger.source for trigger in triggers)
        return [t.head for t in triggers if t.source is best and isinstance(t.head, Predicate)]

    def is_meant(self, mention: Mention) -> bool:
        """Whether the words are surely a constant, if only part of its name or misspelled."""
        if mention.match not in GUESSED_MATCHES:
            return mention.match in FIRM_MATCHES
        has_capital = mention.start > 0 and self.question.tokens[mention.start].text.istitle()
        return has_capital or mention.end - mention.start > 1

    def is_a_class(self, place: int) -> bool:
        """Whether the word is the name of a class."""
        return bool(self.class_names(place))

    def class_names(self, place: int) -> set[str]:
        """Of the classes that the word names."""
        heads = (t.head for t in self.suggestions[place] if t.source is Source.NAME)
        return {head.name for head in heads if isinstance(head, Predicate) and head.arity == 1}

    def is_topic(self, place: int) -> bool:
        """Whether the word only repeats the name of the facts' file."""
        spans = (self.words[max(start, 0) : start + 2] for start in (place - 1, place))
        word = self.words[place]
        spellings = {word, word.removesuffix("s"), *map("".join, spans)}
        return not self.vocabulary.subject.isdisjoint(spellings)

    def _class(self, place: int) -> str:
        word = self.words[place]
        covering = [
            m
            for m in self.question.mentions
            if m.start <= place < m.end and m.match in FIRM_MATCHES
        ]
        sources = {trigger.source for trigger in self.suggestions[place]}
        is_operator = (word,) in OPERATOR_PHRASES or self._is_in_an_operator(place)
        is_closed = word in FUNCTION_WORDS or word in QUESTION_WORDS
        is_plain = is_closed and (not place or self.question.tokens[place].text.islower())
        if any(m.end - m.start > 1 for m in covering) or (
            covering and not is_plain and Source.NAME not in sources
        ):
            return NUMBER if covering[-1].sort.kind in ORDERED_KINDS else NAME
        if word in DEGREES:
            return f"<{DEGREES[word]}>"
        if word == "s" and self.words[place - 1] in QUESTION_WORDS:
            return "be"
        if is_closed or (is_operator and word in OPERATOR_WORDS and Source.NAME not in sources):
            return WORD_CLASSES.get(word, word)
        if self._is_a_noun_here(place):
            return PLURAL if is_plural(word) else NOUN
        if Source.NAME not in sources and (is_light(word) or self.is_topic(place)):
            return LIGHT
        if is_verb(word):
            return VERB
        if sources:
            return PLURAL if is_plural(word) else NOUN
        is_named = any(m.start <= place < m.end for m in self.question.mentions)
        return NAME if is_named else UNKNOWN

    def _class_sources(self, place: int) -> set[Source]:
        triggers = self.suggestions[place]
        return {t.source for t in triggers if isinstance(t.head, Predicate) and t.head.arity == 1}

    def _is_a_noun_here(self, place: int) -> bool:
        """As in "which paintings", "the value of", and "phones" in a file of `phone_specs`."""
        word = self.words[place]
        if self.is_a_class(place):
            return word.endswith(("ing", "ings")) and self.vocabulary.spells_a_class(word)
        if self.is_topic(place):
            return Source.PART in self._class_sources(place) and is_plural(word)
        is_part = any(trigger.source is Source.PART for trigger in self.suggestions[place])
        return is_part and not is_verb(word) and self.words[place + 1 : place + 2] == ("of",)

    def _is_in_an_operator(self, place: int) -> bool:
        return any(t.source is Source.GENERAL and t.start <= place < t.end for t in self.listed)

    def _read_opening(self) -> tuple[Asks, int]:
        """What the question asks for, and the position of the word that says so."""
        first, second = (*self.words, "")[:2]
        is_inverted = OPENERS.get(first) == "truth" or self.classes[0] == "do"
        if is_inverted and second not in ("you", "i"):  # "can you list" is a request
            offers_choice = not CHOICE_WORDS.isdisjoint(self.classes) and second != "there"
            is_bound = any(self.words[t.start] == "or" and t.end - t.start > 1 for t in self.listed)
            return Asks.CHOICE if offers_choice and not is_bound else Asks.TRUTH, 0
        for place, word in enumerate(self.words):
            follows_noun = self.class_at(place - 1) in (NOUN, PLURAL, UNKNOWN)
            if word in QUESTION_WORDS:
                is_early = all(c not in (NOUN, PLURAL) for c in self.classes[:place])
                if is_early or (word in ("how", "what") and not follows_noun):
                    return QUESTION_WORDS[word], place
        return Asks.ANYTHING, -1

    def _find_focus(self) -> int | None:
        if self.asks in (Asks.TRUTH, Asks.CHOICE):
            return None
        focus = None
        for place in range(self.opening + 1, len(self.words)):
            kind = self.classes[place]
            if kind in (NOUN, PLURAL, UNKNOWN) or (kind == VERB and self._is_used_as_noun(place)):
                focus = place
                if is_plural(self.words[place]) and self.class_at(place + 1) != "s":
                    break
            elif kind == "s" and focus is not None and self.asks is not Asks.ENTITY:
                focus = None  # "the owner's age" asks for an age
            elif focus is not None or kind in ("do", "have") or self._ends_subject(place):
                break
        return focus

    def _is_used_as_noun(self, place: int) -> bool:
        before = self.class_at(place - 1)
        return before in ("article", "s", "many") and not self.words[place].endswith("ed")

    def _ends_subject(self, place: int) -> bool:
        """In "who wrote" and "who is in", no noun says what is asked for."""
        kind, before = self.classes[place], self.class_at(place - 1)
        if kind in (VERB, LIGHT):
            is_first = place - 1 == self.opening or (
                before == "be" and self.words[place][-3:] == "ing"
            )
            return is_first and self.asks is Asks.PERSON
        return kind in ("in", "at", "from", "for", "by", "to") and before in ("be", NAME)
