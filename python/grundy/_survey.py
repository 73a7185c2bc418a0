"""The periods of many rules, on local threads or on a Dask cluster."""

from __future__ import annotations

import dataclasses
import json
import os
import queue
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal, Protocol, overload

from . import _core, _html
from ._errors import GrundyError, InputError
from ._job import Limits, Progress, job, watching
from ._numbers import Whole, ends, word
from ._position import Lets, Rule, definitions
from ._sweep import Conditions, Each, template_parts

if TYPE_CHECKING:
    import pandas

_USUAL_LAST = 100_000
# The games that are handed out ahead of their results.
_AHEAD = 4096
_MOST_SHOWN = 20


class _Client(Protocol):
    def get_executor(self, *, pure: bool) -> Executor: ...


@dataclass(frozen=True)
class SurveyRow:
    """One rule's result, with the fields of a survey's file."""

    rule: str
    status: Literal["proved", "observed", "unknown", "failed"]
    preperiod: int | None
    period: int | None
    saltus: int | None
    computed_to: int | None
    theorem: str | None
    stopped_by: str | None
    largest: int | None
    largest_at: int | None
    mask: int | None
    parity: int | None
    rare_count: int | None
    last_rare: int | None
    crc32: int | None
    error: str | None
    to: int | None
    time_limit: float | None

    @classmethod
    def _of(cls, line: str) -> SurveyRow:
        row = json.loads(line)
        row.update({name: row[name] and _core.read_number(row[name]) for name in ("preperiod", "period", "saltus")})
        return cls(**{field.name: row[field.name] for field in dataclasses.fields(cls)})


class Survey(Sequence[SurveyRow]):
    """A result for each rule. `survey["0.77"]` looks one up."""

    def __init__(self, rows: Iterable[SurveyRow]) -> None:
        self._rows = tuple(rows)
        self._by_rule = {row.rule: row for row in self._rows}

    @overload
    def __getitem__(self, key: int | str | Rule) -> SurveyRow: ...
    @overload
    def __getitem__(self, key: slice) -> Survey: ...
    def __getitem__(self, key: int | str | Rule | slice) -> SurveyRow | Survey:
        if isinstance(key, str | Rule):
            return self._by_rule.get(str(key)) or self._by_rule[str(Rule(key))]
        return Survey(self._rows[key]) if isinstance(key, slice) else self._rows[key]

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return self._rows == other._rows if isinstance(other, Survey) else NotImplemented

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each rule. Missing numbers are `pandas.NA`, so that none becomes a float."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError("a DataFrame needs pandas: pip install pandas") from error

        def column(field: dataclasses.Field[object]) -> pandas.Series:
            cells = [getattr(row, field.name) for row in self._rows]
            if field.type == "int | None":
                return pandas.Series(cells, dtype="Int64" if max(filter(None, cells), default=0) < 2**63 else "object")
            return pandas.Series(cells, dtype="Float64" if field.type == "float | None" else "string")

        return pandas.DataFrame({field.name: column(field) for field in dataclasses.fields(SurveyRow)})

    def _counts(self) -> str:
        counts = Counter(row.status for row in self._rows).most_common()
        return ", ".join([_html.plural(len(self), "rule"), *(f"{count} {status}" for status, count in counts)])

    def __repr__(self) -> str:
        return f"<Survey of {self._counts()}>"

    def _repr_html_(self) -> str:
        names = ["rule", "status", "preperiod", "period", "largest", "computed_to"]
        cells = ([getattr(row, name) for name in names] for row in self._rows[:_MOST_SHOWN])
        rows = [["" if cell is None else _html.text(cell) for cell in row] for row in cells]
        rest = f"<p>These are the first {_MOST_SHOWN}.</p>" if len(self) > _MOST_SHOWN else ""
        return _html.block(f"<p><strong>{self._counts()}.</strong></p>", _html.table(names, rows, "right"), rest)


def load_survey(*paths: str | os.PathLike[str]) -> Survey:
    """Reads the files of one survey or of its shards, even while they are being written."""
    return Survey(SurveyRow._of(line) for line in _core.read_survey(list(paths)))


class _StoppedError(Exception):
    pass


def _compute(rule: str, to: int | None, limits: Limits, stop: threading.Event | None = None) -> str:
    def look(_done: int, _total: int | None) -> None:
        if stop and stop.is_set():
            raise _StoppedError

    with job(limits, look if stop else False) as work:
        return _core.survey_row(work, rule, to)


