"""The parts and sizes of the network, the way it is trained, and the presets of these."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class NetworkSettings:
    encoder: str | None = DEFAULT_ENCODER
    """The hub name or folder of a pretrained encoder. None is a bidirectional GRU."""
    word_vectors: str | None = None
    """A file in GloVe's format, from which the GRU's word embeddings start."""
    embedding_size: int = 128
    hidden_size: int = 256
    """Of the decoder, and of a GRU encoder's two directions together."""
    tagger_size: int = 64
    max_steps: int = 120
    """The length of the longest form."""

    attention: bool = True
    copy: bool = True
    names: bool = True
    """Whether a predicate is known by the words of its name. The paper's are mere symbols."""
    tagged_spans: bool = True
    """Whether the mention head has a say in which span is copied. In the paper it has none."""
    gazetteer: bool = True
    """Whether, with no facts, the names that auxiliary questions mention are remembered."""
    history: bool = True
    """Whether a step is scored against those before it, and not only through the GRU's state."""
    recombination: bool = True
    """Whether, with facts and few examples, more are made by nesting one in another."""

    form_weight: float = 1.0
    type_weight: float = 0.5  # α
    tag_weight: float = 0.5  # β
    paraphrase_form_weight: float = 0.1  # λ₁
    paraphrase_type_weight: float = 0.1  # λ₂
    paraphrase_confidence: float = 0.7
    """The least probability of a form that is taught to a paraphrase. With none, the network
    learns to be consistent by giving one form to every question that it does not understand."""
    mean_losses: bool = False
    """Divide the form and tag losses by their lengths, as the paper does. The type loss then
    drowns them on small data."""

    dropout: float = 0.2
    word_dropout: float = 0.04
    name_dropout: float = 0.15
    """Word dropout inside mentions, where most words of a new question will be unknown."""
    batch_size: int = 16
    updates: int = 800
    """The most updates. Both figures are for 500 examples, and grow with their number."""
    learning_rate: float = 0.0015
    encoder_learning_rate: float = 0.00015
    """Of a pretrained encoder."""
    weight_decay: float = 0.05

    def without(self, parts: Iterable[str]) -> "NetworkSettings":
        return replace(self, **{key: off for part in parts for key, off in PARTS[part].items()})


PARTS: dict[str, dict[str, Any]] = {
    "attention": {"attention": False},
    "copy": {"copy": False},
    "names": {"names": False},
    "form": {"form_weight": 0.0, "paraphrase_form_weight": 0.0},
    "type": {"type_weight": 0.0, "paraphrase_type_weight": 0.0},
    "mentions": {"tag_weight": 0.0, "tagged_spans": False, "gazetteer": False},
    "gazetteer": {"gazetteer": False},
    "history": {"history": False},
    "recombination": {"recombination": False},
    "paraphrase-form": {"paraphrase_form_weight": 0.0},
    "paraphrase-type": {"paraphrase_type_weight": 0.0},
}
"""What can be switched off, and how."""

_GRU = NetworkSettings(
    encoder=None,
    hidden_size=224,
    tagger_size=32,
    dropout=0.5,
    name_dropout=0.6,
    updates=2500,
    learning_rate=0.003,
    weight_decay=0.25,
)
PRESETS = {
    "pretrained": NetworkSettings(),
    "gru": _GRU,
    "paper": replace(
        _GRU,
        embedding_size=300,
        hidden_size=300,
        tagger_size=300,
        names=False,
        tagged_spans=False,
        gazetteer=False,
        history=False,
        recombination=False,
        paraphrase_confidence=0.0,
        mean_losses=True,
        updates=700,
    ),
}
