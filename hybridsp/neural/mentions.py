"""The mention head of Equation 7, and the step between its B, I and O tags and spans of words."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

import numpy as np
import torch
from torch import Tensor, nn

from hybridsp.neural.encoding import Encoding
from hybridsp.neural.tensors import Ids


class Tag(IntEnum):
    OUTSIDE = 0
    BEGINNING = 1
    INSIDE = 2


class MentionHead(nn.Module):
    def __init__(self, state_size: int, size: int) -> None:
        super().__init__()
        self.gru = nn.GRU(state_size, size, batch_first=True)
        self.output = nn.Linear(size, len(Tag))

    def forward(self, encoding: Encoding) -> Tensor:
        """log P_tag, as [question, word, tag]."""
        return torch.log_softmax(self.output(self.gru(encoding.states)[0]), dim=-1)


def span_log_probabilities(tags: Tensor, is_word: Tensor, ends: Tensor) -> Tensor:
    """That each span, given by its first and last word, is one whole mention."""
    first, last = ends.unbind(-1)
    inside = tags[..., Tag.INSIDE].cumsum(-1)
    is_over = torch.logaddexp(tags[..., Tag.OUTSIDE], tags[..., Tag.BEGINNING]) * is_word
    closes = nn.functional.pad(is_over[:, 1:], (0, 1))
    return (tags[..., Tag.BEGINNING] - inside).gather(1, first) + (inside + closes).gather(1, last)


def to_tags(spans: Iterable[range], length: int) -> Ids:
    """Of spans that overlap, the longest is tagged."""
    tags = np.full(length, Tag.OUTSIDE, np.int64)
    for span in sorted(filter(None, spans), key=len, reverse=True):
        if (tags[span] == Tag.OUTSIDE).all():
            tags[span] = Tag.INSIDE
            tags[span.start] = Tag.BEGINNING
    return tags


def to_spans(tags: Sequence[int]) -> list[range]:
    spans: list[range] = []
    for place, tag in enumerate(tags):
        if tag == Tag.INSIDE and spans and spans[-1].stop == place:
            spans[-1] = range(spans[-1].start, place + 1)
        elif tag != Tag.OUTSIDE:
            spans.append(range(place, place + 1))
    return spans
