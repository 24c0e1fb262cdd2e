"""Fine-tunes google-t5/t5-small on question-form pairs for a fixed time: the generic peer.

    python benchmarks/t5_peer.py TRAIN_FILE OUTPUT_FOLDER [--minutes 30]

`network_speed.py` scores and times it beside hybridsp.
"""

import json
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from hybridsp.data import Example, read_examples

PRETRAINED = "google-t5/t5-small"
BATCH_SIZE = 16
LEARNING_RATE = 1e-3
WARM_UP = 0.03
MAX_FORM_TOKENS = 200


class Peer:
    def __init__(self, source: Path | str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(source)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(source).eval()

    def fit(self, examples: Sequence[Example], minutes: float) -> int:
        """The learning rate falls to nothing as the time runs out. Returns the examples seen."""
        optimiser = torch.optim.AdamW(self.model.train().parameters(), fused=True)
        started, seen = time.perf_counter(), 0
        for batch in batches(examples):
            spent = (time.perf_counter() - started) / (60 * minutes)
            if spent >= 1:
                break
            inputs = self.encode([example.question for example in batch])
            labels = self.encode([example.form or "" for example in batch]).input_ids
            labels[labels == self.tokenizer.pad_token_id] = -100
            with torch.autocast("cpu", torch.bfloat16):
                loss = self.model(**inputs, labels=labels).loss
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0, foreach=True)
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(spent / WARM_UP, 1 - spent)
            optimiser.step()
            seen += len(batch)
        self.model.eval()
        return seen

    @torch.inference_mode()
    def parse(self, questions: Sequence[str]) -> list[str]:
        """Greedy decoding, the peer's fastest."""
        written = self.model.generate(**self.encode(questions), max_new_tokens=MAX_FORM_TOKENS)
        return self.tokenizer.batch_decode(
            written, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )

    def encode(self, texts: Sequence[str]):
        return self.tokenizer(list(texts), padding=True, return_tensors="pt")


def batches(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """Endless passes, in batches of forms of about one length."""
    chance = random.Random(0)
    while True:
        ordered = sorted(examples, key=lambda e: len(e.form or "") * chance.uniform(0.85, 1.15))
        cut = [ordered[first : first + BATCH_SIZE] for first in range(0, len(ordered), BATCH_SIZE)]
        yield from chance.sample(cut, len(cut))


@click.command(help=__doc__)
@click.argument("train", type=click.Path(exists=True, path_type=Path))
@click.argument("output", type=click.Path(path_type=Path))
@click.option("--minutes", default=30.0)
def main(train: Path, output: Path, minutes: float) -> None:
    torch.manual_seed(0)
    peer, examples = Peer(PRETRAINED), read_examples(train)
    seen = peer.fit(examples, minutes)
    peer.model.save_pretrained(output)
    peer.tokenizer.save_pretrained(output)
    record = {
        "minutes": minutes,
        "cpu_minutes": time.process_time() / 60,
        "passes": seen / len(examples),
    }
    (output / "train.json").write_text(json.dumps(record))


if __name__ == "__main__":
    main()
