"""Games on lists, words, sets and graphs, as a contestant would memoise them.

`searches.py GAME` prints the seconds that it took, the value, and how many positions it stored.
"""

import sys
import time
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from itertools import product
from typing import TypeVar

from plain import mex

Position = TypeVar("Position", bound=Hashable)
Heaps = tuple[int, ...]


def solve(start: Position, options: Callable[[Position], Iterable[Position]]) -> tuple[int, int]:
    @cache
    def value(position: Position) -> int:
        return mex(set(map(value, options(position))))

    return value(start), value.cache_info().currsize


def circular_nim() -> tuple[int, int]:
    def options(ring: Heaps) -> Iterable[Heaps]:
        for first in range(len(ring) - 1):
            before, after = ring[:first], ring[first + 2 :]
            for pair in product(range(ring[first] + 1), range(ring[first + 1] + 1)):
                if (option := before + pair + after) != ring:
                    yield option
        middle = ring[1:-1]
        for a, b in product(range(ring[0] + 1), range(ring[-1] + 1)):
            if (option := (a, *middle, b)) != ring:
                yield option

    start: Heaps = (6, 7, 5, 7, 6, 4)
    return solve(start, options)


def amalgamation_nim() -> tuple[int, int]:
    def options(heaps: Heaps) -> Iterable[Heaps]:
        for size in set(heaps):
            place = heaps.index(size)
            others = heaps[:place] + heaps[place + 1 :]
            yield others
            for smaller in range(1, size):
                yield tuple(sorted((*others, smaller)))
            for second in range(place, len(others)):
                yield tuple(sorted((*others[:second], *others[second + 1 :], size + others[second])))

    start: Heaps = (5, 8, 10, 12, 14, 17)
    return solve(start, options)


def duotaire() -> tuple[int, int]:
    def options(pegs: str) -> Iterable[str]:
        for jump, landed in ("110", "001"), ("011", "100"):
            at = -1
            while (at := pegs.find(jump, at + 1)) != -1:
                yield pegs[:at] + landed + pegs[at + 3 :]

    return solve("0" + "110" * 9 + "11110", options)


def divisor_game() -> tuple[int, int]:
    numbers = range(1, 30)
    takes = [(1 << k, ~sum(1 << d for d in numbers if k % d == 0)) for k in numbers]
    return solve(sum(1 << k for k in numbers), lambda left: [left & kept for bit, kept in takes if left & bit])


def domination() -> tuple[int, int]:
    # Cell 2c + r is in column c and row r, so its neighbours are two bits away, or differ in the last bit.
    cells = range(28)
    covers = [sum(1 << other for other in (cell, cell ^ 1, cell - 2, cell + 2) if other in cells) for cell in cells]
    return solve(2**28 - 1, lambda open_: [open_ & ~cover for cover in covers if open_ & cover])


def toggle() -> tuple[int, int]:
    flips = [(1 << cell, sum(1 << near for near in range(29) if abs(near - cell) <= 1)) for cell in range(29)]

    def options(lit: int) -> Iterable[int]:
        count = lit.bit_count()
        return [after for bit, flip in flips if lit & bit and (after := lit ^ flip).bit_count() < count]

    return solve(2**29 - 1, options)


if __name__ == "__main__":
    games = circular_nim, amalgamation_nim, duotaire, divisor_game, domination, toggle
    game = next(game for game in games if game.__name__ == sys.argv[1])
    begun = time.perf_counter()
    found = game()
    print(time.perf_counter() - begun, *found)
