"""The field of nimbers, and the mex."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable
from typing import SupportsIndex

from . import _core
from ._numbers import Whole, shown, whole


def mex(values: Iterable[SupportsIndex]) -> int:
    """The least of 0, 1, 2, ... that is not among `values`.

    >>> mex([0, 1, 4, 1])
    2
    """
    seen = set(map(operator.index, values))
    return next(value for value in range(len(seen) + 1) if value not in seen)


def _quotient(a: int, b: int) -> int:
    inverse = _core.nim_inverse(b)
    if inverse is None:
        raise ZeroDivisionError("the nimber 0 has no inverse")
    return _core.nim_product(a, inverse)


def _arithmetic(operation: Callable[[int, int], int]) -> Callable[[Nimber, SupportsIndex], Nimber]:
    def method(self: Nimber, other: SupportsIndex) -> Nimber:
        if not hasattr(other, "__index__"):
            return NotImplemented  # type: ignore[no-any-return]
        return Nimber(operation(self._value, whole(other, "a nimber")))

    return method


@functools.total_ordering
class Nimber:
    """A nimber of any size. `+`, `-` and `^` are xor, and `*`, `/` and `**` are nim multiplication.

    An integer beside one counts as a nimber, and equals the nimber of its size.

    >>> Nimber(11) + 7 + 5, Nimber(2) * 3, 1 / Nimber(4)
    (Nimber(9), Nimber(1), Nimber(15))
    """

    __slots__ = ("_value",)
    # So that NumPy's integers leave the arithmetic to this class.
    __array_ufunc__ = None
    _value: int

    def __init__(self, value: Whole = 0) -> None:
        self._value = whole(value, "a nimber")

    __add__ = __radd__ = __sub__ = __rsub__ = __xor__ = __rxor__ = _arithmetic(operator.xor)
    __mul__ = __rmul__ = _arithmetic(_core.nim_product)
    __truediv__ = _arithmetic(_quotient)
    __rtruediv__ = _arithmetic(lambda a, b: _quotient(b, a))

    def __neg__(self) -> Nimber:
        return self

    def __pow__(self, exponent: SupportsIndex) -> Nimber:
        power = operator.index(exponent)
        base, result = (self.inverse() if power < 0 else self), Nimber(1)
        for bit in f"{abs(power):b}":
            result = result * result * (base if bit == "1" else 1)
        return result

    def inverse(self) -> Nimber:
        """The nimber whose product with this one is 1."""
        return Nimber(_quotient(1, self._value))

    def sqrt(self) -> Nimber:
        """The only nimber whose square is this one."""
        return Nimber(_core.nim_root(self._value))

    def __index__(self) -> int:
        return self._value

    def __bool__(self) -> bool:
        return self._value != 0

    def __eq__(self, other: object) -> bool:
        return bool(self._value == (other._value if isinstance(other, Nimber) else other))

    def __lt__(self, other: SupportsIndex) -> bool:
        return self._value < operator.index(other)

    def __hash__(self) -> int:
        return hash(self._value)

    def __reduce__(self) -> tuple[object, ...]:
        return Nimber, (self._value,)

    def __repr__(self) -> str:
        return f"Nimber({shown(self._value)})"

    def __str__(self) -> str:
        return _core.decimal(self._value)

    def __format__(self, spec: str) -> str:
        return format(self._value, spec) if spec else str(self)
