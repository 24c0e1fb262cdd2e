import pytest

from hybridsp.errors import FileError
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.lexicon import Linker, Source, Triggers
from hybridsp.lexicon.prototypes import read_prototypes
from hybridsp.lexicon.shortlist import SHORTLIST_SIZE
from hybridsp.logic.trees import Builtin, Predicate
from hybridsp.logic.values import Entity


def triggered(kb, text, prototypes=None):
    question, triggers = Linker(kb).link(text), Triggers(kb, prototypes or {})
    found = triggers.find(question, triggers.predicates(question))
    return {(question.phrase(t.start, t.end), t.head): t.source for t in found}


@pytest.mark.parametrize(
    ("text", "head", "source"),
    [
        ("rivers", Predicate("river", 1), Source.NAME),
        ("admission date", Predicate("admission_date", 2), Source.NAME),
        ("inhabitants", Predicate("population", 2), Source.NAME),
        ("point", Predicate("highest_point", 2), Source.PART),
        ("biggest", Predicate("area", 2), Source.SIMILAR),
        ("municipalities", Predicate("city", 1), Source.RELATED),
        ("oldest", Builtin.ARGMIN, Source.OPPOSITE),
        ("capitol", Predicate("capital", 2), Source.LOOKALIKE),
        ("settlement", Predicate("city", 1), Source.OPEN),
        ("how many", Builtin.COUNT, Source.GENERAL),
        ("no more", Builtin.AT_MOST, Source.GENERAL),
        ("wieviele", Builtin.COUNT, Source.OPEN),
    ],
)
def test_sources(bundled_kb, text, head, source):
    assert triggered(bundled_kb, text)[text, head] is source


def test_function_words_trigger_nothing(bundled_kb):
    assert triggered(bundled_kb, "what is the") == {}


@pytest.mark.parametrize(
    "text",
    [
        "Burg\tcity\n",
        "\ufeffburg,City\r\n\r\n",
        "# mine\nburg => city",
        "burg city",
        '"burg";"city";',
    ],
)
def test_prototype_words(bundled_kb, tmp_path, text):
    (tmp_path / "words").write_bytes(text.encode())
    prototypes = read_prototypes(tmp_path / "words", bundled_kb)
    assert triggered(bundled_kb, "burgs", prototypes)["burgs", Predicate("city", 1)] is Source.NAME


def test_a_prototype_for_an_unknown_predicate_names_the_line(bundled_kb, tmp_path):
    (tmp_path / "words").write_text("burg\tcity\nfolk\tpopulaton\n")
    with pytest.raises(FileError, match=r"line 2: .*did you mean population"):
        read_prototypes(tmp_path / "words", bundled_kb)


def test_a_large_schema_is_shortlisted_by_name_and_by_what_is_linked():
    facts = Facts()
    for table in range(30):
        row = Entity(f"row{table}")
        facts.add(f"class{table}", row)
        for column in range(4):
            facts.add(f"column{table}x{column}", row, column)
    facts.add("wing_span", Entity("row3"), 7)
    facts.labels[Entity("row27")] = "Zebra"
    kb = KnowledgeBase(facts)
    chosen = Triggers(kb, {}).predicates(Linker(kb).link("the wing span of Zebra"))
    assert len(chosen) == SHORTLIST_SIZE
    assert {"wing_span", "class27", "column27x0", "column27x3"} <= {p.name for p in chosen}


def test_a_lexicon_may_have_a_header(tmp_path, bundled_kb):
    (tmp_path / "words").write_bytes("\ufeffWord;Predicate\r\nfolk;population\r\n".encode())
    assert read_prototypes(tmp_path / "words", bundled_kb) == {"population": ["folk"]}
