"""Training the network by the marginal likelihood of each question's forms."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

import torch

from hybridsp.errors import TrainingError
from hybridsp.kb import KnowledgeBase
from hybridsp.neural import NetworkSettings, NeuralProposer
from hybridsp.neural.examples import Labelled, NetworkExample, collate, extend_vocabulary, label
from hybridsp.neural.losses import Batch, multi_task_loss
from hybridsp.neural.network import Network, Tag
from hybridsp.neural.offers import best_style
from hybridsp.neural.vocabulary import UNKNOWN, Vocabulary
from hybridsp.progress import log, track
from hybridsp.scoring.learner import one_thread

__all__ = ["NetworkExample", "train_network"]

_REFERENCE_EXAMPLES = 500
_WARM_UP = 0.05
_MAX_GRADIENT_NORM = 1.0
# Sorting this many batches' worth of examples by length saves most of the padding.
_BATCHES_IN_A_POOL = 4


def train_network(
    examples: Sequence[NetworkExample],
    kb: KnowledgeBase | None,
    settings: NetworkSettings = NetworkSettings(),  # noqa: B008 (it is frozen)
    seed: int = 0,
    start: NeuralProposer | None = None,
    effort: float = 1.0,
) -> NeuralProposer:
    """A new network. It takes its sizes and first weights from `start`, if that is given.

    `effort` scales the number of updates.
    """
    with torch.random.fork_rng(devices=[]), one_thread():
        torch.default_generator.manual_seed(seed)
        if start:
            network = _continued(start.network, examples, kb, settings)
        else:
            network = _fresh(examples, kb, settings)
        labelled = _label_all(examples, network, kb)
        updates = effort * settings.updates * math.sqrt(len(labelled) / _REFERENCE_EXAMPLES)
        _fit(network, labelled, math.ceil(updates), Random(seed))
    return NeuralProposer(network)


def _fresh(
    examples: Sequence[NetworkExample], kb: KnowledgeBase | None, settings: NetworkSettings
) -> Network:
    pairs = ((example.question, form) for example in examples for form in example.forms)
    empty = Vocabulary(name_style=None if kb else best_style(pairs))
    return Network(extend_vocabulary(empty, examples, kb), settings)


def _continued(
    earlier: Network,
    examples: Sequence[NetworkExample],
    kb: KnowledgeBase | None,
    settings: NetworkSettings,
) -> Network:
    vocabulary = extend_vocabulary(earlier.vocabulary, examples, kb)
    network = Network(vocabulary, settings.with_sizes_of(earlier.settings))
    network.inherit(earlier)
    return network


def _label_all(
    examples: Sequence[NetworkExample], network: Network, kb: KnowledgeBase | None
) -> list[Labelled]:
    limit = network.settings.max_steps
    results = (label(example, network.vocabulary, kb, limit) for example in examples)
    labelled = [result for result in results if result]
    if not labelled:
        raise TrainingError(f"no example has a form of at most {limit} steps for the network")
    if skipped := len(examples) - len(labelled):
        log.warning(
            "the network skips %d examples with no form of at most %d steps", skipped, limit
        )
    return labelled


def _fit(network: Network, examples: Sequence[Labelled], updates: int, random: Random) -> None:
    settings = network.settings
    parameters = list(network.parameters())
    optimiser = torch.optim.AdamW(parameters, weight_decay=settings.weight_decay, fused=True)
    batches = islice(_batches(examples, settings.batch_size, random), updates)
    for update, chosen in enumerate(track(batches, "Training the network", updates)):
        batch = _drop_words(collate(chosen, network.vocabulary), settings)
        weights = torch.tensor([example.weight for example in chosen])
        optimiser.zero_grad()
        torch.autograd.backward((multi_task_loss(network, batch) * weights).mean())
        torch.nn.utils.clip_grad_norm_(parameters, _MAX_GRADIENT_NORM, foreach=True)
        optimiser.param_groups[0]["lr"] = settings.learning_rate * _schedule(update, updates)
        optimiser.step()


def _schedule(update: int, updates: int) -> float:
    """The share of the learning rate: it rises quickly, then falls to nothing."""
    return min((update + 1) / (_WARM_UP * updates), 1 - update / updates)


def _batches(examples: Sequence[Labelled], size: int, random: Random) -> Iterator[list[Labelled]]:
    """Endless passes over the examples, in batches of about equal size and length."""
    while True:
        batches = []
        for pool in _split(random.sample(examples, len(examples)), size * _BATCHES_IN_A_POOL):
            pool.sort(key=lambda example: max(len(target.steps) for target in example.targets))
            batches += _split(pool, size)
        yield from random.sample(batches, len(batches))


def _split(examples: list[Labelled], size: int) -> list[list[Labelled]]:
    """As few parts of at most `size` as possible, evenly filled."""
    total = len(examples)
    parts = math.ceil(total / size)
    return [examples[total * part // parts : total * (part + 1) // parts] for part in range(parts)]


def _drop_words(batch: Batch, settings: NetworkSettings) -> Batch:
    """Hide words at random, so that the network learns what to do with unknown ones."""
    rates = torch.where(batch.tags == Tag.OUTSIDE, settings.word_dropout, settings.name_dropout)
    words = batch.questions.words.masked_fill(rates.bernoulli().bool()[..., None], UNKNOWN)
    return batch._replace(questions=batch.questions._replace(words=words))
