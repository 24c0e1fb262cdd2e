"""Where the search runs makes no difference to the model."""

import os
import socket

import dask
import pytest
from distributed import LocalCluster

import hybridsp
from hybridsp.errors import BudgetError, TrainingError
from hybridsp.training import parallel
from tests import library


@pytest.fixture(scope="module")
def scheduler():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        yield cluster.scheduler_address


def with_process(items):
    return [(item, os.getpid()) for item in items]


def failing(items):
    raise BudgetError("too much")


def test_other_processes_share_the_work_and_results_keep_their_order(scheduler):
    with parallel.on_cluster(scheduler):
        items, processes = zip(*parallel.map_in_chunks(with_process, range(99), ""), strict=True)
    assert items == tuple(range(99))
    assert len(set(processes) - {os.getpid()}) == 2


def test_a_workers_error_reaches_the_caller(scheduler):
    with parallel.on_cluster(scheduler), pytest.raises(BudgetError, match="too much"):
        parallel.map_in_chunks(failing, range(99), "")


@pytest.mark.parametrize(("parser", "supervision"), [("dcs", "answers"), ("ccg", "forms")])
def test_one_core_two_cores_and_a_cluster_give_one_model(
    parser, supervision, scheduler, library_facts, tmp_path, monkeypatch
):
    data = library.write_examples(tmp_path / "a.jsonl", library.examples(library.SEEN[7:11]))
    monkeypatch.setattr(parallel, "_MIN_CHUNK", 4)

    def files(name, cores, **options):
        monkeypatch.setattr(parallel, "cpu_count", lambda: cores)
        options |= {"supervision": supervision, "parser": parser, "kb": library_facts}
        hybridsp.train(data, tmp_path / name, **options)
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    alone = files("alone", 1)
    assert files("joblib", 2) == alone
    monkeypatch.delattr(parallel, "_by_joblib")
    assert files("dask", 1, scheduler=scheduler) == alone


def test_an_address_with_no_scheduler_is_an_error():
    with socket.socket() as unanswered, dask.config.set({"distributed.comm.timeouts.connect": 0.2}):
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(TrainingError, match="no Dask scheduler"), parallel.on_cluster(address):
            pass
