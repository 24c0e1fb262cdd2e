from datetime import date, datetime, time

import pytest

from hybridsp.errors import FileError
from hybridsp.kb.loaders import load_facts
from hybridsp.logic.trees import Predicate

HEADER = "Name,Team,Wage,Born,Fit,Zip\n"
BODY = "Ada,Reds,1200.5,1990-03-04,true,02134\nBo,Blues,,1985-11-23,false,10001\n"
PLAYERS = HEADER + BODY


def test_a_table_is_a_class_and_each_column_a_property(load):
    loaded = load(players_csv=PLAYERS)
    assert loaded.members("players") == {"<Ada>", "<Bo>"}
    assert loaded.members("Team") == {"<Reds>", "<Blues>"}
    assert [loaded.values(name)["<Ada>"] for name in HEADER.strip().split(",")] == [
        *("Ada", "<Reds>", 1200.5, date(1990, 3, 4), True, "<02134>")
    ]
    assert "<Bo>" not in loaded.values("Wage")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + PLAYERS.replace("\n", "\r\n").strip(),
        PLAYERS.replace(",", ";").replace("1200.5", "1.200,50"),
        PLAYERS.replace(",", "\t"),
        PLAYERS.replace(",", " ,  "),
        PLAYERS.replace("\n", ",\n") + ",,,,,,\n",
        PLAYERS.replace("1200.5", '"$1,200.50"'),
        PLAYERS.replace(",,", ",N/A,"),
        PLAYERS.replace("true", "Yes").replace("false", "NO"),
        PLAYERS.replace("1990-03-04", "04/03/1990").replace("1985-11-23", "23/11/1985"),
        PLAYERS.replace("1990-03-04", "3/4/1990").replace("1985-11-23", "11/23/1985"),
        "Our players,,,,,\nAs of,today\n\n" + HEADER + "\n" + BODY,
        PLAYERS + "Total,,1200.5,,,\n",
    ],
)
def test_files_as_people_save_them_give_the_clean_facts(load, text):
    assert load(players_csv=text).rows == load(players_csv=PLAYERS).rows


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,200", "7"], [1200, 7]),
        (["1,200", "7,5"], [1.2, 7.5]),
        (["12 kg", "unknown", "7 kg"], [12, None, 7]),
        (["12 kg", "7 g"], ["<12 kg>", "<7 g>"]),
        (["9:30", "3 pm"], [time(9, 30), time(15)]),
        (["2020-03-04 05:06", "4 Mar 2020"], [datetime(2020, 3, 4, 5, 6), date(2020, 3, 4)]),
        (["yes", "no", "maybe"], ["<yes>", "<no>", "<maybe>"]),
        (["NA", "None", "n/a"], ["<NA>", "<None>", None]),
        (["red", "Red", "red"], ["<red>"] * 3),
        (["https://example.org/a"], ["https://example.org/a"]),
        (["many words " * 9 + "."], ["many words " * 9 + "."]),
    ],
)
def test_each_column_has_one_kind(load, cells, values):
    text = "name,x\n" + "".join(f'r{row},"{cell}"\n' for row, cell in enumerate(cells))
    found = load(t_csv=text).values("x")
    assert [found.get(f"<r{row}>") for row in range(len(cells))] == values


def test_a_stray_cell_is_reported_and_leaves_the_others_numbers(load, caplog):
    loaded = load(t_csv="name,x\na,1\nb,about 2\nc,30\n")
    assert loaded.values("x") == {"<a>": 1, "<b>": "about 2", "<c>": 30}
    assert "line 3: 'about 2' in 'x' is not a number" in caplog.text


def test_one_column_settles_another(load):
    loaded = load(t_csv="name;a;b;c;d\nx;1,5;1.200;25/12/2020;03/04/2020\n")
    assert (loaded.values("b"), loaded.values("d")) == ({"<x>": 1200}, {"<x>": date(2020, 4, 3)})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,day\na,01/01/2020\nb,03/04/2020\n", r"line 3: '03/04/2020' .* day first"),
        ("name,day\na,03/14/20\n", "line 2: .* two digits"),
        ("name;x\na;1.200\nb;3\n", r"line 2: '1\.200' .* decimal comma"),
        ("name,x\na,1\n\nb,2,3\nc,4\n", "line 4: 3 cells, but line 1 has 2"),
        ("name,x,y\na,1,2\nb,2\nc,3,4\n", "line 3: 2 cells"),
        ('name,x\na,1\nb,"2\nc,3\n', "line 3: .* quotation marks"),
        ("name,x,X\na,1,2\n", "line 1: two columns are named"),
        ("Ada,31\nBo,45\n", "line 1: this looks like data"),
        ("name,x\n", "line 1: a header with no rows"),
        ("\n", "the file is empty"),
        ("name\nZoë\n".encode("cp1252"), "line 2: not UTF-8"),
    ],
)
def test_what_cannot_be_read_is_named(load, text, message):
    with pytest.raises(FileError, match=rf"t\.csv.*{message}"):
        load(t_csv=text)


