"""The training loop, which minimises Equation 14 of Shao et al."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from hybridsp.neural.examples import Labelled
from hybridsp.neural.network import Network
from hybridsp.neural.objectives import Pair, consistency_loss, multi_task_loss
from hybridsp.progress import log, track
from hybridsp.scoring.learner import one_thread
from hybridsp.training.network.batches import Batches
from hybridsp.training.network.checkpoints import Checkpoint
from hybridsp.training.network.schedule import Schedule
from hybridsp.training.network.workers import Workers
from hybridsp.training.splits import HoldOut, split

_REFERENCE_EXAMPLES = 500
_MAX_GRADIENT_NORM = 1.0
_FOR_EARLY_STOPPING = HoldOut(share=0.1, least=30, most=300)
_REWORDED_SHARE = 0.3
_UPDATES_PER_AUXILIARY_BATCH = 2
_UPDATES_PER_PARAPHRASE_BATCH = 4
# Before this share of the updates, what the network makes of a question is not worth teaching.
_PARAPHRASES_FROM = 0.25


class Material(NamedTuple):
    examples: Sequence[Labelled]
    auxiliary: Sequence[Labelled]
    paraphrases: Sequence[Pair]

    def fingerprint(self) -> Iterator[bytes]:
        rewordings = (other for example in self.examples for other in example.rewordings)
        for example in (*self.examples, *rewordings, *self.auxiliary):
            yield from (array.tobytes() for array in (*example.ids, example.tags))
            yield repr(([t.steps for t in example.targets], example.type, example.weight)).encode()
        yield repr([(first.text, second.text) for first, second in self.paraphrases]).encode()


def fit(
    network: Network,
    material: Material,
    effort: float,
    seed: int,
    workers: Workers,
    checkpoints: Path | None,
) -> None:
    """The network is left on the CPU, where one question is parsed soonest."""
    scale = len(material.examples) / _REFERENCE_EXAMPLES
    schedule = Schedule.of(math.ceil(effort * network.settings.updates * math.sqrt(scale)))
    trainer = _Trainer(network.to(workers.device), material, scale, seed, workers)
    checkpoint = None
    if checkpoints and workers.is_first:
        inputs = [repr((network.settings, schedule, seed)).encode(), *material.fingerprint()]
        checkpoint = Checkpoint(checkpoints, inputs, network, trainer.optimiser)
        schedule = checkpoint.restore() or schedule
    schedule = trainer.align(schedule)
    # A GRU is too small to gain from threads.
    with fast_products(), one_thread() if network.transformer is None else nullcontext():
        for _ in track(range(schedule.done, schedule.budget), "Training the network"):
            if schedule.done == schedule.end:
                break
            trainer.update(schedule)
            schedule.done += 1
            if trainer.held_out and schedule.wants_a_score:
                schedule.note(workers.take_from_first(trainer.score(schedule)))
            if checkpoint:
                checkpoint.save_if_due(schedule)
    network.zero_grad()
    network.cpu()


class _Trainer:
    def __init__(
        self, network: Network, material: Material, scale: float, seed: int, workers: Workers
    ) -> None:
        self._network = network
        self._seed = seed
        self._workers = workers
        self._parameters = [p for p in network.parameters() if p.requires_grad]
        self.optimiser = _optimiser(network)
        settings = network.settings
        size = round(settings.batch_size * max(scale, 1) ** 0.3)
        learns_forms = bool(settings.form_weight)
        held_out, rest = _FOR_EARLY_STOPPING.divide(material.examples, seed, is_needed=learns_forms)
        self.held_out = split(sorted(held_out, key=_length), size)
        self._most = Batches(rest, size, _length, seed)
        self._all = Batches(held_out + rest, size, _length, seed)
        self._auxiliary = self._pairs = None
        if material.auxiliary and (settings.type_weight or settings.tag_weight):
            self._auxiliary = Batches(material.auxiliary, size, _length, seed)
        if material.paraphrases and (
            settings.paraphrase_form_weight or settings.paraphrase_type_weight
        ):
            self._pairs = Batches(material.paraphrases, size, lambda p: len(p[1].tokens), seed)

    def align(self, schedule: Schedule) -> Schedule:
        """Bring every worker to where the first is, which alone has read the checkpoint."""
        if self._workers.size > 1:
            own = schedule, self._network.state_dict(), self.optimiser.state_dict()
            schedule, weights, moments = self._workers.take_from_first(own)
            self._network.load_state_dict(weights)
            self.optimiser.load_state_dict(moments)
        return schedule

    def update(self, schedule: Schedule) -> None:
        torch.manual_seed(
            Random(f"{self._seed} {schedule.done} {self._workers.rank}").getrandbits(63)
        )
        self._network.train().zero_grad()
        for loss in self._losses(schedule):
            torch.autograd.backward(loss)
        self._workers.sum_gradients(self._parameters)
        torch.nn.utils.clip_grad_norm_(self._parameters, _MAX_GRADIENT_NORM, foreach=True)
        for group in self.optimiser.param_groups:
            group["lr"] = group["full_rate"] * schedule.rate
        self.optimiser.step()

    @torch.no_grad()
    def score(self, schedule: Schedule) -> float:
        """The mean probability of a held-out question's forms. Unlike the loss, it is bounded."""
        network, total = self._network.eval(), 0.0
        for batch in self.held_out:
            memory = network.memory(network(network.questions([e.ids for e in batch])))
            forms = network.forms([example.targets for example in batch])
            scores = network.form_log_probabilities(memory, forms, network.decoder.steps())
            total += scores.exp().sum().item()
        score = total / sum(map(len, self.held_out))
        log.info("Network update %d: held-out forms have probability %.2f", schedule.done, score)
        return score

    def _losses(self, schedule: Schedule) -> Iterator[Tensor]:
        """This worker's part of the mean loss of each kind of batch."""
        number = schedule.done
        examples = (self._all if schedule.is_cooling else self._most)[number]
        batches = [_worded(examples, Random(f"{self._seed} {number}"))]
        turn, rest = divmod(number, _UPDATES_PER_AUXILIARY_BATCH)
        if self._auxiliary and not rest:
            batches.append(self._auxiliary[turn])
        for batch in batches:
            if own := self._workers.share(batch):
                losses = multi_task_loss(self._network, own)
                yield losses @ losses.new_tensor([e.weight for e in own]) / len(batch)
        turn, rest = divmod(number, _UPDATES_PER_PARAPHRASE_BATCH)
        if self._pairs and not rest and number >= _PARAPHRASES_FROM * schedule.end:
            pairs = self._pairs[turn]
            if own_pairs := self._workers.share(pairs):
                # As heavy as a part of every update would be.
                weight = _UPDATES_PER_PARAPHRASE_BATCH / len(pairs)
                yield weight * consistency_loss(self._network, own_pairs).sum()


@contextmanager
def fast_products() -> Iterator[None]:
    """Let matrix products round to bfloat16 where the hardware has it: twice as fast."""
    precision = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("medium")
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(precision)


def _optimiser(network: Network) -> torch.optim.AdamW:
    settings, transformer = network.settings, network.transformer
    pretrained = set(transformer.parameters()) if transformer else set()
    groups = [
        {
            "params": [p for p in network.parameters() if (p in pretrained) == is_pretrained],
            "full_rate": rate,
        }
        for is_pretrained, rate in enumerate(
            (settings.learning_rate, settings.encoder_learning_rate)
        )
    ]
    return torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)


def _worded(examples: Sequence[Labelled], chance: Random) -> list[Labelled]:
    return [
        chance.choice(e.rewordings) if e.rewordings and chance.random() < _REWORDED_SHARE else e
        for e in examples
    ]


def _length(example: Labelled) -> int:
    steps = max((len(target.steps) for target in example.targets), default=0)
    return steps + 2 * max(len(example.ids.words), len(example.ids.pieces))
