"""Beam search under the constraints of grammar, scope and types, many questions in one batch."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from hybridsp.actions import Mark, Need, Prefix, is_well_typed, to_form
from hybridsp.kb.schema import Schema
from hybridsp.logic.terms import Term
from hybridsp.neural.decoder import Memory
from hybridsp.neural.inputs import Source
from hybridsp.neural.network import Network
from hybridsp.neural.targets import Cue, Cues

# A prefix that is width ** this times less likely than the best is not worth finishing.
_PATIENCE = 5
# Extensions to look at beyond the beam's width, in case some are ill-typed.
_SPARE = 8


class Hypothesis(NamedTuple):
    prefix: Prefix
    probability: float = 1.0
    origin: int = 0
    """The place in the last beam of the hypothesis that it extends."""


class Beam:
    """The search for one question."""

    def __init__(self, source: Source, schema: Schema | None, width: int, max_steps: int) -> None:
        self.source = source
        self.open = [Hypothesis(Prefix(max_steps))]
        self.found: dict[Term, float] = defaultdict(float)
        self._schema = schema
        self._width = width

    def extend(self, extensions: Iterable[tuple[float, int, int]]) -> None:
        """Take the best (probability, place in the beam, step id), which come first."""
        earlier, self.open, taken = self.open, [], 0
        for probability, origin, step_id in extensions:
            if taken == self._width or probability <= self._threshold():
                break
            step = self.source.step_of(step_id)
            if earlier[origin].prefix.allows(step):
                prefix = earlier[origin].prefix.then(step)
                if not _ends_a_claim(prefix) or is_well_typed(prefix, self._schema):
                    taken += 1
                    if prefix.complete:
                        self.found[to_form(prefix.steps)] += probability
                    else:
                        self.open.append(Hypothesis(prefix, probability, origin))

    def _threshold(self) -> float:
        """The probability that a prefix must beat. Further steps can only lower its own."""
        ranked = sorted(self.found.values(), reverse=True)
        best = max([0.0, *ranked[:1], *(hypothesis.probability for hypothesis in self.open[:1])])
        return max([best / self._width**_PATIENCE, *ranked[self._width - 1 :]])


def beam_search(
    network: Network,
    sources: Sequence[Source],
    memory: Memory,
    table: Tensor,
    schema: Schema | None,
    width: int,
) -> list[dict[Term, float]]:
    """The well-typed forms of each question, each with the log of its spellings' probability."""
    decoder, device = network.decoder, network.device
    searching = beams = [Beam(s, schema, width, network.settings.max_steps) for s in sources]
    states = memory.first_state[:, None]  # [question, hypothesis, hidden]
    while searching:
        rows = [[Cue.after(h.prefix, beam.source) for h in beam.open] for beam in searching]
        cues = Cues.of(rows, network.vocabulary, device)
        inputs = decoder.embed(cues, memory, table).flatten(0, 1)
        states = decoder.gru(inputs[:, None], states.flatten(0, 1)[None])[0].view_as(states)
        steps = decoder.distribution(states, cues, memory, table)
        _extend(searching, steps, width + _SPARE)
        unfinished = [place for place, beam in enumerate(searching) if beam.open]
        places = torch.tensor(unfinished, dtype=torch.int64, device=device)
        if len(unfinished) < len(searching):
            searching, memory = [searching[place] for place in unfinished], memory.select(places)
        origins = _padded([[h.origin for h in beam.open] for beam in searching])
        states = states[places[:, None], places.new_tensor(origins)]
    return [{form: math.log(p) for form, p in beam.found.items()} for beam in beams]


def _extend(beams: Sequence[Beam], steps: Tensor, count: int) -> None:
    likeliest = steps.topk(min(count, steps.shape[-1]), sorted=False)
    # In double precision a product of step probabilities does not underflow.
    so_far = _padded([[h.probability for h in beam.open] for beam in beams])
    extended = likeliest.values * steps.new_tensor(so_far, dtype=torch.float64)[..., None]
    best = extended.flatten(1).topk(likeliest.values.shape[-1])
    origins = best.indices // likeliest.values.shape[-1]
    step_ids = likeliest.indices.flatten(1).gather(1, best.indices)
    columns = best.values.tolist(), origins.tolist(), step_ids.tolist()
    for beam, *row in zip(beams, *columns, strict=True):
        beam.extend(zip(*row, strict=True))


def _ends_a_claim(prefix: Prefix) -> bool:
    """Kinds are checked each time a formula is whole, and once the form is."""
    if prefix.complete:
        return True
    last = prefix.steps[-1]
    return prefix.holes[0].need is not Need.VALUE and (isinstance(last, Term) or last is Mark.END)


def _padded(rows: Sequence[Sequence[float]]) -> list[list[float]]:
    width = max(map(len, rows), default=0)
    return [[*row, *[0] * (width - len(row))] for row in rows]
