"""What a server is started with, in a module that needs no extra."""

from dataclasses import dataclass

MAX_BODY_BYTES = 128 * 1024
MAX_READINGS = 50
MAX_WAITING = 64
"""Requests that may queue for a worker."""


@dataclass(frozen=True)
class Settings:
    model: str | None = None
    kb: tuple[str, ...] = ()
    teach: str | None = None
    hosts: tuple[str, ...] = ()
    """The names that a request's Host header may have, besides those of loopback."""
    workers: int = 2
    time_limit: float = 30.0
