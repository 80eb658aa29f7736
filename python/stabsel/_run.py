"""Running a job here, as one shard, or on a cluster."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from . import _native
from ._data import Data, source_of
from ._errors import AnalysisWarning, DataNote, UsageError
from ._hooks import Hooks, hooks_of, warn
from ._job import job_of, to_json
from ._learner import Learner

Answer = TypeVar("Answer", _native.Outcome, _native.Partial)


def analyse(command: str, data: Data, options: Mapping[str, Any]) -> _native.Outcome:
    def work(options: dict[str, Any], hooks: Hooks) -> tuple[_native.Outcome, list[str]]:
        client, shards = options.pop("client", None), options.pop("shards", None)
        job, hooks = _prepare(command, options, hooks)
        if client is None and shards is not None:
            raise UsageError("`shards` goes with `client`; for one part of a run, give shard='I/N'")
        source = source_of(data, job.labels())
        if client is None:
            return _native.run(job, source, hooks)
        if hooks.checkpoint is not None:
            raise UsageError("a cluster repeats lost shards, and keeps no checkpoint; leave it out")

        from . import _cluster

        source = _cluster.packed(source)
        return _native.merge(_cluster.run_shards(client, job, source, hooks, shards), source, hooks)

    return _attend(options, work)


def run_shard(command: str, data: Data, shard: str, options: Mapping[str, Any]) -> _native.Partial:
    def work(options: dict[str, Any], hooks: Hooks) -> tuple[_native.Partial, list[str]]:
        if options.keys() & {"client", "shards"}:
            raise UsageError("a cluster computes every shard; give `shard` or `client`, not both")
        job, hooks = _prepare(command, options, hooks)
        return _native.run_shard(job, source_of(data, job.labels()), hooks, shard)

    return _attend(options, work)


def merge(
    data: Data, shards: Sequence[tuple[str, _native.Partial]], options: Mapping[str, Any]
) -> _native.Outcome:
    def work(options: dict[str, Any], hooks: Hooks) -> tuple[_native.Outcome, list[str]]:
        learner = Learner(options) if "learner" in options else None
        labels = shards[0][1].job().labels() if shards else []
        return _native.merge(shards, source_of(data, labels), _with_learner(hooks, learner))

    return _attend(options, work)


def predict(outcome: _native.Outcome, data: Data, options: Mapping[str, Any]) -> _native.Outcome:
    def work(options: dict[str, Any], hooks: Hooks) -> tuple[_native.Outcome, list[str]]:
        job = _native.Job(to_json(options), outcome)
        return _native.run(job, source_of(data), hooks)

    return _attend(options, work)


def rerun(outcome: _native.Outcome, data: Data, options: Mapping[str, Any]) -> _native.Outcome:
    source = source_of(data, outcome.job().labels())
    return _attend(options, lambda _, hooks: _native.rerun(outcome, source, hooks))


def _prepare(command: str, options: dict[str, Any], hooks: Hooks) -> tuple[_native.Job, Hooks]:
    hooks = hooks._replace(checkpoint=options.pop("checkpoint", None))
    job, learner = job_of(command, options)
    return job, _with_learner(hooks, learner)


def _with_learner(hooks: Hooks, learner: Learner | None) -> Hooks:
    # A function need not be safe in threads, and gains from them only if it releases the GIL.
    return hooks._replace(learner=learner, threads=hooks.threads or 1) if learner else hooks


def _attend(
    options: Mapping[str, Any], work: Callable[[dict[str, Any], Hooks], tuple[Answer, list[str]]]
) -> Answer:
    """Does `work` with the options that were given, and shows its progress, notes and warnings."""
    given = {name: value for name, value in options.items() if value is not None}
    with hooks_of(given) as hooks:
        answer, notes = work(given, hooks)
    if isinstance(answer, _native.Outcome):
        notes += answer.notes()
    if not options.get("quiet"):
        warn(notes, DataNote)
    if isinstance(answer, _native.Outcome):
        warn(answer.warnings(), AnalysisWarning)
    return answer
