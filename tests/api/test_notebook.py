from xml.etree import ElementTree

import hybridsp
from hybridsp.api.suggestions import suggestions

MARKUP = "<script>alert(1)</script>"


def read(html):
    root = ElementTree.fromstring(html.replace("<br>", "<br/>"))
    return {node.tag.rpartition("}")[2] for node in root.iter()}, " ".join(root.itertext())


def test_a_result_shows_its_answer_and_its_tree(bundled_parser):
    result = bundled_parser.parse("What is the capital of Texas?", explain=True)
    tags, text = read(result._repr_html_())
    assert "svg" in tags
    assert all(part in text for part in ("Austin", "λx.capital(texas, x)", "the capital of Texas"))
    assert "Texas" in read(result.explanation.tree._repr_svg_())[1]
    assert "Austin" in read(result.candidates[0]._repr_html_())[1]


def test_a_result_with_no_form_shows_why(bundled_parser):
    assert "Narnia" in read(bundled_parser.parse("How big is Narnia?")._repr_html_())[1]


def test_a_long_answer_is_cut_short(bundled_kb):
    assert " more" in read(hybridsp.execute("city", bundled_kb)._repr_html_())[1]


def test_names_stay_text(tmp_path):
    (tmp_path / "pets.csv").write_text(f"name,legs\n{MARKUP},4\nTom,3\n")
    kb = hybridsp.KnowledgeBase.load(tmp_path / "pets.csv")
    for shown in (
        hybridsp.execute("pets", kb),
        hybridsp.describe(f'legs("{MARKUP}")', kb),
        hybridsp.Parser.load(kb=kb).parse(f"legs of {MARKUP}", explain=True),
    ):
        tags, text = read(shown._repr_html_())
        assert "script" not in tags
        assert MARKUP in text


def test_each_notation_of_a_description_means_the_form(bundled_kb):
    notations = hybridsp.describe("capital(texas)", bundled_kb).notations
    for name in ("lambda", "dcs", "prolog", "funql"):
        assert hybridsp.execute(notations[name], bundled_kb, name).answer == ["Austin"]


def test_suggested_questions_are_answered(bundled_parser):
    questions = suggestions(bundled_parser)
    assert len(questions) >= 3
    assert {bundled_parser.parse(question).status for question in questions} == {"answered"}
