import logging
import os
import subprocess
import sys

import pytest

import hybridsp
from hybridsp.data import read_examples
from tests import library


def unseen(tmp_path, language="English"):
    return library.write_examples(
        tmp_path / "test.jsonl", library.examples(library.UNSEEN, language)
    )


def test_answers_alone_teach_words_that_no_name_suggests(library_model, library_facts, tmp_path):
    untrained = hybridsp.Parser.load(kb=library_facts)
    assert hybridsp.evaluate(untrained, unseen(tmp_path)).accuracy < 1
    assert hybridsp.evaluate(library_model, unseen(tmp_path)).accuracy == 1


def test_operator_words_are_learned_in_another_language(library_facts, tmp_path, caplog):
    data = library.write_examples(tmp_path / "de.jsonl", library.examples(library.SEEN, "German"))
    with caplog.at_level(logging.INFO, "hybridsp"):
        parser = hybridsp.train(
            data, supervision="answers", kb=library_facts, parser="dcs", network="gru"
        )
    assert hybridsp.evaluate(parser, unseen(tmp_path, "German")).accuracy == 1
    assert parser.parse("Wieviele Bücher schrieb Finn Recto?").form.startswith("count(")
    assert "a right candidate for 30 of 30" in caplog.messages[-1]


def test_the_model_depends_on_neither_the_cores_nor_the_hash_seed(library_facts, tmp_path):
    rows = [row for language in library.WORDING for row in library.examples(library.SEEN, language)]
    data = library.write_examples(tmp_path / "train.jsonl", rows)
    for count in ("1", "2"):
        options = ["--supervision", "answers", "--parser", "dcs", "--kb", library_facts]
        options += ["--network", "gru"]
        subprocess.run(
            [
                sys.executable,
                "-m",
                "cli",
                "train",
                *options,
                "--data",
                data,
                "--output",
                tmp_path / count,
            ],
            env=os.environ
            | dict.fromkeys(("LOKY_MAX_CPU_COUNT", "OMP_NUM_THREADS", "PYTHONHASHSEED"), count),
            check=True,
        )
    assert (tmp_path / "1" / "dcs.json").read_bytes() == (tmp_path / "2" / "dcs.json").read_bytes()


@pytest.mark.parametrize("supervision", ["answers", "forms"])
def test_a_tenth_of_geoquery_teaches_most_of_another(shared_data, geobase, supervision):
    examples = read_examples(shared_data / "geoquery" / "train.jsonl")
    parser = hybridsp.train(
        examples[::10], supervision=supervision, kb=geobase, parser="dcs", notation="prolog"
    )
    untrained, trained = (
        hybridsp.evaluate(one, examples[2::10], quick=True).accuracy
        for one in (hybridsp.Parser.load(kb=geobase), parser)
    )
    assert trained > max(untrained, 0.75)
