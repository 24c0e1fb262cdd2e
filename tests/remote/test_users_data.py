"""The query printed for a question gives its answer on the user's file, as that file is."""

import json
from pathlib import Path

import pytest

from hybridsp import KnowledgeBase, Parser
from tests.remote.engines import Oxigraph, Sqlite, assert_agrees

_QUESTIONS = Path(__file__).parents[2] / "benchmarks" / "user_questions"


@pytest.mark.parametrize(
    ("name", "file", "make_engine"),
    [
        ("chinook", "chinook.sqlite", Sqlite),
        ("starwars", "starwars.ttl", Oxigraph),
        ("world_cup", "world_cup_players.csv", Sqlite),
    ],
)
def test_the_best_readings_of_each_question(name, file, make_engine, shared_data):
    path = shared_data / "user_kbs" / file
    kb = KnowledgeBase.load(path)
    parser, engine = Parser.load(kb=kb), make_engine(kb, path)
    lines = (_QUESTIONS / f"{name}.dev.jsonl").read_text(encoding="utf-8").splitlines()
    results = (parser.parse(json.loads(line)["question"], k=3) for line in lines)
    forms = [candidate.term for result in results for candidate in result.candidates]
    assert len(forms) > len(lines)
    for form in forms:
        assert_agrees(engine, kb, form)
