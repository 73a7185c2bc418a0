"""Which positions of a rule a question is about."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

from . import _core
from ._errors import InputError, warn
from ._numbers import Whole, ends, whole
from ._position import Lets, Rule, definitions

#: For some coordinates, a range such as `range(1, 50)` or "1..49", or the one number at which it is fixed.
Within: TypeAlias = Mapping[str, range | Whole] | None

#: The last number of a range that has no end.
ENDLESS = 2**64 - 1


def span(sizes: range, name: str) -> str:
    """A range as the notation writes it, with both ends."""
    return "..".join(map(_core.decimal, ends(sizes, name)))


def bounds(within: Within) -> list[str]:
    """Each entry as the command's `--in` takes it."""
    if within is not None and not isinstance(within, Mapping):
        raise TypeError('within must be a dictionary, such as {"a": range(1, 50), "p": 1}')

    def written(name: str, given: range | Whole) -> str:
        if isinstance(given, range):
            return span(given, f"the range of {name}")
        return given if isinstance(given, str) else _core.decimal(whole(given, name))

    return [f"{name}={written(name, given)}" for name, given in (within or {}).items()]


def scope(rule: Rule, texts: list[str], where: str | None, let: Lets) -> _core.Scope:
    if where is not None and not isinstance(where, str):
        raise TypeError(f'where must be text, such as "a<=b", and not {type(where).__name__}')
    made = _core.Scope(str(rule), definitions(let), texts, where)
    warn(made.notes())
    return made


def end(number: Whole, name: str) -> int:
    """One past 64 bits is beyond every limit, so it counts as one of the largest."""
    return min(whole(number, name), ENDLESS - 1)


def limits_of(made: _core.Scope, start: Whole, to: Whole | None) -> tuple[int, int]:
    """The ends of the coordinates that `within` does not bound."""
    if to is None and made.is_open():
        raise InputError("the range has no end", hint="give `to`, or a range for each coordinate in `within`")
    return end(start, "start"), 0 if to is None else end(to, "to")
