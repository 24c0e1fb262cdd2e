import pytest

from hybridsp.errors import IllTypedError
from hybridsp.logic.reduction import beta_normal
from hybridsp.logic.terms import App, Atom, Const, Lam, Var
from hybridsp.logic.values import Entity
from hybridsp.notation import read, read_expression, read_relation, write, write_expression

BIGGEST = "argmax(λx.city(x) ∧ loc(x, california), λx.population(x))"


@pytest.mark.parametrize(
    "text",
    [
        "λx.capital(texas, x)",
        BIGGEST,
        "argmin(λx.state(x), λx.count(λy.border(x, y)), 2)",
        "top(λx.state(x), λx.population(x), 5)",
        "argmax(λx.state(x), λx.λy.∃z.loc(z, x) ∧ population(z, y))",
        "λx.river(x) ∧ len(x) > 500",
        "λx.state(x) ∧ population(x) ≥ population(texas)",
        "λx.state(x) ∧ x ≠ texas",
        "λx.river(x) ∧ ∀y.state(y) → traverse(x, y)",
        "λx.(x = alaska ∨ x = texas) ∧ coastal(x)",
        "λx.population(argmax(λy.state(y), λy.size(y)), x)",
        'λx.abbreviation(x, "TX")',
        "λx.coastal(x, false)",
        "λx.admitted(x) < 1900-01-01",
        "λx.opens(x) ≤ 09:30:00",
        "λx.distance(austin, x) > -1.5",
        "λx.border(colorado, x)",
        "λx.x = river:colorado",
        "λx.population(pasadena_tx, x)",
        "sum(λx.state(x), λx.population(x))",
        "most(λx.state(x), λx.coastal(x))",
        "¬∃x.state(x) ∧ border(alaska, x)",
        "count(λx.state(x))",
        "texas",
    ],
)
def test_is_written_as_it_is_read(text, kb):
    written = write(read(text, kb=kb), kb=kb)
    assert sorted(written) == sorted(text)  # the order of conjuncts is the core's to choose
    assert read(written, kb=kb) == read(text, kb=kb)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("argmax({c : city(c) ∧ loc(c, CA)}, population)", BIGGEST),
        ("ARGMAX({c | City(c) AND Loc(c, 'golden state')}, Population, 1)", BIGGEST),
        (r"\x. state(x) & not coastal(x) | river(x)", "λx.(state(x) ∧ ¬coastal(x)) ∨ river(x)"),
        ("lambda x. exists y. loc(y, x) and y != austin", "λx.∃y.loc(y, x) ∧ ¬(y = austin)"),
        ("λx∃y.capital(texas, y) and population(y, x)", "λx.population(capital(texas), x)"),
        ("∃x,y.border(x, y)", "∃x.∃y.border(x, y)"),
        ("forall x. city(x) -> capital(x)", "every(city, capital)"),
        ("some(city, capital)", "∃x.city(x) ∧ capital(x)"),
        ("no(city, capital)", "¬∃x.city(x) ∧ capital(x)"),
        ("population(CA)", "λx.population(california, x)"),
        ("state", "λx.state(x)"),
        ("count(border(texas))", "count(λx.border(texas, x))"),
        ("λx.x in state", "λx.state(x)"),
        ("λx.len(x) >= 5", "λx.∃n.len(x, n) ∧ 5 ≤ n"),
        ("max(population)", "max(λx.λn.population(x, n))"),
        ("average(city, population)", "average(λx.λn.city(x) ∧ population(x, n))"),
        ("(λf.λx.f(x) ∧ capital(x))(city)", "λx.city(x) ∧ capital(x)"),
        ("(λy.λx.loc(x, y))(texas)", "λx.loc(x, texas)"),
        ("λx.¬loc(x, border(texas))", "λx.¬∃y.border(texas, y) ∧ loc(x, y)"),
        ("λx.loc(x, <https://example.org/state/texas>)", "λx.loc(x, texas)"),
        ("λx.state.population(texas, x)", "λx.population(texas, x)"),
        ('λtexas.loc(texas, "texas")', "λx.loc(x, texas)"),
    ],
)
def test_sugar(text, plain, kb):
    assert read(text, kb=kb) == read(plain, kb=kb)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("capital(texas)", ["Austin"]),
        ("capital(austin)", [True]),
        ("capital(houston)", [False]),
        ("¬∃x.state(x) ∧ border(AK, x)", [True]),
        ('count(lambda x. border(x, "new mexico"))', [2]),
        ("λx.border(pecos, x)", []),
        ("len(colorado)", [1450]),
        ("population(colorado)", [6000]),
        ("λx.river(x) ∧ x = colorado", ["Colorado"]),
        ("argmax(λx.x = colorado ∨ x = alaska, population)", ["Colorado"]),
        ("argmin(state, population)", ["Alaska", "New Mexico"]),
        ('λx.abbreviation(x, "tx")', ["Texas"]),
        ('λx.abbreviation(x, text:"ZZ")', []),
        ("λx.state(x) ∧ (x = TX ∨ x = AK)", ["Alaska", "Texas"]),
        ("population(capital:austin)", [900]),
    ],
)
def test_answers(text, expected, answer):
    assert answer(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "λx.people.person.date_of_birth(Obama, x)",
        "λx∃y.children(Obama, y) and date_of_birth(y, x)",
        "¬∃x.state(x) ∧ border(AK, x)",
        "argmax(λx.city(x) ∧ loc(x, CA), λx.population(x))",
        "argmax({c : city(c) ∧ loc(c, CA)}, population)",
        "population(CA)",
        'count(lambda x. border(x, "new mexico"))',
        "a > 40",
        'λx.loc(x, river:colorado) ∧ "count"(x, text:"x") ∧ in(x, <http://a/b>)',
    ],
)
def test_reads_and_writes_with_no_knowledge_base(text):
    assert read(write(read(text))) == read(text)


