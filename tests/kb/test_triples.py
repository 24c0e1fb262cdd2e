from datetime import date

import pytest

from hybridsp.errors import FileError
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.loaders.loading import load_facts
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity

FILMS = """2004|year|1999
Up|year|2004
It|year|2017
Up|tag|2004
Up|tag|fun, mostly
It|tag|clowns
"""


@pytest.mark.parametrize(
    "files",
    [
        {"kb_txt": FILMS},
        {"kb_tsv": FILMS.replace("|", "\t")},
        {"kb_tsv": ("Subject|Predicate|Object\n" + FILMS).replace("|", "\t")},
    ],
)
def test_the_kind_is_settled_for_each_place(load, files):
    assert load(**files).rows == {
        "year/2": {("<2004>", 1999), ("<Up>", 2004), ("<It>", 2017)},
        "tag/2": {("<Up>", "<2004>"), ("<Up>", "<fun, mostly>"), ("<It>", "<clowns>")},
    }


def test_numerals_that_are_subjects_are_entities(load):
    assert load(kb_txt="1|knows|2\n2|knows|1\n").values("knows") == {"<1>": "<2>", "<2>": "<1>"}


def test_a_predicate_that_states_a_type_gives_classes(load):
    loaded = load(kb_txt="Up|is_a|film\nIt|is_a|film\nAda|is_a|person\n")
    assert (loaded.members("film"), loaded.members("person")) == ({"<Up>", "<It>"}, {"<Ada>"})


def test_untyped_entities_get_sorts_from_their_use(tmp_path):
    (tmp_path / "kb.txt").write_text("Up|by|Ada\nIt|by|Bo\nUp|stars|Bo\nIt|genre|horror\n")
    schema = KnowledgeBase.load(tmp_path / "kb.txt").schema
    up, it, ada, bo, horror = (
        schema.sort_of(Entity(n)) for n in ("Up", "It", "Ada", "Bo", "horror")
    )
    assert (up, ada) == (it, bo)
    assert len({up, ada, horror}) == 3


def test_spellings_that_look_the_same_are_one_name(load):
    loaded = load(kb_txt="Zoë  B|née à.b|1\n Zoe\u0308 B |née à.b |2\n")
    assert loaded.rows == {"née à.b/2": {("<Zoë B>", 1), ("<Zoë B>", 2)}}


def test_quotation_marks_may_be_part_of_a_name(load):
    assert load(kb_txt='"Big" Al|likes|jam\n').values("likes") == {'<"Big" Al>': "<jam>"}


@pytest.mark.parametrize("name", ["people_tsv", "people_txt"])
def test_a_table_of_three_columns_is_not_triples(load, name):
    loaded = load(**{name: "name\tteam\tage\nAda\tReds\t31\nBo\tReds\t45\n"})
    assert loaded.values("age") == {"<Ada>": 31, "<Bo>": 45}


@pytest.mark.parametrize("line", ["Up|year", "Up|year|1|2", "|year|1"])
def test_a_bad_line_is_named(load, line):
    with pytest.raises(FileError, match=r"kb\.txt, line 7: "):
        load(kb_txt=FILMS + line)


def test_a_large_real_file(shared_data):
    facts = load_facts([shared_data / "metaqa"])
    assert sum(map(len, facts.rows.values())) == 133_582
    assert {type(year) for _, year in facts.rows[Predicate("release_year", 2)]} == {int}
    assert facts.labels[Entity("1941")] == "1941"


def test_the_settings_say_how_objects_are_written(load):
    facts = load(
        log_txt="head|relation|tail\n7|born|03/04/2020\n7|code|12\n8|code|13\n7|rank|8\n8|rank|7",
        log_toml='date_order = "day-first"\n'
        '[columns.code]\ntype = "text"\n[columns.rank]\ntype = "number"',
    )
    assert facts.values("born") == {"<7>": date(2020, 4, 3)}
    assert facts.values("code") == {"<7>": "<12>", "<8>": "<13>"}
    assert facts.values("rank") == {"<7>": 8, "<8>": 7}
