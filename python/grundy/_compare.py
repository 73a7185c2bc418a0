"""The first difference between a rule and another, a formula, or data."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _core
from ._errors import InputError, in_python_words, warn
from ._game import Game
from ._job import Limits, Progress, job
from ._numbers import Whole, whole
from ._position import Lets, Rule
from ._ranges import AnyRule, as_rule, refuse_for_game, values
from ._region import ENDLESS, Within, bounds, end, scope


@dataclass(frozen=True)
class Comparison:
    """How many positions `agreed`, and the first that did not, with its two values. It is true if all agreed.

    Where P-positions are compared, the values are "P" and "N". `notes` says how data was read.
    """

    agreed: int
    first_difference: int | tuple[int, ...] | None = None
    value: int | str | None = None
    other_value: int | str | None = None
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __bool__(self) -> bool:
        return self.first_difference is None


def compare(
    rule: AnyRule,
    other: AnyRule | Iterable[Any] | os.PathLike[str] | None = None,
    to: Whole | None = None,
    *,
    formula: str | None = None,
    start: Whole = 0,
    within: Within = None,
    where: str | None = None,
    losing: bool = False,
    misere: bool = False,
    antidiagonals: bool | Literal["down", "up"] = False,
    offset: Whole | None = None,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
) -> Comparison:
    """Finds the first heap from `start` to `to` at which a rule's values differ from others.

    `other` is a rule, a `Game`, values from heap `start` on, a dictionary or a pandas Series of values by position, or
    the `Path` of a file. Or else `formula` is an expression such as "n%3". `to` is 1000 unless given, or as far as
    the data goes, or less for tuples. `within` and `where` are as for `values`.

    With `losing`, P-positions are compared: `other` lists them, or `formula` holds at them. With `antidiagonals`, a
    list is a table of pairs in the OEIS's order. `offset` is the heap of a file's first value.

    >>> compare("0.161", "0.36")
    Comparison(agreed=519, first_difference=519, value=2, other_value=4)
    >>> compare("take 1,3,4", [0, 2, 7, 10], losing=True)
    Comparison(agreed=9, first_difference=9, value='P', other_value='N')
    """
    if (other is None) == (formula is None):
        raise TypeError("compare takes either `other` or `formula`")
    if callable(other) and not isinstance(other, Rule | Game):
        # It could give options or values, and a wrong guess would be a wrong answer.
        raise TypeError("pass Game(function) for one that gives options, or a list of the values that it gives")
    if antidiagonals not in (False, True, "down", "up"):
        raise InputError('antidiagonals must be True, "down" or "up"')
    game, first, last = as_rule(rule, let), end(start, "start"), None if to is None else end(to, "to")
    is_data = isinstance(other, os.PathLike | Iterable) and not isinstance(other, str)
    if not is_data and (antidiagonals or offset is not None):
        raise TypeError("`antidiagonals` and `offset` apply only to a list or a file")
    is_plain = not (within or where or losing or misere or antidiagonals or offset is not None)
    is_on_heaps = isinstance(game, Game) or len(game.variables) == 1
    if isinstance(game, Game) or isinstance(other, Game):
        refuse_for_game(within=within, where=where, offset=offset, antidiagonals=antidiagonals or None)
        if formula is not None or isinstance(other, os.PathLike) or not is_plain:
            raise TypeError("the values of a game from a function can be compared with a rule, another game, or a list")
        if not is_on_heaps:
            raise InputError("only a rule on single heaps can be compared with a game from a function")
        return _compare_here(game, other, first, last, let, limits, progress)
    if is_data and is_plain and is_on_heaps and not isinstance(other, os.PathLike) and not _is_labelled(other):
        return _compare_here(game, other, first, last, let, limits, progress)
    asked = scope(game, bounds(within), where, let)
    if formula is not None:
        kind, text = "formula", formula
    elif isinstance(other, os.PathLike):
        kind, text = "path", os.fspath(other)
    elif isinstance(other, str | Rule):
        kind, text = "rule", str(Rule(other, let=let))
    elif losing:
        kind, text = "text", _positions_as_text(other, last)
    else:
        kind, text = "text", _values_as_text(other, game.variables, None if antidiagonals else first)
    way = ("up" if antidiagonals == "up" else "down") if antidiagonals else None
    moved = None if offset is None else end(offset, "offset")
    described = {"kind": kind, "text": text, "losing": bool(losing), "antidiagonals": way, "offset": moved}
    if last is None:
        last = ENDLESS if is_data else min(first + asked.usual_length(1000), ENDLESS - 1)
    with job(limits, progress, misere) as work:
        return _read_answer(*_core.compare(work, asked, (first, last), described))


def _read_answer(fields: str, notes: list[str]) -> Comparison:
    found, reworded = json.loads(fields), [in_python_words(note) for note in notes]
    # A note that names another way to ask explains a difference, and must be seen.
    warn([note for note in reworded if note not in notes])
    position = found["first_difference"]
    value, other_value = (
        side if side in (None, "P", "N") else int(side) for side in (found["value"], found["other_value"])
    )
    return Comparison(
        found["agreed"],
        tuple(position) if isinstance(position, list) else position,
        value,
        other_value,
        tuple(reworded),
    )


def _is_labelled(data: Any) -> bool:
    """Whether the data says which position each value is of. A Series that is numbered 0, 1, 2, ... is a mere list."""
    if isinstance(data, Mapping) or hasattr(data, "columns"):
        return True
    return hasattr(data, "items") and any(label != place for place, (label, _) in enumerate(data.items()))


def _row(*numbers: Any) -> str:
    return ",".join(_core.decimal(whole(number, "a number to compare with")) for number in numbers)


def _values_as_text(data: Any, variables: tuple[str, ...], first: int | None) -> str:
    """Data as CSV. `first` is where a bare list starts, or None if it must stay bare."""
    if hasattr(data, "columns"):
        return str(data.to_csv())
    if _is_labelled(data):
        entries = [((*label,) if isinstance(label, tuple) else (label,), value) for label, value in data.items()]
    else:
        entries = list(_numbered(data, (), first or 0))
    if not entries:
        raise InputError("there is no value to compare")
    names = "heap" if len(entries[0][0]) == 1 else ",".join(variables)
    return "\n".join([f"{names},value", *(_row(*position, value) for position, value in entries)])


def _numbered(data: Any, outer: tuple[int, ...], first: int) -> Iterable[tuple[tuple[int, ...], Any]]:
    """Each value of a list, or of lists inside lists, with its position."""
    for place, item in enumerate(data, first):
        if isinstance(item, Iterable) and not isinstance(item, str):
            yield from _numbered(item, (*outer, place), first)
        else:
            yield (*outer, place), item


def _positions_as_text(data: Any, last: int | None) -> str:
    lines = []
    for item in data.to_numpy() if hasattr(data, "columns") else data:
        if isinstance(item, Iterable) and not isinstance(item, str):
            lines.append(f"({_row(*item)})")
            continue
        lines.append(_row(item))
        # A generator of P-positions may never end.
        if last is not None and iter(data) is data and whole(item, "a heap") > last:
            break
    if not lines:
        raise InputError("there is no P-position to compare")
    return "\n".join(["heap", *lines])


def _compare_here(
    game: Rule | Game, other: Any, first: int, last: int | None, let: Lets, limits: Limits | None, progress: Progress
) -> Comparison:
    """Compares values in Python, where one side is a function or a list."""
    if isinstance(other, Iterable) and not isinstance(other, str):
        if _is_labelled(other):
            raise TypeError("a game from a function is compared with a plain list of values, from heap `start` on")
        listed = itertools.islice(other, None if last is None else max(last + 1 - first, 0))
        others = [value.__index__() if hasattr(value, "__index__") else whole(value, "a value") for value in listed]
    else:
        last = first + 1000 if last is None else last
        others = values(other, last, start=first, let=let, limits=limits, progress=progress).tolist()
    if not others:
        raise InputError("there is no value to compare")
    own = values(game, first + len(others) - 1, start=first, limits=limits, progress=progress).tolist()
    for place, (value, other_value) in enumerate(zip(own, others, strict=True)):
        if value != other_value:
            return Comparison(place, first + place, value, other_value)
    return Comparison(len(others))
