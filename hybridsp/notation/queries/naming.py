"""Readable names for a query's variables and tables."""

import re


class NameSupply:
    """Gives out each name once, in any letter case."""

    def __init__(self, *reserved: str) -> None:
        self._used = set(reserved)

    def new(self, hint: str) -> str:
        """A plain ASCII identifier like the last part of the hint."""
        words = re.findall(r"[a-z0-9]+", hint.rpartition(".")[2].lower())
        stem = "_".join(words).lstrip("0123456789_")[:30] or "v"
        name, number = stem, 1
        while name in self._used:
            number += 1
            name = f"{stem}{number}"
        self._used.add(name)
        return name
