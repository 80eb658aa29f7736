"""A real Dask scheduler and two worker processes, on loopback."""

import os
import signal
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dask
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import stabsel


@contextmanager
def connected(workers: int) -> Iterator[Client]:
    # The scheduler serves HTTP even without a dashboard, so that is bound to loopback too.
    where = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        dask.config.set({"distributed.scheduler.http.routes": []}),
        LocalCluster(
            n_workers=workers, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **where
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    with connected(workers=2) as client:
        yield client


def test_a_cluster_may_adapt_from_no_workers(dag: stabsel.Simulated) -> None:
    with connected(workers=0) as client:
        client.cluster.adapt(minimum=0, maximum=1, interval="100ms")
        assert stabsel.edges(dag.data, client=client) == stabsel.edges(dag.data)


def test_a_cluster_gives_the_local_result(
    client: Client, dag: stabsel.Simulated, regression: pd.DataFrame, tmp_path: Path
) -> None:
    reports = []
    options = {"knowledge": "addtemporal\n1 X1\n2 X2\n", "progress": lambda *at: reports.append(at)}
    assert stabsel.stars(dag.data, client=client, **options) == stabsel.stars(dag.data, **options)
    assert ("shards", 2, 2) in reports

    regression.to_csv(tmp_path / "data.csv", index=False)
    options = {"response": "y", "fast": True}
    spread = stabsel.select(tmp_path / "data.csv", client=client, shards=5, **options)
    assert spread == stabsel.select(regression, **options)


def test_a_workers_exception_arrives(client: Client, dag: stabsel.Simulated) -> None:
    def broken(_: Any) -> Any:
        raise LookupError("no such thing")

    with pytest.raises(LookupError, match="no such thing") as caught:
        stabsel.edges(dag.data, learner=broken, client=client)
    assert traceback.extract_tb(caught.tb)[-1].name == "broken"
    with pytest.raises(stabsel.UsageError, match="boss"):
        stabsel.edges(dag.data, learner="bos", client=client)


def test_ctrl_c_frees_the_workers(client: Client, dag: stabsel.Simulated, tmp_path: Path) -> None:
    def slow(_: Any) -> Any:
        (tmp_path / str(os.getpid())).touch()
        time.sleep(0.1)
        return np.eye(8)

    def interrupt() -> None:
        while len(list(tmp_path.iterdir())) < 2:
            time.sleep(0.01)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        stabsel.edges(dag.data, learner=slow, subsamples=10_000, client=client)
    for worker in client.nthreads():
        assert client.submit(abs, -1, workers=[worker], pure=False).result(timeout=60) == 1


def test_a_worker_is_killed_mid_run(client: Client, dag: stabsel.Simulated, tmp_path: Path) -> None:
    workers = set(client.run(os.getpid).values())
    victim = min(workers)

    def learner(data: Any, bound: float) -> Any:
        log = tmp_path / str(os.getpid())
        with log.open("a") as calls:
            calls.write(".")
        if os.getpid() == victim and log.read_text() == "." * 5:
            os.kill(victim, signal.SIGKILL)
        return abs(np.corrcoef(data.T)) > bound

    options = {"learner": learner, "grid": {"bound": [0.1, 0.2, 0.4]}, "subsamples": 20}
    assert stabsel.stars(dag.data, client=client, **options) == stabsel.stars(dag.data, **options)
    assert len(workers) == 2
    assert (tmp_path / str(victim)).read_text() == "." * 5
    assert victim not in client.run(os.getpid).values()
