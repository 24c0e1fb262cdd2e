"""The multi-task network: one encoder under the decoder, the type head and the mention head."""

from enum import IntEnum

import torch
from torch import Tensor, nn

from hybridsp.neural.decoder import Decoder
from hybridsp.neural.encoder import Encoder, Encoding
from hybridsp.neural.inputs import Forms
from hybridsp.neural.settings import NetworkSettings
from hybridsp.neural.vocabulary import UNKNOWN, Vocabulary


class Tag(IntEnum):
    OUTSIDE = 0
    BEGINNING = 1
    INSIDE = 2


class Network(nn.Module):
    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.settings = settings
        self.encoder = Encoder(vocabulary, settings)
        self.decoder = Decoder(vocabulary, settings)
        self.type_head = nn.Linear(settings.hidden_size, len(vocabulary.types))
        self.tag_gru = nn.GRU(settings.hidden_size, settings.tagger_size, batch_first=True)
        self.tag_head = nn.Linear(settings.tagger_size, len(Tag))

    def form_log_probabilities(self, encoding: Encoding, forms: Forms) -> Tensor:
        """Equation 1: log p(L | Q) of each form."""
        encoding = encoding.select(forms.owners)
        distributions, _ = self.decoder(forms.cues, self.decoder.start(encoding), encoding)
        taken: Tensor = distributions.gather(-1, forms.steps[..., None])[..., 0]
        taken = taken.where(forms.steps != UNKNOWN, 1.0)
        return taken.clamp(min=torch.finfo(taken.dtype).tiny).log().sum(-1)

    def type_log_probabilities(self, encoding: Encoding) -> Tensor:
        """Equation 5: log P_type, as [question, type]."""
        return torch.log_softmax(self.type_head(encoding.last), dim=-1)

    def tag_log_probabilities(self, encoding: Encoding) -> Tensor:
        """Equation 7: log P_tag, as [question, token, tag]."""
        return torch.log_softmax(self.tag_head(self.tag_gru(encoding.states)[0]), dim=-1)

    def inherit(self, earlier: "Network") -> None:
        """Take the weights of a network of the same sizes, whose vocabularies these extend."""
        with torch.no_grad():
            for own, theirs in zip(self.parameters(), earlier.parameters(), strict=True):
                own[: len(theirs)] = theirs
