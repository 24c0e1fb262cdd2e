"""Which misspellings to forgive. The shorter a word, the likelier that it is another name."""

import re

from rapidfuzz.distance import OSA, Indel

_DOUBLED = re.compile(r"(.)\1+")
_VOWEL = re.compile("[aeiouy]")
_ROMAN_NUMERAL = re.compile("[ivx]+")


def most_edits(word: str) -> int:
    """How far to look for the word that was meant."""
    if len(word) < 3 or not word.isalpha() or _ROMAN_NUMERAL.fullmatch(word):
        return 0
    return 1 if len(word) < 7 else 2


def is_slip_in_context(typed: str, known: str) -> bool:
    """For a word of a longer name, whose other words bear it out."""
    longest = max(len(typed), len(known))
    begins_alike = typed[0] == known[0] or typed[:2] == known[1::-1]
    is_near = OSA.distance(typed, known) <= (1 if longest < 9 else 2)
    return longest >= 4 and begins_alike and (is_near or _differ_in_doubling(typed, known))


def is_slip_alone(typed: str, known: str) -> bool:
    """Texas may be typed "Texsa", but France is not Frances, nor Iceland Ireland."""
    longest = max(len(typed), len(known))
    if longest < 5 or not is_slip_in_context(typed, known):
        return False
    if _differ_in_doubling(typed, known):
        return True
    if OSA.distance(typed, known) > 1:
        return longest >= 11
    if longest >= 8 or sorted(typed) == sorted(known):
        return True
    is_one_letter_more = Indel.distance(typed, known) == 1
    is_other_vowel = _VOWEL.sub("a", typed) == _VOWEL.sub("a", known)
    return longest == 7 and typed[-1] == known[-1] and (is_one_letter_more or is_other_vowel)


def _differ_in_doubling(typed: str, known: str) -> bool:
    return _DOUBLED.sub(r"\1", typed) == _DOUBLED.sub(r"\1", known)
