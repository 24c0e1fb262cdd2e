"""Where the network trains: CUDA when present, and each process that torchrun starts."""

import atexit
import os
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor, distributed

T = TypeVar("T")


class Workers(NamedTuple):
    device: torch.device
    rank: int = 0
    size: int = 1

    @classmethod
    def present(cls) -> "Workers":
        has_cuda = torch.cuda.is_available()
        own = int(os.environ.get("LOCAL_RANK", "0"))
        device = torch.device("cuda", own) if has_cuda else torch.device("cpu")
        if not distributed.is_available() or not distributed.is_torchelastic_launched():
            return cls(device)
        if not distributed.is_initialized():
            distributed.init_process_group("nccl" if has_cuda else "gloo")
            atexit.register(distributed.destroy_process_group)
        return cls(device, distributed.get_rank(), distributed.get_world_size())

    @property
    def is_first(self) -> bool:
        """Only the first worker writes files."""
        return self.rank == 0

    @property
    def accelerators(self) -> list[torch.device]:
        return [self.device] if self.device.type == "cuda" else []

    def share(self, batch: Sequence[T]) -> Sequence[T]:
        return batch[self.rank :: self.size]

    def sum_gradients(self, parameters: Sequence[Tensor]) -> None:
        if self.size == 1:
            return
        gradients = [torch.zeros_like(p) if p.grad is None else p.grad for p in parameters]
        flat = torch.cat([gradient.flatten() for gradient in gradients])
        distributed.all_reduce(flat)
        parts = flat.split([parameter.numel() for parameter in parameters])  # type: ignore[no-untyped-call]
        for parameter, part in zip(parameters, parts, strict=True):
            parameter.grad = part.view_as(parameter)

    def take_from_first(self, item: T) -> T:
        if self.size == 1:
            return item
        items = [item]
        distributed.broadcast_object_list(items, device=self.device)
        return items[0]
