"""What the network learns from: examples, the vocabularies they call for, and their labels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch

from hybridsp.actions import Step, to_steps
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon import Question
from hybridsp.logic.templates import question_type
from hybridsp.logic.terms import Term
from hybridsp.neural.inputs import (
    Forms,
    Ids,
    Questions,
    Source,
    Target,
    pad,
    token_clues,
    token_words,
)
from hybridsp.neural.losses import Batch
from hybridsp.neural.network import Tag
from hybridsp.neural.offers import offers
from hybridsp.neural.vocabulary import Vocabulary


@dataclass(frozen=True)
class NetworkExample:
    question: Question
    forms: tuple[Term, ...]
    """Canonical: the gold form, or those that give the gold answer, the best first."""
    weight: float = 1.0
    type: str | None = None
    mentions: tuple[tuple[int, int], ...] | None = None
    """`[start, end)` character offsets. Like the type, read off the first form if None."""


class Labelled(NamedTuple):
    """An example as ids."""

    source: Source
    targets: list[Target]
    type: int
    tags: Ids
    weight: float


def extend_vocabulary(
    vocabulary: Vocabulary, examples: Sequence[NetworkExample], kb: KnowledgeBase | None
) -> Vocabulary:
    """Add the examples' words, clues and types, and the steps that cannot be copied."""
    words: list[str] = []
    clues: list[str] = []
    steps: list[Step] = list(kb.relations) if kb else []
    for example in examples:
        offered = offers(example.question, vocabulary.name_style)
        constants = {offer.constant for offer in offered}
        words += (word for token in example.question.tokens for word in token_words(token))
        clues += (clue for found in token_clues(example.question) for clue in found)
        clues += (clue for offer in offered for clue in offer.clues)
        for form in example.forms:
            steps += (step for step in to_steps(form, constants) if step not in constants)
    types = (example.type for example in examples if example.type)
    return replace(
        vocabulary,
        words=vocabulary.words + words,
        clues=vocabulary.clues + clues,
        steps=vocabulary.steps + steps,
        types=tuple(dict.fromkeys([*vocabulary.types, *types])),
    )


def label(
    example: NetworkExample, vocabulary: Vocabulary, kb: KnowledgeBase | None, max_steps: int
) -> Labelled | None:
    """None if the example has no form that the network can spell."""
    source = Source(example.question, vocabulary)
    spelled = (source.target(form, max_steps) for form in dict.fromkeys(example.forms))
    targets = [target for target in spelled if target]
    if not targets:
        return None
    type_ = example.type or question_type(example.forms[0], kb.schema.event_roles if kb else ())
    if example.mentions is None:
        spans = _supplying_spans(source, targets[0])
    else:
        spans = _token_spans(example.question, example.mentions)
    tags = _tags(spans, len(example.question.tokens))
    return Labelled(source, targets, vocabulary.types.index(type_), tags, example.weight)


def collate(examples: Sequence[Labelled], vocabulary: Vocabulary) -> Batch:
    return Batch(
        Questions.of([example.source for example in examples]),
        Forms.of([example.targets for example in examples], vocabulary),
        torch.tensor([example.type for example in examples]),
        pad([example.tags for example in examples]),
    )


def _supplying_spans(source: Source, target: Target) -> Iterator[range]:
    for offer in source.offers:
        if source.id_of(offer.constant) in target.steps:
            yield range(offer.start, offer.end)


def _token_spans(question: Question, mentions: Iterable[tuple[int, int]]) -> Iterator[range]:
    for start, end in mentions:
        places = [i for i, t in enumerate(question.tokens) if t.start < end and start < t.end]
        if places:
            yield range(places[0], places[-1] + 1)


def _tags(spans: Iterable[range], length: int) -> Ids:
    """Of spans that overlap, the longest is tagged."""
    tags = np.full(length, Tag.OUTSIDE, np.int64)
    for span in sorted(spans, key=len, reverse=True):
        if (tags[span] == Tag.OUTSIDE).all():
            tags[span] = Tag.INSIDE
            tags[span.start] = Tag.BEGINNING
    return tags
