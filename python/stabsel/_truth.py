"""Data with a known truth, and how close a graph comes to it."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from . import _native
from ._errors import UsageError
from ._job import to_json
from ._options import help_of
from ._result import Result, columns_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Simulated:
    """Simulated `data`, and the edges or terms that are the `truth`."""

    data: pd.DataFrame
    truth: pd.DataFrame
    _graph: str | None = field(repr=False)


Graph: TypeAlias = Result | Simulated | str | PathLike[str]


def simulate(
    kind: Literal["dag", "ggm", "regression", "growth"], *, seed: int | None = None, **options: Any
) -> Simulated:
    """Draws data with a known truth. The options are the flags of `stabsel simulate KIND`."""
    import pandas as pd

    def column(levels: list[str] | None, cells: bytearray) -> Any:
        numbers = np.frombuffer(cells)
        if levels is None:
            return numbers
        codes = np.nan_to_num(numbers, nan=-1).astype(np.int32)
        return pd.Categorical.from_codes(codes, pd.Index(levels))

    drawn = _native.simulate(kind, to_json(options), seed)
    data = pd.DataFrame({name: column(levels, cells) for name, levels, cells in drawn["data"]})
    return Simulated(data, pd.DataFrame(columns_of(drawn["truth"])), drawn["graph"])


for _kind in ("dag", "regression", "growth"):
    simulate.__doc__ = "\n    ".join([f"{simulate.__doc__}\n\nFor {_kind!r}:", *help_of(_kind)])


def compare(graph: Graph, truth: Graph) -> dict[str, Any]:
    """The precision, recall and F1 of a graph's adjacencies and arrowheads, and its SHD.

    Each graph is a result, what `simulate` returned, or the path of a result, a Tetrad graph or a
    CSV edge list.
    """
    comparison: dict[str, Any] = json.loads(_native.compare(_source(graph), _source(truth)))
    return comparison


def _source(graph: Graph) -> _native.Outcome | str | Path:
    if isinstance(graph, Result):
        return graph._outcome
    if not isinstance(graph, Simulated):
        return Path(graph)
    if graph._graph is None:
        raise UsageError("a simulated regression has no graph; its `truth` lists the terms")
    return graph._graph
