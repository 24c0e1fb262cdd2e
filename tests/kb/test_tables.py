from datetime import date, datetime, time

import pytest

from hybridsp.errors import FileError
from hybridsp.kb.loaders.loading import load_facts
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
        PLAYERS + "Total,,1200.5,,,\nAverage,,1200.5,,,\n* before tax\n",
        PLAYERS + "\nSource: the league,,,,,\n",
        PLAYERS + "\nAll wages are paid by the week\n",
        HEADER + "Total,,1200.5,,,\n" + BODY,
        PLAYERS.replace("Bo,", "Reds Total,,1200.5,,,\nBo,") + "Grand Total,,1200.5,,,\n",
        PLAYERS.replace("Bo,", HEADER + "Bo,"),
        "Report:,Players,by,wage,,\nDate:,today,at,noon,,\n" + PLAYERS,
        "Players,of,the,league,2024\n" + PLAYERS,
        "# a,b,c,d,e,f\n" + PLAYERS,
        PLAYERS.replace("1200.5", "１２００．５"),
        PLAYERS.replace("true", "Y").replace("false", "n"),
        PLAYERS.replace("-04", "-04 00:00:00").replace("-23", "-23T00:00:00"),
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
        (["$5", "(2.50)", "3-", "USD"], [5, -2.5, -3, "USD"]),
        (["1.200,50 €", "7 €"], [1200.5, 7]),
        (["(1999)", "(2004)"], ["<(1999)>", "<(2004)>"]),
        (["2 million", "950"], ["<2 million>", "<950>"]),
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


@pytest.mark.parametrize(
    ("header", "cell", "value"),
    [
        ("start_date", "43894", date(2020, 3, 4)),
        ("DateOfBirth", "20200304", date(2020, 3, 4)),
        ("created_at", "1583283600", datetime(2020, 3, 4, 1)),
        ("timestamp", "1583280000000", date(2020, 3, 4)),
        ("sales_to_date", "43894", 43894),
        ("release_date", "2020", 2020),
        ("is_open", "0", False),
        ("open", "0", 0),
    ],
)
def test_a_header_tells_what_a_number_stands_for(load, header, cell, value):
    (found,) = load(t_csv=f"name,{header}\na,{cell}\n").values(header).values()
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("cells", "members"),
    [
        (["War|Drama", "Drama"], 2),
        (["War, Drama", "Drama", "War", "Noir, War", "Drama, Noir"], 3),
        (["Ely, England", "Rye, England", "England", "Ely, Nevada", "Ayr, Scotland"], 5),
        (["Lee, Ada", "Lee, Bo", "Ray, Ada", "Ray, Bo", "Fox, Bo", "Fox, Ada"], 6),
    ],
)
def test_lists_are_split_and_names_with_commas_are_not(load, cells, members):
    text = "name,x\n" + "".join(f'r{row},"{cell}"\n' for row, cell in enumerate(cells))
    assert len(load(t_csv=text).members("x")) == members


def test_a_column_of_codes_has_no_strays(load):
    found = load(t_csv="name,postal_code\na,10115\nb,75001\nc,SW1\n").values("postal_code")
    assert set(found.values()) == {"<10115>", "<75001>", "<SW1>"}


def test_a_row_of_units_is_no_row(load):
    loaded = load(t_csv="name,team,weight,age\n,,(kg),-\na,x,70,1\nb,y,80,2\n")
    assert loaded.members("t") == {"<a>", "<b>"}
    assert loaded.facts.predicate_words["weight"] == ["weight kg"]


def test_a_long_column_is_settled_by_its_one_telling_cell(load):
    days = [f"{d}/{m}/{y}" for y in range(2000, 2010) for m in range(1, 13) for d in range(1, 13)]
    rows = "".join(f"r{row},{day}\n" for row, day in enumerate([*days, "13/1/2000"]))
    assert load(t_csv=f"name,x\n{rows}").values("x")["<r1>"] == date(2000, 1, 2)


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


def test_a_real_spreadsheet_export(shared_data):
    facts = load_facts([shared_data / "user_kbs" / "world_cup_players.csv"])
    assert len(set(facts.rows[Predicate("world_cup_players", 1)])) == 736
    assert len(set(facts.rows[Predicate("Team", 1)])) == 32
    assert max(age for _, age in facts.rows[Predicate("Alter (12. Jun)", 2)]) == 42


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ("A,1\nB,2\nC,4\n,7\n", 3),
        ("A,1\nB,2\nC,4\n,8\n", 4),
        ("A,1\nB,2\nTotal,9\n", 3),
        ("A,1.7e308\nB,1.7e308\nTotal,9\n", 3),
        ("A,1\nB,2\nTotal Recall,3\n", 3),
        ("A,1\nB,2\n\nSource Code,\n", 3),
        ("A,1\nB,2\n\nC,N/A\nD,3\n", 4),
    ],
)
def test_a_row_is_left_out_only_if_it_is_surely_no_record(load, rows, count):
    assert len(load(films_csv="title,takings\n" + rows).members("films")) == count


def test_a_second_table_below_the_first_is_refused(load):
    with pytest.raises(FileError, match="line 5: a second table"):
        load(club_csv="name,wage\nAda,3\nBo,5\n\nteam,town\nReds,Ely\n")


def test_a_leading_address_names_its_row(load):
    loaded = load(flats_csv="address,rent\nElm Row 4,700\nQuay 1,950\n")
    assert loaded.members("flats") == {"<Elm Row 4>", "<Quay 1>"}
