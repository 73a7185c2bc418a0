"""`grundy.Game` beside `functools.cache` on the same function. scripts/bench.py runs it, and it also runs alone."""

import functools
import statistics
import sys
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import grundy

Function = Callable[[Any], Iterator[Any]]

TURNS = 5
ROWS, COLUMNS = 4, 5
DOMINOES = [3 << (row * COLUMNS + column) for row in range(ROWS) for column in range(COLUMNS - 1)] + [
    (1 | 1 << COLUMNS) << cell for cell in range((ROWS - 1) * COLUMNS)
]


def kayles(n: int) -> Iterator[list[int]]:
    for rest in (n - 1, n - 2):
        for left in range(rest // 2 + 1):
            yield [left, rest - left]


def cram(free: int) -> Iterator[int]:
    for domino in DOMINOES:
        if free & domino == domino:
            yield free ^ domino


def wythoff(heaps: tuple[int, int]) -> Iterator[tuple[int, int]]:
    a, b = heaps
    for k in range(1, a + 1):
        yield a - k, b
    for k in range(1, b + 1):
        yield a, b - k
    for k in range(1, min(a, b) + 1):
        yield a - k, b - k


def by_cache(function: Function, start: Hashable) -> int:
    """The peer is written for each kind of game, so it never asks whether an option is a split."""

    @functools.cache
    def value(position: Any) -> int:
        if function is kayles:
            seen = {value(left) ^ value(right) for left, right in function(position)}
        else:
            seen = {value(option) for option in function(position)}
        mex = 0
        while mex in seen:
            mex += 1
        return mex

    return value(start)


def by_game(function: Function, start: Hashable) -> int:
    return grundy.Game(function).value(start)


def games() -> None:
    sys.setrecursionlimit(10_000)
    cases: list[tuple[str, Function, Hashable]] = [
        ("A split: Kayles 1500", kayles, 1500),
        (f"A bit mask: Cram {ROWS}x{COLUMNS}", cram, 2 ** (ROWS * COLUMNS) - 1),
        ("A tuple: Wythoff (100, 100)", wythoff, (100, 100)),
    ]
    print("| Game | `functools.cache` | `Game.value` | Gain |")
    print("|---|--:|--:|--:|")
    for name, function, start in cases:
        times: dict[object, list[float]] = {by_cache: [], by_game: []}
        values = set()
        for way in (by_cache, by_game) * TURNS:
            began = time.process_time()
            values.add(way(function, start))
            times[way].append(time.process_time() - began)
        if len(values) != 1:
            sys.exit(f"{name}: the values differ")
        theirs, ours = map(statistics.median, times.values())
        print(f"| {name} | {theirs:.3f} s | {ours:.3f} s | {theirs / ours:.1f} |")


if __name__ == "__main__":
    games()
