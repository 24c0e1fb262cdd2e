"""The losses of Shao et al., term by term. Each gives one value a question."""

import torch
from torch import Tensor

from hybridsp.neural.targets import Forms
from hybridsp.neural.vocabulary import UNKNOWN


def form_loss(log_probabilities: Tensor, forms: Forms, *, mean: bool) -> Tensor:
    """Equation 4, with the likelihood summed over the forms of each question that has any."""
    owned = forms.owners == forms.questions[:, None]
    loss = -log_probabilities.where(owned, -torch.inf).logsumexp(-1)
    if not mean:
        return loss
    lengths = (forms.steps != UNKNOWN).sum(-1)
    return loss * owned.sum(-1) / (lengths * owned).sum(-1)


def type_loss(log_probabilities: Tensor, types: Tensor) -> Tensor:
    """Equation 5."""
    return -log_probabilities.gather(-1, types[:, None])[:, 0]


def tag_loss(log_probabilities: Tensor, tags: Tensor, is_word: Tensor, *, mean: bool) -> Tensor:
    """Equation 8."""
    right = log_probabilities.gather(-1, tags[..., None])[..., 0]
    return -(right * is_word).sum(-1) / (is_word.sum(-1) if mean else 1)


def type_consistency_loss(first: Tensor, second: Tensor) -> Tensor:
    """Equation 13, less its stray logarithm: KL(first ‖ second), the first held constant."""
    first = first.detach()
    return (first.exp() * (first - second)).sum(-1)
