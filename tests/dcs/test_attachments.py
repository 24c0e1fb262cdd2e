import pytest

from hybridsp.dcs.wholes import outcome_features
from hybridsp.hybrid.model import Grounding
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon.coverage import Coverage
from hybridsp.lexicon.phrasing import Phrasing
from hybridsp.notation import read

FACTS = {
    "crew.csv": "name,age,mentor\nAnn,61,\nBob,40,Ann\nCyd,23,Bob\n",
    "boat.csv": "name,age,skipper,start_port,end_port\nGull,9,Ann,Ayr,Rye\nTern,30,Bob,Rye,Hull\n",
}


@pytest.fixture(scope="module")
def grounding(tmp_path_factory):
    folder = tmp_path_factory.mktemp("facts")
    for name, text in FACTS.items():
        (folder / name).write_text(text)
    return Grounding(KnowledgeBase.load(folder))


@pytest.mark.parametrize(
    ("feature", "text", "right", "wrong"),
    [
        (
            "UnrankedNoun",
            "Who is the skipper of the oldest boat?",
            "λx.skipper(argmax(λy.boat(y), age), x)",
            "argmax(λx.∃y.boat(y) ∧ skipper(y, x), age)",
        ),
        (
            "IdleLink",
            "Who is the mentor of the mentor of Cyd?",
            'λx.∃y.mentor(y, x) ∧ mentor("Cyd", y)',
            'λx.(∃y.crew(y) ∧ mentor(y, x)) ∧ mentor("Cyd", x)',
        ),
        ("Outnamed", "What is the end port of Gull?", 'end_port("Gull")', 'start_port("Gull")'),
    ],
)
def test_only_the_wrong_form_has_the_feature(grounding, feature, text, right, wrong):
    coverage = Coverage(Phrasing(grounding.linker.link(text), grounding.triggers))

    def has_it(written):
        form = read(written, "lambda", grounding.kb)
        return (feature,) in outcome_features(coverage, form, grounding.executor.execute(form))

    assert has_it(wrong)
    assert not has_it(right)
