import pytest

import hybridsp
from hybridsp.errors import FileError

FILES = {
    "pets.csv": "tag,nick,born,room,keeper,pin,likes\n7,Rex,03/04/60,12,b,x1,a|b\n"
    "8,Tom,05/06/07,14,a,x2,b\n",
    "staff.csv": "name,badge\nAda,a\nBo,b\n",
    "toys.ttl": "<ball> <colour> <red> ; <secret> 1 .",
}
BASE = 'date_order = "day-first"\nfirst_year = 1950\n'


@pytest.fixture
def with_settings(tmp_path):
    def load(text):
        for name, content in (FILES | {"hybridsp.toml": text}).items():
            (tmp_path / name).write_text(content, encoding="utf-8")
        return hybridsp.KnowledgeBase.load(tmp_path)

    return load


@pytest.mark.parametrize(
    ("text", "form", "answer"),
    [
        ("", "λx.born(Rex, x)", ["1960-04-03"]),
        ('[columns.pets.born]\ndate_order = "month-first"', "λx.born(Rex, x)", ["1960-03-04"]),
        ('[columns.ROOM]\ntype = "text"', "λx.room(Rex, x)", ["12"]),
        ("[columns.likes]\nseparator = false", "λx.likes(Rex, x)", ["a|b"]),
        ('[columns.pin]\nseparator = "x"', "λx.pin(Tom, x)", [2]),
        ('[columns."pets.keeper"]\nreferences = "staff.badge"', "λx.keeper(Rex, x)", ["Bo"]),
        ('[tables.pets]\nkey = "tag"', "λx.room(pets_7, x)", [12]),
        ('[tables.pets]\nname = ["nick", "tag"]', "λx.room(x, 12)", ["Rex 7"]),
        ('[aliases]\nrex = ["Rexie", "King"]', "λx.room(King, x)", [12]),
        ('[aliases]\nball = "orb"', "λx.colour(orb, x)", ["red"]),
        (
            '[views]\n"far(x)" = "room(x) > 12"\n"near(x)" = "pets(x) ∧ ¬far(x)"',
            "λx.near(x)",
            ["Rex"],
        ),
    ],
)
def test_settings_override_what_is_inferred(with_settings, text, form, answer):
    assert hybridsp.execute(form, with_settings(BASE + text)).answer == answer


def test_words_go_to_predicates_and_to_views(with_settings):
    views = '[views]\n"far(x)" = "room(x) > 12"\n'
    kb = with_settings(f'{BASE}{views}[words]\nColour = "hue"\nfar = ["remote"]')
    assert (kb.predicate_words["colour"], kb.predicate_words["far"]) == (["hue"], ["remote"])


def test_what_is_ignored_leaves_no_trace(with_settings):
    kb = with_settings('ignore = ["born", "pets.pin", "secret", "staff.csv"]')
    assert {p.name for p in kb.relations} == {
        "pets",
        "tag",
        "nick",
        "room",
        "keeper",
        "likes",
        "colour",
    }
    assert not kb.find_named("x1")


def test_a_reference_can_be_refused(load, tmp_path):
    (tmp_path / "goals.toml").write_text("columns.player.references = false")
    loaded = load(players_csv="name,age\nAl,1\nAl,2\n", goals_csv="player,minute\nAl,5\n")
    assert loaded.members("player") == {"<Al>"}


@pytest.mark.parametrize(("mark", "value"), [(".", 1.2), (",", 1200)])
def test_settings_given_as_a_source_settle_a_number(load, mark, value):
    loaded = load(
        t_csv="name;x\na;1.200\n",
        mine_toml=f'\ufeffdecimal_mark = "{mark}"\r\n',
    )
    assert loaded.values("x") == {"<a>": value}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("decimal_makr = 1", "no setting 'decimal_makr'; did you mean 'decimal_mark'"),
        ("decimal_mark = ';'", "decimal_mark: expected one of '.', ','"),
        ("tables = 1", "expected a section"),
        ("[tables.pest]", "no table 'pest'; did you mean 'pets'"),
        ("[tables.pets]\nkey = 'tga'", r"tables\.pets\.key: there is no column 'tga'"),
        ("[tables.pets]\nkey = 3", "expected text"),
        ("[columns.rom]\ntype = 'text'", "did you mean 'room'"),
        ("[columns.colour]\ntype = 'text'", "no column 'colour'"),
        ("[columns.room]\ntyp = 'text'", "did you mean 'type'"),
        ("[columns.keeper]\nreferences = 'staff'", "name the column too"),
        ("ignore = ['pins']", "did you mean 'pin'"),
        ("[aliases]\nRexx = 'a'", "no entity 'Rexx'; did you mean 'Rex'"),
        ("[words]\ncolor = 'hue'", "did you mean 'colour'"),
        ("[views]\nfar = 'room(x) > 1'", "name its variables"),
        ("[views]\n'far(x)' = 'rum(x) > 1'", r"views\.far\(x\): in the form"),
        ("[views", "line 3|end of document"),
    ],
)
def test_a_mistake_is_named(with_settings, text, message):
    with pytest.raises(FileError, match=rf"(?s)hybridsp\.toml.*({message})"):
        with_settings(BASE + text)


def test_a_type_that_no_cell_has_is_refused(with_settings):
    with pytest.raises(FileError, match="line 2: 'Rex' in 'nick' is not a number"):
        with_settings(BASE + "[columns.nick]\ntype = 'number'")
