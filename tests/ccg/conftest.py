import pytest

from hybridsp.ccg import CcgProposer, read_entries
from hybridsp.execution import Executor
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.lexicon import Triggers
from hybridsp.logic.values import Entity

FACTS = """
person alice; person bob; person carol; saw alice bob; heard carol bob
city boston; city denver; flight f1; flight f2; flight f3
to f1 boston; to f2 boston; to f3 denver; oneway f1
state alaska; state oregon; state idaho; border oregon idaho; border idaho oregon
"""


@pytest.fixture(scope="session")
def slides_kb():
    """The world of the examples on Liang's slides."""
    facts = Facts()
    for fact in FACTS.strip().replace("\n", ";").split(";"):
        name, *arguments = fact.split()
        facts.add(name, *map(Entity, arguments))
    return KnowledgeBase(facts)


@pytest.fixture(scope="session")
def proposer_with(slides_kb):
    def build(lexicon):
        entries = read_entries(lexicon, slides_kb)
        return CcgProposer(entries, Executor(slides_kb), Triggers(slides_kb, {}))

    return build
