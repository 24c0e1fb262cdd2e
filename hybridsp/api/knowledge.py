"""Loading a knowledge base as users know it: its facts, and the views and words set beside them."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Self

from hybridsp import kb, remote
from hybridsp.api.views import define_views
from hybridsp.errors import FileError
from hybridsp.kb.loaders.locating import VIEWS_SUFFIX, Located, locate
from hybridsp.kb.loaders.overrides import with_words
from hybridsp.kb.loaders.settings import SETTINGS_SUFFIX, read_settings

StrPath = str | PathLike[str]
KnowledgeSource = kb.KnowledgeBase | StrPath | Sequence[StrPath]
"""A loaded knowledge base, or the path or paths to load one from."""


class KnowledgeBase(kb.KnowledgeBase):
    @classmethod
    def load(cls, *paths: StrPath) -> Self:
        """Read files, or folders of them, as one knowledge base. With none, the bundled one.

        In their place may stand the URL of a SPARQL endpoint or a PostgreSQL database.
        """
        if urls := [str(path) for path in paths if remote.is_url(path)]:
            files = [Path(path) for path in paths if not remote.is_url(path)]
            located = _beside_a_server(urls, files)
            settings = read_settings(located.settings)
            facts = remote.connect(urls[0], settings, cls)
            facts.sources = (*facts.sources, *(file.resolve() for file in files))
        else:
            facts = super().load(*paths)
            located = locate(list(map(Path, facts.sources)))
            settings = read_settings(located.settings)
        facts = define_views(facts, located.views, settings)
        predicates = {predicate.name for predicate in facts.relations}
        facts.predicate_words = with_words(facts.predicate_words, settings, predicates)
        return facts


def _beside_a_server(urls: Sequence[str], files: Sequence[Path]) -> Located:
    views = [file for file in files if file.suffix.lower() == VIEWS_SUFFIX]
    settings = [file for file in files if file.suffix.lower() == SETTINGS_SUFFIX]
    if len(urls) > 1 or len(views) + len(settings) < len(files):
        raise FileError("a server must be the only source of facts; views and settings may join it")
    return Located(views=views, settings=settings)


def open_kb(source: KnowledgeSource | None) -> kb.KnowledgeBase | None:
    """None if no source is given."""
    if source is None or isinstance(source, kb.KnowledgeBase):
        return source
    paths = [source] if isinstance(source, str | PathLike) else source
    return KnowledgeBase.load(*paths) if paths else None
