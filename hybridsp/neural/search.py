"""Beam search over the steps that the grammar allows, the whole beam in one batch."""

import math
from collections import defaultdict

import torch

from hybridsp.actions import Prefix, to_form
from hybridsp.logic.terms import Term
from hybridsp.neural.encoder import Encoding
from hybridsp.neural.inputs import Cues, Source
from hybridsp.neural.network import Network

# A prefix this much less likely than a finished form is not worth the steps to finish it.
_HOPELESS = 1e-7


def beam_search(
    network: Network, source: Source, encoding: Encoding, width: int
) -> dict[Term, float]:
    """The forms found for one question, each with the log of its spellings' total probability."""
    found: dict[Term, float] = defaultdict(float)
    prefixes = [Prefix(network.settings.max_steps)]
    # In double precision a product of step probabilities does not underflow.
    probabilities = torch.ones(1, dtype=torch.float64)
    state = network.decoder.start(encoding)
    while prefixes:
        cues = Cues.of([[source.cue(prefix)] for prefix in prefixes], network.vocabulary)
        repeated = Encoding(*(part.expand(len(prefixes), *part.shape[1:]) for part in encoding))
        distributions, state = network.decoder(cues, state, repeated)
        extensions = probabilities[:, None] * distributions[:, 0]
        best = extensions.flatten().topk(min(width, extensions.numel()))
        threshold = _threshold(found, width)
        survivors = []
        for probability, index in zip(best.values.tolist(), best.indices.tolist(), strict=True):
            if probability <= threshold:
                break
            row, step = divmod(index, extensions.shape[1])
            prefix = prefixes[row].then(source.steps[step])
            if prefix.complete:
                found[to_form(prefix.steps)] += probability
            else:
                survivors.append((prefix, probability, row))
        prefixes = [prefix for prefix, _, _ in survivors]
        probabilities = probabilities.new_tensor([probability for _, probability, _ in survivors])
        state = state[[row for _, _, row in survivors]]
    return {form: math.log(probability) for form, probability in found.items()}


def _threshold(found: dict[Term, float], width: int) -> float:
    """The probability that a prefix must beat. Further steps can only lower its own."""
    ranked = sorted(found.values(), reverse=True)
    return max([0.0, *ranked[width - 1 : width], *(best * _HOPELESS for best in ranked[:1])])