def test_namesakes_stay_two_and_ids_survive_a_new_row(load):
    before = load(people_csv="name,age\nAl Lee,30\nAl Lee,40\n").facts.labels
    after = load(people_csv="name,age\nBo,1\nAl Lee,30\nAl Lee,40\n").facts.labels
    assert [entity.id for entity in before] == ["people_al_lee", "people_al_lee__2"]
    assert before.items() < after.items()


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("genre,title\nsf,1984\nsf,2001\n", {"<1984>", "<2001>"}),
        ("Title,FirstName,LastName\nDr,Ada,Lee\nMr,Bo,Ray\n", {"<Ada Lee>", "<Bo Ray>"}),
        ("Gruppe,Spieler\nA,Ada\nA,Bo\n", {"<Ada>", "<Bo>"}),
        ("zip,amount\n02134,1\n00501,2\n", {"<t_1>", "<t_2>"}),
    ],
)
def test_the_column_that_names_a_row(load, text, labels):
    assert load(t_csv=text).members("t") == labels


def test_tables_refer_to_each_other_by_key(load):
    loaded = load(
        artists_csv="id,name,albums\n1,Abba,1\n2,Blur,2\n",
        albums_csv="id,name,artist_id,stars\n1,Gold,1,2\n2,13,2,1\n",
        credits_csv="AlbumId,ArtistId\n1,2\n",
    )
    assert loaded.values("artist_id") == {"<Gold>": "<Abba>", "<13>": "<Blur>"}
    assert loaded.values("stars") == {"<Gold>": 2, "<13>": 1}
    assert loaded.values("albums") == {"<Abba>": 1, "<Blur>": 2}
    assert loaded.values("ArtistId") == {"<credits_1>": "<Blur>"}
    assert loaded.values("credits") == {"<Gold>": "<Blur>"}
    assert loaded.rows["name/2"] == loaded.rows["artists.name/2"] | loaded.rows["albums.name/2"]


def test_tables_refer_to_each_other_by_name(load):
    facts = load(
        wins_csv="winner,year\nreds,2001\nBlues,2002\n",
        clubs_csv="side,town\nReds,Ely\nBlues,Ely\nGreens,Rye\n",
    ).facts
    assert [(win.id, club.id) for win, club in facts.rows[Predicate("winner", 2)]] == [
        ("wins_1", "clubs_reds"),
        ("wins_2", "clubs_blues"),
    ]


@pytest.mark.parametrize(("header", "cell"), [("boss", "Ada"), ("ReportsTo", "1")])
def test_a_table_refers_to_itself(load, header, cell):
    facts = load(
        staff_csv=f"id,name,{header}\n1,Ada,\n2,Bo,{cell}\n", rooms_csv="id,name\n1,Hall\n"
    ).facts
    assert [(a.id, b.id) for a, b in facts.rows[Predicate(header, 2)]] == [("staff_2", "staff_1")]


def test_a_reference_to_a_name_that_two_rows_share_is_refused(load):
    with pytest.raises(
        FileError, match=r"goals\.csv, line 2: 'Al' .* several rows of .*players\.csv"
    ):
        load(players_csv="name,age\nAl,1\nAl,2\n", goals_csv="player,minute\nAl,5\n")


def test_a_real_spreadsheet_export(shared_data):
    facts = load_facts([shared_data / "user_kbs" / "world_cup_players.csv"])
    assert len(set(facts.rows[Predicate("world_cup_players", 1)])) == 736
    assert len(set(facts.rows[Predicate("Team", 1)])) == 32
    assert max(age for _, age in facts.rows[Predicate("Alter (12. Jun)", 2)]) == 42
