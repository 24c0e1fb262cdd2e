"""How a run stops, resumes and spreads over processes."""

import logging
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import hybridsp
from hybridsp.training.network import checkpoints, fitting
from hybridsp.training.network.batches import Batches
from hybridsp.training.network.schedule import Schedule
from tests import library


def weights(network):
    return torch.cat([parameter.flatten() for parameter in network.parameters()])


def run(scores):
    """The rate of each update, where the held-out scores are these."""
    schedule, rates, scores = Schedule.of(200), [], iter(scores)
    while schedule.done < schedule.end:
        rates.append(schedule.rate)
        schedule.done += 1
        if schedule.wants_a_score:
            schedule.note(next(scores))
    return rates


def test_a_run_stops_early_once_the_held_out_score_stalls():
    assert len(run(n / 20 for n in range(20))) == 200
    assert len(run([0] * 20)) == 200
    rates = run([0.5, 0.6, 0.6, 0.59, 0.6])
    assert len(rates) == 100
    assert (rates[50], rates[75]) == (1, 0.5)


def test_each_pass_has_every_item_once_in_a_new_order():
    batches = Batches(range(100), 10, int, seed=0)
    second, first = ([item for n in range(s, s + 10) for item in batches[n]] for s in (10, 0))
    assert sorted(first) == sorted(second) == list(range(100))
    assert first != second


class KilledError(Exception):
    pass


@pytest.fixture
def killed(with_facts, tmp_path, monkeypatch):
    """The options of a run that died after ten updates."""
    options, update = {"effort": 0.15, "checkpoints": tmp_path}, fitting._Trainer.update

    def dying(trainer, schedule):
        if schedule.done == 10:
            raise KilledError
        update(trainer, schedule)

    with monkeypatch.context() as patch:
        patch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
        patch.setattr(fitting._Trainer, "update", dying)
        with pytest.raises(KilledError):
            with_facts.train(with_facts.seen, **options)
    return options


@pytest.mark.parametrize("change", ["none", "seed", "examples", "damage"])
def test_only_the_same_run_resumes_and_it_ends_as_if_never_killed(
    with_facts, killed, tmp_path, caplog, change
):
    examples, seed = with_facts.seen[change == "examples" :], int(change == "seed")
    if change == "damage":
        (path,) = tmp_path.iterdir()
        path.write_bytes(path.read_bytes()[:-9])
    with caplog.at_level(logging.INFO, "hybridsp"):
        again = with_facts.train(examples, seed, **killed)
    assert ("Resuming the network after update 10" in caplog.text) == (change == "none")
    whole = with_facts.train(examples, seed, effort=killed["effort"])
    assert torch.equal(weights(again.network), weights(whole.network))


def test_two_workers_under_torchrun_train_one_model(tmp_path):
    data = library.write_examples(tmp_path / "train.jsonl", library.examples(library.SEEN))
    launcher = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    command = [Path(hybridsp.__file__).parents[1] / "cli.py", "train", "--supervision", "forms"]
    options = [
        "--data",
        data,
        "--output",
        tmp_path / "model",
        "--network",
        "gru",
        "--effort",
        "0.2",
    ]
    finished = subprocess.run(
        [sys.executable, *launcher, "--nproc-per-node", "2", *command, *options],
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr
    assert finished.stderr.count("Saved the model") == 1
    assert hybridsp.evaluate(tmp_path / "model", data).exact_match > 0.9
    assert {path.name for path in tmp_path.iterdir()} == {"train.jsonl", "model"}
