"""The pieces that the verbaliser assembles: noun phrases, and the clauses that qualify a noun."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from hybridsp.notation.english.words import Speech, Word, conjugated, plural, with_article
from hybridsp.notation.syntax import listed

PROVISO = "given that"
"""Leads a clause that is not about the noun at all."""
_COPULAS = ("that is", "that are")
_MARKS_OF_A_CLAUSE = (" that ", " whose ", " which ", " with ")


class Phrase(NamedTuple):
    text: str
    is_plural: bool = False
    is_bare: bool = False
    """It says only that there is something, as "a number" does."""
    complement: str = ""
    """What may follow "is" in its place: "more than 5" for "a number that is more than 5"."""


class Clause(NamedTuple):
    """In two parts, so that clauses with the same lead can share it."""

    lead: str
    rest: str

    def __str__(self) -> str:
        return f"{self.lead} {self.rest}".strip()

    @property
    def is_copular(self) -> bool:
        return self.lead in _COPULAS


def be(is_plural: bool, is_negated: bool = False) -> str:
    return ("are" if is_plural else "is") + " not" * is_negated


def copular(complement: str, is_plural: bool, is_negated: bool = False) -> Clause:
    return Clause(f"that {be(is_plural)}", "not " * is_negated + complement)


def about_subject(word: Word, other: Phrase, is_plural: bool, is_negated: bool) -> Clause:
    """As in "that border Texas", "whose capital is Austin"."""
    if word.speech is not Speech.NOUN:
        return Clause(f"that {conjugated(word, is_plural, is_negated)}", other.text)
    if other.is_bare:
        return Clause("with", f"no {word.text}" if is_negated else with_article(word.text))
    if word.is_many:
        return Clause(f"whose {plural(word.text)}{' do not' * is_negated} include", other.text)
    return Clause(f"whose {word.text} {be(False, is_negated)}", other.complement or other.text)


def about_object(word: Word, other: Phrase, is_plural: bool, is_negated: bool) -> Clause:
    """As in "that the Snake flows through", "that is the capital of Texas"."""
    if word.speech is not Speech.NOUN:
        return Clause("that", f"{other.text} {conjugated(word, other.is_plural, is_negated)}")
    role = f"the {plural(word.text) if is_plural else word.text}"
    if word.is_many:
        role = plural(word.text) if is_plural else with_article(word.text)
    return copular(f"{role} of {other.text}", is_plural, is_negated)


def statement(word: Word, subject: Phrase, other: Phrase, is_negated: bool) -> str:
    """As in "Utah borders Idaho", "the capital of Texas is Austin"."""
    if word.speech is not Speech.NOUN:
        return f"{subject.text} {conjugated(word, subject.is_plural, is_negated)} {other.text}"
    if word.is_many:
        verb = "do not include" if is_negated else "include"
        return f"the {plural(word.text)} of {subject.text} {verb} {other.text}"
    complement = other.complement or other.text
    return f"the {word.text} of {subject.text} {be(False, is_negated)} {complement}"


def any_of(clauses: Sequence[Clause]) -> Clause:
    if len({clause.lead for clause in clauses}) == 1 and " not" not in clauses[0].lead:
        return Clause(clauses[0].lead, listed((clause.rest for clause in clauses), "or"))
    return Clause("", " or ".join(map(str, clauses)))


def qualified(head: str, clauses: Sequence[Clause]) -> str:
    """A noun with all its clauses. Long ones come last, so that nothing attaches inside them."""
    texts, proviso = [], ""
    for lead, group in groupby(sorted(clauses), key=lambda clause: clause.lead):
        rests = [clause.rest for clause in group]
        if lead == PROVISO:
            proviso = f" ({PROVISO} {listed(rests, 'and')})"
        elif not lead:
            texts += [f"({rest})" if clauses[1:] else rest for rest in rests]
        elif " not" not in lead and all(map(_is_simple, rests)):
            texts.append(str(Clause(lead, listed(rests, "and"))))
        else:
            texts += [str(Clause(lead, rest)) for rest in rests]
    texts.sort(key=len)
    for text in texts:
        lead = next((copula for copula in _COPULAS if text.startswith(f"{copula} ")), "")
        reduced = text[len(lead) + 1 :]
        if lead and _can_follow_a_noun(reduced) and (_is_simple(reduced) or not texts[1:]):
            head = f"{head} {reduced}"
            texts.remove(text)
            break
    return (f"{head} {' and '.join(texts)}" if texts else head) + proviso


def _is_simple(text: str) -> bool:
    return not any(mark in text for mark in (*_MARKS_OF_A_CLAUSE, " or "))


def _can_follow_a_noun(complement: str) -> bool:
    """As "located in Ohio" and "other than Ohio" can, but not "important" or "the capital of"."""
    first, *rest = complement.removeprefix("not ").split(" ")
    return len(rest) > 1 and (first.endswith(("ed", "en")) or first in ("other", "next", "in"))