def _as_they_end(
    executor: Executor, task: Callable[[str], str], rules: Iterable[str]
) -> Iterator[tuple[str, Future[str]]]:
    """Whatever has not ended when this is closed is cancelled."""
    ended: queue.SimpleQueue[Future[str]] = queue.SimpleQueue()
    running: dict[Future[str], str] = {}

    def next_ended() -> tuple[str, Future[str]]:
        while True:
            try:
                # On Windows, Ctrl-C cannot end a wait.
                future = ended.get(timeout=0.5)
            except queue.Empty:
                continue
            return running.pop(future), future

    try:
        for rule in rules:
            future = executor.submit(task, rule)
            running[future] = rule
            future.add_done_callback(ended.put)
            while len(running) >= _AHEAD or not ended.empty():
                yield next_ended()
        while running:
            yield next_ended()
    finally:
        for future in running:
            future.cancel()


def _cores() -> int:
    """Those that this process may use, which under a scheduler are fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _family(rules: str | Iterable[str | Rule], amounts: range | None) -> list[str]:
    if not isinstance(rules, str):
        if amounts is not None:
            raise InputError("amounts are for the `?` of a pattern, and this is a list of rules")
        return [str(rule) for rule in rules]
    try:
        if amounts is None:
            return _core.family(rules, None)
        least, most = ends(amounts, "amounts")
        return _core.family(rules, (word(least, "amounts"), word(most, "amounts")))
    except GrundyError as error:
        for flag, argument in [("--in 1..20", "amounts=range(1, 21)"), ("after --in: ", ""), ("--in", "amounts")]:
            error.message, error.hint = (
                error.message.replace(flag, argument),
                (error.hint or "").replace(flag, argument),
            )
        raise


def survey(
    rules: str | Iterable[str | Rule],
    to: Whole | None = None,
    *,
    amounts: range | None = None,
    each: Each | None = None,
    where: Conditions = None,
    output: str | os.PathLike[str] | None = None,
    client: _Client | None = None,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
) -> Survey:
    """Looks for the period of each rule, in heaps 0 to `to`: 100,000 unless that or a time limit is given.

    `rules` is a pattern such as "0.???" or "take ?,?,?", where each `?` of a set is one of `amounts`, or a list.
    With `each` and `where` it is a template, as for `sweep`.
    `output` is a file as the command writes it: each result is added as it comes, and those that it has are skipped.
    With a `distributed.Client` the games run on its cluster, and otherwise on local threads. The time and the memory
    of `limits` are for each game. A rule that fails gets a row, and the others go on.

    >>> survey("0.?7", 1000)["0.77"].period
    12
    """
    limits = Limits() if limits is None else limits
    seconds = None if limits.time is None else float(limits.time)
    last = min(word(to, "to"), 2**53 - 1) if to is not None else _USUAL_LAST if seconds is None else None
    # Each rule's line, or None while it has none.
    lines: dict[str, str | None] = {}
    lets = definitions(let)
    if each is None and where is None:
        texts = _family(rules, amounts)
    elif isinstance(rules, str) and amounts is None:
        texts = _core.template_family(template_parts(rules, each or {}, where), lets)
    else:
        raise InputError("each and where are for a template, without amounts", hint='as in survey("take 1,$k", each=…)')
    for text in texts:
        try:
            lines[_core.read_rule(text, lets)[0]] = None
        except GrundyError as error:
            fault = f"{error.message} ({error.hint})" if error.hint else error.message
            lines[text] = _core.survey_failure(text, True, fault, last, seconds)
    if isinstance(rules, str) and not rules.startswith("file ") and None not in lines.values():
        Rule(next(iter(lines), rules), let=let)

    with ExitStack() as stack:
        file = None if output is None else stack.enter_context(closing(_core.SurveyFile(output)))
        for rule, line in lines.items():
            if file and line:
                file.add(line)
            elif file:
                lines[rule] = file.settled(rule, last, seconds)
        waiting = [rule for rule, line in lines.items() if line is None]
        task = partial(_compute, to=last, limits=dataclasses.replace(limits, threads=1))
        if client is None:
            stop = threading.Event()
            threads = _cores() if limits.threads is None else min(word(limits.threads, "threads"), 1024)
            executor: Executor = stack.enter_context(ThreadPoolExecutor(threads))
            stack.callback(stop.set)
            task = partial(task, stop=stop)
        else:
            executor = client.get_executor(pure=False)
        watcher = stack.enter_context(watching(progress))
        results = _as_they_end(executor, task, waiting)
        stack.callback(results.close)  # type: ignore[attr-defined]
        for done, (rule, future) in enumerate(results, len(lines) - len(waiting) + 1):
            # Such as a game that has killed several workers. A cluster that has closed cancels, which is raised.
            failure = future.exception()
            fault = f"{type(failure).__name__}: {failure}"
            line = _core.survey_failure(rule, False, fault, last, seconds) if failure else future.result()
            lines[rule] = line
            if file:
                file.add(line)
            if watcher:
                watcher(done, len(lines))
    return Survey(SurveyRow._of(line) for line in lines.values() if line)
