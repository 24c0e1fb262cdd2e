"""The GRU decoder with attention and a copy gate: Equations 2 and 3 of Shao et al."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn

from hybridsp.neural.encoding import Encoding
from hybridsp.neural.inputs import Questions
from hybridsp.neural.settings import NetworkSettings
from hybridsp.neural.step_table import NAME_PARTS, StepTable
from hybridsp.neural.targets import ROLES, Cues
from hybridsp.neural.tensors import embedding
from hybridsp.neural.vocabulary import UNKNOWN

# Finite, so that a row with nothing allowed, such as padding, gives zeros and not NaN.
_MASKED = -1e9
# Likenesses and cosines are at most 1, and have to decide among thousands of steps.
_LIKENESS_SCALE = 6.0
_MEANING_SCALE = 3.0
_TOPIC_SCALE = 8.0
_HISTORY_SCALE = 4.0


class Memory(NamedTuple):
    """What the decoder looks back at, for each question."""

    plain: Tensor  # [question, word, embedding]
    states: Tensor  # [question, word, state]
    is_word: Tensor  # [question, word]
    first_state: Tensor  # [question, hidden]
    likeness: Tensor  # [question, part of a name and word, id]
    topics: Tensor  # [question, word, meaning]: of the listed names that begin there
    parts: Tensor  # [question, part, hidden]: each word as a first, as a last; each clue
    offers: Tensor  # [question, offer, part]: an offer is the sum of its parts
    offer_words: Tensor  # [question, offer, word]
    offer_steps: Tensor  # [question, offer]
    offer_priors: Tensor  # [question, offer]

    def select(self, questions: Tensor) -> "Memory":
        return Memory(*(part.index_select(0, questions) for part in self))


class Decoder(nn.Module):
    def __init__(
        self, steps: StepTable, settings: NetworkSettings, embedding_size: int, state_size: int
    ) -> None:
        super().__init__()
        size, hidden = settings.embedding_size, settings.hidden_size
        self.settings = settings
        self.steps = steps
        self.bridge = nn.Linear(state_size, hidden)
        self.offer_ends = nn.Linear(state_size, 2 * hidden)
        self.offer_clues = embedding(steps.vocabulary.clues.size, hidden, UNKNOWN)
        self.history = nn.Linear(2 * steps.size + hidden, size, bias=False)
        self.roles = embedding(ROLES, size)
        self.gru = nn.GRU(size, hidden, batch_first=True)
        self.query = nn.Linear(hidden, state_size, bias=False)
        self.combine = nn.Linear(hidden + state_size, hidden)
        self.output = nn.Linear(hidden, steps.size)
        self.lexical = nn.Linear(embedding_size, steps.size, bias=False)
        self.naming = nn.Linear(hidden, NAME_PARTS * state_size, bias=False)
        self.topic_query = nn.Linear(hidden, state_size, bias=False)
        self.topical = nn.Parameter(torch.zeros(steps.meanings.shape[1], steps.size))
        self.chaining = nn.Linear(hidden, NAME_PARTS**2)
        self.repeating = nn.Linear(hidden, 2)
        self.pointer = nn.Linear(hidden, hidden, bias=False)
        self.gate = nn.Linear(hidden, 1)
        self.dropout = nn.Dropout(settings.dropout)

    def remember(
        self, questions: Questions, encoding: Encoding, topics: Tensor, offer_priors: Tensor
    ) -> Memory:
        places = torch.arange(questions.is_word.shape[1], device=topics.device)
        first, last = questions.offer_ends.chunk(2, dim=-1)
        likeness = encoding.states.new_zeros(len(encoding.states), 0, 0)
        if self.settings.names:
            stems = questions.name_stems.where(questions.is_shown, UNKNOWN)
            likeness = self.steps.likeness(encoding.plain, stems)
        return Memory(
            encoding.plain,
            encoding.states,
            encoding.is_word,
            torch.tanh(self.bridge(encoding.summary)),
            likeness,
            topics,
            *self._offers(encoding.states, questions),
            ((first <= places) & (places <= last)).float(),
            questions.offer_steps,
            offer_priors,
        )

    def embed(self, cues: Cues, memory: Memory, table: Tensor) -> Tensor:
        """The GRU's inputs. A step that was on offer brings its offers, to show what is used."""
        previous, steps = cues.previous, memory.offer_steps[:, None]
        used = ((previous[..., None] == steps) & (steps != UNKNOWN)).float()
        copied = nn.functional.normalize(used, p=1, dim=-1) @ memory.offers @ memory.parts
        known = previous.where(previous < len(table), UNKNOWN)
        steps = nn.functional.embedding(torch.stack([known, cues.parents], -1), table).flatten(-2)
        inputs: Tensor = self.history(torch.cat([steps, copied], -1)) + self.roles(cues.roles)
        return self.dropout(inputs)  # type: ignore[no-any-return]

    def distribution(self, states: Tensor, cues: Cues, memory: Memory, table: Tensor) -> Tensor:
        """Over the next step after each of the GRU's states, as [row, cue, id]."""
        relevance = _affinity(self.query(states), memory.states)
        attention = _masked_softmax(relevance, memory.is_word[:, None]) * self.settings.attention
        context = attention @ memory.states
        features = self.dropout(self.combine(torch.cat([states, context], dim=-1)).tanh())
        wanted = self.output(features)  # Equation 2
        if self.settings.names:
            wanted = wanted + self._said(attention, context, memory)
        if memory.topics.any():
            wanted = wanted + self._topic(features, memory)
        scores = wanted @ table.T
        if self.settings.names:
            scores = scores + self._named(features, memory)
        pointing = _affinity(self.pointer(features), memory.parts) @ memory.offers.mT
        if self.settings.history:
            again, overlapping = _HISTORY_SCALE * self.repeating(features).movedim(-1, 0)[..., None]
            scores = scores + again * _repeats(cues, len(table)) + self._chained(features, cues)
            pointing = pointing + overlapping * _overlaps(cues, memory)
        may_generate = cues.allowed.clone()
        may_generate[..., UNKNOWN] = False
        may_copy = cues.allowed[..., UNKNOWN, None] & (memory.offer_steps != UNKNOWN)[:, None]
        return final_distribution(
            generated=_masked_softmax(scores, may_generate),
            copied=_masked_softmax(pointing + memory.offer_priors[:, None], may_copy),
            copy_gate=self.gate(features).sigmoid() * may_copy.any(-1, keepdim=True),
            offer_steps=memory.offer_steps,
        )

    def _said(self, attention: Tensor, context: Tensor, memory: Memory) -> Tensor:
        """Direct paths from the words attended to, and from their meaning to the names' meanings.

        Without them a decoder with few examples prefers a familiar form to what the question says.
        """
        meaning = _MEANING_SCALE * context[..., : self.steps.meanings.shape[1]]
        return self._as_meaning(meaning).add(self.lexical(attention @ memory.plain))

    def _topic(self, features: Tensor, memory: Memory) -> Tensor:
        """What else is asked about the names that the next step concerns."""
        topic = _affinity(self.topic_query(features), memory.states).sigmoid() @ memory.topics
        return _TOPIC_SCALE * self._as_meaning(topic) + self.dropout(topic) @ self.topical  # type: ignore[no-any-return]

    def _as_meaning(self, vectors: Tensor) -> Tensor:
        """In the columns of the table that hold the meanings of the names."""
        return nn.functional.pad(vectors, (self.steps.size - vectors.shape[-1], 0))

    def _chained(self, features: Tensor, cues: Cues) -> Tensor:
        """Predicates that chain have like names: actor.performance, then performance.role."""
        weights = _HISTORY_SCALE * self.chaining(features)[..., None, :]
        return torch.matmul(weights, self.steps.kinship(cues.last_predicates))[..., 0, :]

    def _named(self, features: Tensor, memory: Memory) -> Tensor:
        """Each step's credit for the words of its name, among the words now to be expressed."""
        queries = self.naming(features).chunk(NAME_PARTS, dim=-1)
        gates = [_affinity(q, memory.states).sigmoid() * memory.is_word[:, None] for q in queries]
        return _LIKENESS_SCALE * torch.cat(gates, dim=-1) @ memory.likeness

    def _offers(self, states: Tensor, questions: Questions) -> tuple[Tensor, Tensor]:
        """There are far fewer parts than offers, so the offers' own vectors are never made."""
        count, length, _ = states.shape
        clues, own_clues = torch.unique(questions.offer_clues, return_inverse=True)
        firsts, lasts = self.offer_ends(states).chunk(2, dim=-1)
        parts = torch.cat([firsts, lasts, self.offer_clues(clues).expand(count, -1, -1)], dim=1)
        first, last = questions.offer_ends.chunk(2, dim=-1)
        own = torch.cat([first, length + last, 2 * length + own_clues], dim=-1)
        return parts, states.new_zeros(*own.shape[:2], parts.shape[1]).scatter_(-1, own, 1.0)


