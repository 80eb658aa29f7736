"""One function for each command."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, Unpack, overload

from . import _keywords, _options, _run
from ._data import Data
from ._options import takes
from ._result import Result, Shard, load


@takes(_keywords.Learn)
def learn(data: Data, **options: Unpack[_keywords.Learn]) -> Result:
    """Learns one graph, at fixed settings."""
    return Result(_run.analyse("learn", data, options))


@overload
def stars(data: Data, *, shard: None = None, **options: Unpack[_keywords.Stars]) -> Result: ...
@overload
def stars(data: Data, *, shard: str, **options: Unpack[_keywords.Stars]) -> Shard: ...
@takes(_keywords.Stars)
def stars(
    data: Data, *, shard: str | None = None, **options: Unpack[_keywords.Stars]
) -> Result | Shard:
    """Tunes a graph learner by the stability of its edges, and returns its graph."""
    return _resample("stars", data, shard, options)


@overload
def edges(data: Data, *, shard: None = None, **options: Unpack[_keywords.Edges]) -> Result: ...
@overload
def edges(data: Data, *, shard: str, **options: Unpack[_keywords.Edges]) -> Shard: ...
@takes(_keywords.Edges)
def edges(
    data: Data, *, shard: str | None = None, **options: Unpack[_keywords.Edges]
) -> Result | Shard:
    """Finds each edge's frequency over subsamples, and the consensus graph."""
    return _resample("edges", data, shard, options)


@takes(_keywords.Fit)
def fit(data: Data, **options: Unpack[_keywords.Fit]) -> Result:
    """Fits one GAMLSS."""
    return Result(_run.analyse("fit", data, options))


@takes(_keywords.Predict)
def predict(
    result: Result | str | os.PathLike[str],
    data: Data,
    **options: Unpack[_keywords.Predict],
) -> Result:
    """Applies the model in a result, or in its file, to new rows. `centiles` are in percent.

    `Result.predict` returns the table of this result.
    """
    result = result if isinstance(result, Result) else load(result)
    return Result(_run.predict(result._outcome, data, options))


@overload
def select(data: Data, *, shard: None = None, **options: Unpack[_keywords.Select]) -> Result: ...
@overload
def select(data: Data, *, shard: str, **options: Unpack[_keywords.Select]) -> Shard: ...
@takes(_keywords.Select)
def select(
    data: Data, *, shard: str | None = None, **options: Unpack[_keywords.Select]
) -> Result | Shard:
    """Finds the stable terms of each parameter of a GAMLSS, and refits it with them."""
    return _resample("select", data, shard, options)


@overload
def boost(data: Data, *, shard: None = None, **options: Unpack[_keywords.Boost]) -> Result: ...
@overload
def boost(data: Data, *, shard: str, **options: Unpack[_keywords.Boost]) -> Shard: ...
@takes(_keywords.Boost)
def boost(
    data: Data, *, shard: str | None = None, **options: Unpack[_keywords.Boost]
) -> Result | Shard:
    """Selects over a grid of c0, to see how much perturbation each term withstands."""
    return _resample("boost", data, shard, options)


@overload
def tune(data: Data, *, shard: None = None, **options: Unpack[_keywords.Tune]) -> Result: ...
@overload
def tune(data: Data, *, shard: str, **options: Unpack[_keywords.Tune]) -> Shard: ...
@takes(_keywords.Tune)
def tune(
    data: Data, *, shard: str | None = None, **options: Unpack[_keywords.Tune]
) -> Result | Shard:
    """Compares configurations of `select`, and runs the best."""
    return _resample("tune", data, shard, options)


@takes(_options.Running)
def rerun(
    result: Result | str | os.PathLike[str], data: Data, **options: Unpack[_options.Running]
) -> Result:
    """Runs the settings of a result, or of its file, again."""
    result = result if isinstance(result, Result) else load(result)
    return Result(_run.rerun(result._outcome, data, options))


@takes(_options.Merge)
def merge(
    data: Data, shards: Iterable[Shard | str | os.PathLike[str]], **options: Unpack[_options.Merge]
) -> Result:
    """Joins all the shards of a run, or their files, into its result. `data` are the run's."""
    shards = [shards] if isinstance(shards, str | os.PathLike) else shards
    named = [
        (repr(shard), shard._partial)
        if isinstance(shard, Shard)
        else (os.fspath(shard), Shard.load(shard)._partial)
        for shard in shards
    ]
    return Result(_run.merge(data, named, options))


def _resample(
    command: str, data: Data, shard: str | None, options: Mapping[str, Any]
) -> Result | Shard:
    if shard is None:
        return Result(_run.analyse(command, data, options))
    return Shard(_run.run_shard(command, data, shard, options))
