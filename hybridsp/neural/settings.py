"""The sizes of the network and the way it is trained."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class NetworkSettings:
    """The defaults suit a few hundred examples and a CPU. The paper's sizes are 300."""

    embedding_size: int = 128
    hidden_size: int = 224
    """Of the decoder, and of the encoder's two directions together."""
    tagger_size: int = 32
    max_steps: int = 120
    """The length of the longest form."""

    dropout: float = 0.5
    word_dropout: float = 0.04
    name_dropout: float = 0.6
    """Word dropout inside mentions, where most words of a new question will be unknown."""
    type_weight: float = 0.5
    tag_weight: float = 0.5

    batch_size: int = 16
    learning_rate: float = 0.003
    weight_decay: float = 0.25
    updates: int = 2500
    """For 500 examples. The number grows with the square root of theirs."""

    def with_sizes_of(self, other: "NetworkSettings") -> "NetworkSettings":
        """These settings, for a network that can take over the weights of one with the other's."""
        return replace(
            self,
            embedding_size=other.embedding_size,
            hidden_size=other.hidden_size,
            tagger_size=other.tagger_size,
        )
