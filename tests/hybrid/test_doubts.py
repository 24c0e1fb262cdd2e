"""Forms that have every name and relation of a question, and still answer another."""

import pytest

import hybridsp
from hybridsp.notation import read

TABLES = {
    "customers.csv": "id,name,parent_of\n1,Ann,Bob\n2,Bob,\n3,Cy,Ann\n",
    "products.csv": """id,name,price,rating.score,rating.votes,tags
1,Laptop,1200,4.5,80,sale|eco
2,Mouse,600,3.5,90,sale|new
3,Desk,900,4.0,70,eco|new
4,Lamp,700,4.1,75,eco
""",
    "orders.csv": """id,customer_id,product_id,date,total
1,1,1,2024-01-02,1200
2,1,2,2024-02-05,50
3,2,1,2024-02-07,2400
4,3,3,2024-03-09,900
""",
}
BOUGHT = "λx.∃y.customer_id(y, x) ∧ product_id(y, Laptop) ∧ {}product_id(y, Mouse)"
TAGGED = "λx.products(x) ∧ ∃y.tags(x, y) ∧ (y = eco ∨ y = sale)"
COUNTED = "count(λx.orders(x) ∧ product_id(x, Laptop))"
TOTALS = "λx.∃y.orders(y) ∧ total(y, x)"
VOTES = "argmax(λx.products(x), λx.rating.votes(x))"


@pytest.fixture(scope="module")
def reasons(tmp_path_factory):
    folder = tmp_path_factory.mktemp("facts")
    for name, text in TABLES.items():
        (folder / name).write_text(text)
    grounding = hybridsp.Parser.load(kb=folder).model.grounding

    def of(question, form):
        inspection = grounding.inspect(grounding.linker.link(question))
        assert not inspection.unknown_name(())
        return [doubt.reason for doubt in inspection.doubts(read(form, "lambda", grounding.kb))]

    return of


@pytest.mark.parametrize(
    ("question", "form", "reason"),
    [
        ("Who bought a Laptop but not a Mouse?", BOUGHT.format("¬"), "one member of orders"),
        ("Who ordered both a Laptop and a Mouse?", BOUGHT.format(""), "one member of orders"),
        ("Who has Laptop orders but no Mouse orders?", BOUGHT.format("¬"), "one member"),
        ("Did Ann order a Laptop and a Mouse?", f"Ann ∈ ({BOUGHT.format('')})", "one member"),
        ("Which products are eco and sale?", TAGGED, '"and" for "or"'),
        ("How many Laptops were ordered?", COUNTED, "counts orders"),
        ("What is the total of all orders?", TOTALS, "adds nothing up"),
        ("Who is the parent of Ann?", "λx.parent_of(Ann, x)", "wrong way round"),
        ("Who is Ann's parent?", "λx.parent_of(Ann, x)", "wrong way round"),
        ("What is the highest rated product?", VOTES, "may also mean rating.score"),
        ("Who is in Laptop or Desk?", "λx.x = Laptop ∨ x = Desk", "repeats the question"),
        ("Which products cost about 600?", "λx.price(x, 600)", "approximate"),
        ("Which orders were in February?", "λx.orders(x)", "without its year"),
        ("Which products cost under 1.000?", "λx.price(x) < 1", "write 1000"),
        ("Which products cost under 650,5?", "λx.price(x) < 650", "write 650.5"),
        ("Which products cost less than 600?", "argmin(λx.price(x, 600), price)", "compares"),
        ("Who made order 2?", "λx.count(λy.customer_id(y, x)) = 2", "for a count"),
    ],
)
def test_doubted(reasons, question, form, reason):
    assert any(reason in given for given in reasons(question, form))


@pytest.mark.parametrize(
    ("question", "form"),
    [
        ("Who has an order with a Laptop but not a Mouse?", BOUGHT.format("¬")),
        ("Which products are eco or sale?", TAGGED),
        ("How many Laptop orders are there?", COUNTED),
        ("Who is Ann the parent of?", "λx.parent_of(Ann, x)"),
        ("Who is Ann's parent?", "λx.parent_of(x, Ann)"),
        ("Which product has the highest rating votes?", VOTES),
        ("Which products have a score over 4.125?", "λx.products(x) ∧ rating.score(x) > 4.125"),
        ("Is the Desk cheaper than the Laptop?", "price(Desk) < price(Laptop)"),
    ],
)
def test_not_doubted(reasons, question, form):
    assert reasons(question, form) == []


def test_the_answer_is_of_the_class_asked_for_and_not_of_its_link(tmp_path):
    (tmp_path / "bands.csv").write_text("id,name\n1,Oaks\n2,Elms\n")
    (tmp_path / "songs.csv").write_text("id,name\n1,Rain\n2,Snow\n")
    (tmp_path / "band_songs.csv").write_text("band_id,song_id\n1,1\n1,2\n2,1\n")
    grounding = hybridsp.Parser.load(kb=tmp_path).model.grounding
    inspection = grounding.inspect(grounding.linker.link("Which bands are there?"))
    doubts = inspection.doubts(read("λx.songs(x)", "lambda", grounding.kb))
    assert any('not what "bands" asks for' in doubt.reason for doubt in doubts)