def test_names_are_as_written_with_no_knowledge_base():
    assert read("λx.Loc(x, CA)") == Lam(Atom("Loc", (Var(0), Const(Entity("CA")))))


@pytest.mark.parametrize(
    "text",
    [
        "λf.λg.¬∃x.f(x) ∧ g(x)",
        "λx.λy.saw(y, x)",
        "λf.f(alice)",
        "λx.x",
        "λx.count(x)",
        "λx.λy.argmax(y, x)",
        "λx.argmax(x, λy.population(y))",
        "λf.λx.f(λy.saw(x, y))",
        "λf.λg.∀x.f(x) → g(x)",
        "λx.λy.y ∧ (x ∧ y)",
    ],
)
def test_expressions_keep_their_shape(text):
    assert write_expression(read_expression(text)) == text


def test_expressions_compose(kb):
    no = read_expression("λP.λQ.¬∃x.P(x) ∧ Q(x)", kb)
    sets = [read_expression(text, kb) for text in ("state", "λx.border(colorado, x)")]
    whole = beta_normal(App(App(no, sets[0]), sets[1]))
    assert write_expression(whole, kb) == "¬∃x.state(x) ∧ border(colorado, x)"


def test_relations(kb):
    relation = read_relation("λa.λb.∃s.loc(b, s) ∧ loc(a, s)", kb)
    assert relation == read_relation("λx,y.∃z.loc(x, z) ∧ loc(y, z)", kb)
    assert read_relation("distance", kb) == Lam(
        Lam(Lam(Atom("distance", (Var(2), Var(1), Var(0)))))
    )


@pytest.mark.parametrize("text", ["border(texas, alaska)", "λx.λy.population(x, y) ∧ city(y)"])
def test_bad_relations(text, kb):
    with pytest.raises(IllTypedError, match="line 1"):
        read_relation(text, kb)
