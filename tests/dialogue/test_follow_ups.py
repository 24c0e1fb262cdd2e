import pytest

import hybridsp
from hybridsp.dialogue.chaining import chains
from hybridsp.notation import read

CAPITAL = "What is the capital of Texas?"
NEIGHBOURS = "Which states border Texas?"


def converse(parser, *questions):
    result = None
    for question in questions:
        result = parser.parse(question, after=result)
    return result


@pytest.mark.parametrize(
    ("questions", "answer"),
    [
        ((CAPITAL, "and Ohio?"), ["Columbus"]),
        ((CAPITAL, "what is it for Ohio?"), ["Columbus"]),
        ((CAPITAL, "and Ohio?", "what about New York"), ["Albany"]),
        ((CAPITAL, "which state is it in?"), ["Texas"]),
        (("What is the largest state?", "what is its capital?"), ["Juneau"]),
        (("What is the population of Texas?", "what is its capital?"), ["Austin"]),
        (("What is the population of Texas?", "what is the capital?"), ["Austin"]),
        (("What is the population of Texas?", "and the area?"), [268596]),
        (("What is the area of Utah?", "what is the capital of that state?"), ["Salt Lake City"]),
        (("What is the area of Utah?", "what is the capital of that place?"), ["Salt Lake City"]),
        (("What is the longest river?", "and the shortest?"), ["Willamette"]),
        ((NEIGHBOURS, "which of them is the largest?"), ["New Mexico"]),
        (("How many states border Texas?", "which of them is the largest?"), ["New Mexico"]),
        (
            (NEIGHBOURS, "what are their capitals?"),
            ["Baton Rouge", "Little Rock", "Oklahoma City", "Santa Fe"],
        ),
    ],
)
def test_a_follow_up_is_answered(bundled_parser, questions, answer):
    result = converse(bundled_parser, *questions)
    assert (result.status, result.answer, result.question) == ("answered", answer, questions[-1])
    assert hybridsp.execute(result.form).answer == answer


def test_a_follow_up_says_what_it_was_taken_for(bundled_parser):
    result = converse(bundled_parser, CAPITAL, "and Ohio?")
    assert result.to_json()["understood_as"] == "What is the capital of Ohio?"


@pytest.mark.parametrize(
    "question",
    [
        "What is the capital of Iowa?",
        "What is the largest city?",
        "How many states are there?",
        "Which state has the most rivers in it?",
        "What is the largest state that borders Utah?",
        "What are the capitals?",
    ],
)
def test_a_whole_question_is_left_alone(bundled_parser, question):
    result = converse(bundled_parser, CAPITAL, question)
    assert (result.understood_as, result.answer) == (None, bundled_parser.parse(question).answer)


@pytest.mark.parametrize(
    "questions", [("What is 7?", "what is its capital?"), (CAPITAL, "and Narnia?")]
)
def test_what_refers_to_nothing_is_not_answered(bundled_parser, questions):
    assert converse(bundled_parser, *questions).status != "answered"


def test_doubt_is_handed_on(bundled_parser):
    unsure = bundled_parser.parse("What is the blorpiest capital of Texas?")
    result = bundled_parser.parse("and Ohio?", after=unsure)
    assert (unsure.status, result.status) == ("unsure", "unsure")


def test_it_works_on_other_facts(library_model):
    parser = hybridsp.Parser.load(library_model)
    assert converse(parser, "Who wrote Red Moon?", "and Hollow Tide?").answer == ["Edda Verso"]
    assert converse(parser, "Who wrote Red Moon?", "How many books did she write?").answer == [4]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("book.author", "person.birthplace", True),
        ("author.book", "book.pages", True),
        ("book.author", "book.pages", False),
        ("author.publisher", "person.birthplace", False),
    ],
)
def test_with_no_facts_names_tell_what_is_asked_about(first, second, expected):
    assert chains(read(f"λx.{first}(a, x)"), read(f"λx.{second}(a, x)")) is expected


def test_a_pronoun_with_no_question_before_it_is_doubted(bundled_parser):
    result = bundled_parser.parse("what is its population?")
    assert (result.status, result.reason) == ("unsure", 'nothing says what "its" refers to')
