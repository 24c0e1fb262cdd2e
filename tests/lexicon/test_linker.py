from datetime import date, time

import pytest

from hybridsp.errors import QuestionError
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.lexicon import Linker, Match
from hybridsp.logic.values import Entity


@pytest.fixture(scope="module")
def linker(bundled_kb):
    return Linker(bundled_kb)


def links(linker, text):
    question = linker.link(text)
    return {(question.phrase(m.start, m.end), m.sort.name, m.match) for m in question.mentions}


@pytest.mark.parametrize(
    "text",
    ["St. Louis", "st louis", "ST. LOUIS?!", "“St.\u00a0Louis”", "St. Louis's", "Ｓｔ Ｌｏｕｉｓ"],
)
def test_case_and_punctuation_do_not_matter(linker, text):
    assert ("st louis", "city", Match.EXACT) in links(linker, text)


def test_an_ambiguous_name_links_under_each_sort(linker):
    assert {sort for _, sort, _ in links(linker, "colorado")} == {"river", "state"}


def test_namesakes_of_one_sort_share_a_mention(linker):
    (mention,) = linker.link("portland").mentions
    assert {str(value) for value in mention.values} == {"portland_maine", "portland_oregon"}


def test_a_name_inside_a_longer_one_is_marked(linker):
    assert links(linker, "west virginia") == {
        ("west virginia", "state", Match.EXACT),
        ("virginia", "state", Match.NESTED),
    }


def test_a_function_word_is_an_abbreviation_only_in_capitals(linker):
    assert links(linker, "cities in or by me") == set()
    assert ("in", "state", Match.KEY) in links(linker, "cities of IN")


def test_a_telling_part_of_a_name_links(linker):
    assert links(linker, "where is baton") >= {("baton", "city", Match.PARTIAL)}


@pytest.mark.parametrize("name", ["Zoë Müller", "Θεσσαλονίκη", "東京", "मुंबई", "C++", "R2-D2"])
def test_names_in_any_script_link_to_their_own_entity(name):
    facts = Facts()
    for label in ("Zoë Müller", "Θεσσαλονίκη", "東京", "京", "मुंबई", "C++", "C", "R2-D2"):
        facts.add("thing", Entity(label))
        facts.labels[Entity(label)] = label
    mentions = Linker(KnowledgeBase(facts)).link(f"about {name.upper()}?").mentions
    assert [m.values for m in mentions if m.match is Match.EXACT] == [(Entity(name),)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("over 1,200,000", 1_200_000),
        ("over 1.5 million", 1_500_000),
        ("below -3.5", -3.5),
        ("twenty-five", 25),
        ("two hundred thousand", 200_000),
        ("under .6", 0.6),
        ("zero", 0),
        ("at 3pm", time(15)),
        ("at 12:30 a.m.", time(0, 30)),
        ("on 2015-01-02", date(2015, 1, 2)),
        ("on January 2nd, 2015", date(2015, 1, 2)),
        ("on 2 jan 2015", date(2015, 1, 2)),
    ],
)
def test_literals(text, value):
    assert [mention.values for mention in Linker(None).link(text).mentions] == [(value,)]


@pytest.mark.parametrize("text", ["", "   ", "?!"])
def test_an_empty_question_is_refused(linker, text):
    with pytest.raises(QuestionError, match="empty"):
        linker.link(text)


@pytest.mark.parametrize("text", ["word " * 51, "x" * 1_000_000])
def test_a_question_past_the_limit_is_refused(linker, text):
    with pytest.raises(QuestionError, match="limit of 50 words"):
        linker.link(text)
