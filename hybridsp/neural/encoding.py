"""What an encoder makes of a batch of questions: all that the decoder and the heads see of them."""

from typing import NamedTuple

from torch import Tensor


class Encoding(NamedTuple):
    plain: Tensor  # [question, word, embedding]: each word out of context
    states: Tensor  # [question, word, state]: the paper's h
    summary: Tensor  # [question, state]: the paper's last h
    is_word: Tensor  # [question, word]
