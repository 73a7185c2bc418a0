"""Questions on a range of heaps."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from . import _core
from ._errors import InputError
from ._game import Game
from ._job import Limits, Progress, job, watching
from ._numbers import Whole, ends, shown, whole, word
from ._position import Lets, Rule, definitions

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

AnyRule: TypeAlias = str | Rule | Game | Callable[[int], Iterable[Any] | None]


def as_rule(rule: AnyRule, let: Lets) -> Rule | Game:
    if isinstance(rule, Rule | Game):
        return rule
    return Game(rule) if callable(rule) else Rule(rule, let=let)


def values(
    rule: AnyRule, to: Whole, *, let: Lets = None, limits: Limits | None = None, progress: Progress = False
) -> NDArray[np.unsignedinteger[Any]]:
    """The values of heaps 0 to `to`, which is included, as `uint16` unless a value needs more.

    For a rule on tuples, `values(rule, to)[a, b]` is the value of (a,b).

    >>> values("take 1,3,4", 6).tolist()
    [0, 1, 0, 1, 2, 3, 2]
    """
    # It takes a tenth of a second to import, which the command should not pay.
    import numpy as np

    game, last = as_rule(rule, let), word(to, "to")
    if isinstance(game, Game):
        found = []
        with watching(progress) as watcher:
            for heap in range(last + 1):
                found.append(game.value(heap))
                if watcher and heap % 64 == 0:
                    watcher(heap, last + 1)
        return np.array(found, dtype=np.uint16 if max(found) < 2**16 else np.uint32)
    with job(limits, progress) as work:
        data, width = _core.values(work, str(game), last)
    return np.frombuffer(data, dtype=f"u{width}").reshape((last + 1,) * len(game.variables))


def losing(
    rule: AnyRule,
    to: Whole,
    *,
    misere: bool = False,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
) -> list[Any]:
    """The P-positions among heaps 0 to `to`. They are integers, or tuples for a rule on tuples.

    >>> losing("take 1..6", 31)
    [0, 7, 14, 21, 28]
    """
    game = as_rule(rule, let)
    if isinstance(game, Game):
        if misere:
            raise InputError("a game from a function is solved in normal play only", hint="write it as a typed rule")
        return list((values(game, to, progress=progress) == 0).nonzero()[0].tolist())
    with job(limits, progress, misere) as work:
        found = _core.losing(work, str(game), word(to, "to"))
    arity = len(game.variables)
    return found if arity == 1 else [tuple(found[first : first + arity]) for first in range(0, len(found), arity)]


@dataclass(frozen=True)
class Count:
    """How many positions lose and win for the player to move."""

    losing: int
    winning: int

    def __repr__(self) -> str:
        return f"Count(losing={shown(self.losing)}, winning={shown(self.winning)})"


def count(
    rule: str | Rule,
    heaps: Whole,
    sizes: range,
    *,
    unordered: bool = False,
    distinct: bool = False,
    mod: Whole | None = None,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
) -> Count:
    """Counts the positions of so many `heaps`, each with a size in `sizes`, without listing them.

    >>> count("nim", 3, range(1, 8))
    Count(losing=42, winning=301)
    """
    text, modulus = str(Rule(rule, let=let)), None if mod is None else whole(mod, "mod")
    with job(limits, progress) as work:
        kind = bool(unordered), bool(distinct)
        return Count(*_core.count(work, text, whole(heaps, "heaps"), ends(sizes, "sizes"), kind, modulus))


@dataclass(frozen=True)
class Comparison:
    """How many positions `agreed`, and the first that did not, with its two values. It is true if all agreed."""

    agreed: int
    first_difference: int | tuple[int, ...] | None = None
    value: int | None = None
    other_value: int | None = None

    def __bool__(self) -> bool:
        return self.first_difference is None


def compare(
    rule: AnyRule,
    other: AnyRule | Iterable[SupportsIndex] | os.PathLike[str] | None = None,
    to: Whole | None = None,
    *,
    formula: str | None = None,
    start: Whole = 0,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
) -> Comparison:
    """Finds the first heap from `start` to `to` at which a rule's values differ from others.

    `other` is a rule, a `Game`, values from heap `start` on, or the `Path` of a file of values. Or else `formula` is
    an expression such as "n%3". `to` is 1000 unless given, or the last of a list or a file, or less for tuples.

    >>> compare("0.161", "0.36")
    Comparison(agreed=519, first_difference=519, value=2, other_value=4)
    """
    if (other is None) == (formula is None):
        raise TypeError("compare takes either `other` or `formula`")
    if callable(other) and not isinstance(other, Rule | Game):
        # It could give options or values, and a wrong guess would be a wrong answer.
        raise TypeError("pass Game(function) for one that gives options, or a list of the values that it gives")
    game, first = as_rule(rule, let), word(start, "start")
    arity = 1 if isinstance(game, Game) else len(game.variables)
    is_file = isinstance(other, os.PathLike)
    last = word(to, "to") if to is not None else 2**53 - 1 if is_file else {1: 1000, 2: 20, 3: 5}.get(arity, 1)
    if isinstance(game, Game) and (formula is not None or is_file):
        raise TypeError("a game from a function can be compared with a rule, another game, or a list")
    if formula is not None:
        kind, text = "formula", formula
    elif isinstance(other, os.PathLike):
        kind, text = "file", os.fspath(other)
    elif isinstance(game, Rule) and isinstance(other, str | Rule):
        kind, text = "rule", str(Rule(other, let=let))
    elif arity != 1:
        raise InputError("only a rule on single heaps can be compared with a list or a game")
    else:
        if isinstance(other, Iterable) and not isinstance(other, str):
            listed = itertools.islice(other, None if to is None else max(last + 1 - first, 0))
            others = [value.__index__() for value in listed]
        else:
            others = values(other, last, let=let, limits=limits, progress=progress)[first:].tolist()  # type: ignore[arg-type]
        if not others:
            raise InputError("there is no value to compare")
        own = values(game, first + len(others) - 1, limits=limits, progress=progress)[first:].tolist()
        pairs = enumerate(zip(own, others, strict=True))
        differences = (Comparison(place, first + place, a, b) for place, (a, b) in pairs if a != b)
        return next(differences, Comparison(len(others)))
    with job(limits, progress) as work:
        agreed, difference = _core.compare(work, str(game), kind, text, definitions(let), (first, last))
    if difference is None:
        return Comparison(agreed)
    position, value, other_value = difference
    return Comparison(agreed, position[0] if arity == 1 else tuple(position), value, other_value)
