"""Questions on a range of heaps."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _core
from ._errors import InputError, LimitError, warn
from ._game import Game
from ._guess import AnyLaw, assuming
from ._job import Checkpoint, Limits, Progress, job, watching
from ._numbers import Whole, shown, whole
from ._position import Lets, Position, Rule
from ._region import Within, bounds, end, limits_of, scope, span
from ._solve import solve

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

AnyRule: TypeAlias = str | Rule | Game | Callable[[int], Iterable[Any] | None]


def as_rule(rule: AnyRule, let: Lets) -> Rule | Game:
    if isinstance(rule, Rule | Game):
        return rule
    return Game(rule) if callable(rule) else Rule(rule, let=let)


def _heaps_of_game(start: Whole, to: Whole | None, limits: Limits | None, progress: Progress) -> Iterator[int]:
    """The heaps that a game from a function is asked about, one at a time, while the time lasts."""
    if to is None:
        raise TypeError("a game from a function needs `to`, its last heap")
    first, last, started = end(start, "start"), end(to, "to"), time.monotonic()
    if first > last:
        raise InputError(f"the range from {first} to {last} is empty")
    seconds = None if limits is None else limits.time
    with watching(progress) as watcher:
        for heap in range(first, last + 1):
            yield heap
            if watcher and heap % 64 == 0:
                watcher(heap, last + 1)
            if seconds is not None and heap < last and time.monotonic() - started >= seconds:
                raise LimitError(f"the time limit of {seconds:g}s was reached at heap {heap}", "time")


def refuse_for_game(**given: object) -> None:
    """A function has no named variables, and no text by which a file could know it."""
    for name, value in given.items():
        if value is not None:
            raise TypeError(f"`{name}` needs a rule in the notation; a game from a function takes `start` and `to`")


def values(
    rule: AnyRule,
    to: Whole | None = None,
    *,
    start: Whole = 0,
    within: Within = None,
    where: str | None = None,
    assume: AnyLaw = None,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
    checkpoint: Checkpoint = None,
) -> NDArray[np.unsignedinteger[Any]]:
    """The values of heaps `start` to `to`, which is included, as `uint16` unless a value needs more.

    For a rule on tuples, `values(rule, to)[a, b]` is the value of (a,b). `within` gives coordinates ranges of their
    own, or fixes them, and a fixed one has no axis. With a condition `where`, the values that it keeps are one list.
    With `assume`, they come from that law, as `guess` describes.
    `checkpoint` is a file that keeps the work, so that a later call can go on from it.

    >>> values("take 1,3,4", 6).tolist()
    [0, 1, 0, 1, 2, 3, 2]
    >>> values("wythoff", 5, within={"a": 2}).tolist()
    [2, 0, 1, 5, 3, 4]
    """
    # It takes a tenth of a second to import, which the command should not pay.
    import numpy as np

    game = as_rule(rule, let)
    if isinstance(game, Game):
        refuse_for_game(within=within, where=where, assume=assume, checkpoint=checkpoint)
        found = [game.value(heap) for heap in _heaps_of_game(start, to, limits, progress)]
        return np.array(found, dtype=np.uint16 if max(found) < 2**16 else np.uint32)
    asked = scope(game, bounds(within), where, let)
    with job(limits, progress, checkpoint=checkpoint) as work:
        asked = assuming(work, asked, limits_of(asked, start, to), assume)
        data, width, shape = _core.values(work, asked, limits_of(asked, start, to))
    return np.frombuffer(data, dtype=f"u{width}").reshape(shape)


def losing(
    rule: AnyRule,
    to: Whole | None = None,
    *,
    start: Whole = 0,
    within: Within = None,
    where: str | None = None,
    misere: bool = False,
    assume: AnyLaw = None,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
) -> list[Any]:
    """The P-positions among heaps `start` to `to`. They are integers, or tuples for a rule on tuples.

    `within` and `where` are as for `values`.

    >>> losing("take 1..6", 31)
    [0, 7, 14, 21, 28]
    >>> losing("wythoff", 10, where="0<a<b")
    [(1, 2), (3, 5), (4, 7), (6, 10)]
    """
    game = as_rule(rule, let)
    if isinstance(game, Game):
        refuse_for_game(within=within, where=where, assume=assume)
        heaps = _heaps_of_game(start, to, limits, progress)
        if misere:
            return [n for n in heaps if solve(game.position(n), misere=True, moves=0, limits=limits).outcome == "P"]
        return [n for n in heaps if game.outcome(n) == "P"]
    asked = scope(game, bounds(within), where, let)
    with job(limits, progress, misere) as work:
        asked = assuming(work, asked, limits_of(asked, start, to), assume)
        return _core.losing(work, asked, limits_of(asked, start, to))


@dataclass(frozen=True)
class LosingSum:
    """The `sum` of an expression over some P-positions, and their `count`."""

    sum: int
    count: int


def sum_over_losing(
    rule: str | Rule,
    term: str,
    to: Whole | None = None,
    *,
    start: Whole = 0,
    within: Within = None,
    where: str | None = None,
    misere: bool = False,
    assume: AnyLaw = None,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
) -> LosingSum:
    """Adds up the expression `term` over the P-positions that `losing` would list, without listing them.

    >>> sum_over_losing("wythoff", "a+b", 10, where="a<=b")
    LosingSum(sum=38, count=5)
    """
    asked = scope(Rule(rule, let=let), bounds(within), where, let)
    with job(limits, progress, misere) as work:
        asked = assuming(work, asked, limits_of(asked, start, to), assume)
        total, found, notes = _core.sum_over_losing(work, asked, limits_of(asked, start, to), term)
    warn(notes)
    return LosingSum(total, found)


def read_contest(source: str | os.PathLike[str], rule: str | Rule, *, let: Lets = None) -> list[Position]:
    """The positions in a judge's input, which is text or the `Path` of a file.

    Its first line may hold the number of cases alone. Then each position is its length and its heaps.

    >>> read_contest("2\\n2\\n3 3\\n3\\n1 2 4", "nim")
    [Position('nim 3 3'), Position('nim 1 2 4')]
    """
    found = _core.read_contest(str(Rule(rule, let=let)), os.fspath(source), isinstance(source, os.PathLike))
    return [Position._of(inner) for inner in found]


@dataclass(frozen=True)
class Count:
    """How many positions lose and win for the player to move."""

    losing: int
    winning: int

    def __repr__(self) -> str:
        return f"Count(losing={shown(self.losing)}, winning={shown(self.winning)})"


def count(
    rule: str | Rule,
    heaps: Whole = 1,
    sizes: range | None = None,
    *,
    within: Within = None,
    where: str | None = None,
    unordered: bool = False,
    distinct: bool = False,
    mod: Whole | None = None,
    assume: AnyLaw = None,
    misere: bool = False,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
) -> Count:
    """Counts the positions of so many `heaps`, each with a size in `sizes`, without listing them.

    For a rule on tuples, `sizes` bounds each coordinate that `within` does not. `where` is a condition on one heap.
    In misère play, `heaps` must be 1.

    >>> count("nim", 3, range(1, 8))
    Count(losing=42, winning=301)
    """
    texts = bounds(within) + ([] if sizes is None else [span(sizes, "sizes")])
    asked, modulus = scope(Rule(rule, let=let), texts, where, let), None if mod is None else whole(mod, "mod")
    if asked.is_open():
        raise InputError("the range has no end", hint="give `sizes`, or a range for each coordinate in `within`")
    with job(limits, progress, misere) as work:
        asked = assuming(work, asked, (0, 0), assume)
        return Count(*_core.count(work, asked, whole(heaps, "heaps"), (bool(unordered), bool(distinct)), modulus))
