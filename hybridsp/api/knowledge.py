"""Loading a knowledge base as users know it: its facts, and the views and words set beside them."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from hybridsp import kb, remote
from hybridsp.errors import FileError
from hybridsp.kb.loaders.locating import Located, locate
from hybridsp.kb.loaders.suffixes import SETTINGS_SUFFIX, VIEWS_SUFFIX

if TYPE_CHECKING:
    from hybridsp.kb.loaders.settings import Settings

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
            facts = remote.connect(urls[0], _settings(located), cls)
            facts.sources = (*facts.sources, *(file.resolve() for file in files))
        else:
            facts = super().load(*paths)
            located = locate(list(map(Path, facts.sources)))
        if not located.settings and not located.views:
            return facts
        from hybridsp.api.views import with_views_and_words

        return with_views_and_words(facts, located.views, _settings(located))


def _settings(located: Located) -> "Settings":
    from hybridsp.kb.loaders.settings import read_settings  # which imports the readers of tables

    return read_settings(located.settings)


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
