"""Loading a knowledge base as users know it: its facts, and the views and words set beside them."""

from collections.abc import Sequence
from os import PathLike
from typing import Self

from hybridsp import kb
from hybridsp.api.views import define_views
from hybridsp.kb.loaders.locating import locate
from hybridsp.kb.loaders.overrides import with_words
from hybridsp.kb.loaders.settings import read_settings

StrPath = str | PathLike[str]
KnowledgeSource = kb.KnowledgeBase | StrPath | Sequence[StrPath]
"""A loaded knowledge base, or the path or paths to load one from."""


class KnowledgeBase(kb.KnowledgeBase):
    @classmethod
    def load(cls, *paths: StrPath) -> Self:
        """Read files, or folders of them, as one knowledge base. With none, the bundled one."""
        facts = super().load(*paths)
        located = locate(facts.sources)
        settings = read_settings(located.settings)
        facts = define_views(facts, located.views, settings)
        predicates = {predicate.name for predicate in facts.relations}
        facts.predicate_words = with_words(facts.predicate_words, settings, predicates)
        return facts


def open_kb(source: KnowledgeSource | None) -> kb.KnowledgeBase | None:
    """None if no source is given."""
    if source is None or isinstance(source, kb.KnowledgeBase):
        return source
    paths = [source] if isinstance(source, str | PathLike) else source
    return KnowledgeBase.load(*paths) if paths else None
