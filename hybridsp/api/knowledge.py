"""Loading a knowledge base as users know it: its facts, and the views defined beside them."""

from collections.abc import Sequence
from os import PathLike
from typing import Self

from hybridsp import kb
from hybridsp.api.views import define_views

StrPath = str | PathLike[str]
KnowledgeSource = kb.KnowledgeBase | StrPath | Sequence[StrPath]
"""A loaded knowledge base, or the path or paths to load one from."""


class KnowledgeBase(kb.KnowledgeBase):
    @classmethod
    def load(cls, *paths: StrPath) -> Self:
        """Read files, or folders of them, as one knowledge base. With none, the bundled one."""
        return define_views(super().load(*paths))


def open_kb(source: KnowledgeSource | None) -> kb.KnowledgeBase | None:
    """None if no source is given."""
    if source is None or isinstance(source, kb.KnowledgeBase):
        return source
    paths = [source] if isinstance(source, str | PathLike) else source
    return KnowledgeBase.load(*paths) if paths else None
