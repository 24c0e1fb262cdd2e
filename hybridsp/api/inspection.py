"""What a knowledge base holds, and what was inferred about its tables."""

from dataclasses import dataclass

from hybridsp.api.knowledge import KnowledgeBase, KnowledgeSource, open_kb
from hybridsp.kb.facts import SKIPPED_NOTE
from hybridsp.kb.loaders.provenance import TableLayout, table_layouts
from hybridsp.kb.names import AnswerItem

_SAMPLES = 3


@dataclass(frozen=True)
class TypeSummary:
    name: str
    count: int
    samples: list[AnswerItem]
    words: list[str]
    """What questions may call it, besides its name."""


@dataclass(frozen=True)
class PredicateSummary:
    name: str
    count: int
    signatures: list[list[str]]
    """Each combination of sorts that it relates."""
    sample: list[AnswerItem]
    """One fact, if it has any."""
    words: list[str]


@dataclass(frozen=True)
class Inspection:
    sources: list[str]
    entities: int
    facts: int
    types: list[TypeSummary]
    predicates: list[PredicateSummary]
    tables: list[TableLayout]
    skipped: dict[str, str]
    """Why each file that looks like data was not read."""
    is_sample: bool
    """Whether the counts are of what was read from a server that holds more."""


def inspect(kb: KnowledgeSource | None = None) -> Inspection:
    """Describe a knowledge base or, with none, the bundled one."""
    facts = open_kb(kb) or KnowledgeBase.load()
    types, predicates = [], []
    for predicate in sorted(facts.relations, key=lambda predicate: predicate.name.casefold()):
        name, relation = predicate.name, facts.relations[predicate]
        words = list(facts.predicate_words.get(name, ()))
        if predicate.arity == 1:
            samples = facts.shown(relation.columns[0][:_SAMPLES])
            types.append(TypeSummary(name, len(relation), samples, words))
        else:
            signatures = [[sort.name for sort in row] for row in facts.schema.signatures[predicate]]
            sample = [value for column in relation.columns for value in facts.shown(column[:1])]
            predicates.append(PredicateSummary(name, len(relation), signatures, sample, words))
    return Inspection(
        sources=list(map(str, facts.sources)),
        entities=len(facts.entity_codes),
        facts=sum(map(len, facts.relations.values())),
        types=types,
        predicates=predicates,
        tables=table_layouts(facts.notes),
        skipped=facts.notes.get(SKIPPED_NOTE, {}),
        is_sample=facts.is_sample,
    )
