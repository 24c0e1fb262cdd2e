"""The two halves of Equation 14: the multi-task loss of a batch, and that of paraphrase pairs."""

from collections.abc import Sequence
from math import exp

import torch
from torch import Tensor

from hybridsp.lexicon import Question
from hybridsp.neural.examples import Labelled
from hybridsp.neural.losses import form_loss, tag_loss, type_consistency_loss, type_loss
from hybridsp.neural.mentions import Tag
from hybridsp.neural.network import Network, Understanding
from hybridsp.neural.search import beam_search
from hybridsp.neural.targets import Target
from hybridsp.neural.tensors import pad

Pair = tuple[Question, Question]


def multi_task_loss(network: Network, batch: Sequence[Labelled]) -> Tensor:
    """Equation 9 for each question: form + α type + β tags. A missing label costs nothing."""
    settings, device = network.settings, network.device
    questions = network.questions([example.ids for example in batch])
    tags = pad([example.tags for example in batch], device)
    if network.training:  # hide words, so that the network learns what to do with unknown ones
        rates = torch.where(tags == Tag.OUTSIDE, settings.word_dropout, settings.name_dropout)
        questions = questions._replace(is_shown=~rates.bernoulli().bool())
    understood = network(questions)
    types = torch.tensor([example.type or 0 for example in batch], device=device)
    has_type = torch.tensor([example.type is not None for example in batch], device=device)
    has_tags = torch.tensor([example.has_tags for example in batch], device=device)
    loss = settings.type_weight * has_type * type_loss(understood.types, types)
    tagging = tag_loss(understood.tags, tags, questions.is_word, mean=settings.mean_losses)
    loss += settings.tag_weight * has_tags * tagging
    if settings.form_weight:
        groups = [example.targets for example in batch]
        loss += settings.form_weight * form_losses(network, understood, groups)
    return loss


def consistency_loss(network: Network, pairs: Sequence[Pair]) -> Tensor:
    """λ₁ form + λ₂ type for each pair: the second question learns what is made of the first."""
    settings, was_training = network.settings, network.training
    firsts, seconds = ([network.source(q) for q in side] for side in zip(*pairs, strict=True))
    groups: list[list[Target]] = [[] for _ in pairs]
    with torch.no_grad():
        first = network.eval()(network.questions([source.ids for source in firsts]))
        if settings.paraphrase_form_weight:
            memory, table = network.memory(first), network.decoder.steps()
            decoded = beam_search(network, firsts, memory, table, schema=None, width=1)
            for group, found, source in zip(groups, decoded, seconds, strict=True):
                sure = (f for f, p in found.items() if exp(p) >= settings.paraphrase_confidence)
                # A form with a name that the second question lacks has nothing to teach it.
                group += filter(None, (Target.of(f, source, settings.max_steps) for f in sure))
    second = network.train(was_training)(network.questions([source.ids for source in seconds]))
    forms = form_losses(network, second, groups)
    types = type_consistency_loss(first.types, second.types)
    return settings.paraphrase_form_weight * forms + settings.paraphrase_type_weight * types


def form_losses(
    network: Network, understood: Understanding, groups: Sequence[Sequence[Target]]
) -> Tensor:
    losses = understood.types.new_zeros(len(groups))
    if not any(groups):
        return losses
    forms, memory = network.forms(groups), network.memory(understood)
    log_probabilities = network.form_log_probabilities(memory, forms, network.decoder.steps())
    own = form_loss(log_probabilities, forms, mean=network.settings.mean_losses)
    return losses.index_add(0, forms.questions, own)
