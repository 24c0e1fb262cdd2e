"""From files of any formats to one collection of facts."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from hybridsp.errors import FileError
from hybridsp.files import stem_of
from hybridsp.kb.facts import SKIPPED_NOTE, Facts
from hybridsp.kb.loaders.layout.facts import add_tables
from hybridsp.kb.loaders.locating import locate
from hybridsp.kb.loaders.overrides import (
    add_question_settings,
    check_names,
    drop_ignored,
    with_overrides,
)
from hybridsp.kb.loaders.prolog import load_prolog
from hybridsp.kb.loaders.rdf.graph import add_graph
from hybridsp.kb.loaders.rdf.reading import read_statements
from hybridsp.kb.loaders.settings import read_settings
from hybridsp.kb.loaders.sources import gather_sources
from hybridsp.kb.loaders.tables.preparation import named_apart, prepare_tables
from hybridsp.kb.loaders.triples import add_triples


def load_facts(paths: Sequence[Path]) -> Facts:
    """The facts of all the files and folders together, or a `FileError` if any is at fault."""
    located = locate(paths)
    settings = read_settings(located.settings)
    sources = gather_sources(located, settings)
    facts = Facts()
    add_graph(read_statements(sources.graphs), facts)
    for path in sources.prolog:
        load_prolog(path, facts)
    of_graphs = {predicate.name for predicate in facts.rows}
    for sheet in sources.triples:
        add_triples(sheet, partial(settings.format, stem_of(sheet.path)), facts)
    of_triples = {predicate.name for predicate in facts.rows} - of_graphs

    tables = named_apart(sources.tables)
    files = [path.name for path in (*located.data, *located.skipped)]
    check_names(settings, tables, of_triples, [*of_graphs, *files])
    drop_ignored(settings, facts)
    add_tables(with_overrides(prepare_tables(tables, settings), settings), facts)
    if settings.ignore and not facts.rows:
        raise FileError(f"{', '.join(map(str, paths))}: the settings ignore every fact")
    add_question_settings(settings, facts)
    if sources.skipped:
        facts.notes[SKIPPED_NOTE] = {str(path): why for path, why in sources.skipped.items()}
    return facts
