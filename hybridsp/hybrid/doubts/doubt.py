"""What every check yields."""

from typing import NamedTuple

LASTING = ""
"""The key of a doubt that no training lays to rest."""


class Doubt(NamedTuple):
    key: str
    """The same wherever this doubt arises, so that training can show it to be idle."""
    reason: str
