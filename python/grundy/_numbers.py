"""Whole numbers, in whatever type they come."""

import numbers
import operator
from typing import SupportsFloat, SupportsIndex, TypeAlias

from . import _core
from ._errors import InputError

Whole: TypeAlias = SupportsIndex | float | str
LARGEST_WORD = 2**64 - 1


def whole(number: Whole, name: str) -> int:
    """Takes anything with `__index__`, a float such as `1e6` that is exact, or text such as `"10^100"`."""
    if isinstance(number, str):
        return _core.read_number(number)
    try:
        result = operator.index(number)  # type: ignore[arg-type]
    except TypeError:
        if not isinstance(number, numbers.Real) or not isinstance(number, SupportsFloat):
            raise TypeError(f"{name} must be a whole number, and not {type(number).__name__}") from None
        real = float(number)
        # Past 2^53 a float may not be the number that was typed.
        if not real.is_integer() or abs(real) > 2**53:
            hint = "write a large one as 10**18"
            raise InputError(f"{name} must be an exact whole number, and not {number}", hint=hint) from None
        result = int(real)
    if result < 0:
        raise InputError(f"{name} must not be negative")
    return result


def word(number: Whole, name: str) -> int:
    """One past 64 bits is beyond every limit, so it counts as the largest."""
    return min(whole(number, name), LARGEST_WORD)


def shown(value: object) -> str:
    """Like `repr`, which refuses an integer of more than 4300 digits."""
    if type(value) is int and value >= 10**60:
        digits = _core.decimal(value)
        return f"{digits[:20]}…{digits[-20:]} ({len(digits)} digits)"
    return repr(value)


def ends(sizes: range, name: str) -> tuple[int, int]:
    """The least and the most of a range."""
    if not isinstance(sizes, range):
        raise TypeError(f"{name} must be a range, such as range(1, 101)")
    if sizes.step != 1 or not sizes or sizes.start < 0:
        raise InputError(f"{name} must rise in steps of 1 from 0 or more, and hold a number")
    return sizes.start, sizes.stop - 1
