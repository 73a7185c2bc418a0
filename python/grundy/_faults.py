"""What can go wrong in a game from a function. The core calls these to make the exceptions that it raises."""

import operator
import reprlib
from collections.abc import Callable, Iterable
from typing import Any

from ._errors import InputError, LimitError


class ListAsPositionError(InputError, TypeError):
    """A list, which is a split, was meant as one position."""


def checked(position: Any) -> Any:
    """The position as the game's function will get it."""
    try:
        hash(position)
    except TypeError:
        message = f"a position must be hashable, and {reprlib.repr(position)} is not: use a tuple or a frozenset"
        raise TypeError(message) from None
    # NumPy's and Sage's integers may wrap or divide in their own ways.
    is_foreign = hasattr(type(position), "__index__") and not isinstance(position, int)
    return operator.index(position) if is_foreign else position


def endless(circle: list[Any]) -> InputError:
    steps = list(map(reprlib.repr, circle)) if len(circle) < 9 else _ends(circle)
    return InputError(f"play can go on for ever: {' -> '.join(steps)}", hint="a game must end")


def _ends(circle: list[Any]) -> list[str]:
    return [*map(reprlib.repr, circle[:4]), "…", *map(reprlib.repr, circle[-3:])]


def too_many(most: int, depth: int) -> LimitError:
    message = f"the game has more than {most:,} positions, and play is {depth:,} deep"
    return LimitError(message, "size", "if play always ends, raise most_positions")


def _nesting(position: Any) -> int:
    """How many tuples or sets deep a position goes."""
    return 1 + max(map(_nesting, position), default=0) if isinstance(position, tuple | frozenset) else 0


def list_mistake(
    function: Callable[[Any], Iterable[Any]], parent: Any, part: Any, error: BaseException
) -> ListAsPositionError | None:
    """Explains `error`, which the function raised at `part`, if that is a mere entry of a position like `parent`.

    `yield sorted(heaps)` is the usual cause. A game may truly split a tuple into numbers, so only its failure on one
    of them shows the mistake.
    """
    if not isinstance(error, TypeError | AttributeError) or _nesting(part) >= _nesting(parent):
        return None
    for option in function(parent):
        if isinstance(option, list) and part in option:
            mistake = ListAsPositionError(
                f"an option of {reprlib.repr(parent)} is the list {reprlib.repr(option)}, which is a split into "
                f"independent positions, and the function fails on its part {reprlib.repr(part)}",
                hint="if it is one position, make it a tuple, as in tuple(sorted(heaps))",
            )
            mistake.__cause__ = error
            return mistake
    return None
