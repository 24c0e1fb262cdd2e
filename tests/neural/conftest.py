"""A toy task: four kinds of question about states, some of which training never names."""

import string
from dataclasses import replace

import pytest
import torch

from hybridsp.lexicon import Linker
from hybridsp.neural.settings import PRESETS
from hybridsp.notation import read
from hybridsp.training.network import NetworkExample, NetworkPlan, train_network

PATTERNS = {
    "which states border {}": "λx.state(x) ∧ border(x, {})",
    "how many states border {}": "count(λx.state(x) ∧ border(x, {}))",
    "what is the capital of {}": "λx.capital({}, x)",
    "is {} a state": "state({})",
}
SEEN = ("texas", "utah", "new mexico", "maine", "north dakota", "nevada", "rhode island", "idaho")
UNSEEN = ("oregon", "west virginia")
SMALL = replace(
    PRESETS["gru"],
    embedding_size=24,
    hidden_size=48,
    tagger_size=8,
    dropout=0.1,
    learning_rate=0.015,
    updates=600,
)


class Toy:
    def __init__(self, kb, settings=SMALL):
        self.kb = kb
        self.settings = settings
        self.link = Linker(kb).link
        self.seen = self._examples(SEEN)
        self.unseen = self._examples(UNSEEN)
        self.proposer = self.train(self.seen)

    def example(self, question, *forms, **labels):
        terms = tuple(read(form, kb=self.kb) for form in forms)
        return NetworkExample(self.link(question), terms, **labels)

    def train(self, examples, seed=0, start=None, changes=None, **plan):
        settings = replace(self.settings, **changes or {})
        return train_network(examples, self.kb, NetworkPlan(settings, **plan), seed, start)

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
def encoder_folder(tmp_path_factory):
    """A tiny BERT with random weights, so that the tests download nothing."""
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted(set(" ".join([*PATTERNS, *SEEN, *UNSEEN, "area population"]).split()))
    letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *words])
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
    )
    folder = tmp_path_factory.mktemp("encoder")
    with torch.random.fork_rng():
        torch.manual_seed(0)
        BertModel(config).save_pretrained(folder)
    BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    return folder


@pytest.fixture(scope="package")
def with_facts(bundled_kb):
    return Toy(bundled_kb)


@pytest.fixture(scope="package")
def without_facts():
    return Toy(None)


@pytest.fixture(scope="package")
def pretrained(bundled_kb, encoder_folder):
    return Toy(bundled_kb, replace(SMALL, encoder=str(encoder_folder), encoder_learning_rate=0.005))


@pytest.fixture(params=["with_facts", "without_facts", "pretrained"])
def toy(request):
    return request.getfixturevalue(request.param)
