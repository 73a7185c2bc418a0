"""Games that a Python function gives."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from . import _core
from ._faults import checked
from ._numbers import Whole, word
from ._position import Position


@dataclass(frozen=True)
class GameAnswer:
    """Who wins a sum of a `Game`'s positions. Each winning move is given as the parts of the sum that it leaves."""

    outcome: Literal["N", "P"]
    value: int
    winning_moves: list[list[Any]]


def _parts(option: Any) -> list[Any]:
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
        self._most_positions = word(most_positions, "most_positions")
        self._forget()

    def _forget(self) -> None:
        self._memo = _core.Memo(self._most_positions)

    def options(self, position: Hashable) -> Iterator[Any]:
        """What the function gives for a position."""
        options = self._options(position)
        return iter(() if options is None else options)

    def _function(self) -> Callable[[Any], Iterable[Any] | None]:
        """The core calls the function itself, which is faster, unless `options` has been replaced."""
        return self._options if getattr(self.options, "__func__", None) is Game.options else self.options

    def value(self, *positions: Hashable) -> int:
        """The value of a position, or of the sum of several."""
        return self._memo.value(self._function(), positions)

    def outcome(self, *positions: Hashable) -> Literal["N", "P"]:
        """Whether the player to move wins ("N") or loses ("P"). It often needs far fewer positions than the value."""
        return "P" if self._memo.loses(self._function(), positions) else "N"

    def solve(self, *positions: Hashable) -> GameAnswer:
        """Says who wins a position, or the sum of several, with every winning move."""
        parts = [checked(part) for position in positions for part in _parts(position)]
        value, function = self.value(*parts), self._function()
        moves = []
        for place, part in enumerate(parts if value else []):
            wanted = self.value(part) ^ value
            for option in self.options(part):
                if self._memo.value(function, (option,)) == wanted:
                    moves.append([*parts[:place], *_parts(option), *parts[place + 1 :]])
        return GameAnswer("N" if value else "P", value, moves)

    def position(self, *parts: Hashable) -> Position:
        """A position, or the sum of several, as a `Position`, which adds to any other and goes wherever one does.

        >>> import grundy
        >>> take_two = Game(lambda n: [n - 2] if n >= 2 else [])
        >>> grundy.solve(take_two.position(7) + "nim 1").outcome
        'P'
        """
        return Position._of(self._as_ruleset().position(parts))

    def parts(self, position: Position) -> list[Any]:
        """The positions of this game that are in a sum, in order."""
        if not isinstance(position, Position):
            raise TypeError(f"parts takes a Position, and not {type(position).__name__}")
        return self._as_ruleset().parts(position._inner)

    def _as_ruleset(self) -> _core.Ruleset:
        ruleset: _core.Ruleset | None = vars(self).get("_ruleset")
        if ruleset is None:
            name = getattr(self._options, "__name__", "<lambda>").replace("<lambda>", "game")
            # A function's own words for its rules are the first paragraph of its docstring.
            words = (inspect.getdoc(self._options) or "") if inspect.isfunction(self._options) else ""
            words = " ".join(words.split("\n\n")[0].split()).rstrip(".")
            made = _core.Ruleset(self._function(), self._memo, name, words or None)
            # Threads that come at once must all get the same one, or their positions would be of different games.
            ruleset = vars(self).setdefault("_ruleset", made)
        return ruleset

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves the values out."""
        return {name: value for name, value in vars(self).items() if name not in ("_memo", "_ruleset")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._forget()

    def __repr__(self) -> str:
        return f"<Game {getattr(self._options, '__name__', self._options)}>"
