"""The least period of a rule's values."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Literal

from . import _core, _html
from ._errors import LimitError
from ._job import Checkpoint, Limits, Progress, job
from ._numbers import Whole, shown, word
from ._position import Lets, Rule
from ._region import ENDLESS, Within, bounds, end, scope

# A period up to this long is set as the rows of a table, and so many rows are shown.
_WIDEST, _MOST_ROWS = 40, 24
_LONGEST_LIST = 10**8


@dataclass(frozen=True)
class Period:
    """G(n + period) = G(n) + saltus for every n from the preperiod on.

    `status` is "proved" by `theorem`, or only "observed" on heaps 0 to `computed_to`, or "unknown", when the three
    numbers are None. `stopped_by` is "time" or "memory" if that limit ended a search without `to`. `region` says in
    words which positions were looked at, unless they are the heaps from 0.
    """

    rule: Rule
    status: Literal["proved", "observed", "unknown"]
    preperiod: int | None
    period: int | None
    saltus: int | None
    computed_to: int
    theorem: str | None
    stopped_by: str | None
    _found: _core.Period | None = field(compare=False, repr=False)
    region: str | None = None
    #: The bounds and the condition that give the region again.
    _asked: tuple[tuple[str, ...], str | None] = field(default=((), None), compare=False, repr=False)

    def _values(self) -> _core.Period:
        """A pickle leaves the values out, so they may have to be computed again."""
        if self._found is not None:
            return self._found
        texts, where = self._asked
        with job(None) as work:
            return _core.period(work, _core.Scope(str(self.rule), [], texts, where), (0, self.computed_to))

    def _range(self) -> str:
        return self.region or f"heaps 0 to {self.computed_to}"

    def repeating_values(self, most: Whole | None = None) -> list[int]:
        """The values of one period from the preperiod on, or the first `most` of them."""
        length = min(self.period or 0, self.period or 0 if most is None else word(most, "most"))
        if length > _LONGEST_LIST:
            raise LimitError("a list may have at most 10^8 values", "size", "ask for some, as in repeating_values(100)")
        return self._values().repeating_values(length)

    def exceptions(self) -> dict[int, int]:
        """The heaps before the preperiod that break the pattern when it is carried back, with their values."""
        return dict(self._values().exceptions())

    def certificate(self) -> str | None:
        """A proved period as JSON, for the command `grundy verify`."""
        return self._values().certificate()

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_found": None}

    def _verdict(self) -> str:
        if self.period is None:
            return f"No period shows in {self._range()}"
        saltus = f", saltus {self.saltus}" if self.saltus else ""
        return f"Period {shown(self.period)}{saltus}, preperiod {self.preperiod}: {self.status}"

    def __repr__(self) -> str:
        return f"<{self.rule}. {self._verdict()}>"

    def _repr_html_(self) -> str:
        heaps = self._range()
        ground = {
            "proved": f"By {self.theorem}{f', checked on {heaps}' if self.computed_to else ''}.",
            "observed": f"It holds in {heaps}, and may fail later.",
            "unknown": "One may yet appear.",
        }[self.status]
        return _html.block(
            f"<p>{_html.code(self.rule)}: {_html.text(self.rule.description, 600)}.</p>",
            f"<p><strong>{self._verdict()}.</strong> {_html.text(ground)}</p>",
            self._table(),
        )

    def _table(self) -> str:
        """The textbook's layout: a period to a row, so that exceptions stand out in their columns."""
        if self.period is None or self.preperiod is None:
            return ""
        start, length, saltus = self.preperiod, self.period, self.saltus or 0
        cycle, width = self.repeating_values(min(length, 100)), length * max(1, 12 // length)
        if self.region or length > _WIDEST or start > _MOST_ROWS * width:
            rest = ", …" if length > len(cycle) else ""
            return f"<p>From {'' if self.region else 'heap '}{start}: {', '.join(map(str, cycle))}{rest}</p>"
        exceptions = self.exceptions()

        def cell(heap: int) -> str:
            turns, place = divmod(heap - start, length)
            usual = cycle[place] + turns * saltus
            return f"<strong><u>{exceptions[heap]}</u></strong>" if heap in exceptions else str(usual)

        firsts = range(0, start + 2 * width, width)
        rows = [[f"<strong>{first}</strong>", *map(cell, range(first, first + width))] for first in firsts]
        note = f"<p>Underlined: {_html.plural(len(exceptions), 'exception')}.</p>" if exceptions else ""
        return _html.table(["heap", *(f"+{column}" for column in range(width))], rows, "right") + note


def period(
    rule: str | Rule,
    to: Whole | None = None,
    *,
    within: Within = None,
    where: str | None = None,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
    checkpoint: Checkpoint = None,
) -> Period:
    """Finds the least period, computing no heap past `to`. Without `to`, it looks for a minute.

    For a rule on tuples, `within` must fix all coordinates but one. With a condition `where`, the positions that meet
    it are the terms of the sequence, counted from 0. Such a period is only ever observed.

    `checkpoint` is a file that keeps the work, so that a later call can go on from it.

    >>> period("kayles")
    <kayles. Period 12, preperiod 71: proved>
    """
    game = Rule(rule, let=let)
    asked = scope(game, bounds(within), where, let)
    with job(limits, progress, checkpoint=checkpoint) as work:
        found = _core.period(work, asked, (0, ENDLESS if to is None else end(to, "to")))
    fields = json.loads(found.verdict())
    for name in ("preperiod", "period", "saltus"):
        fields[name] = None if fields[name] is None else _core.read_number(fields[name])
    texts = tuple(f"{name}={first}..{last}" for name, (first, last) in fields.pop("ranges", {}).items())
    again = texts, fields.pop("where", None)
    return Period(game, **fields, _found=found, _asked=again)
