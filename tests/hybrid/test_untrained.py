"""Parsing with no examples, on facts that the bundled weights were not learned from."""

import pytest

import hybridsp

TABLES = {
    "yards.csv": """id,name,country,founded
1,Harland Dock,Ireland,1861
2,Meyer Slip,Germany,1795
3,Aker Basin,Norway,1841
4,Kestrel,Norway,1990
""",
    "lines.csv": """id,name
1,Blue Funnel
2,White Cross
3,Red Ensign
""",
    "ferries.csv": """id,name,yard_id,line_id,launch_date,length_m,price,colour
1,Aurora,1,1,1998-04-02,120,900,white
2,Boreas,1,1,2004-06-11,185,1400,blue
3,Calypso,2,2,2011-09-30,96,700,white
4,Delphin,2,1,1987-01-15,143,450,green
5,Europa,1,2,2019-03-08,210,2600,white
6,It,3,1,2015-07-21,64,300,blue
7,Kestrel,3,2,2004-11-05,77,380,white
""",
    "crossings.csv": """id,ferry_id,date,milliseconds,takings
1,1,2023-05-01,1800000,40
2,1,2023-06-01,7200000,45
3,2,2024-01-10,2400000,50
4,3,2024-02-10,9000000,80
5,1,2024-03-10,600000,30
6,5,2022-03-10,4000000,60
""",
}


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    folder = tmp_path_factory.mktemp("facts")
    for name, text in TABLES.items():
        (folder / name).write_text(text)
    return hybridsp.Parser.load(kb=folder)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How much does the Aurora cost?", [900]),
        ("When was Boreas launched?", ["2004-06-11"]),
        ("What is the length of It?", [64]),
        ("Which yard has the most ferries?", ["Harland Dock"]),
        ("Which line has the most crossings?", ["Blue Funnel"]),
        ("How many crossings does White Cross have?", [2]),
        ("What is the oldest ferry?", ["Delphin"]),
        ("What are the three longest ferries?", ["Boreas", "Delphin", "Europa"]),
        ("the five longest ferries", ["Aurora", "Boreas", "Calypso", "Delphin", "Europa"]),
        ("Is it Meyer Slip that has Calypso?", [True]),
        ("How many crossings were longer than 15 minutes?", [5]),
        ("Which ferries are under $400?", ["It", "Kestrel"]),
        ("How many ferries were launched before 25/03/2004?", [2]),
        ("How many ferries are from Harland?", [3]),
        ("Top 2 ferries by price", ["Boreas", "Europa"]),
        ("Which line has the highest average price?", ["White Cross"]),
        ("What is the most common colour?", ["white"]),
        ("How many crossings were longer than 1 hour?", [3]),
        ("Which ferries were launched in 2004?", ["Boreas", "Kestrel"]),
        ("Which ferries have a price between 400 and 800?", ["Calypso", "Delphin"]),
        ("Which lines have no ferries?", ["Red Ensign"]),
        ("Is Aurora the longest ferry?", [False]),
        ("Are all ferries white?", [False]),
        ("Which ferries are neither white nor blue?", ["Delphin"]),
        ("Is Calypso cheaper than Europa?", [True]),
        ("Which is newer, Aurora or Calypso?", ["Calypso"]),
    ],
)
def test_answered(parser, question, answer):
    result = parser.parse(question)
    assert (result.answer, result.status) == (answer, "answered")


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("takings per ferry", '"per"'),
        ("How many ferries does each line have?", '"each"'),
        ("total takings by line", '"by line"'),
        ("What is the price and colour of Aurora?", "two things"),
        ("Which yard has the most ferries, and how many?", "two things"),
        ("How much longer is Europa than Aurora?", "difference"),
        ("What is the ratio of the price of Europa to that of Aurora?", '"ratio"'),
        ("Which ferries have sunk?", '"sunk"'),
        ("what is the price of the lusitania", '"lusitania"'),
        ("When was Harlnad Dock founded?", '"Harlnad Dock" was taken for Harland Dock'),
        ("Which ferries were launched before 06/11/2004?", "2004-06-11 or 2004-11-06"),
        ("tell me about White Cross", ""),
        ("What is the heaviest ferry?", ""),
        ("How many white or 17 ferries are there?", ""),
    ],
)
def test_what_a_form_cannot_say_is_not_answered(parser, question, reason):
    result = parser.parse(question)
    assert result.status == "unsure"
    assert reason in result.reason


def test_an_unknown_name(parser):
    assert parser.parse("Which ferries does Cunard have?").status == "unknown_entity"


def parser_over(folder, **files):
    for name, text in files.items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(text, encoding="utf-8")
    return hybridsp.Parser.load(kb=folder)


@pytest.mark.parametrize(("order", "count"), [("month-first", 2), ("day-first", 4)])
def test_the_settings_settle_the_order_of_a_date(tmp_path, order, count):
    settings = f'date_order = "{order}"'
    parser = parser_over(tmp_path, ferries_csv=TABLES["ferries.csv"], hybridsp_toml=settings)
    result = parser.parse("How many ferries were launched before 06/11/2004?")
    assert (result.answer, result.status) == ([count], "answered")


def test_two_people_with_one_name_stay_two(tmp_path):
    parser = parser_over(tmp_path, people_csv="name,age\nAda Lee,30\nBo Ek,41\nAda Lee,52\nCy Oz,9")
    assert parser.parse("How many people are there?").answer == [4]
    result = parser.parse("How old is Ada Lee?")
    assert (result.answer, result.status) == ([30, 52], "unsure")
    assert "names 2 things" in result.reason


@pytest.mark.parametrize("header", ["shoe size", "size.eu", "Größe", "размер", "尺码", "مقاس"])
def test_a_predicate_may_have_spaces_dots_or_any_script(tmp_path, header):
    parser = parser_over(tmp_path, people_csv=f"name,age,{header}\nAda,30,38\nBo,21,44\nCy,9,31")
    result = parser.parse(f"Who has the highest {header}?")
    assert (result.answer, result.status) == (["Bo"], "answered")
    assert hybridsp.execute(result.form, kb=tmp_path).answer == ["Bo"]


def test_a_postal_code_keeps_its_zeros(tmp_path):
    parser = parser_over(tmp_path, shops_csv="name,zip\nAcme,02134\nBolt,21340\nCogs,90210")
    assert parser.parse("What is the zip of Acme?").answer == ["02134"]
    assert parser.parse("Which shop has the zip 02134?").answer == ["Acme"]


def test_numbers_written_as_text_rank_as_numbers(shared_data):
    parser = hybridsp.Parser.load(kb=shared_data / "user_kbs" / "starwars.ttl")
    result = parser.parse("Who is the heaviest character?")
    assert (result.answer, result.status) == (["Jabba Desilijic Tiure"], "answered")


def test_a_real_shop(shared_data):
    parser = hybridsp.Parser.load(kb=shared_data / "user_kbs" / "chinook.sqlite")
    assert len(parser.parse("What are the five longest tracks?").answer) == 5
    assert "> 300000" in parser.parse("How many tracks are longer than 5 minutes?").form
    assert parser.parse("sales per genre").status != "answered"


def test_things_with_no_label_go_by_their_ids(tmp_path):
    turtle = """@prefix : <http://example.org/> .
    :r1 a :Recipe; :name "Pancakes"; :ingredient :egg, :milk .
    :r2 a :Recipe; :name "Aioli"; :ingredient :egg, :olive_oil ."""
    result = parser_over(tmp_path, food_ttl=turtle).parse("Which recipes contain olive oil?")
    assert (result.answer, result.status) == (["Aioli"], "answered")
