"""From keyword arguments to the JSON of a job, whose keys are the same."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _native
from ._errors import UsageError
from ._learner import Learner

PARAMETERS = ("mu", "sigma", "nu", "tau")


def job_of(command: str, options: dict[str, Any]) -> tuple[_native.Job, Learner | None]:
    """The job, and the learner that travels beside it if that is a function."""
    learner = Learner(options) if callable(options.get("learner")) else None
    settings = options | (learner.settings if learner else {})
    return _native.Job(to_json(settings | {"command": command})), learner


def to_json(settings: Mapping[str, Any]) -> str:
    def plain(value: object) -> object:
        if isinstance(value, np.generic | np.ndarray):
            return value.tolist()
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Iterable):
            return list(value)
        raise TypeError(value)

    encode = json.JSONEncoder(default=plain, allow_nan=False).encode
    members = []
    for name, value in settings.items():
        try:
            members.append(f"{encode(name.rstrip('_'))}: {encode(value)}")
        except (TypeError, ValueError):
            raise UsageError(f"`{name}` cannot be {value!r}; give finite numbers or text") from None
    return "{" + ", ".join(members) + "}"
