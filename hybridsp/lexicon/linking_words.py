"""The word lists in `grammars/linking.toml`."""

import tomllib

from hybridsp.lexicon.general import FUNCTION_WORDS, OPERATOR_PHRASES
from hybridsp.resources import GRAMMARS

_LISTS = tomllib.loads((GRAMMARS / "linking.toml").read_text(encoding="utf-8"))

COMMON_WORDS = FUNCTION_WORDS.union(
    _LISTS["common_words"].split(), (phrase[0] for phrase in OPERATOR_PHRASES if len(phrase) == 1)
)
DETERMINERS = frozenset(_LISTS["determiners"].split())
ARTICLES = frozenset(_LISTS["articles"].split())
RANGE_JOINERS = frozenset(_LISTS["range_joiners"].split())
CURRENCIES = frozenset(_LISTS["currencies"].split())
MONEY_WORDS = CURRENCIES.union(_LISTS["money_words"].split())
SUFFIXES = {suffix: int(scale) for suffix, scale in _LISTS["suffixes"].items()}
UNITS: dict[str, list[str]] = _LISTS["units"]
