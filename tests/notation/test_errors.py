from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybridsp.errors import FormError, IllTypedError, InexpressibleError
from hybridsp.logic.typecheck import check
from hybridsp.notation import read, write
from hybridsp.notation.syntax import MAX_LENGTH


def test_a_syntax_error_shows_its_line_with_a_caret():
    with pytest.raises(FormError) as raised:
        read("λx.city(x)\n  ∧ loc(x texas)")
    assert str(raised.value) == (
        "line 2, column 11: expected '(', ')', ',', ':', a connective (∧, ∨, →) or a comparison, "
        "but found 'texas'\n    ∧ loc(x texas)\n            ^"
    )


@pytest.mark.parametrize(
    ("notation", "text", "message"),
    [
        ("lambda", " ", "the form is empty"),
        ("lambda", "λx.city(x", r"column 10: expected .*'\)'.*, but the form ends"),
        ("lambda", "λ.city(x)", "column 2: expected a variable, but found '.'"),
        ("lambda", 'city("austin)', "column 6: this quote is never closed"),
        ("lambda", "city(#)", "column 6: expected .*a name.*, but found '#'"),
        ("lambda", "λx.admitted(x, 2021-02-30)", "column 16: this is not a valid date"),
        ("lambda", "len(pecos) > 1e999", "column 14: this is not a valid number"),
        ("lambda", "λx.boarder(x, texas)", "column 4: unknown predicate boarder; .* mean border"),
        ("lambda", "λx.border(x, texs)", "column 14: unknown constant texs; did you mean texas"),
        ("lambda", "len(river:texas)", "unknown constant river:texas; did you mean texas"),
        ("lambda", "λx.river.population(x, 5)", "unknown predicate river.population"),
        ("lambda", "λx.x = colorado", "column 8: .* write river:colorado or state:colorado"),
        ("lambda", "population(pasadena)", "ambiguous; write pasadena_ca or pasadena_tx"),
        ("lambda", "capital(washington)", "ambiguous; write city:washington or state:washington"),
        ("lambda", "λx.state(x) ∧ border(x)", "column 15: border takes 2 arguments, not 1"),
        ("lambda", "argmax(state)", "argmax takes 2 or 3 arguments, not 1"),
        ("lambda", "(λx.x(x))(λx.x(x))", "does not reduce"),
        ("prolog", "answer(A,state(A)", r"column 18: expected .*'\)'"),
        ("prolog", "state(A)", r"column 1: expected answer\(Variable, Goal\)"),
        ("prolog", "answer(A,state(B))", "column 8: no goal binds the variable A"),
        ("prolog", "answer(A,(state(A),B))", "column 20: expected a goal"),
        ("prolog", "answer(A,const(A,stateid(texs)))", "column 26: unknown constant state:texs"),
        ("prolog", "answer(A,highest(A,state(A)))", "highest goes by elevation"),
        ("prolog", "answer(A,count(B,state(B)))", "count takes 3 arguments, not 2"),
        ("funql", "answer(stat(all))", "column 8: unknown predicate stat; did you mean state"),
        ("funql", "answer(most(state(all)))", "column 19: expected a relation"),
        ("funql", "answer(exclude(all))", "exclude takes 2 arguments, not 1"),
        ("dcs", "⟨city; 1:⟨loc⟩⟩", "column 8: expected an edge"),
        ("dcs", "⟨citty⟩", "column 2: unknown name citty; did you mean city"),
        ("dcs", "⟨city; 1/1:⟨null; 2/1:⟨texas⟩⟩⟩", "column 12: a join names component 2"),
        ("dcs", "⟨city; E:⟨null⟩⟩", "a mark that no X edge executes"),
        (
            "sql",
            "select",
            "unknown notation 'sql'; choose lambda, dcs, prolog, funql, mspars or sparql",
        ),
    ],
)
def test_messages(notation, text, message, kb):
    with pytest.raises(FormError, match=message):
        read(text, notation, kb)


@pytest.mark.parametrize(
    ("notation", "text", "message"),
    [
        ("lambda", "λx.state(x) ∧ population(x, texas)", "column 15: argument 2 of population"),
        ("lambda", "λx.state(x) ∧ coastal(x) ∧ x > 5", "column 28: the left side of >"),
        ("lambda", "λx.state(x) ∧ 5", "column 15: expected a true-or-false formula, not a single"),
        ("lambda", "count(∃x.state(x))", "column 7: expected a value or a set, not a true-or-"),
        ("lambda", "λx.x(texas)", "column 4: a single value cannot be applied"),
        ("lambda", "argmax(state, population, 0)", "column 27: the rank of argmax"),
        ("lambda", "count(argmax(state, abbreviation))", "column 7: the measure of argmax"),
        ("lambda", "λx.λy.border(x, y)", "the form is a relation of 2 places"),
        ("prolog", "answer(A,(state(A),len(B,A)))", "column 20: argument 2 of len"),
        ("funql", "answer(count(state(len(river(all)))))", "column 20: argument 2 of len"),
        ("dcs", "⟨state; 1/2:⟨len⟩⟩", "line 1, column 1: argument"),
    ],
)
def test_ill_typed_forms_name_the_place(notation, text, message, kb):
    with pytest.raises(IllTypedError, match=message):
        read(text, notation, kb)


