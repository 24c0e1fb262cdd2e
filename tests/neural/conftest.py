"""A toy task: four kinds of question about states, some of which training never names."""

import pytest
import torch

from hybridsp.lexicon import Linker
from hybridsp.neural import NetworkSettings
from hybridsp.notation import read
from hybridsp.training.network import NetworkExample, train_network

PATTERNS = {
    "which states border {}": "λx.state(x) ∧ border(x, {})",
    "how many states border {}": "count(λx.state(x) ∧ border(x, {}))",
    "what is the capital of {}": "λx.capital({}, x)",
    "is {} a state": "state({})",
}
SEEN = ("texas", "utah", "new mexico", "maine", "north dakota", "nevada", "rhode island", "idaho")
UNSEEN = ("oregon", "west virginia")
SMALL = NetworkSettings(
    embedding_size=24, hidden_size=48, tagger_size=8, dropout=0.1, learning_rate=0.015, updates=600
)


class Toy:
    def __init__(self, kb):
        self.kb = kb
        self.link = Linker(kb).link
        self.seen = self._examples(SEEN)
        self.unseen = self._examples(UNSEEN)
        self.proposer = self.train(self.seen)

    def example(self, question, *forms, **labels):
        terms = tuple(read(form, kb=self.kb) for form in forms)
        return NetworkExample(self.link(question), terms, **labels)

    def train(self, examples, settings=SMALL, **options):
        return train_network(examples, self.kb, settings, **options)

    def _examples(self, names):
        return [
            self.example(question.format(name), form.format(name.replace(" ", "_")))
            for name in names
            for question, form in PATTERNS.items()
        ]


@pytest.fixture(scope="package", autouse=True)
def _one_thread():
    """Threads gain nothing at these sizes, and stall each other on a busy machine."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="package")
def with_facts(bundled_kb):
    return Toy(bundled_kb)


@pytest.fixture(scope="package")
def without_facts():
    return Toy(None)


@pytest.fixture(params=["with_facts", "without_facts"])
def toy(request):
    return request.getfixturevalue(request.param)
