from datetime import date

import pytest

from hybridsp import KnowledgeBase, execute
from hybridsp.errors import FileError


def test_facts_of_any_arity_with_lists(load):
    loaded = load(
        a_pl="""% Rivers. /* of
        river(rhine, 1.23e3, ['Switzerland', [france, germany]]). river(dry, 0, []).
        /* a comment.
           more(1). */ 'long river'(rhine)."""
    )
    assert loaded.rows == {
        "river/3": {
            ("<rhine>", 1230, f"<{name}>") for name in ("Switzerland", "france", "germany")
        },
        "long river/1": {("<rhine>",)},
    }


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("-4", -4),
        ("'95'", "<95>"),
        ("zoë", "<zoë>"),
        (r"'it''s 100% a. \'b\' \x41\\u00e9'", "<it's 100% a. 'b' Aé>"),
        ('"some text"', "some text"),
        ("false", False),
        ("date(2020, 3, 4)", date(2020, 3, 4)),
        ("cityid(austin, 'tx')", "<cityid(austin, tx)>"),
    ],
)
def test_terms(load, term, value):
    assert load(a_pl=f"p(a, {term}).").values("p") == {"<a>": value}


def test_nothing_is_run(load, tmp_path, caplog):
    loaded = load(
        a_pl=f""":- open('{tmp_path.as_posix()}/made', write, _).
        parent(ann, bo).
        elder(X, f(Y, 0'.)) :- parent(X, Y), X \\== Y.
        main :- halt."""
    )
    assert set(loaded.rows) == {"parent/2"}
    assert not (tmp_path / "made").exists()
    assert "left out: elder/2, main/0" in caplog.text


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("p(X, Y) :- p(Y, X).", "p/2 has facts"),
        ("p(Texas, b).", "p/2 has facts"),
        ("q(Texas, b).", "Texas is a variable"),
        ("p(c, d)\np(e, f).", "expected a full stop"),
        ("q(c)\nr(X) :- q(X).", "expected a full stop"),
        ("q(c)\n:- dynamic r/1.", "expected a full stop"),
        ("p(c, d)", "no full stop"),
        ("p(c, 'd).", "never closed"),
        ("p(c, d.", r"expected , or \)"),
        ("p(c, .", "expected a name"),
        (".", "expected a name"),
        ("p(c, 1 + 2).", r"expected , or \)"),
        ("p(c, 02134).", "leading zero"),
        (r"p(c, 'C:\dir').", "no escape"),
        ("p(c, date(2020, 2, 30)).", "not a day"),
        ("p(" + "[" * 10_000 + ").", "nested deeper"),
        ("p(" + "[1,2,3,4,5,6,7,8,9,0]," * 9 + "a).", "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_refused_with_its_line(load, line, reason):
    with pytest.raises(FileError, match=rf"a\.pl, line 2: .*{reason}"):
        load(a_pl=f"p(a, b).\n{line}")


def test_a_real_file(shared_data):
    kb = KnowledgeBase.load(shared_data / "geoquery" / "geobase.pl")
    assert execute("λx.border(maine, me, x)", kb).answer == ["new hampshire"]
    assert execute("λn.city(texas, tx, austin, n)", kb).answer == [345496]
