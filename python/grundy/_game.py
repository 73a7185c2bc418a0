"""Games that a Python function gives."""

from __future__ import annotations

import itertools
import operator
import reprlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from ._errors import InputError, LimitError
from ._numbers import Whole, whole

_DONE = object()


@dataclass(frozen=True)
class GameAnswer:
    """Who wins a sum of a `Game`'s positions. Each winning move is given as the parts of the sum that it leaves."""

    outcome: Literal["N", "P"]
    value: int
    winning_moves: list[list[Any]]


class _Visit:
    """A position whose options are being valued."""

    __slots__ = ("options", "position", "seen", "waiting")

    def __init__(self, position: Hashable, options: Iterator[Any]) -> None:
        self.position, self.options = position, options
        self.seen: set[int] = set()
        # The parts of an option whose values are not all known yet.
        self.waiting: list[Hashable] | None = None


def _parts(option: Any) -> list[Hashable]:
    return list(option) if isinstance(option, list) else [option]


class Game:
    """A game from a function that yields, or returns, the options of a position.

    A position is anything hashable. An option is a position, or a list of independent ones, where `[]` leaves
    nothing. Values are kept, and play may be as deep as `most_positions` allows.

    >>> @Game
    ... def split_unequally(n):
    ...     for a in range(1, (n + 1) // 2):
    ...         yield [a, n - a]
    >>> split_unequally.value(8), split_unequally.solve(8).winning_moves
    (2, [[1, 7]])
    """

    def __init__(self, options: Callable[[Any], Iterable[Any] | None], *, most_positions: Whole = 5_000_000) -> None:
        if not callable(options):
            raise TypeError(f"a game is made from a function, and not from {type(options).__name__}")
        self._options = options
        self._most_positions = whole(most_positions, "most_positions")
        self._memo: dict[Hashable, int] = {}

    def options(self, position: Hashable) -> Iterator[Any]:
        """What the function gives for a position."""
        options = self._options(position)
        return iter(() if options is None else options)

    def value(self, *positions: Hashable) -> int:
        """The value of a position, or of the sum of several."""
        xor = 0
        # Not by `map`, which would take a StopIteration from the function for its own end.
        for part in self._checked(positions):
            xor ^= self._value(part)
        return xor

    def solve(self, *positions: Hashable) -> GameAnswer:
        """Says who wins a position, or the sum of several, with every winning move."""
        parts = self._checked(positions)
        value = self.value(*parts)
        moves = [
            [*parts[:place], *_parts(option), *parts[place + 1 :]]
            for place, part in enumerate(parts if value else [])
            for option in self.options(part)
            if self.value(*_parts(option)) == self._value(part) ^ value
        ]
        return GameAnswer("N" if value else "P", value, moves)

    def __repr__(self) -> str:
        return f"<Game {getattr(self._options, '__name__', self._options)}>"

    @staticmethod
    def _checked(positions: Iterable[Any]) -> list[Any]:
        parts: list[Any] = [part for position in positions for part in _parts(position)]
        for part in parts:
            try:
                hash(part)
            except TypeError:
                message = f"a position must be hashable, and {reprlib.repr(part)} is not: use a tuple or a frozenset"
                raise TypeError(message) from None
        # NumPy's and Sage's integers may wrap or divide in their own ways.
        return [
            operator.index(part) if hasattr(type(part), "__index__") and not isinstance(part, int) else part
            for part in parts
        ]

    def _value(self, start: Hashable) -> int:
        if start in self._memo:
            return self._memo[start]
        # A dictionary keeps its order, so this is the stack too.
        path = {start: _Visit(start, self.options(start))}
        while path:
            visit = next(reversed(path.values()))
            unknown = self._advance(visit)
            if unknown is _DONE:
                self._memo[visit.position] = next(value for value in itertools.count() if value not in visit.seen)
                path.popitem()
            elif unknown in path:
                circle = [*list(path)[list(path).index(unknown) :], unknown]
                steps = " -> ".join(map(reprlib.repr, circle if len(circle) < 9 else [*circle[:4], ..., *circle[-3:]]))
                raise InputError(f"play can go on for ever: {steps.replace('Ellipsis', '…')}", hint="a game must end")
            elif len(self._memo) + len(path) >= self._most_positions:
                message = f"the game has more than {self._most_positions:,} positions, and play is {len(path):,} deep"
                raise LimitError(message, "size", "if play always ends, raise most_positions")
            else:
                path[unknown] = _Visit(unknown, self.options(unknown))
        return self._memo[start]

    def _advance(self, visit: _Visit) -> Hashable:
        """Takes in options until one has a part of unknown value, and gives that part."""
        memo, seen = self._memo, visit.seen
        waiting, visit.waiting = visit.waiting, None
        for option in itertools.chain(() if waiting is None else (waiting,), visit.options):
            xor, parts = 0, option if isinstance(option, list) else (option,)
            for part in parts:
                try:
                    xor ^= memo[part]
                except (KeyError, TypeError):
                    break
            else:
                seen.add(xor)
                continue
            visit.waiting = self._checked([list(parts)])
            unknown: Hashable = next(part for part in visit.waiting if part not in memo)
            return unknown
        return _DONE
