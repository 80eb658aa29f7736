"""Times stabsel's own Python package on one CSV file, and prints the times as JSON.

Usage: bindings.py call DATA.csv COMMAND KEYWORDS.json
       bindings.py dask DATA.csv SECONDS
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import polars as pl

import stabsel


def answer(value: dict[str, Any]) -> None:
    print(json.dumps(value), flush=True)


def timed(work: Callable[[], stabsel.Result]) -> tuple[float, stabsel.Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def call(path: str, command: str, keywords: str) -> None:
    """Prints the result. Then, for each line of input, times a call on a frame of each library."""
    function = partial(getattr(stabsel, command), threads=1, quiet=True, **json.loads(keywords))
    frames = {"pandas": pd.read_csv(path), "Polars": pl.read_csv(path)}
    answer(function(frames["Polars"]).to_dict())
    for _ in sys.stdin:
        answer({library: timed(partial(function, frame))[0] for library, frame in frames.items()})


def dask(path: str, duration: str) -> None:
    """A run that takes about `duration` seconds on one thread, there and on two workers."""
    from distributed import Client, LocalCluster

    edges = partial(stabsel.edges, pd.read_csv(path), threads=1, quiet=True)
    trial, _ = timed(partial(edges, subsamples=20))
    # Each worker gets a whole number of pairs.
    edges = partial(edges, subsamples=4 * max(1, round(5 * float(duration) / trial)))
    alone, expected = timed(edges)

    where: dict[str, Any] = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **where) as cluster,
        Client(cluster) as dask,
    ):
        on_cluster, result = timed(partial(edges, client=dask))
    answer({"alone": alone, "on_cluster": on_cluster, "is_same": result == expected})


if __name__ == "__main__":
    warnings.simplefilter("ignore", stabsel.AnalysisWarning)
    jobs: dict[str, Callable[..., None]] = {"call": call, "dask": dask}
    jobs[sys.argv[1]](*sys.argv[2:])
