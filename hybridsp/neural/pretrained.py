"""A pretrained transformer as the encoder. Its pieces are pooled into the network's words."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor, nn

from hybridsp.errors import TrainingError
from hybridsp.neural.encoding import Encoding
from hybridsp.neural.inputs import Questions
from hybridsp.neural.tensors import pad
from hybridsp.neural.vocabulary import UNKNOWN, Vocabulary

Transformer = transformers.PreTrainedModel

_MAX_PIECES = 256
_TEXTS_AT_ONCE = 128


def fetch(name: str) -> tuple[Transformer, Tokenizer]:
    """From a folder, the hub's cache or the hub. No code or pickle of theirs is ever run."""
    try:
        with _quietly():
            model = transformers.AutoModel.from_pretrained(
                name, trust_remote_code=False, use_safetensors=True, dtype=torch.float32
            )
            wrapper = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise TrainingError(
            f"cannot load the encoder {name!r}: {str(error).splitlines()[0]}\n"
            "`--network gru` needs no download."
        ) from error
    if model.config.is_encoder_decoder or not wrapper.is_fast:
        raise TrainingError(f"{name!r} is not a plain encoder with a fast tokenizer, as BERT is")
    tokenizer: Tokenizer = wrapper.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(min(_MAX_PIECES, wrapper.model_max_length))
    return model, tokenizer


def rebuild(config: Mapping[str, Any]) -> Transformer:
    """A transformer of a saved shape, to be given its weights."""
    settings = transformers.AutoConfig.for_model(**config)
    model: Transformer = transformers.AutoModel.from_config(settings, trust_remote_code=False)  # type: ignore[no-untyped-call]
    return model


class PretrainedEncoder(nn.Module):
    def __init__(self, vocabulary: Vocabulary, transformer: Transformer) -> None:
        super().__init__()
        assert vocabulary.tokenizer
        self.tokenizer = vocabulary.tokenizer
        self.transformer = transformer
        # Frozen, so that a word that training never saw stays comparable with those that it did.
        pieces = transformer.get_input_embeddings().requires_grad_(False)
        self.embedding_size: int = pieces.embedding_dim  # type: ignore[assignment]
        self.state_size: int = transformer.config.hidden_size
        self.clues = nn.Embedding(vocabulary.clues.size, self.embedding_size, UNKNOWN)
        nn.init.zeros_(self.clues.weight)

    def forward(self, questions: Questions) -> Encoding:
        overlaps = questions.overlaps.float()
        pooling = nn.functional.normalize(overlaps, p=1, dim=-1)
        is_hidden = (questions.overlaps & ~questions.is_shown[..., None]).any(1)
        pieces = self._embed(questions.pieces).masked_fill(is_hidden[..., None], 0)
        clues = overlaps.mT @ self.clues(questions.clues).sum(2)
        states = self._transform(pieces + clues, questions.is_piece)
        summary = _mean(states, questions.is_piece)
        plain = nn.functional.normalize(pooling @ pieces, dim=-1)
        return Encoding(plain, pooling @ states, summary, questions.is_word)

    @torch.no_grad()
    def meanings(self, texts: Sequence[str]) -> Tensor:
        """A sentence embedding of each text."""
        parts = []
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            pieces, is_piece = self._pieces(texts[first : first + _TEXTS_AT_ONCE], marked=True)
            parts.append(_mean(self._transform(self._embed(pieces), is_piece), is_piece))
        return torch.cat(parts)

    @torch.no_grad()
    def plain(self, words: Sequence[str]) -> Tensor:
        """Each word as `Encoding.plain` has it."""
        pieces, is_piece = self._pieces(words, marked=False)
        return nn.functional.normalize(_mean(self._embed(pieces), is_piece), dim=-1)

    def _pieces(self, texts: Sequence[str], *, marked: bool) -> tuple[Tensor, Tensor]:
        encoded = self.tokenizer.encode_batch(list(texts), add_special_tokens=marked)
        rows = [torch.tensor([e.ids, e.attention_mask], dtype=torch.int64).numpy() for e in encoded]
        pieces, is_piece = pad(rows, self.clues.weight.device).unbind(1)
        return pieces, is_piece.bool()

    def _embed(self, pieces: Tensor) -> Tensor:
        vectors: Tensor = self.transformer.get_input_embeddings()(pieces)
        return vectors

    def _transform(self, pieces: Tensor, is_piece: Tensor) -> Tensor:
        device = pieces.device.type
        with torch.autocast(
            device, torch.bfloat16, enabled=self.training and _has_bfloat16(device)
        ):
            output = self.transformer(inputs_embeds=pieces, attention_mask=is_piece)
        states: Tensor = output.last_hidden_state.float()
        return states


def _mean(vectors: Tensor, counted: Tensor) -> Tensor:
    return (vectors * counted[..., None]).sum(1) / counted.sum(1, keepdim=True).clamp(min=1)


def _has_bfloat16(device: str) -> bool:
    """Where the hardware has it, it halves the time of training. Emulated, it is far slower."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


@contextmanager
def _quietly() -> Iterator[None]:
    """Its report of the heads that it leaves out would only alarm. A download keeps its bar."""
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    hook = transformers.logging.set_tqdm_hook(
        lambda bar, arguments, options: bar(*arguments, **options | {"disable": True})
    )
    try:
        yield
    finally:
        transformers.logging.set_tqdm_hook(hook)
        transformers.logging.set_verbosity(verbosity)
