"""The multi-task loss of Shao et al., term by term. Each function gives one value a question."""

from typing import NamedTuple

import torch
from torch import Tensor

from hybridsp.neural.inputs import Forms, Questions
from hybridsp.neural.network import Network


class Batch(NamedTuple):
    questions: Questions
    forms: Forms
    types: Tensor  # [question]
    tags: Tensor  # [question, token]


def multi_task_loss(network: Network, batch: Batch) -> Tensor:
    """Equation 9: form + α type + β tags."""
    encoding, forms, settings = network.encoder(batch.questions), batch.forms, network.settings
    form = form_loss(network.form_log_probabilities(encoding, forms), forms.owners)
    type_ = type_loss(network.type_log_probabilities(encoding), batch.types)
    tags = tag_loss(network.tag_log_probabilities(encoding), batch.tags, encoding.is_token)
    return form + settings.type_weight * type_ + settings.tag_weight * tags


def form_loss(log_probabilities: Tensor, owners: Tensor) -> Tensor:
    """Equation 4, with the likelihood summed over a question's forms.

    It is not divided by the form's length: that lets the type loss drown it on small data.
    """
    owned = owners == torch.arange(int(owners.max()) + 1)[:, None]
    return -log_probabilities.where(owned, -torch.inf).logsumexp(-1)


def type_loss(log_probabilities: Tensor, types: Tensor) -> Tensor:
    """Equation 5."""
    return -log_probabilities.gather(-1, types[:, None])[:, 0]


def tag_loss(log_probabilities: Tensor, tags: Tensor, is_token: Tensor) -> Tensor:
    """Equation 8."""
    right = log_probabilities.gather(-1, tags[..., None])[..., 0]
    return -(right * is_token).sum(-1) / is_token.sum(-1)
