import pytest

from hybridsp.notation import read, write

# Each row is one meaning, as the Prolog and FunQL writers and a person would write it.
MEANINGS = [
    (
        "answer(A,(city(A),loc(A,B),const(B,stateid('new mexico'))))",
        "answer(city(loc_2(stateid('new mexico'))))",
        "λx.city(x) ∧ loc(x, new_mexico)",
    ),
    ("answer(A,longest(A,river(A)))", "answer(longest(river(all)))", "argmax(river, len)"),
    (
        "answer(A,largest(B,(state(A),population(A,B))))",
        "answer(largest_one(population_1(state(all))))",
        "argmax(state, population)",
    ),
    (
        "answer(A,largest(A,(city(B),population(B,A))))",
        "answer(largest(population_1(city(all))))",
        "max(city, population)",
    ),
    (
        "answer(A,most(A,B,(state(A),city(B),loc(B,A))))",
        "answer(most(state(loc_1(city(all)))))",
        "argmax(state, λx.count(λy.city(y) ∧ loc(y, x)))",
    ),
    (
        "answer(A,fewest(A,B,(state(A),city(B),loc(B,A))))",
        "answer(fewest(state(loc_1(city(all)))))",
        "argmin(λx.state(x) ∧ ∃y.city(y) ∧ loc(y, x), λx.count(λy.city(y) ∧ loc(y, x)))",
    ),
    (
        "answer(A,count(B,(state(B),\\+ border(B,C)),A))",
        "answer(count(exclude(state(all), border_2(all))))",
        "count(λx.state(x) ∧ ¬∃y.border(x, y))",
    ),
    (
        "answer(A,sum(B,(state(C),population(C,B)),A))",
        "answer(sum(population_1(state(all))))",
        "sum(state, population)",
    ),
    (
        "answer(A,const(A,cityid(pasadena,_)))",
        "answer(cityid('pasadena', _))",
        "λx.x = pasadena_tx ∨ x = pasadena_ca",
    ),
    (
        "answer(A,(size(B,A),const(B,cityid(pasadena,tx))))",
        "answer(size(cityid('pasadena', tx)))",
        "size(pasadena_tx)",
    ),
    (
        "answer(A,(abbreviation(A,B),const(B,textid('TX'))))",
        "answer(abbreviation_2(textid('TX')))",
        'λx.abbreviation(x, "TX")',
    ),
    ("answer(A,(len(A,B),B > 1000))", "answer(len_2(more_2(1000)))", "λx.len(x) > 1000"),
]


@pytest.mark.parametrize(("prolog", "funql", "meaning"), MEANINGS)
def test_reads_and_writes(prolog, funql, meaning, kb):
    form = read(meaning, kb=kb)
    assert (read(prolog, "prolog", kb), read(funql, "funql", kb)) == (form, form)
    assert (write(form, "prolog", kb), write(form, "funql", kb)) == (prolog, funql)


@pytest.mark.parametrize(("prolog", "funql"), [row[:2] for row in MEANINGS])
def test_converts_with_no_knowledge_base(prolog, funql):
    assert write(read(prolog, "prolog"), "funql") == funql
    assert write(read(funql, "funql"), "prolog") == prolog


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        # A superlative ignores what is bound outside it.
        ("answer(A,(loc(A,stateid(texas)),largest(A,city(A))))", []),
        ("answer(A,largest(A,(loc(A,stateid(texas)),city(A))))", ["Houston"]),
        # Its winning solutions keep their other variables.
        ("answer(B,(largest(A,(city(A),loc(A,B))),city(A)))", ["California"]),
        ("answer(A,(largest(B,(state(A),population(A,B))),B > 5))", ["California"]),
        # A negation sees only the bindings to its left.
        ("answer(A,(river(A),not(len(A,926))))", ["Colorado"]),
        ("answer(A,(\\+ len(A,926),river(A)))", []),
        ("answer(A,(state(A),count(B,border(A,B),2)))", ["New Mexico"]),
        ("answer(A,sum(B,(const(C,cityid(pasadena,_)),size(C,B)),A))", [300]),
        ("answer(A,(capital(texas,A);len(A,B),B =< 926)).", ["Austin", "Pecos"]),
        ("answer(A,longer(A,riverid(pecos)))", ["Colorado"]),
        ("answer(A,const(A,cityid(austin,tx)))", ["Austin"]),
        ("answer(A,const(A,cityid(austin,ca)))", []),
        ("answer(A,distance(_,_,A))", [162.5]),
        ("answer(border(colorado,'new mexico'))", [True]),
    ],
)
def test_prolog_answers(query, expected, answer):
    assert answer(query, "prolog") == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("answer(longer(riverid('pecos')))", ["Colorado"]),
        ("answer(capital(loc_2(stateid('texas'))))", ["Austin"]),
        ("answer(each(capital_1(texas)))", ["Austin"]),
        ("answer(intersection(city(all), size_2(150)))", ["Pasadena"]),
        ("answer(count(size(cityid('pasadena', _))))", [1]),
        ("answer(sum(size(cityid('pasadena', _))))", [300]),
        ("answer(smallest(state(all)))", ["Alaska", "New Mexico"]),
    ],
)
def test_funql_answers(query, expected, answer):
    assert answer(query, "funql") == expected
