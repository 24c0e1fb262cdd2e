"""Training the DCS parser: k-best search and L-BFGS in turn (Liang, Jordan and Klein)."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from hybridsp.dcs import DcsProposer
from hybridsp.dcs.chart import Beam
from hybridsp.execution import Executor
from hybridsp.lexicon import Triggers
from hybridsp.progress import log
from hybridsp.scoring import Choice, Feature, Weights
from hybridsp.scoring.learner import fit
from hybridsp.training.dcs_prior import english_start, start_for
from hybridsp.training.dcs_search import Search, Study
from hybridsp.training.lessons import Lesson
from hybridsp.training.parallel import map_in_chunks

_L2 = 0.2
_FIRST_L2 = 1.5

TRAINING_BEAM = Beam(width=40, margin=14.0)
_WIDE_BEAM = Beam(width=150, margin=22.0)
_RETRIED_SHARE = 0.06
_MIN_RETRIES = 24
_RETRIES_EACH = 2

_FIRST_ROUND = 150
_GROWTH = 3
_MIN_FULL_ROUNDS = 2
_FULL_ROUNDS = 4
_MAX_FULL_ROUNDS = 8
_GAIN_WORTH_A_ROUND = 0.03
_FULL_ROUND_SEARCHES = 3000  # many lessons teach in fewer rounds


class DcsTrainer:
    """Keeps what it has searched, so that lessons can be added to a run."""

    def __init__(self, executor: Executor, triggers: Triggers, seed: int) -> None:
        self.proposer = DcsProposer(executor, triggers)
        self._start = english_start(self.proposer.weights)
        self._random = random.Random(seed)
        self._studies: list[Study] = []
        # The last two searches of each lesson: rivals that fell from the beam must stay down.
        self._choices: list[list[Choice]] = []
        self._features: dict[Feature, Feature] = {}  # one copy of each, to save memory
        self._retries: Counter[str] = Counter()
        self._rounds = 0

    def learn(self, lessons: Sequence[Lesson]) -> None:
        """Begin with short questions, whose search is small, and widen to all."""
        self._start = start_for([lesson.question for lesson in lessons], self._start.prior)
        self._use(self._start.prior)
        self._add(_curriculum(lessons, self._random))
        size = _FIRST_ROUND
        while 1.5 * size < len(lessons):
            self._round(size)
            size *= _GROWTH
        planned = min(max(_FULL_ROUND_SEARCHES // len(lessons), _MIN_FULL_ROUNDS), _FULL_ROUNDS)
        shares = [self._round(len(lessons)) for _ in range(planned)]
        while shares[-1] - shares[-2] >= _GAIN_WORTH_A_ROUND and len(shares) < _MAX_FULL_ROUNDS:
            shares.append(self._round(len(lessons)))

    def extend(self, lessons: Sequence[Lesson]) -> None:
        """Add lessons to a finished run, searching only those."""
        self._add(lessons)
        self._round(len(lessons))

    def _add(self, lessons: Sequence[Lesson]) -> None:
        self._studies[:0] = [Study(lesson, {}) for lesson in lessons]
        self._choices[:0] = [[] for _ in lessons]

    def _round(self, size: int) -> float:
        """Search the first lessons and fit the weights. Returns the share with a right tree."""
        self._rounds += 1
        title = f"DCS round {self._rounds}"
        # A mastered lesson's candidates stay in the fit, but a new search would add little.
        due = [place for place in range(size) if not self._studies[place].is_mastered]
        found = self._search(due, TRAINING_BEAM, title)
        failed = [place for place in found if self._is_worth_a_retry(self._studies[place])]
        retried = self._random.sample(failed, min(len(failed), _max_retries(size)))
        self._retries.update(self._studies[place].lesson.question.text for place in retried)
        found |= self._search(retried, _WIDE_BEAM, f"{title}, wider")
        for place, choice in found.items():
            self._choices[place] = [*self._choices[place][-1:], choice]
        solved = sum(study.is_solved for study in self._studies[:size])
        log.info(f"{title}: a right candidate for {solved} of {size} ({solved / size:.1%})")
        # Early searches have seen few of the trees that new weights would favour: move less.
        l2 = max(_L2, _FIRST_L2 / self._rounds**2, self._start.caution / len(self._studies))
        prior, firmness = self._start.prior, self._start.firmness
        choices = chain.from_iterable(self._choices)
        self._use(fit(choices, prior, l2, self.proposer.weights, firmness))
        return solved / size

    def _is_worth_a_retry(self, study: Study) -> bool:
        return not study.is_solved and self._retries[study.lesson.question.text] < _RETRIES_EACH

    def _search(self, places: Sequence[int], beam: Beam, title: str) -> dict[int, Choice]:
        studies = [self._studies[place] for place in places]
        search = Search(self.proposer, beam, self._start.max_rivals)
        results = map_in_chunks(search, studies, title)
        for place, (study, choice) in zip(places, results, strict=True):
            self._studies[place] = study
            choice.features[:] = map(self._features.setdefault, choice.features, choice.features)
        return {place: choice for place, (_, choice) in zip(places, results, strict=True)}

    def _use(self, weights: Weights) -> None:
        self.proposer = DcsProposer(self.proposer.executor, self.proposer.triggers, weights)


def _curriculum(lessons: Sequence[Lesson], chance: random.Random) -> list[Lesson]:
    shuffled = chance.sample(lessons, len(lessons))
    first, later = shuffled[: _GROWTH * _FIRST_ROUND], shuffled[_GROWTH * _FIRST_ROUND :]
    return sorted(first, key=lambda lesson: len(lesson.question.tokens)) + later


def _max_retries(size: int) -> int:
    """A wide search costs ten narrow ones. Where many fail, another round helps more."""
    return max(_MIN_RETRIES, round(_RETRIED_SHARE * size))
