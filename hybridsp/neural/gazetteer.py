"""The names that auxiliary questions mention, and what is asked about each.

With no facts, this is all that says what kind of thing a name is: one whose "sequel" and
"developer" are asked for is a game.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn

from hybridsp.neural.inputs import Questions
from hybridsp.neural.offers import listed_name
from hybridsp.neural.vocabulary import UNKNOWN, Index

if TYPE_CHECKING:
    from hybridsp.neural.examples import NetworkExample
    from hybridsp.neural.pretrained import PretrainedEncoder

_MAX_CONTEXTS = 8


def contexts_by_name(examples: Sequence[NetworkExample]) -> dict[str, list[str]]:
    """For each name, the rest of some of the auxiliary questions that mention it."""
    # Were a question with a form listed, the network would learn that every name is.
    taught = {example.question.text for example in examples if example.forms}
    contexts: dict[str, list[str]] = defaultdict(list)
    for example in examples:
        if (text := example.question.text) not in taught:
            for start, end in example.mentions or ():
                contexts[listed_name(text[start:end])].append(text[:start] + text[end:])
    contexts.pop("", None)
    return {name: own[:_MAX_CONTEXTS] for name, own in contexts.items()}


class Gazetteer(nn.Module):
    topics: Tensor
    """[name, size]: how the questions about a name differ from the average one."""

    def __init__(self, names: Index[str], size: int) -> None:
        super().__init__()
        self.names = names
        self.register_buffer("topics", torch.zeros(names.size, size, dtype=torch.float16))

    def forward(self, questions: Questions, chances: Tensor) -> Tensor:
        """The topic of each listed name at its first word, times the chance that it is a name."""
        rows, offers = questions.offer_names.nonzero(as_tuple=True)
        topics = self.topics[questions.offer_names[rows, offers]] * chances[rows, offers, None]
        places = rows, questions.offer_ends[rows, offers, 0]
        by_word = topics.new_zeros(*questions.is_word.shape, topics.shape[-1])
        return by_word.index_put_(places, topics, accumulate=True)

    def read(self, contexts: Mapping[str, Sequence[str]], encoder: PretrainedEncoder) -> None:
        texts = sorted(
            {text for own in contexts.values() for text in own}, key=lambda t: (len(t), t)
        )
        meanings = nn.functional.normalize(encoder.meanings(texts), dim=-1)
        meanings -= meanings.mean(0)
        rows = {text: row for row, text in enumerate(texts)}
        topics = [meanings[[rows[text] for text in contexts[name]]].sum(0) for name in self.names]
        self.topics[UNKNOWN + 1 :] = nn.functional.normalize(torch.stack(topics), dim=-1)
