"""Numbers spelled out in English: "four", "twenty-one", "1.5 million"."""

from hybridsp.kb.loaders.literals import read_number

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
_SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}


def read_number_words(text: str) -> float | None:
    """The number that lower-case text spells, if it spells one."""
    for word, scale in _SCALES.items():
        before, found, after = text.partition(f" {word}")
        if found:
            count = 1 if before == "a" else read_number(before) or read_number_words(before)
            rest = read_number_words(after.strip().removeprefix("and ")) if after else 0
            return None if count is None or rest is None else round(count * scale) + rest
    return _BELOW_HUNDRED.get(text.replace("-", " "))
