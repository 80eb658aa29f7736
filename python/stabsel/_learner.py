"""A Python function as a graph learner."""

import json
import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from . import _native
from ._errors import UsageError


class Learner:
    """Calls the function in a job's `settings` for Rust, which uses the public attributes.

    A job's values are numbers or words. Any other value goes there as its text, and every value
    reaches the function as the object that was given.
    """

    def __init__(self, settings: Mapping[str, Any]) -> None:
        if not all(isinstance(settings.get(name, {}), Mapping) for name in ("set", "grid")):
            raise UsageError("`set` and `grid` each take a dictionary of names and values")
        self._function = settings["learner"]
        self._given: dict[str, dict[float | str, Any]] = {}
        self.name: str = getattr(self._function, "__name__", type(self._function).__name__)
        self.parameters: list[str] = []

        # What replaces the like entries of the job's settings.
        self.settings: dict[str, Any] = {"learner": self.name}
        fixed = settings.get("set", {}).items()
        self.settings["set"] = {name: self._declare(name, [value])[0] for name, value in fixed}
        grid = settings.get("grid", {})
        if settings.get("log_scale"):
            for name in grid:
                self._declare(name, [])
        elif grid:
            self.settings["grid"] = {name: self._declare(name, _axis(grid[name])) for name in grid}

    def _declare(self, name: str, values: list[Any]) -> list[float | str]:
        """Adds a parameter, and returns its values as the job holds them."""
        self.parameters.append(name)
        held = [float(value) if _is_number(value) else str(value) for value in values]
        self._given[name] = dict(zip(held, values, strict=True))
        return held

    def arcs(self, cells: bytearray, variables: int, settings: str) -> list[tuple[int, int]]:
        """The positions at which the function's matrix is not zero."""
        values = json.loads(settings).items()
        parameters = {name: self._given[name].get(value, value) for name, value in values}
        data = np.frombuffer(cells).reshape(variables, -1).T
        matrix = np.asarray(self._function(data, **parameters))
        if matrix.shape != (variables, variables) or matrix.dtype.kind not in "bfiu":
            raise UsageError(
                f"`{self.name}` returned {matrix.dtype} of shape {matrix.shape}; "
                f"return a {variables} × {variables} matrix of numbers or booleans"
            )
        if np.isnan(matrix).any():
            raise UsageError(f"`{self.name}` returned NaN; raise stabsel.FitError if a fit fails")
        return [(cause, effect) for cause, effect in np.argwhere(matrix).tolist()]


def _axis(values: Any) -> list[Any]:
    values = json.loads(_native.parse_axis(values)) if isinstance(values, str) else values
    return list(values) if isinstance(values, Iterable) else [values]


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
