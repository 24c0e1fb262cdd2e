"""Which words go with which symbols, by IBM Model 1: the first guess at a CCG lexicon."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import TypeVar

Symbol = TypeVar("Symbol", bound=Hashable)

_ITERATIONS = 8
_NO_WORD = ""
# Added to each word's count, so that a rare word does not claim all the symbols around it.
_SMOOTHING = 1.0


def align(
    pairs: Sequence[tuple[Sequence[str], Sequence[Symbol]]],
) -> dict[tuple[str, Symbol], float]:
    """The probability of each symbol given each word, from sentences paired with their symbols."""
    translation: dict[tuple[str, Symbol], float] = defaultdict(lambda: 1.0)
    for _ in range(_ITERATIONS):
        counts: dict[tuple[str, Symbol], float] = defaultdict(float)
        totals: dict[str, float] = defaultdict(lambda: _SMOOTHING)
        for words, symbols in pairs:
            sources = [_NO_WORD, *words]
            for symbol in symbols:
                total = sum(translation[word, symbol] for word in sources)
                for word in sources:
                    share = translation[word, symbol] / total
                    counts[word, symbol] += share
                    totals[word] += share
        translation = {pair: count / totals[pair[0]] for pair, count in counts.items()}
    return {pair: probability for pair, probability in translation.items() if pair[0] != _NO_WORD}
