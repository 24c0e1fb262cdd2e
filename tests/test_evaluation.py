from math import exp

import pytest

from hybridsp.evaluation import Failure, FormMark, FormScores, Mark, Report, bleu_4
from hybridsp.notation import read

GOLD = "λx.book(x) ∧ writer(x, ada)"


@pytest.mark.parametrize(
    ("best", "pattern", "entities", "whole", "tokens"),
    [
        (GOLD, True, True, True, True),
        ("λy.writer(y, ada) ∧ book(y)", True, True, True, False),
        ("λx.book(x) ∧ editor(x, ada)", True, True, False, False),
        ("λx.book(x) ∧ writer(x, bram)", True, False, False, False),
        ("λx.writer(x, ada)", False, True, False, False),
    ],
)
def test_each_part_of_a_form_is_marked(best, pattern, entities, whole, tokens):
    mark = FormMark.of("any", read(best), read(GOLD), best, GOLD)
    assert mark == ("any", pattern, entities, whole, tokens)


def test_the_tables_count_only_the_examples_that_have_a_label():
    report = Report.of(
        [
            Mark(None, True, FormMark("one", True, True, True, False), True, None),
            Mark(Failure.MISRANKED, True, FormMark("one", True, False), False, None),
            Mark(Failure.UNREACHABLE, False, FormMark("two"), True, None),
            Mark(None),
        ]
    )
    assert (report.accuracy, report.oracle_accuracy) == (0.5, 0.75)
    assert (report.answered, report.answered_accuracy) == (0.5, 0.5)
    assert (report.exact_match, report.token_match) == (1 / 3, 0)
    assert (report.type_accuracy, report.mention_accuracy) == (2 / 3, None)
    assert report.by_type == {
        "one": FormScores(2, 1, 0.5, 0.5),
        "two": FormScores(1, 0, 0, 0),
        "overall": FormScores(3, 2 / 3, 1 / 3, 1 / 3),
    }


def test_calibration_sets_confidence_against_accuracy_in_each_band():
    wrong = Failure.MISRANKED
    marks = [(None, 1.0), (wrong, 0.9), (None, 0.55), (wrong, 0.5)]
    report = Report.of([Mark(failure, confidence=confidence) for failure, confidence in marks])
    assert report.calibration_error == pytest.approx((0.9 + 0.05) / 4)


def test_one_form_for_every_question_is_consistent_by_chance():
    one, other = "a b c d", "e f g h"
    collapsed, sound = (Report.of([Mark(None)], [(one, one), (f, f)]) for f in (one, other))
    assert (collapsed.consistency, collapsed.chance_consistency) == (1, 1)
    assert (sound.consistency, sound.chance_consistency) == (1, 0)


def test_consistency_is_corpus_bleu():
    assert bleu_4([("p(a, b)", "p ( a , b )")]) == 1
    assert bleu_4([("a b c d e", "a b c d x")]) == pytest.approx(
        (4 / 5 * 3 / 4 * 2 / 3 / 2) ** 0.25
    )
    assert bleu_4([("a b c d e", "a b c d")]) == pytest.approx(exp(1 - 5 / 4))
