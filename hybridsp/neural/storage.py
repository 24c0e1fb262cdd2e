"""A network on disk: its settings and vocabularies as JSON, and its weights as safetensors."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from tokenizers import Tokenizer

from hybridsp.actions import Mark, Operation, Step
from hybridsp.actions.steps import slots
from hybridsp.errors import ModelError
from hybridsp.logic.terms import Const, Var
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity
from hybridsp.neural.network import Network
from hybridsp.neural.offers import NameStyle
from hybridsp.neural.settings import NetworkSettings
from hybridsp.neural.vocabulary import Index, Vocabulary

_STEP_READERS: dict[str, Callable[..., Step]] = {
    "mark": Mark,
    "operation": Operation,
    "predicate": Predicate,
    "variable": Var,
    "literal": Const,
    "entity": lambda id_: Const(Entity(id_)),
    "date": lambda text: Const(date.fromisoformat(text)),
    "datetime": lambda text: Const(datetime.fromisoformat(text)),
    "time": lambda text: Const(time.fromisoformat(text)),
}


def save_network(network: Network, stem: Path) -> None:
    vocabulary, transformer = network.vocabulary, network.transformer
    description = {
        "settings": asdict(network.settings),
        "words": list(vocabulary.words),
        "clues": list(vocabulary.clues),
        "steps": list(map(_write_step, vocabulary.steps)),
        "features": list(vocabulary.features),
        "types": vocabulary.types,
        "transformer": transformer and transformer.config.to_dict(),
        "tokenizer": vocabulary.tokenizer and vocabulary.tokenizer.to_str(),
        "name_style": vocabulary.name_style and asdict(vocabulary.name_style),
        "listed": list(vocabulary.listed),
    }
    stem.with_suffix(".json").write_text(json.dumps(description), encoding="utf-8")
    weights = {name: tensor.cpu() for name, tensor in network.state_dict().items()}
    stem.with_suffix(".safetensors").write_bytes(safetensors.torch.save(weights))


def load_network(stem: Path) -> Network:
    with _reading(stem.with_suffix(".json")) as data:
        description = json.loads(data)
        style, tokenizer = description["name_style"], description["tokenizer"]
        vocabulary = Vocabulary(
            Index(description["words"]),
            _read_tokenizer(tokenizer) if tokenizer else None,
            Index(description["clues"]),
            Index(map(_read_step, description["steps"])),
            Index(description["features"]),
            {label: dict(counts) for label, counts in description["types"].items()},
            NameStyle(**style) if style else None,
            Index(description["listed"]),
        )
        with torch.random.fork_rng(devices=[]):  # a new network draws random weights
            transformer = None
            if description["transformer"]:
                from hybridsp.neural.pretrained import rebuild

                transformer = rebuild(description["transformer"])
            network = Network(vocabulary, NetworkSettings(**description["settings"]), transformer)
    with _reading(stem.with_suffix(".safetensors")) as data:
        network.load_state_dict(safetensors.torch.load(data))
        if not all(weights.isfinite().all() for weights in network.parameters()):
            raise ValueError("a weight is not finite")
    return network


@contextmanager
def _reading(path: Path) -> Iterator[bytes]:
    """A file's content. A failure to make sense of it becomes a `ModelError`."""
    try:
        yield path.read_bytes()
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}") from error
    except (
        AttributeError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
        safetensors.SafetensorError,
    ) as error:
        raise ModelError(f"{path}: damaged, or not part of this model; train it again") from error


def _read_tokenizer(text: str) -> Tokenizer:
    try:
        return Tokenizer.from_str(text)
    except Exception as error:  # the library raises nothing more particular
        raise ValueError(error) from error


def _write_step(step: Step) -> list[Any]:
    match step:
        case Mark():
            return ["mark", step.value]
        case Operation(name, places):
            return ["operation", name, places]
        case Predicate(name, arity):
            return ["predicate", name, arity]
        case Var(index):
            return ["variable", index]
        case Const(Entity(id_)):
            return ["entity", id_]
        case Const(date() | time() as moment):
            return [type(moment).__name__, moment.isoformat()]
    assert isinstance(step, Const), "a choice is only ever copied"
    return ["literal", step.value]


def _read_step(row: list[Any]) -> Step:
    step = _STEP_READERS[row[0]](*row[1:])
    slots(step)  # an unknown operator should fail now, and not in the middle of a search
    return step
