"""A run's shards on the workers of a Dask cluster."""

import itertools
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path

import distributed

from . import _native
from ._data import Source
from ._errors import DataError, UsageError
from ._hooks import Hooks


@dataclass
class Parcel:
    """The data, in a wrapper that Dask does not take apart."""

    source: Source


def packed(source: Source) -> Source:
    """The data in a form that needs no file system in common with the workers."""
    if not isinstance(source, Path):
        return source
    try:
        return source.read_bytes()
    except OSError as error:
        raise DataError(f"cannot read {source}: {error.strerror}; check the path") from None


def run_shards(
    client: distributed.Client, job: _native.Job, source: Source, hooks: Hooks, total: int | None
) -> list[tuple[str, _native.Partial]]:
    """Computes every shard of `job`. Dask repeats elsewhere those whose worker is lost."""
    if total is not None and total < 1:
        raise UsageError(f"`shards` cannot be {total}; give 1 or more")
    # An adaptive cluster starts its first worker only for a task, and keeps it while that is held.
    first = client.submit(int, pure=False)
    first.result()
    cores = client.nthreads()
    # Every shard repeats the pilot, so more shards than workers are more work.
    total = total or len(cores)
    [parcel] = client.scatter([Parcel(source)], broadcast=True, hash=False)

    futures = {}
    for index, worker in zip(range(1, total + 1), itertools.cycle(cores)):
        name = f"{index}/{total}"
        threads = hooks.threads or max(1, cores[worker] * min(len(cores), total) // total)
        arguments = (job, parcel, Hooks(threads, learner=hooks.learner), name)
        futures[f"shard {name}"] = client.submit(
            run_shard, *arguments, workers=[worker], allow_other_workers=True, pure=False
        )
    try:
        report = hooks.progress or (lambda *_: None)
        report("shards", 0, total)
        for done, future in enumerate(distributed.as_completed(futures.values(), loop=client.loop)):
            future.result()
            report("shards", done + 1, total)
        return [(name, future.result()) for name, future in futures.items()]
    finally:
        client.cancel([first, parcel, *futures.values()])


def run_shard(job: _native.Job, parcel: Parcel, hooks: Hooks, name: str) -> _native.Partial:
    """Runs on a worker."""
    worker = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def stop_if_cancelled(*_: object) -> None:
        # Dask only marks a running task as cancelled, and would let it run to its end.
        if task.state == "cancelled":
            raise CancelledError

    hooks = hooks._replace(progress=stop_if_cancelled)
    shard, _notes = _native.run_shard(job, parcel.source, hooks, name)
    return shard
