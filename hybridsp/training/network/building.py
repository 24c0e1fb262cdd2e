"""Making a network that suits its examples, fresh or from an earlier one, and having it fitted."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch

from hybridsp.errors import FileError, TrainingError
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon import Question
from hybridsp.logic.trees import Predicate
from hybridsp.neural.examples import Labelled, NetworkExample, extend_vocabulary, label
from hybridsp.neural.gazetteer import contexts_by_name
from hybridsp.neural.network import Network
from hybridsp.neural.objectives import Pair
from hybridsp.neural.offers import best_style
from hybridsp.neural.proposer import NeuralProposer
from hybridsp.neural.recurrent import RecurrentEncoder
from hybridsp.neural.settings import NetworkSettings
from hybridsp.neural.vocabulary import Index, Vocabulary
from hybridsp.neural.word_vectors import read_vectors
from hybridsp.neural.words import Words
from hybridsp.progress import log
from hybridsp.training.network.fitting import Material, fast_products, fit
from hybridsp.training.network.workers import Workers

_EXAMPLES_THAT_SHOW_A_STYLE = 300


@dataclass(frozen=True)
class NetworkPlan:
    """How the network is to be trained, and what it has to learn from beside the examples."""

    settings: NetworkSettings = field(default_factory=NetworkSettings)
    predicates: Sequence[Predicate] = ()
    """Those that it may write although no fact or example has them."""
    auxiliary: Sequence[NetworkExample] = ()
    paraphrases: Sequence[Pair] = ()
    checkpoints: Path | None = None
    """The folder that lets a killed run resume."""
    effort: float = 1.0
    """Scales the number of updates."""

    def check(self) -> None:
        """Fail now, and not after the grammars have trained, if a file cannot be had."""
        if self.settings.encoder:
            from hybridsp.neural.pretrained import fetch

            fetch(self.settings.encoder)
        elif self.settings.word_vectors and not Path(self.settings.word_vectors).is_file():
            raise FileError(f"{self.settings.word_vectors}: there is no such file")


def train_network(
    examples: Sequence[NetworkExample],
    kb: KnowledgeBase | None,
    plan: NetworkPlan,
    seed: int = 0,
    start: NeuralProposer | None = None,
) -> NeuralProposer:
    """A new network. It takes its first weights from `start`, if that is given."""
    if not any(example.forms for example in examples):
        raise TrainingError("no example has a form for the network to learn")
    examples = [replace(e, event_roles=kb.schema.event_roles) for e in examples] if kb else examples
    examples, paraphrases = _with_rewordings(examples, plan.paraphrases)
    predicates = [*(kb.relations if kb else ()), *plan.predicates]
    workers = Workers.present()
    with torch.random.fork_rng(devices=workers.accelerators):
        torch.manual_seed(seed)
        everything = [*examples, *plan.auxiliary]
        if start:
            network = _continued(start.network, everything, predicates)
        else:
            network = _fresh(everything, predicates, plan.settings, has_facts=kb is not None)
        material = Material(
            _label_forms(examples, network),
            [label(example, network) for example in plan.auxiliary],
            paraphrases,
        )
        fit(network, material, plan.effort, seed, workers, plan.checkpoints)
    return NeuralProposer(network, kb)


def _with_rewordings(
    examples: Sequence[NetworkExample], pairs: Sequence[Pair]
) -> tuple[list[NetworkExample], list[Pair]]:
    """A paraphrase of an example needs no guess at its form. The other pairs are returned."""

    def words(question: Question) -> tuple[str, ...]:
        return tuple(token.word for token in question.tokens)

    others: dict[tuple[str, ...], list[Question]] = {words(e.question): [] for e in examples}
    for pair in pairs:
        for one, other in (pair, pair[::-1]):
            others.get(words(one), []).append(other)
    return (
        [replace(e, rewordings=tuple(others[words(e.question)])) for e in examples],
        [pair for pair in pairs if others.keys().isdisjoint(map(words, pair))],
    )


def _fresh(
    examples: Sequence[NetworkExample],
    predicates: Sequence[Predicate],
    settings: NetworkSettings,
    *,
    has_facts: bool,
) -> Network:
    sample = examples[:_EXAMPLES_THAT_SHOW_A_STYLE]
    pairs = ((Words.of(example.question), form) for example in sample for form in example.forms)
    vocabulary = Vocabulary(name_style=None if has_facts else best_style(pairs))
    contexts = contexts_by_name(examples) if settings.gazetteer and not has_facts else {}
    vocabulary = replace(vocabulary, listed=Index(contexts))
    if settings.encoder is None:
        return _recurrent(extend_vocabulary(vocabulary, examples, predicates, settings), settings)
    from hybridsp.neural.pretrained import PretrainedEncoder, fetch

    transformer, tokenizer = fetch(settings.encoder)
    vocabulary = replace(vocabulary, tokenizer=tokenizer)
    network = Network(
        extend_vocabulary(vocabulary, examples, predicates, settings), settings, transformer
    )
    _read_names(network)
    if contexts and settings.names:
        log.info("Reading what is asked about %d names", len(contexts))
        assert isinstance(network.encoder, PretrainedEncoder)
        with fast_products():
            network.gazetteer.read(contexts, network.encoder)
    return network


def _recurrent(vocabulary: Vocabulary, settings: NetworkSettings) -> Network:
    vectors = {}
    if settings.word_vectors:
        vectors = read_vectors(Path(settings.word_vectors), vocabulary.words)
        settings = replace(settings, embedding_size=len(next(iter(vectors.values()))))
    network = Network(replace(vocabulary, words=vocabulary.words + vectors), settings, None)
    assert isinstance(network.encoder, RecurrentEncoder)
    network.encoder.start_from(vectors, network.vocabulary.words)
    return network


def _continued(
    earlier: Network, examples: Sequence[NetworkExample], predicates: Sequence[Predicate]
) -> Network:
    vocabulary = extend_vocabulary(earlier.vocabulary, examples, predicates, earlier.settings)
    network = Network(vocabulary, earlier.settings, deepcopy(earlier.transformer))
    _read_names(network)
    network.inherit(earlier)
    return network


def _read_names(network: Network) -> None:
    if network.settings.names and not isinstance(network.encoder, RecurrentEncoder):
        network.decoder.steps.read_names(network.encoder.eval())


def _label_forms(examples: Sequence[NetworkExample], network: Network) -> list[Labelled]:
    limit = network.settings.max_steps
    labelled = [one for example in examples if (one := label(example, network)).targets]
    if not labelled:
        raise TrainingError(f"no example has a form of at most {limit} steps for the network")
    if skipped := len(examples) - len(labelled):
        log.warning(
            "the network skips %d examples with no form of at most %d steps", skipped, limit
        )
    return labelled
