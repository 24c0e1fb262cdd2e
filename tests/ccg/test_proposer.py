import math
import pickle
import subprocess
import sys
import time

import pytest

from hybridsp.ccg import CcgProposer
from hybridsp.errors import ModelError
from hybridsp.execution import Executor
from hybridsp.lexicon import Linker, Triggers
from hybridsp.notation import read

LEXICON = r"""
nonstop := N/N : λf.λx.f(x) ∧ oneway(x) ∧ flight(x)
into := (N\N)/N : λg.λf.λx.f(x) ∧ ∃y.g(y) ∧ to(x, y)
"""


@pytest.fixture(scope="module")
def proposer(proposer_with):
    return proposer_with(LEXICON)


@pytest.fixture(scope="module")
def question(slides_kb):
    return Linker(slides_kb).link("Show me nonstop flights into Boston, please")


def test_proposals_are_distinct_forms_the_most_probable_first(proposer, question, slides_kb):
    proposals = proposer.propose(question, 5)
    chances = [math.exp(proposal.log_probability) for proposal in proposals]
    assert proposals[0].form == read("λx.flight(x) ∧ oneway(x) ∧ to(x, boston)", kb=slides_kb)
    assert proposals[0].derivation.words == "Show me nonstop flights into Boston please"
    assert len({proposal.form for proposal in proposals}) == 5
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) <= 1


def test_function_words_alone_have_no_parse(proposer, slides_kb):
    assert proposer.propose(Linker(slides_kb).link("show me the"), 5) == []


def test_reaches_looks_beyond_the_proposals(proposer, question, slides_kb):
    unlikely = read("λx.to(x, boston)", kb=slides_kb)
    assert unlikely not in [proposal.form for proposal in proposer.propose(question, 3)]
    assert proposer.reaches(question, unlikely.__eq__)
    assert not proposer.reaches(question, read("λx.to(x, denver)", kb=slides_kb).__eq__)


def test_saved_and_pickled_copies_propose_the_same(proposer, question, slides_kb, tmp_path):
    proposer.save(tmp_path)
    loaded = CcgProposer.load(tmp_path, Executor(slides_kb), Triggers(slides_kb, {}))
    assert loaded.propose(question, 5) == proposer.propose(question, 5)
    assert pickle.loads(pickle.dumps(proposer)).propose(question, 5) == loaded.propose(question, 5)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ccg_weights.json", None),
        ("ccg_weights.json", b'[["empty", 1'),
        ("ccg_weights.json", b"[[]]"),
        ("ccg_weights.json", b"7"),
        ("ccg_lexicon.txt", None),
        ("ccg_lexicon.txt", b"\xff"),
        ("ccg_lexicon.txt", b"into := N/"),
    ],
)
def test_damaged_file_is_named(proposer, slides_kb, tmp_path, name, content):
    proposer.save(tmp_path)
    if content is None:
        (tmp_path / name).unlink()
    else:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(ModelError, match=name):
        CcgProposer.load(tmp_path, Executor(slides_kb), Triggers(slides_kb, {}))


def test_longest_question_is_parsed_in_seconds(bundled_kb):
    untrained = CcgProposer([], Executor(bundled_kb), Triggers(bundled_kb, {}))
    question = Linker(bundled_kb).link("largest states bordering Texas or " * 10)
    began = time.process_time()
    assert untrained.propose(question, 5)
    assert time.process_time() - began < 8


def test_parsing_does_not_import_torch():
    script = "import sys, hybridsp.ccg; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
