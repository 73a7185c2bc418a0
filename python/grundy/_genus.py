"""Conway's genus, which sums up how a game behaves in misère play."""

from __future__ import annotations

from dataclasses import dataclass

from . import _core
from ._job import Limits, Progress, job
from ._numbers import Whole, whole, word
from ._position import Heap, Lets, Position, Rule


@dataclass(frozen=True)
class Genus:
    """A game's `value` in normal play, and its misère values beside 0, 1, 2, … Nim heaps of 2.

    The last two `exponents` alternate for ever. A `tame` game plays like Nim in every sum of tame games. It prints as
    its `symbol`, which is written as in Winning Ways.
    """

    value: int
    exponents: tuple[int, ...]
    tame: bool
    symbol: str

    @classmethod
    def _of(cls, found: _core._Genus) -> Genus:
        value, exponents, tame, symbol = found
        return cls(value, tuple(exponents), tame, symbol)

    def exponent(self, heaps: Whole) -> int:
        """The misère value beside so many Nim heaps of 2. With none, it is 0 exactly in a P-position."""
        count, start = whole(heaps, "heaps"), len(self.exponents) - 2
        return self.exponents[count if count < start else start + (count - start) % 2]

    def __str__(self) -> str:
        return self.symbol

    def __repr__(self) -> str:
        return f"<Genus {self.symbol}, {'tame' if self.tame else 'wild'}>"


def genus(
    position: str | Rule | Position,
    *heaps: Heap,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
) -> Genus:
    """The genus of a position.

    >>> genus("kayles 5")
    <Genus 4^146, wild>
    """
    start = Position(position, *heaps, let=let)
    with job(limits, progress) as work:
        return Genus._of(_core.genus(work, start._inner))


def genera(
    rule: str | Rule, to: Whole, *, let: Lets = None, limits: Limits | None = None, progress: Progress = False
) -> list[Genus]:
    """The genus of each heap from 0 to `to`."""
    game = Rule(rule, let=let)
    with job(limits, progress) as work:
        return [Genus._of(found) for found in _core.genera(work, str(game), word(to, "to"))]
