"""What the network learns from: examples, the vocabularies they call for, and their labels."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from hybridsp.actions import GRAMMAR_STEPS, Step, to_steps
from hybridsp.lexicon import Question
from hybridsp.logic.templates import question_type
from hybridsp.logic.terms import Const, Term
from hybridsp.logic.trees import Predicate
from hybridsp.neural import inputs, tensors
from hybridsp.neural.inputs import Source, word_and_stem, word_clues
from hybridsp.neural.mentions import to_tags
from hybridsp.neural.names import features
from hybridsp.neural.network import Network
from hybridsp.neural.offers import offers
from hybridsp.neural.settings import NetworkSettings
from hybridsp.neural.targets import Target
from hybridsp.neural.vocabulary import Vocabulary, own_feature
from hybridsp.neural.words import Span, Words

_COMMON = 2
# Among more steps than this many are rare, and many will be new. The rare ones are then known by
# their names alone, as the new will be, which teaches the network to read names.
_FEW_STEPS = 300


@dataclass(frozen=True)
class NetworkExample:
    question: Question
    forms: tuple[Term, ...]
    """Canonical: the gold form, or those that give the gold answer, the best first. An auxiliary
    question has none."""
    weight: float = 1.0
    type: str | None = None
    mentions: tuple[Span, ...] | None = None
    """Like the type, read off the first form if None."""
    event_roles: Container[str] = ()
    rewordings: tuple[Question, ...] = ()
    """Paraphrases of the question, which have its forms."""

    @cached_property
    def form_type(self) -> str | None:
        return str(question_type(self.forms[0], self.event_roles)) if self.forms else None

    @property
    def label(self) -> str | None:
        return self.type or self.form_type


class Labelled(NamedTuple):
    """An example as ids."""

    ids: inputs.Ids
    targets: list[Target]
    type: int | None
    tags: tensors.Ids
    has_tags: bool
    weight: float
    rewordings: Sequence["Labelled"]


def extend_vocabulary(
    vocabulary: Vocabulary,
    examples: Sequence[NetworkExample],
    predicates: Iterable[Predicate],
    settings: NetworkSettings,
) -> Vocabulary:
    """Add the examples' words, clues and types, the predicates, and the steps worth knowing."""
    words: list[str] = []
    clues: dict[str, None] = {}
    needed: list[Step] = list(predicates)
    uses: Counter[Step] = Counter()
    for example in examples:
        divided = Words.of(example.question)
        copies = settings.copy and example.forms
        offered = offers(divided, vocabulary.name_style, {}, vocabulary.listed) if copies else []
        spoken: dict[Term, int] = {offer.constant: offer.places[0] for offer in offered}
        if not vocabulary.tokenizer:
            words += (word for token in divided.tokens for word in word_and_stem(token))
        for found in (*word_clues(divided), *(offer.clues for offer in offered)):
            clues |= dict.fromkeys(found)
        steps = dict.fromkeys(step for form in example.forms for step in to_steps(form, spoken))
        needed += (step for step in steps if step not in spoken)
        uses.update(steps.keys())
    if vocabulary.name_style:  # with no linker, a name that recurs may come in other words
        needed += (s for s, count in uses.items() if isinstance(s, Const) and count >= _COMMON)
    vocabulary = replace(
        vocabulary,
        words=vocabulary.words + words,
        clues=vocabulary.clues + clues,
        steps=vocabulary.steps + needed,
        types=_types(vocabulary, examples),
    )
    return replace(vocabulary, features=vocabulary.features + _features(vocabulary, uses, settings))


def label(example: NetworkExample, network: Network) -> Labelled:
    """It has no targets if it has no form that the network can spell."""
    vocabulary, max_steps = network.vocabulary, network.settings.max_steps
    question = example.question
    source = (
        network.source(question) if example.forms else Source(question, vocabulary, copies=False)
    )
    spelled = (Target.of(form, source, max_steps) for form in dict.fromkeys(example.forms))
    targets = [target for target in spelled if target]
    tags = mention_tags(source, next(iter(example.forms), None), example.mentions)
    reworded = (
        replace(example, question=q, mentions=None, rewordings=()) for q in example.rewordings
    )
    return Labelled(
        source.ids,
        targets,
        list(vocabulary.types).index(example.label) if example.label else None,
        to_tags((), len(source.words.tokens)) if tags is None else tags,
        tags is not None,
        example.weight,
        [labelled for other in reworded if (labelled := label(other, network)).targets],
    )


def mention_tags(
    source: Source, form: Term | None, given: Iterable[Span] | None
) -> tensors.Ids | None:
    """Of the given mentions, or else of the words that supply the form's constants."""
    if given is not None:
        spans = list(map(source.words.within, given))
    elif form is not None:
        steps = set(to_steps(form, source.spoken))
        spans = [offer.places for offer in source.offers if offer.constant in steps]
    else:
        return None
    return to_tags(spans, len(source.words.tokens))


def _types(vocabulary: Vocabulary, examples: Iterable[NetworkExample]) -> dict[str, Counter[str]]:
    types = {label: Counter(counts) for label, counts in vocabulary.types.items()}
    for example in examples:
        if example.label:
            types.setdefault(example.label, Counter()).update(filter(None, [example.form_type]))
    return types


def _features(vocabulary: Vocabulary, uses: Counter[Step], settings: NetworkSettings) -> list[str]:
    counts: Counter[str] = Counter()
    least = 1 if vocabulary.steps.size <= _FEW_STEPS else _COMMON
    for step in vocabulary.steps:
        own = features(step) if settings.names else []
        counts.update(dict.fromkeys(own, uses[step]))
        is_nameless = not own or step in GRAMMAR_STEPS
        counts[own_feature(vocabulary.steps[step])] = least if is_nameless else uses[step]
    return [feature for feature, count in counts.items() if count >= least]
