"""The memoised Python that a contestant would write. `plain.py GAME LAST` prints its seconds, then every value."""

import sys
import time
from collections.abc import Callable
from functools import cache
from math import isqrt


def mex(values: set[int]) -> int:
    least = 0
    while least in values:
        least += 1
    return least


def subtraction(amounts: list[int], last: int) -> list[int]:
    # A list is a faster memo than `cache`.
    grundy: list[int] = []
    for n in range(last + 1):
        seen = set()
        for k in amounts:
            if k > n:
                break
            seen.add(grundy[n - k])
        grundy.append(mex(seen))
    return grundy


def squares(last: int) -> list[int]:
    return subtraction([root * root for root in range(1, isqrt(last) + 1)], last)


def primes(last: int) -> list[int]:
    return subtraction([n for n in range(2, last + 1) if all(n % d for d in range(2, isqrt(n) + 1))], last)


def divisors(last: int) -> list[int]:
    grundy: list[int] = []
    for n in range(last + 1):
        seen: set[int] = set()
        for d in range(1, isqrt(n) + 1):
            if n % d == 0:
                seen.update(grundy[n - k] for k in (d, n // d) if k < n)
        grundy.append(mex(seen))
    return grundy


def wythoff(last: int) -> list[int]:
    @cache
    def grundy(a: int, b: int) -> int:
        seen = {grundy(a - k, b) for k in range(1, a + 1)}
        seen |= {grundy(a, b - k) for k in range(1, b + 1)}
        seen |= {grundy(a - k, b - k) for k in range(1, min(a, b) + 1)}
        return mex(seen)

    return [grundy(a, b) for a in range(last + 1) for b in range(last + 1)]


GAMES: dict[str, Callable[[int], list[int]]] = {game.__name__: game for game in (squares, primes, divisors, wythoff)}

if __name__ == "__main__":
    start = time.perf_counter()
    found = GAMES[sys.argv[1]](int(sys.argv[2]))
    print(time.perf_counter() - start)
    print(*found)
