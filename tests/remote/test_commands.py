"""Every command works with a server's URL in place of a file."""

import pytest

import hybridsp
from hybridsp import Example, KnowledgeBase
from hybridsp.errors import ServerError
from tests import library
from tests.commands import printed, run
from tests.remote import shop
from tests.remote.servers import PASSWORD

_BOOKS_SCRIPT = "CREATE TABLE book (title TEXT PRIMARY KEY, writer TEXT, pages INTEGER);" + "".join(
    f"INSERT INTO book VALUES ('{title}', '{writer}', {pages});"
    for title, (writer, pages) in library.BOOKS.items()
)


@pytest.fixture(params=["virtuoso", "postgres"])
def shop_url(request):
    server = request.getfixturevalue(request.param)
    return server.serve(shop.SCRIPT if request.param == "postgres" else shop.TURTLE)


def test_answers_come_from_all_the_facts_and_not_from_the_sample(shop_url):
    kb = KnowledgeBase.load(shop_url)
    expected = {
        "λx.item(x)": shop.NAMES,
        "λp∃x.price(x, p)": [n + 0.125 for n in range(1, shop.SIZE + 1)],
        "count(λx.item(x))": [shop.SIZE],
        "argmax(λx.item(x), price)": [shop.LAST],
        f'price("{shop.LAST}")': [shop.SIZE + 0.125],
        f'λx.slogan(x, "just {shop.SIZE} left")': [shop.LAST],
        'λx.item(x) ∧ ¬maker(x, "Acme")': [shop.LAST],
        'λx.maker(x, "O\'Hare")': [shop.LAST],
    }
    assert {form: hybridsp.execute(form, kb).answer for form in expected} == expected
    result = hybridsp.Parser.load(kb=kb).parse(f"What is the price of {shop.LAST}?", explain=True)
    assert result.answer == [shop.SIZE + 0.125]
    assert hybridsp.inspect(kb).is_sample


def test_the_audit_does_not_miss_what_was_left_unread(postgres, caplog):
    motto = "a long text " * 20
    script = f"{shop.SCRIPT} UPDATE item SET slogan = '{motto}' WHERE id = {shop.SIZE}"
    examples = [Example(f"What is the slogan of {shop.LAST}?", answer=[motto.strip()])]
    hybridsp.train(examples, supervision="answers", kb=postgres.serve(script), parser="dcs")
    assert "Check these examples" not in caplog.text


def test_a_model_finds_its_database_again_but_holds_no_password(postgres, tmp_path, monkeypatch):
    url, model = postgres.serve(_BOOKS_SCRIPT), tmp_path / "model"
    seen = library.write_examples(tmp_path / "seen.jsonl", library.examples(library.SEEN[:6]))
    unseen = library.write_examples(tmp_path / "new.jsonl", library.examples(library.UNSEEN[:3]))
    options = ["--supervision", "answers", "--parser", "dcs", "--data", seen, "--output", model]
    results = [run("train", "--kb", url, *options), run("inspect", "--kb", url)]
    results += [run("inspect", "--kb", url, "--json"), run("parse", "--model", model, "Who?")]
    assert [result.exit_code for result in results] == [0, 0, 0, 2]
    assert "PGPASSWORD" in results[-1].stderr
    written = [result.output for result in results] + [p.read_text() for p in model.iterdir()]
    assert not [text for text in written if PASSWORD[:4] in text]

    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    result = printed("parse", "--model", model, "Who wrote Hollow Moon?", "--notation", "sql")
    assert result["answer"] == ["Dov Folio"]
    assert '"public"."book"' in result["form"]
    assert printed("evaluate", "--model", model, "--data", unseen)["accuracy"] == 1


def test_a_model_finds_its_endpoint_again(endpoint, tmp_path):
    url, model = endpoint.serve(shop.FEW), tmp_path / "model"
    examples = [Example(f"How dear is Item {n}?", answer=[n + 0.125]) for n in (1, 2, 3)]
    hybridsp.train(examples, model, supervision="answers", kb=f"{url}?key=s3cr", parser="dcs")
    assert "s3cr" not in (model / "hybridsp.json").read_text()
    assert printed("parse", "--model", model, "How dear is Item 7?")["answer"] == [7.125]
    assert printed("execute", "--kb", url, "count(λx.item(x))")["answer"] == [8]


def test_files_of_facts_cannot_join_a_server(endpoint, library_facts):
    result = run("inspect", "--kb", endpoint.url, "--kb", library_facts)
    assert (result.exit_code, endpoint.queries) == (2, [])
    assert "the only source of facts" in result.stderr


def test_an_outage_is_not_blamed_on_the_examples(endpoint):
    kb = KnowledgeBase.load(endpoint.serve(shop.FEW))
    endpoint.authorization = "changed"
    with pytest.raises(ServerError, match="401"):
        hybridsp.train([Example("Which?", form="λx.item(x)")], supervision="forms", kb=kb)
