"""Each CCG derivation on Liang's slides, from the lexicon that they give and nothing else."""

import pytest

from hybridsp.ccg import read_entries
from hybridsp.ccg.categories import Slash
from hybridsp.ccg.chart import Beam, Chart, Leaf, Quota
from hybridsp.ccg.derivation import derive
from hybridsp.ccg.rules import (
    Rule,
    application,
    combinations,
    combined_meaning,
    raised_meaning,
    type_raising,
)
from hybridsp.ccg.senses import Head
from hybridsp.ccg.steps import Steps
from hybridsp.ccg.templates import Templates
from hybridsp.lexicon.tokens import words
from hybridsp.logic.canonical import canonical
from hybridsp.logic.reduction import beta_normal
from hybridsp.notation import read, read_expression

LEXICON = r"""
Alice := NP : alice
Bob := NP : bob
Carol := NP : carol
saw := (S\NP)/NP : λy.λx.saw(x, y)
heard := (S\NP)/NP : λy.λx.heard(x, y)
and := CONJ : λq.λp.p ∧ q

flights := N : λx.flight(x)
to := (N\N)/NP : λy.λf.λx.f(x) ∧ to(x, y)
Boston := NP : boston
one-way := N/N : λf.λx.f(x) ∧ oneway(x)
NP => N/N : λy.λf.λx.f(x) ∧ to(x, y)

Alaska := NP : alaska
borders := (S\NP)/NP : λy.λx.border(x, y)
no := ((S\NP)\((S\NP)/NP))/N : λp.λv.λx.¬∃y.p(y) ∧ v(y)(x)
states := N : λx.state(x)
"""


def senses(kb, lexicon=LEXICON):
    templates = Templates(kb.schema)
    return {e.phrase: templates.sense(e, Head("", "")) for e in read_entries(lexicon, kb)}


def parses(sentence, kb, lexicon=LEXICON):
    """The derivations that use the most words, of those the ones with the fewest relaxations."""
    known, tokens = senses(kb, lexicon), words(sentence)
    leaves = [
        (10.0 * len(phrase), Leaf(start, start + len(phrase), sense, []))
        for phrase, sense in known.items()
        for start in range(len(tokens))
        if phrase and tokens[start : start + len(phrase)] == phrase
    ]

    def score(step, functor, argument):
        return -(step.rule.startswith("~") + step.is_ill_sorted + bool(step.functor.shift))

    steps = Steps([known[()]], [sort.name for sort in kb.schema.sorts])
    items = Chart(steps, score, Beam(50, 100.0), Quota()).parse(leaves, len(tokens))
    return [derive(item, tokens, kb) for item in items if item.score == items[0].score]


def rules(derivation):
    own = [derivation.rule] if derivation.rule else []
    return [*(rule for child in derivation.children for rule in rules(child)), *own]


@pytest.mark.parametrize(
    ("sentence", "form", "used"),
    [
        ("Alice saw Bob", "saw(alice, bob)", "> <"),
        (
            "Alice saw and Carol heard Bob",
            "saw(alice, bob) ∧ heard(carol, bob)",
            "T> B> T> B> Φ < >",
        ),
        ("Show me flights to Boston", "λx.flight(x) ∧ to(x, boston)", "I > < >"),
        ("Boston flights", "λx.flight(x) ∧ to(x, boston)", "shift >"),
        ("flights one-way", "λx.flight(x) ∧ oneway(x)", "~<"),
        ("Alaska borders no states", "¬∃x.state(x) ∧ border(alaska, x)", "> < <"),
    ],
)
def test_sentence_has_one_derivation(slides_kb, sentence, form, used):
    (derivation,) = parses(sentence, slides_kb)
    assert canonical(derivation.meaning) == read(form, kb=slides_kb)
    assert rules(derivation) == used.split()


def test_alice_saw_bob_by_raising_and_composition(slides_kb):
    alice, saw, bob = (senses(slides_kb)[word,] for word in ("alice", "saw", "bob"))
    raising, subject = type_raising(alice.shape, [])
    ((composing, alice_saw),) = combinations(subject, saw.shape, Slash.FORWARD)
    meaning = combined_meaning(
        composing, raised_meaning(alice.meaning), saw.meaning, saw.shape.category
    )
    assert (raising, str(subject.category)) == (Rule.FORWARD_RAISING, r"S/(S\NP)")
    assert (composing, str(alice_saw.category)) == (Rule.FORWARD_COMPOSITION, "S/NP")
    assert beta_normal(meaning) == read_expression("λy.saw(alice, y)", slides_kb)

    whole = combined_meaning(Rule.FORWARD_APPLICATION, meaning, bob.meaning, bob.shape.category)
    assert application(alice_saw, bob.shape).category == "S"
    assert canonical(whole) == read("saw(alice, bob)", kb=slides_kb)


def test_empty_words_can_be_listed_as_identities(slides_kb):
    lexicon = LEXICON + "show me := N/N : λf.f"
    found = parses("Show me flights to Boston", slides_kb, lexicon)
    assert {canonical(derivation.meaning) for derivation in found} == {
        read("λx.flight(x) ∧ to(x, boston)", kb=slides_kb)
    }
    assert not any(Rule.IDENTITY in rules(derivation) for derivation in found)


def test_sorts_prune_a_type_shift(slides_kb):
    found = parses("Alice flights", slides_kb)
    assert [Rule.TYPE_SHIFT in rules(derivation) for derivation in found] == [False, False]


def test_derivations_of_equal_meaning_merge(slides_kb):
    """Either preposition may be the empty word."""
    lexicon = LEXICON + r"for := (N\N)/NP : λy.λf.λx.f(x) ∧ to(x, y)"
    assert len(parses("flights to for Boston", slides_kb, lexicon)) == 1


def test_derivation_prints_as_a_tree(slides_kb):
    (derivation,) = parses("Alice saw Bob", slides_kb)
    assert str(derivation).splitlines() == [
        "alice saw bob := S : saw(alice, bob)  (<)",
        "├ alice := NP : alice",
        r"└ saw bob := S\NP : λx.saw(x, bob)  (>)",
        r"  ├ saw := (S\NP)/NP : λx.λy.saw(y, x)",
        "  └ bob := NP : bob",
    ]
