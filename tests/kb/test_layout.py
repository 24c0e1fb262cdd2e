import json
from dataclasses import replace

import pytest

import hybridsp
from hybridsp.errors import FileError
from hybridsp.kb.loaders.layout import infer_layouts
from hybridsp.kb.loaders.provenance import Role, table_layouts
from hybridsp.kb.loaders.tables.columns import RawColumn
from hybridsp.kb.loaders.tables.conversion import type_columns
from hybridsp.kb.loaders.tables.table import ForeignKey, Table
from hybridsp.logic.trees import Predicate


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


def test_a_customer_who_recurs_does_not_name_orders(load):
    rows = "".join(f"{number},{name}\n" for number, name in enumerate("ABCDEA"))
    assert len(load(sales_csv=f"order_id,customer_name\n{rows}").members("customer_name")) == 5


def test_a_shared_column_tells_namesakes_apart(load):
    loaded = load(
        towns_csv="name,county,size\nEly,North,1\nEly,South,2\nRye,East,3\n",
        fairs_csv="name,town,county\nMay,Ely,South\nJune,Rye,East\n",
    )
    assert {(a.id, b.id) for a, b in loaded.facts.rows[Predicate("town", 2)]} == {
        ("fairs_may", "towns_ely__2"),
        ("fairs_june", "towns_rye"),
    }


def test_a_role_refers_to_the_table_of_people(load):
    loaded = load(
        Customer_csv="CustomerId,Name,SupportRepId\n1,Acme,2\n2,Bolt,2\n",
        Employee_csv="EmployeeId,FirstName,LastName\n1,Ada,Lee\n2,Bo,Ray\n",
        Genre_csv="GenreId,Name\n1,Rock\n2,Jazz\n",
    )
    assert loaded.values("SupportRepId") == {"<Acme>": "<Bo Ray>", "<Bolt>": "<Bo Ray>"}
    assert "support rep" in loaded.facts.predicate_words["SupportRepId"]


def test_keys_that_differ_in_letter_case_are_two(load):
    loaded = load(clips_csv="id,name\naB,One\nAb,Two\n", plays_csv="name,clip_id\nx,Ab\n")
    assert loaded.values("clip_id") == {"<x>": "<Two>"}


@pytest.mark.parametrize(("table", "has_rows"), [("film_actor", False), ("bookings", True)])
def test_a_table_of_pairs_is_a_relation(load, table, has_rows):
    loaded = load(
        films_csv="id,title\n1,Up\n2,It\n",
        actors_csv="id,name\n1,Ada\n2,Bo\n",
        **{f"{table}_csv": "film_id,actor_id\n1,2\n2,2\n"},
    )
    assert loaded.values(table) == {"<Up>": "<Bo>", "<It>": "<Bo>"}
    assert (f"{table}/1" in loaded.rows) == has_rows


def test_rows_that_repeat_a_pair_are_not_a_relation(load):
    loaded = load(
        buyers_csv="id,name\n1,Ada\n",
        goods_csv="id,name\n1,Tea\n",
        orders_csv="buyer_id,good_id,amount\n1,1,5\n1,1,6\n",
    )
    assert len(loaded.members("orders")) == 2
    assert "orders/2" not in loaded.rows


def test_the_categories_of_a_flat_table_can_be_counted_and_ranked(tmp_path):
    path = tmp_path / "squad players 2014.csv"
    path.write_text(
        "Name,Club,所在 地.区\nAda,Reds,北\nBo,REDS,北\nCy,Blues,南\nDi,Reds,北\n", "utf-8"
    )
    kb = hybridsp.KnowledgeBase.load(path)
    assert hybridsp.execute("count(λx.club(x))", kb).answer == [2]
    most = "argmax(λc.club(c), λc.count(λp.club(p, c)))"
    assert hybridsp.execute(most, kb).answer == ["Reds"]
    assert hybridsp.execute('λx."所在 地.区"(Cy, x)', kb).answer == ["南"]
    assert "players" in kb.predicate_words["squad players 2014"]


def test_the_layout_survives_json_and_says_how_cells_were_read(load):
    facts = load(
        teams_csv="id,name\n1,Reds\n",
        players_csv="name;team_id;wage\nAda;1;1.200,50 €\nBo;1;N/A\n",
    ).facts
    layouts = table_layouts(json.loads(json.dumps(facts.notes)))
    assert layouts == table_layouts(facts.notes)
    teams, players = layouts
    assert (teams.key, teams.naming) == (("id",), ("name",))
    assert players.column("name").predicates == ("name", "players.name")
    assert players.column("team_id").reference == (("team_id",), "teams", ("id",), "inferred")
    wage = players.column("wage").conversion
    assert (wage.convention, wage.unit, wage.missing) == ("a decimal comma", "€", ("N/A",))


def test_layouts_need_only_declarations_and_a_sample(tmp_path):
    def sample(table, **cells):
        columns = [RawColumn(header, values, [1, 2]) for header, values in cells.items()]
        return Table(table, tmp_path, 2, type_columns(columns, table), is_sample=True)

    teams = replace(sample("teams", no=[1, 2], name=["Reds", "Blues"]), key=("no",))
    players = replace(
        sample("players", name=["Ada", "Bo"], team_id=[70, 80], former=[90, 90]),
        references=[ForeignKey(("former",), "teams", ("no",))],
    )
    _, layout = infer_layouts([teams, players])
    assert [column.role for column in layout.columns] == [Role.NAME, Role.REFERENCE, Role.REFERENCE]
