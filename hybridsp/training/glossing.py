"""Making a glossary for the words of training questions that are not in English."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from hybridsp.errors import TrainingError
from hybridsp.folding import fold
from hybridsp.hybrid.model import Grounding
from hybridsp.lexicon import Source, Triggers
from hybridsp.lexicon.general import DEGREES, FUNCTION_WORDS, OPENERS, OPERATOR_PHRASES
from hybridsp.lexicon.glossary import Glosses, unnamed
from hybridsp.lexicon.phrasing import QUESTION_WORDS
from hybridsp.lexicon.thesaurus import base, listed_words
from hybridsp.logic.trees import Builtin
from hybridsp.neural.translation import Guess, Translator
from hybridsp.progress import log
from hybridsp.training.lessons import Lesson

_CLOSED = sorted(w for w in {*FUNCTION_WORDS, *QUESTION_WORDS} if len(w) > 1 or w == "a")
_IDLE_WORD = "so"
_SHARE_OF_A_COMMON_WORD = 0.03
_PLAIN_NEGATIONS = {"no", "non", "not", "never", "without"}
_LIKENESS_OF_A_SURE_GUESS = 0.78
_UMLAUTS = {"ae": "ä", "oe": "ö", "ue": "ü"}
_MAX_SYNONYMS = 3
_SHORTEST_HALF = 4
_WORDLIKE = re.compile(r".+[aeiouy].+|[aeiouy]...+")


def glossed(grounding: Grounding, lessons: Sequence[Lesson]) -> tuple[Grounding, list[Lesson]]:
    """Both with a glossary of the lessons' words, or as they are if the encoder cannot be had."""
    assert grounding.triggers
    try:
        glosses = glosses_for(lessons, grounding.triggers)
    except TrainingError as error:
        cause = str(error).splitlines()[0]
        log.warning("The words must be learned with no glosses, and so less well: %s", cause)
        return grounding, list(lessons)
    grounding = Grounding(grounding.kb, grounding.prototypes, glosses)
    apply = grounding.linker.glossary.apply
    return grounding, [replace(lesson, question=apply(lesson.question)) for lesson in lessons]


def glosses_for(lessons: Sequence[Lesson], triggers: Triggers) -> dict[str, str]:
    """A word that the encoder does not know gets none."""
    log.info("The questions are not English: glossing their words")
    spellings = Counter(chain.from_iterable(_spellings(lesson, triggers) for lesson in lessons))
    uses: Counter[str] = Counter()
    usual: dict[str, str] = {}
    for (word, spelling), count in spellings.most_common():
        uses[word] += count
        usual.setdefault(word, spelling)
    compounds = {word: halves for word in usual if (halves := _halves(usual[word], usual))}
    usual = {fold(half): half for halves in compounds.values() for half in halves} | usual
    common = {word for word in uses if uses[word] >= _SHARE_OF_A_COMMON_WORD * len(lessons)}
    names = {word for own in triggers.vocabulary.names.values() for name in own for word in name}
    guesses = _translated(usual, common, Translator(_content_words(names), _CLOSED))
    # The schema's words stand for themselves, or they would take the gloss of a like word.
    glosses = {word: word for word in sorted(names - FUNCTION_WORDS)}
    glosses |= {word: guess.word for word, guess in guesses.items() if word not in glosses}
    for word, halves in compounds.items():
        if _is_better_split(guesses.get(word), [glosses.get(fold(half)) for half in halves]):
            glosses[word] = " ".join(map(fold, halves))
    return glosses | dict(_openers(lessons, glosses, uses))


def _spellings(lesson: Lesson, triggers: Triggers) -> Iterator[tuple[str, str]]:
    """Each word as it is folded and as it is written, since the encoder minds case and accents."""
    question = lesson.question
    naming = (t for t in triggers.listed(question) if t.source in (Source.NAME, Source.PART))
    own = {place for trigger in naming for place in range(trigger.start, trigger.end)}
    for place in unnamed(question):
        token = question.tokens[place]
        if place not in own and not any(map(str.isdigit, token.word)):
            yield token.word, token.text if place else token.text.lower()


def _halves(spelling: str, known: Container[str]) -> tuple[str, str] | None:
    """Of a compound, one half of which is a word of the questions. An "s" may join the two."""
    splits = []
    for cut in range(_SHORTEST_HALF, len(spelling) - _SHORTEST_HALF + 1):
        first, second = spelling[:cut], spelling[cut:]
        if fold(first) in known and fold(second) not in known:
            second = second.removeprefix("s")
        letters = sum(len(half) for half in (first, second) if fold(half) in known)
        if letters and len(second) >= _SHORTEST_HALF:
            splits.append((letters, first, second.capitalize() if spelling.istitle() else second))
    return max(splits)[1:] if splits else None


def _is_better_split(whole: Guess | None, halves: Sequence[str | None]) -> bool:
    """Two glosses say more than a doubtful one, or than one that is just a half's."""
    if whole and base(whole.word) in map(base, filter(None, halves)):
        return True
    return all(halves) and not (whole and _is_sure(whole))


def _translated(
    spellings: Mapping[str, str], common: Container[str], translator: Translator
) -> dict[str, Guess]:
    tried = sorted({other for typed in spellings.values() for other in _respellings(typed)})
    translations = dict(zip(tried, translator.translate(tried), strict=True))
    guesses = {}
    for word, typed in spellings.items():
        guess, is_empty = translations[typed]
        if is_empty and word in common:
            guess = Guess(1.0, _IDLE_WORD)
        elif guess is None or guess.word not in _CLOSED:
            others = (translations[other].guess for other in _respellings(typed))
            guess = max(filter(_is_sure, filter(None, others)), default=guess)
        if guess:
            guesses[word] = guess
    return _trusted(guesses)


def _respellings(typed: str) -> set[str]:
    """The encoder needs the capitals and umlauts that many people do not type."""
    dotted = re.sub("[aou]e", lambda pair: _UMLAUTS[pair[0]], typed)
    return {
        form for w in (typed, dotted, dotted.replace("ss", "ß")) for form in (w, w.capitalize())
    }


def _trusted(guesses: Mapping[str, Guess]) -> dict[str, Guess]:
    """A false "not" is costly, and a word that many unlike words are near is so by chance."""
    initials = Counter(gloss for gloss, _ in {(g.word, word[:1]) for word, g in guesses.items()})
    hubs = {gloss for gloss, count in initials.items() if count > _MAX_SYNONYMS}
    suspects = hubs.difference(_CLOSED) | _PLAIN_NEGATIONS
    return {word: g for word, g in guesses.items() if g.word not in suspects or _is_sure(g)}


def _is_sure(guess: Guess) -> bool:
    return guess.likeness >= _LIKENESS_OF_A_SURE_GUESS


def _content_words(names: set[str]) -> list[str]:
    """Those that mean something to the lexicon, or are in the predicates' names."""
    plurals = {f"{word[:-1]}ies" if word.endswith("y") else f"{word}s" for word in names}
    operators = {phrase[0] for phrase in OPERATOR_PHRASES if len(phrase) == 1}
    negations = {word for word in operators if Builtin.NO in OPERATOR_PHRASES[word,]}
    words = {*names, *plurals, *operators, *DEGREES, *listed_words(), "many", "much"}
    # Contractions and abbreviations are mere noise to the encoder.
    kept = {w for w in words - {*_CLOSED, *negations} if w.isalpha() and _WORDLIKE.fullmatch(w)}
    return sorted(kept | _PLAIN_NEGATIONS)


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
