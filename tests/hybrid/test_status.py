import pytest

from hybridsp.hybrid.doubts import Habits
from hybridsp.notation import read


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is the most populous city in California?", ["Los Angeles"]),
        ("WHAT IS THE CAPITAL OF VERMONT", ["Montpelier"]),
        ("how many states border utah", [5]),
        ("Does Maine border Vermont?", [False]),
        ("What is the population of Portland, Maine?", [68408]),
        ("Which states were admitted after 1950?", ["Alaska", "Hawaii"]),
        ("Which states border Alaska?", []),
        ("Which cities have a population > 3000000?", ["Los Angeles", "New York City"]),
        ("Isn't Dallas in Ohio?", [False]),
    ],
)
def test_answered(bundled_parser, question, answer):
    result = bundled_parser.parse(question)
    assert (result.status, result.answer, result.reason) == ("answered", answer, None)


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("What is the capital of France?", "France"),
        ("what is the capital of france", "france"),
        ("WHAT IS THE LARGEST CITY IN SRI LANKA?", "SRI LANKA"),
        ("does texas border france", "france"),
    ],
)
def test_an_unknown_name_gets_no_answer(bundled_parser, question, name):
    result = bundled_parser.parse(question)
    assert (result.status, result.form, result.answer) == ("unknown_entity", None, None)
    assert name in result.reason


@pytest.mark.parametrize(
    "question", ["which state is largest in terms of turf", "which state is largest in acreage"]
)
def test_a_plain_word_is_not_taken_for_a_name(bundled_parser, question):
    assert bundled_parser.parse(question).status == "unsure"


@pytest.mark.parametrize(
    "question",
    [
        "How far is Los Angeles from Boston?",
        "What is the population of Mexico?",
        "Who is the governor of Texas?",
        "What is the length of Seattle?",
        "What is the population of each state?",
        "Is Austin in Rio Grande?",
        "Which rivers flow through Austin?",
        "Is Texas in Austin?",
    ],
)
def test_a_question_that_the_facts_cannot_answer_is_not_answered(bundled_parser, question):
    result = bundled_parser.parse(question)
    assert result.status != "answered"
    assert result.reason


def test_no_parse(bundled_parser):
    result = bundled_parser.parse("What is it?")
    assert (result.status, result.answer, result.candidates) == ("no_parse", None, [])


def test_an_ambiguous_name_gives_both_readings(bundled_parser):
    result = bundled_parser.parse("What is the population of Washington?", k=2)
    assert result.status == "unsure"
    assert sorted(candidate.answer for candidate in result.candidates) == [[689545], [7705281]]


@pytest.mark.parametrize(
    ("question", "form", "word"),
    [
        ("Which states do not border Utah?", "λx.state(x) ∧ border(x, utah)", "not"),
        ("How many states border Utah?", "λx.state(x) ∧ border(x, utah)", "how many"),
    ],
)
def test_no_training_excuses_a_dropped_negation_or_count(bundled_parser, question, form, word):
    grounding = bundled_parser.model.grounding
    inspection = grounding.inspect(grounding.linker.link(question))
    wrong = read(form, "lambda", grounding.kb)
    habits = Habits.of([(inspection, wrong)] * 10)
    lasting = [d.reason for d in inspection.doubts(wrong) if d.key not in habits.idle_doubts]
    assert any(f'"{word}"' in reason for reason in lasting)
