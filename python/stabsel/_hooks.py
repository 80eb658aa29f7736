"""What travels beside a job, and what a run says as it goes."""

import inspect
import os
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from ._errors import UsageError
from ._learner import Learner
from ._options import Progress

MOST_THREADS = 4096


class Hooks(NamedTuple):
    threads: int | None = None
    progress: Progress | None = None
    checkpoint: str | os.PathLike[str] | None = None
    learner: Learner | None = None


@contextmanager
def hooks_of(options: dict[str, Any]) -> Iterator[Hooks]:
    """Takes the options of every call out of `options`, and clears the progress bar at the end."""
    threads, progress = options.pop("threads", None), options.pop("progress", None)
    if threads is not None and not (
        isinstance(threads, int | np.integer) and 0 < threads <= MOST_THREADS
    ):
        raise UsageError(f"`threads` cannot be {threads!r}; give 1 to {MOST_THREADS}")
    bar = Bar()
    if not options.pop("quiet", False) and progress is None and _has_audience():
        progress = bar.show
    try:
        yield Hooks(None if threads is None else int(threads), progress)
    finally:
        bar.clear()


def _has_audience() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Bar:
    """One line of standard error, which a quick run never draws."""

    DELAY = 0.5
    WIDTH = 30

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._line = ""

    def show(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() - self._start >= self.DELAY:
            filled = "#" * (self.WIDTH * done // max(total, 1))
            count = f"[{filled:{self.WIDTH}}] {done}/{total}" if total else f"step {done}"
            self._draw(f"{stage} {count}")

    def clear(self) -> None:
        self._draw("")

    def _draw(self, line: str) -> None:
        if line != self._line:
            print(f"\r{line:{len(self._line)}}", end="\r", file=sys.stderr, flush=True)
            self._line = line


def warn(messages: Iterable[str], category: type[Warning]) -> None:
    """Issues each message as a warning about the user's own line."""
    for message in messages:
        frame, level = inspect.currentframe(), 1
        while frame is not None and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(message, category, stacklevel=level)
