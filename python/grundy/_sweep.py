"""Who wins each position of a template."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias, overload

from . import _core, _html
from ._errors import GrundyError, InputError
from ._job import Limits, Progress, job
from ._nimber import Nimber
from ._position import Lets, definitions

if TYPE_CHECKING:
    import pandas

Each: TypeAlias = Mapping[str, str | Iterable[object]]
Conditions: TypeAlias = str | Iterable[str] | None
_MOST_SHOWN = 20


def template_parts(
    template: str, each: Each, where: Conditions
) -> tuple[str, list[tuple[str, list[str] | None]], list[str]]:
    """A template as the native module takes it."""
    loops: list[tuple[str, list[str] | None]] = []
    for names, values in each.items():
        if isinstance(values, str):
            loops.append((f"{names}={values}", None))
        elif isinstance(values, range) and values.step == 1:
            loops.append((f"{names}={values.start}..{values.stop - 1}", None))
        else:
            # With a header, so that no value is taken for one.
            loops.append((names, [names.strip(), *(_line(value, "," in names) for value in values)]))
    return template, loops, [where] if isinstance(where, str) else list(where or [])


def _line(value: object, has_cells: bool) -> str:
    if has_cells and isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return "\t".join(_line(cell, False) for cell in value)
    # networkx gives graph6 as bytes.
    return (value.decode() if isinstance(value, bytes) else str(value)).strip()


@dataclass(frozen=True)
class SweepRow:
    """One position's result, with the fields of a sweep's file. One that failed has an `error`, and no `outcome`."""

    at: dict[str, int | str]
    position: str
    convention: str
    outcome: Literal["N", "P", "D"] | None
    value: Nimber | None
    notes: tuple[str, ...]
    stopped_by: str | None
    error: str | None
    time_limit: float | None

    @classmethod
    def _of(cls, line: str) -> SweepRow:
        row = json.loads(line)
        del row["version"]
        row["value"] = None if row["value"] is None else Nimber(_core.read_number(row["value"]))
        row["notes"] = tuple(row["notes"])
        return cls(**row)


class Sweep(Sequence[SweepRow]):
    """A result for each position, in order."""

    def __init__(self, rows: Iterable[SweepRow]) -> None:
        self._rows = tuple(rows)

    @overload
    def __getitem__(self, key: int) -> SweepRow: ...
    @overload
    def __getitem__(self, key: slice) -> Sweep: ...
    def __getitem__(self, key: int | slice) -> SweepRow | Sweep:
        return Sweep(self._rows[key]) if isinstance(key, slice) else self._rows[key]

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return self._rows == other._rows if isinstance(other, Sweep) else NotImplemented

    @property
    def values(self) -> list[int | None]:
        """Each position's nim-value, or None where it has none."""
        return [None if row.value is None else int(row.value) for row in self._rows]

    def tally(self) -> dict[int | str, int]:
        """How often each value occurs, rising, and then each outcome that occurs without a value."""
        values = Counter(value for value in self.values if value is not None)
        outcomes = Counter(row.outcome for row in self._rows if row.outcome and row.value is None)
        return dict([*sorted(values.items()), *sorted(outcomes.items())])

    def _names(self) -> list[str]:
        return list(dict.fromkeys(name for row in self._rows for name in row.at))

    def to_pandas(self) -> pandas.DataFrame:
        """A column for each name, then `position`, `outcome`, `value` and `error`. A name like those gains `at_`."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError("a DataFrame needs pandas: pip install pandas") from error

        values = self.values
        columns = {
            "position": pandas.Series([row.position for row in self._rows], dtype="string"),
            "outcome": pandas.Series([row.outcome for row in self._rows], dtype="string"),
            "value": pandas.Series(values, dtype="Int64" if max(filter(None, values), default=0) < 2**63 else "object"),
            "error": pandas.Series([row.error for row in self._rows], dtype="string"),
        }
        at = {
            f"at_{name}" if name in columns else name: pandas.Series([row.at.get(name) for row in self._rows])
            for name in self._names()
        }
        return pandas.DataFrame(at | columns)

    def _counts(self) -> str:
        counts = Counter(row.outcome or "failed" for row in self._rows).most_common()
        return ", ".join([_html.plural(len(self), "position"), *(f"{count} {outcome}" for outcome, count in counts)])

    def __repr__(self) -> str:
        return f"<Sweep of {self._counts()}>"

    def _repr_html_(self) -> str:
        names, shown = self._names(), self[:_MOST_SHOWN]
        cells = (
            [*(row.at.get(name) for name in names), row.outcome or f"failed: {row.error}", value]
            for row, value in zip(shown, shown.values, strict=True)
        )
        rows = [["" if cell is None else _html.text(cell) for cell in row] for row in cells]
        table = _html.table([*map(_html.text, names), "outcome", "value"], rows, "right")
        rest = f"<p>These are the first {_MOST_SHOWN}.</p>" if len(self) > _MOST_SHOWN else ""
        return _html.block(f"<p><strong>{self._counts()}.</strong></p>", table, rest)


def load_sweep(*paths: str | os.PathLike[str]) -> Sweep:
    """Reads the files of sweeps, even while they are being written."""
    return Sweep(SweepRow._of(line) for line in _core.read_sweep(list(paths)))


def sweep(
    template: str,
    each: Each,
    *,
    where: Conditions = None,
    misere: bool = False,
    output: str | os.PathLike[str] | None = None,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
) -> Sweep:
    """Solves the position that `template` makes for each value of its names, on all cores.

    `$name` and `$(expr)` are filled in. `each` gives each name its values: a range, any other iterable, or a set in the
    notation, such as "a..9". `where` is a condition on them. `output` is a file as the command writes it: each result
    is added as it comes, and those that it has are skipped. The time of `limits` is for each position, and its memory
    for all. A position that fails gets a row, and the others go on.

    >>> sweep("node-kayles grid 3x$n", {"n": range(1, 7)}).values
    [2, 1, 1, 0, 3, 3]
    """
    if not isinstance(each, Mapping) or not each:
        raise InputError("each must give a name its values", hint='as in sweep("kayles $n", {"n": range(1, 17)})')
    with job(limits, progress) as work:
        try:
            lines = _core.sweep(work, template_parts(template, each, where), definitions(let), bool(misere), output)
        except GrundyError as error:
            if error.hint and "--for" in error.hint:
                error.hint = "give it values in `each`"
            raise
    return Sweep(SweepRow._of(line) for line in lines)
