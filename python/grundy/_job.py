"""Limits on work, and its progress."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from typing import TypeAlias

from . import _core
from ._errors import InputError
from ._numbers import Whole, word

Watcher: TypeAlias = Callable[[int, int | None], object]
Progress: TypeAlias = bool | Watcher
Checkpoint: TypeAlias = str | os.PathLike[str] | None

_USUAL_MEMORY = min(2 << 30, _core.default_memory() or 2 << 30)


@dataclass(frozen=True)
class Limits:
    """The threads (one for each core, if None), bytes and seconds that one question may take.

    Without `time`, work with no end in sight stops after a minute. Without `memory` it is 2 GiB, or half of what the
    machine, a container or a cluster's scheduler allows if that is less.
    """

    _: KW_ONLY
    threads: Whole | None = None
    memory: Whole = _USUAL_MEMORY
    time: float | None = None

    def __post_init__(self) -> None:
        if self.threads is not None and word(self.threads, "threads") == 0:
            raise InputError("threads must be at least 1")
        if word(self.memory, "memory") < 1024:
            raise InputError("memory is in bytes, and must be at least 1024", hint="as in memory=8 * 2**30")
        if self.time is not None and not 0 < float(self.time) < 1e15:
            raise InputError("time is in seconds, and must be above 0 and finite")


def clear_cache() -> None:
    """Frees the tables that `solve` and `explain` keep between calls on this thread."""
    _core.clear_cache()


class _Line:
    """Progress on one line of standard error, which a notebook shows as a terminal does."""

    def __init__(self) -> None:
        self.started = self.shown = time.monotonic()
        self.width = 0

    def __call__(self, done: int, total: int | None) -> None:
        now = time.monotonic()
        if now - self.shown < 0.25:
            return
        self.shown = now
        bar = f"[{'#' * min(30, 30 * done // total):30}] {done:,} of {total:,}" if total else f"{done:,}"
        text = f"{bar}, {now - self.started:.0f} s"
        print(f"\r{text:{self.width}}", end="", file=sys.stderr, flush=True)
        self.width = len(text)

    def clear(self) -> None:
        if self.width:
            print(f"\r{'':{self.width}}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def watching(progress: Progress) -> Iterator[Watcher | None]:
    if callable(progress) or not progress:
        yield progress if callable(progress) else None
        return
    line = _Line()
    try:
        yield line
    finally:
        line.clear()


@contextmanager
def job(
    limits: Limits | None, progress: Progress = False, misere: bool = False, checkpoint: Checkpoint = None
) -> Iterator[_core.Job]:
    limits = Limits() if limits is None else limits
    threads = 0 if limits.threads is None else min(word(limits.threads, "threads"), 1024)
    seconds = None if limits.time is None else float(limits.time)
    with watching(progress) as watcher:
        yield _core.Job(threads, word(limits.memory, "memory"), seconds, bool(misere), watcher, checkpoint)
