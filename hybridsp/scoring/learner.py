"""Fitting a log-linear model by L-BFGS, to maximise the total probability of right candidates."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from hybridsp.scoring.choice import Choice
from hybridsp.scoring.weights import Feature, Weights

Floats = NDArray[np.float64]

_MAX_ITERATIONS = 100
_DECIMALS = 3  # finer weights change no decision, and only make a model's file larger


def fit(
    choices: Iterable[Choice],
    prior: Weights,
    l2: float,
    start: Weights,
    firmness: Callable[[Feature], float] = lambda _: 1.0,
) -> Weights:
    """Minimise −Σ log Σ reward · p(candidate) + l2/2 · |weights − prior|², beginning at `start`.

    A question with no right candidate teaches nothing and is left out. A feature's `firmness`
    scales its penalty; if that is infinite, it keeps its weight.
    """
    usable = [choice for choice in choices if choice.rewards.any()]
    if not usable:
        return Weights(prior)
    with one_thread():
        objective = _MarginalLikelihood(usable)
        centre, weights = (
            torch.tensor([given.get(f, 0.0) for f in objective.features], dtype=torch.float64)
            for given in (prior, start)
        )
        penalties = l2 * torch.tensor(list(map(firmness, objective.features)), dtype=torch.float64)
        is_free = penalties.isfinite()
        penalties[~is_free] = 0
        optimiser = torch.optim.LBFGS(
            [weights], max_iter=_MAX_ITERATIONS, history_size=10, line_search_fn="strong_wolfe"
        )

        def step() -> float:
            loss, gradient = objective(weights)
            offset = weights - centre
            weights.grad = (gradient + penalties * offset) * is_free
            return loss + float(penalties * offset @ offset) / 2

        optimiser.step(step)  # type: ignore[no-untyped-call]
    fitted = zip(objective.features, weights.numpy().round(_DECIMALS).tolist(), strict=True)
    return Weights((feature, w) for feature, w in (prior | dict(fitted)).items() if w)


class _MarginalLikelihood:
    def __init__(self, choices: Sequence[Choice]) -> None:
        used = dict.fromkeys(chain.from_iterable(choice.features for choice in choices))
        self.features = list(used)
        numbers = {feature: number for number, feature in enumerate(used)}
        columns = np.concatenate(
            [
                np.fromiter(map(numbers.__getitem__, choice.features), np.int32)[choice.columns]
                for choice in choices
            ]
        )
        values = np.concatenate([choice.values for choice in choices])
        ends = np.concatenate([[0], *(choice.lengths for choice in choices)]).cumsum()
        shape = len(ends) - 1, len(numbers)
        self._matrix = csr_matrix((values, columns, ends), shape)
        self._sizes = np.array([len(choice.rewards) for choice in choices])
        self._starts = self._sizes.cumsum() - self._sizes
        self._weights = np.array([choice.weight for choice in choices])
        with np.errstate(divide="ignore"):
            self._log_rewards = np.log(np.concatenate([choice.rewards for choice in choices]))

    def __call__(self, weights: torch.Tensor) -> tuple[float, torch.Tensor]:
        """The loss and its gradient: expected features, less those expected of right candidates."""
        scores = (self._matrix @ weights.float().numpy()).astype(np.float64)
        log_all, among_all = self._softmax(scores)
        log_right, among_right = self._softmax(scores + self._log_rewards)
        slopes = (among_all - among_right) * self._weights.repeat(self._sizes)
        gradient = torch.from_numpy(self._matrix.T @ slopes.astype(np.float32))
        return float(((log_all - log_right) * self._weights).sum()), gradient.double()

    def _softmax(self, scores: Floats) -> tuple[Floats, Floats]:
        """Each question's log-sum-exp, and each candidate's share of it."""
        peaks = np.maximum.reduceat(scores, self._starts)
        shares = np.exp(scores - peaks.repeat(self._sizes))
        totals = np.add.reduceat(shares, self._starts)
        return peaks + np.log(totals), shares / totals.repeat(self._sizes)


@contextmanager
def one_thread() -> Iterator[None]:
    """The order of a parallel sum depends on the number of cores, and a model must not.

    Tensors this small gain nothing from threads, which on a busy machine wait for each other.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
