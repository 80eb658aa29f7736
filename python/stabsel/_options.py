"""The keyword arguments that are Python's own, and the check of all keywords.

A command's options are declared in Rust, with their help, defaults and checks, and `_keywords`
has their types. One that is absent or `None` has the command's default.
"""

from __future__ import annotations

import difflib
import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter
from keyword import iskeyword
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, TypeVar, cast

from numpy.typing import ArrayLike

from . import _native
from ._errors import UsageError

if TYPE_CHECKING:
    from distributed import Client

Names: TypeAlias = str | Iterable[str]
Axis: TypeAlias = str | float | Iterable[Any]
Progress: TypeAlias = Callable[[str, int, int], object]
Learner: TypeAlias = str | Callable[..., ArrayLike]


class Running(TypedDict, total=False):
    """
    threads: The number of threads, which never changes the result. One for each core by default.
    progress: Called with a stage, the units done and their total, in place of the progress bar.
    quiet: Show no progress bar and no notes on the data.
    """

    threads: int | None
    progress: Progress | None
    quiet: bool | None


class Splitting(TypedDict, total=False):
    """
    checkpoint: A file in which finished subsamples are saved, and from which the call resumes.
    shard: "I/N" computes only part I of N, and returns a `Shard` for `merge`.
    client: A Dask client, whose workers compute the shards.
    shards: The number of those shards. One for each worker by default.
    """

    checkpoint: str | PathLike[str] | None
    client: Client | None
    shards: int | None


class Merge(Running, total=False):
    """
    learner, set, grid, log_scale: As in the shards' calls, if their learner was a function.
    """

    learner: Callable[..., ArrayLike] | None
    set: Mapping[str, Any] | None
    grid: Mapping[str, Axis] | None
    log_scale: bool | None


Function = TypeVar("Function", bound=Callable[..., object])


def help_of(command: str) -> list[str]:
    """A line for each option of a command, or of a kind of simulation."""
    return [f"{name}{'_' * iskeyword(name)}: {text}" for name, text in _native.options(command)]


def takes(options: type) -> Callable[[Function], Function]:
    """Holds a function's `**options` to this group, and spells them out for `help`."""
    hints = options.__annotations__
    lines = [] if options in (Merge, Running) else help_of(options.__name__)
    for group in (Merge, Splitting, Running):
        if group.__annotations__.items() <= hints.items():
            lines += (inspect.getdoc(group) or "").splitlines()
    keywords = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=hint.__forward_arg__)
        for name, hint in hints.items()
    ]

    def spell_out(function: Function) -> Function:
        signature = inspect.signature(function)
        *named, _ = signature.parameters.values()
        signature = signature.replace(parameters=named + keywords)

        @functools.wraps(function)
        def checked(*arguments: object, **given: object) -> object:
            for name in sorted(given.keys() - signature.parameters.keys()):
                closest = ", ".join(difflib.get_close_matches(name, signature.parameters, cutoff=0))
                raise UsageError(
                    f"`{function.__name__}` has no option `{name}`; the closest are {closest}"
                )
            return function(*arguments, **given)

        vars(checked)["__signature__"] = signature
        checked.__doc__ = "\n    ".join([f"{inspect.getdoc(function)}\n\nKeyword Args:", *lines])
        return cast(Function, checked)

    return spell_out