def final_distribution(
    generated: Tensor, copied: Tensor, copy_gate: Tensor, offer_steps: Tensor
) -> Tensor:
    """Equation 3: P(y) = (1 − g) P_generated(y) + g Σ P_copied(i), over the offers i of y."""
    extended = nn.functional.pad((1 - copy_gate) * generated, (0, copied.shape[-1]))
    return extended.scatter_add_(-1, offer_steps[:, None].expand_as(copied), copy_gate * copied)


def _repeats(cues: Cues, size: int) -> Tensor:
    """Whether each step has been taken already, as [row, cue, id]."""
    known = cues.taken.where(cues.taken < size, UNKNOWN)
    return known.new_zeros(*known.shape[:2], size, dtype=torch.float32).scatter_(-1, known, 1.0)


def _overlaps(cues: Cues, memory: Memory) -> Tensor:
    """Whether each offer shares a word with a constant already written, as [row, cue, offer]."""
    steps = memory.offer_steps[:, None]
    used = (cues.taken[..., None] == steps[:, None]).any(2) & (steps != UNKNOWN)
    return (used.float() @ memory.offer_words @ memory.offer_words.mT).clamp(max=1)


def _affinity(queries: Tensor, keys: Tensor) -> Tensor:
    return queries @ keys.mT / math.sqrt(keys.shape[-1])


def _masked_softmax(scores: Tensor, allowed: Tensor) -> Tensor:
    return scores.where(allowed, _MASKED).softmax(-1) * allowed.any(-1, keepdim=True)
