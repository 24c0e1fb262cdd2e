"""Numbers spelled out in English: "four", "twenty-one", "1.5 million"."""

from hybridsp.kb.literals import read_number

_UNITS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_BELOW_HUNDRED = {word: value for value, word in enumerate(_UNITS)} | {
    f"{tens} {_UNITS[unit]}" if unit else tens: 10 * count + unit
    for count, tens in enumerate(_TENS, 2)
    for unit in range(10)
}
_MAX_COUNT = 10**15
_MULTIPLIERS = {"a": 1, "half a": 0.5, "a quarter of a": 0.25}
SCALES = {
    "trillion": 10**12,
    "billion": 10**9,
    "million": 10**6,
    "thousand": 1000,
    "hundred": 100,
    "dozen": 12,
}
_WORDS = frozenset(" ".join([*_BELOW_HUNDRED, *_MULTIPLIERS, *SCALES, "and"]).split())


def is_number_word(word: str) -> bool:
    """Whether a lower-case word can be part of a number."""
    return word in _WORDS or word[-1:].isdecimal()


def read_number_words(text: str) -> float | None:
    """The number that lower-case text spells, if it spells one."""
    for word, scale in SCALES.items():
        before, found, after = text.partition(f" {word}")
        if found:
            count = _MULTIPLIERS.get(before) or read_number(before) or read_number_words(before)
            rest = read_number_words(after.strip().removeprefix("and ")) if after else 0
            if count is None or rest is None or rest >= scale or abs(count) >= _MAX_COUNT:
                return None
            return round(count * scale) + rest
    if text.endswith(" and a half"):
        whole = text.removesuffix(" and a half")
        count = read_number(whole) or read_number_words(whole)
        return None if count is None else count + 0.5
    return _BELOW_HUNDRED.get(text.replace("-", " "))
