import pytest

import hybridsp
from tests.commands import printed, run


@pytest.fixture
def club(tmp_path):
    (tmp_path / "teams.csv").write_text("id,name\n1,\x1b[31mReds\n")
    (tmp_path / "players.csv").write_text("name;team_id;wage\nAda;1;7,5\nBo;1;N/A\n")
    (tmp_path / "scores.dta").write_text("")
    return tmp_path


def test_the_command_shows_what_was_inferred(club):
    shown = run("inspect", "--kb", club, color=True).stdout
    lines = [" ".join(line.split()) for line in shown.splitlines()]
    assert "players 2 Ada, Bo" in lines
    assert "wage 1 players → number Ada, 7.5" in lines
    assert "team_id refers to teams.id (inferred) number" in lines
    assert "wage value number, written with a decimal comma, 'N/A' missing" in lines
    assert "scores.dta not a supported kind of file" in lines[-1]
    assert "\x1b" not in shown


def test_the_command_prints_one_json_object(club):
    found = printed("inspect", "--kb", club)
    assert {kind["name"]: kind["count"] for kind in found["types"]} == {"players": 2, "teams": 1}
    assert found["tables"][0]["columns"][1]["reference"]["table"] == "teams"


@pytest.mark.parametrize(
    "name",
    [
        *(
            f"geoquery/{n}"
            for n in ("geobase.ttl", "geobase.pl", "geography.sqlite", "geography.owl")
        ),
        *(f"user_kbs/{n}" for n in ("chinook.sqlite", "starwars.ttl", "world_cup_players.csv")),
        *(f"overnight/{n}" for n in ("basketball", "calendar", "housing", "restaurants")),
        "overnight/socialnetwork/kb.ttl",
        "metaqa/kb.txt",
    ],
)
def test_every_real_knowledge_base_loads_with_no_settings(shared_data, name):
    found = hybridsp.inspect(shared_data / name)
    assert found.entities > 30
    assert any("number" in row for p in found.predicates for row in p.signatures)
    assert not found.skipped
