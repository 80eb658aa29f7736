"""Which graph edges and regression terms survive when the data are perturbed.

Each analysis takes a pandas or Polars frame, a NumPy array or a path, and the flags of the
`stabsel` command as keyword arguments.

>>> import stabsel
>>> simulated = stabsel.simulate("dag")
>>> result = stabsel.stars(simulated.data)
>>> stabsel.compare(result, simulated)["adjacencies"]["f1"] > 0.9
True
"""

from ._commands import boost, edges, fit, learn, merge, predict, rerun, select, stars, tune
from ._errors import (
    AnalysisWarning,
    DataError,
    DataNote,
    Error,
    FitError,
    UnstableError,
    UsageError,
)
from ._native import VERSION
from ._result import Result, Shard, load
from ._truth import Simulated, compare, simulate

__version__ = VERSION

__all__ = [
    "AnalysisWarning",
    "DataError",
    "DataNote",
    "Error",
    "FitError",
    "Result",
    "Shard",
    "Simulated",
    "UnstableError",
    "UsageError",
    "boost",
    "compare",
    "edges",
    "fit",
    "learn",
    "load",
    "merge",
    "predict",
    "rerun",
    "select",
    "simulate",
    "stars",
    "tune",
]