TWICE = "(λf.λx.f(f(x)))"


@pytest.mark.parametrize(
    ("notation", "text"),
    [
        ("lambda", "x" * (MAX_LENGTH + 1)),
        ("lambda", "¬" * 5000 + "p(a)"),
        ("lambda", "f(" * 5000 + "a" + ")" * 5000),
        ("lambda", "∃" + ",".join(f"x{n}" for n in range(500)) + ".p(x1)"),
        ("lambda", f"{TWICE}({TWICE})({TWICE})({TWICE})(λp.¬p)(p(a))"),
        ("prolog", "answer(A," + "\\+" * 5000 + "p(A))"),
        ("prolog", "answer(A0,(" + ",".join(f"p(A{n},A{n + 1})" for n in range(300)) + "))"),
        ("funql", "fewest(p_1(" * 20 + "all" + "))" * 20),
        ("funql", "p_1(" * 3000 + "all" + ")" * 3000),
        ("dcs", "<p; 1/1:" * 2000 + "<a>" + ">" * 2000),
    ],
    ids=lambda value: value[:12],
)
def test_limits(notation, text):
    with pytest.raises(FormError, match=r"the limit is|nested more than"):
        read(text, notation)


@pytest.mark.parametrize("notation", ["lambda", "dcs", "prolog", "funql"])
def test_a_long_chain_is_within_the_limits(notation, kb):
    form = read("border(" * 20 + "texas" + ")" * 20, kb=kb)
    assert read(write(form, notation, kb), notation, kb) == form


@pytest.mark.parametrize(
    ("notation", "text", "reason"),
    [
        ("prolog", "λx.¬state(x)", "no goal would bind"),
        ("prolog", "λx.∃s.x ∈ argmax(λy.loc(y, s), size)", "depends on a variable"),
        ("prolog", "argmax(city, size, 9)", "no ranks"),
        ("funql", "state(texas)", "no yes-or-no"),
        ("funql", "λx.distance(austin, houston, x)", "more than two places"),
        *((name, "top(state, population, 2)", "top") for name in ("prolog", "funql")),
        ("funql", "argmin(state, λx.count(border(x)))", "measures are single predicates"),
        ("funql", "λx.∃y.loc(x, y) ∧ capital(y, x)", "cycle"),
        ("dcs", "λx.∃y.loc(x, y) ∧ capital(y, x)", "cycle"),
    ],
)
def test_what_a_notation_cannot_say_is_refused(notation, text, reason, kb):
    with pytest.raises(InexpressibleError, match=f"{notation} cannot express .*{reason}"):
        write(read(text, kb=kb), notation, kb)


SEEDS = {
    "lambda": "λ x . x ∈ argmax ( λ y . state ( y ) ∧ ¬ loc ( y , colorado ) , size , 2 ) ∨ "
    "count ( { z : ∃ u . border ( z , u ) } ) > sum ( city , λ y . population ( y ) )",
    "prolog": "answer ( A , ( count ( B , ( state ( B ) , \\+ loc ( C , B ) ) , A ) ; "
    "largest ( A , most ( D , E , ( size ( D , A ) , "
    "const ( E , cityid ( pasadena , _ ) ) ) ) ) ) )",
    "funql": "answer ( sum ( size ( exclude ( largest_one ( size_1 ( most ( state ( loc_1 ( all ) "
    ") ) ) ) , cityid ( pasadena , _ ) ) ) ) )",
    "dcs": "< null ; X12 : < state ; E : < null > ; 1/2 : < loc ; 1/1 : < city ; C : < argmax ; "
    "3/1 : < 2 > > > > > ; 1/2 : < count ; 1/1 : < null ; Σ : < colorado > > > >",
    "mspars": "count ( argmore ( lambda ?x exist ?y ( and ( r-border texas ?y ) ( loc ?x ?y ) "
    "( or ( isa ?x city ) ( equal ?x pecos ) ) ) ) ( lambda ?x lambda ?y ( size ?x ?y ) ) 2 )",
    "sparql": "SELECT ?x { ?x a :city ; :loc / ^ :border ?y . { ?x :size ?n } UNION "
    "{ ?y :size ?n } FILTER ( ?n > 2 || NOT EXISTS { ?y :capital :austin } ) } "
    "GROUP BY ?x ORDER BY DESC ( COUNT ( DISTINCT ?y ) ) LIMIT 1",
}


@pytest.mark.parametrize("notation", SEEDS)
@settings(max_examples=200)
@given(random=st.randoms(use_true_random=True), with_facts=st.booleans())
def test_a_garbled_form_is_refused_or_well_typed(notation, random, with_facts, kb):
    tokens = SEEDS[notation].split()
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(tokens))
        alike = [token for token in tokens if token[0].isalnum() == tokens[at][0].isalnum()]
        tokens[at] = random.choice(alike)
    form = None
    with suppress(FormError):
        form = read(" ".join(tokens), notation, kb if with_facts else None)
    assert form is None or check(form, kb.schema if with_facts else None)
