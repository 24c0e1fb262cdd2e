import pytest

import hybridsp
from hybridsp.errors import FileError
from tests import library


@pytest.fixture
def with_views(tmp_path):
    def load(text):
        facts = library.write_facts(tmp_path / "facts")
        (facts / "mine.views").write_text(text, encoding="utf-8")
        return hybridsp.KnowledgeBase.load(facts)

    return load


def test_views_are_predicates_for_forms_for_later_views_and_for_questions(with_views):
    kb = with_views(
        "# Derived\n\n"
        "output(a, n) := author(a) ∧ n = count(λb.writer(b, a))\n"
        "prolific(a) := output(a) > 2\n"
    )
    assert hybridsp.execute('output("Finn Recto")', kb).answer == [0]
    assert hybridsp.execute("sum(author, output)", kb).answer == [len(library.BOOKS)]
    result = hybridsp.Parser.load(kb=kb).parse("Which authors are prolific?")
    assert result.answer == ["Ada Quill", "Bram Ink"]


def test_an_empty_view_is_still_well_typed(with_views):
    kb = with_views("endless(b) := pages(b) > 100000")
    assert hybridsp.execute("count(λx.book(x) ∧ ¬endless(x))", kb).answer == [len(library.BOOKS)]


def test_views_beside_a_file_load_with_it(tmp_path):
    (tmp_path / "pets.csv").write_text("name,legs\nRex,4\nTweety,2\n")
    (tmp_path / "pets.views").write_text("biped(x) := legs(x, 2)")
    assert hybridsp.execute("biped", tmp_path / "pets.csv").answer == ["Tweety"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("thin := pages(x) < 9", "expected a definition"),
        ("thin(x) := pagse(x) < 9", "pages"),
        ("book(x) := pages(x) < 9", "already a predicate"),
        ("big(x) := x > 9", "infinitely many"),
        ("size(x) := count(book)", "formula"),
    ],
)
def test_a_bad_view_names_its_line(with_views, line, message):
    with pytest.raises(FileError, match=rf"(?s)mine\.views, line 2: .*{message}"):
        with_views(f"\n{line}\n")
