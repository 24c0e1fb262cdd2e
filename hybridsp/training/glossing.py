"""Guessing an English word for each word of questions in another language.

A multilingual sentence encoder places a content word near its translation. It places function words
all in one spot, so those are told apart by the embeddings that it starts from.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, compress, starmap
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from hybridsp.lexicon import Source, Triggers
from hybridsp.lexicon.general import (
    DEGREES,
    FUNCTION_WORDS,
    OPENERS,
    OPERATOR_PHRASES,
)
from hybridsp.lexicon.glossary import Glosses, unnamed
from hybridsp.lexicon.phrasing import QUESTION_WORDS
from hybridsp.lexicon.thesaurus import listed_words
from hybridsp.logic.trees import Builtin
from hybridsp.neural.pretrained import PretrainedEncoder, fetch
from hybridsp.neural.vocabulary import Vocabulary
from hybridsp.progress import log
from hybridsp.training.lessons import Lesson

MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_CLOSED = sorted(
    word for word in {*FUNCTION_WORDS, *QUESTION_WORDS} if len(word) > 1 or word == "a"
)
_LEAST_LIKENESS = 0.6
_LEAST_EMPTINESS = 0.55
_LEAD_OVER_EMPTINESS = 0.1
_LEAST_EMBEDDING_LIKENESS = 0.4
_LEAST_CLOSED_LIKENESS = 0.25
_SHARE_OF_A_COMMON_WORD = 0.03
_LEAST_LIKENESS_OF_A_NEGATION = 0.8
_MAX_SYNONYMS = 3
_IDLE_WORD = "so"
_PLAIN_NEGATIONS = {"no", "non", "not", "never", "without"}
_WORDLIKE = re.compile(r".+[aeiouy].+|[aeiouy]...+")
_NONSENSE = ("gurq", "vlopst", "eknu", "zwarfle", "ibbet", "thrund", "oosk", "plimet")
_WORD_START = "▁"


class _Guess(NamedTuple):
    likeness: float
    word: str


def glosses_for(lessons: Sequence[Lesson], triggers: Triggers) -> dict[str, str]:
    """A word that the encoder does not know, or that names a predicate as it is, gets none."""
    log.info("The questions are not English: glossing their words with %s", MULTILINGUAL_ENCODER)
    spellings = Counter(chain.from_iterable(_spellings(lesson, triggers) for lesson in lessons))
    counts: Counter[str] = Counter()
    usual: dict[str, str] = {}
    for (word, spelling), count in spellings.most_common():
        counts[word] += count
        usual.setdefault(word, spelling)
    if not usual:
        return {}
    common = [counts[word] >= _SHARE_OF_A_COMMON_WORD * len(lessons) for word in usual]
    found = _Translator(_english(triggers)).translate(list(usual.values()), common)
    glosses = _without_hubs({w: gloss for w, gloss in zip(usual, found, strict=True) if gloss})
    return glosses | dict(_openers(lessons, glosses, counts))


def _without_hubs(glosses: Glosses) -> dict[str, str]:
    """A content word that many unlike words are nearest to is near them by chance."""
    initials = Counter(gloss for gloss, _ in {(gloss, word[0]) for word, gloss in glosses.items()})
    return {w: g for w, g in glosses.items() if g in _CLOSED or initials[g] <= _MAX_SYNONYMS}


def _spellings(lesson: Lesson, triggers: Triggers) -> Iterator[tuple[str, str]]:
    """Each word as it is folded and as it is written, since the encoder minds case and accents."""
    question = lesson.question
    naming = (t for t in triggers.listed(question) if t.source in (Source.NAME, Source.PART))
    own = {place for trigger in naming for place in range(trigger.start, trigger.end)}
    for place in unnamed(question):
        token = question.tokens[place]
        if place not in own and token.word.isalpha():
            yield token.word, token.text if place else token.text.lower()


def _english(triggers: Triggers) -> list[str]:
    """The content words that mean something to the lexicon, or to these facts."""
    names = {word for own in triggers.vocabulary.names.values() for name in own for word in name}
    operators = {phrase[0] for phrase in OPERATOR_PHRASES if len(phrase) == 1}
    words = {*names, *map(_plural, names), *operators, *DEGREES, *listed_words(), "many", "much"}
    # Contractions and abbreviations are mere noise to the encoder, and a false "not" is costly.
    negations = {word for word in operators if Builtin.NO in OPERATOR_PHRASES[word,]}
    words -= {*_CLOSED, *(negations - _PLAIN_NEGATIONS)}
    return sorted(w for w in words if w.isalpha() and (w in negations or _WORDLIKE.fullmatch(w)))


def _plural(word: str) -> str:
    return f"{word[:-1]}ies" if word.endswith("y") else f"{word}s"


def _openers(
    lessons: Sequence[Lesson], glosses: Glosses, uses: Counter[str]
) -> Iterator[tuple[str, str]]:
    """The answers say what a first word asks for. German "was" opens no yes-or-no question."""
    kinds: dict[str, Counter[type]] = defaultdict(Counter)
    for lesson in lessons:
        if lesson.answer:
            kinds[lesson.question.tokens[0].word][lesson.answer.item_type] += 1
    for word, counts in kinds.items():
        gloss, (usual, _) = glosses.get(word), counts.most_common(1)[0]
        if usual is not bool and OPENERS.get(gloss or word) == "truth":
            yield word, "what"
        elif usual is float and gloss == _IDLE_WORD and 2 * counts.total() > uses[word]:
            yield word, "how"


class _Translator:
    def __init__(self, english: Sequence[str]) -> None:
        transformer, tokenizer = fetch(MULTILINGUAL_ENCODER)
        self._encoder = PretrainedEncoder(Vocabulary(tokenizer=tokenizer), transformer).eval()
        meanings = normalize(self._encoder.meanings(english))
        self._centre = meanings.mean(0)
        self._emptiness = normalize(self._meanings(_NONSENSE).mean(0), dim=0)
        meanings = normalize(meanings - self._centre)
        # An English word that means nothing to the encoder would attract all others that do not.
        is_known = meanings @ self._emptiness < _LEAST_EMPTINESS
        self._english, self._targets = list(compress(english, is_known)), meanings[is_known]

    def translate(self, words: Sequence[str], is_common: Sequence[bool]) -> list[str | None]:
        meanings = self._meanings(words)
        rows = zip(
            map(self._is_whole, words),
            is_common,
            (meanings @ self._emptiness).tolist(),
            _nearest(meanings @ self._targets.T, self._english),
            self._by_embedding(words, self._english),
            self._by_embedding(words, _CLOSED),
            strict=True,
        )
        return list(starmap(_choose, rows))

    def _meanings(self, words: Sequence[str]) -> Tensor:
        return normalize(normalize(self._encoder.meanings(words)) - self._centre)

    def _by_embedding(self, words: Sequence[str], english: Sequence[str]) -> list[_Guess]:
        whole = list(filter(self._is_whole, english))
        return _nearest(self._encoder.plain(words) @ self._encoder.plain(whole).T, whole)

    def _is_whole(self, word: str) -> bool:
        """Only a word of one piece has an embedding of its own. Function words are such."""
        pieces = self._encoder.tokenizer.encode(word, add_special_tokens=False).tokens
        return sum(piece != _WORD_START for piece in pieces) == 1


def _choose(
    is_whole: bool,
    is_common: bool,
    emptiness: float,
    by_meaning: _Guess,
    by_embedding: _Guess,
    closed: _Guess,
) -> str | None:
    if is_whole and closed.likeness >= max(by_embedding.likeness, _LEAST_CLOSED_LIKENESS):
        return closed.word
    least = (
        _LEAST_LIKENESS_OF_A_NEGATION if by_meaning.word in _PLAIN_NEGATIONS else _LEAST_LIKENESS
    )
    if by_meaning.likeness >= max(least, emptiness + _LEAD_OVER_EMPTINESS):
        return by_meaning.word
    if is_whole and by_embedding.likeness >= _LEAST_EMBEDDING_LIKENESS:
        return by_embedding.word
    return _IDLE_WORD if is_whole and is_common and emptiness >= _LEAST_EMPTINESS else None


def _nearest(likeness: Tensor, words: Sequence[str]) -> list[_Guess]:
    values, places = (part.tolist() for part in torch.max(likeness, dim=1))
    return [_Guess(value, words[place]) for value, place in zip(values, places, strict=True)]
