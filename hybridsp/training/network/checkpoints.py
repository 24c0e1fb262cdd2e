"""The state of a run on disk, so that the same run, started again, goes on from it."""

import hashlib
import json
import time
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from hybridsp.neural.network import Network
from hybridsp.progress import log
from hybridsp.training.network.schedule import Schedule

SECONDS_BETWEEN_SAVES = 60.0


class Checkpoint:
    def __init__(
        self, folder: Path, inputs: Iterable[bytes], network: Network, optimiser: torch.optim.AdamW
    ) -> None:
        """The file is named for the inputs and the first weights: no other run can mistake it."""
        digest = hashlib.sha256()
        for part in inputs:
            digest.update(part)
        for tensor in network.state_dict().values():
            digest.update(tensor.cpu().numpy().tobytes())
        self._path = folder / f"{digest.hexdigest()[:32]}.safetensors"
        self._network = network
        self._optimiser = optimiser
        self._saved_at = time.monotonic()

    def restore(self) -> Schedule | None:
        """None, and nothing changed, if there is no checkpoint that can be read."""
        try:
            with safetensors.safe_open(self._path, "pt") as file:
                schedule = Schedule(**json.loads(file.metadata()["schedule"]))
            tensors = safetensors.torch.load_file(self._path)
        except (OSError, safetensors.SafetensorError):
            return None
        self._network.load_state_dict({name: tensors[name] for name in self._network.state_dict()})
        moments: dict[int, dict[str, Tensor]] = {}
        for name, tensor in tensors.items():
            number, _, key = name.partition(" ")
            if key:
                moments.setdefault(int(number), {})[key] = tensor
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
        log.info("Resuming the network after update %d", schedule.done)
        return schedule

    def save_if_due(self, schedule: Schedule) -> None:
        has_ended = schedule.done == schedule.end and self._path.exists()
        if not has_ended and time.monotonic() - self._saved_at < SECONDS_BETWEEN_SAVES:
            return
        tensors = self._network.state_dict()
        for number, moments in self._optimiser.state_dict()["state"].items():
            tensors |= {f"{number} {key}": tensor for key, tensor in moments.items()}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        aside = self._path.with_suffix(".part")
        on_cpu = {name: tensor.cpu() for name, tensor in tensors.items()}
        safetensors.torch.save_file(on_cpu, aside, {"schedule": json.dumps(asdict(schedule))})
        aside.replace(self._path)
        self._saved_at = time.monotonic()
