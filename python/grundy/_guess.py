"""The law of a game's values or of its P-positions: guessed, or assumed."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from . import _core, _html
from ._errors import AssumptionWarning, InputError, warn
from ._job import Limits, Progress, job
from ._numbers import Whole, whole
from ._position import Lets, Position, Rule, definitions
from ._region import Within, bounds, end, scope
from ._sweep import Each, template_parts

# Where a family in `$n` ends, unless time runs out first.
_LAST_OF_A_FAMILY = 4096
_LONGEST_FORMULA = 4000


@dataclass(frozen=True)
class Law:
    """A `formula`, which `str` gives too, with the same in `words`, and as the source of a function in two languages.

    It was fitted to the positions up to `fitted_to`, and has no miss up to `checked_to`. `spot_checked_to` is about the
    largest position at which it was seen to agree with the moves, if that is far beyond.
    """

    formula: str
    words: str
    fitted_to: int
    checked_to: int
    spot_checked_to: int | None
    python: str = field(repr=False)
    cpp: str = field(repr=False)

    def __str__(self) -> str:
        return self.formula


@dataclass(frozen=True)
class Guess:
    """The `laws` that were found, the simplest first. It is true if there is one.

    `status` is "observed", or "proved" where a theorem proves a period, or "unknown". `evidence` says in words how far
    the first law was checked, or else what was `tried`. Without a law, `views` has tables of text to look at, by title.
    """

    game: str
    misere: bool
    asked: Literal["values", "losing"]
    variables: tuple[str, ...]
    status: Literal["proved", "observed", "unknown"]
    laws: tuple[Law, ...]
    evidence: str
    computed_to: int
    theorem: str | None
    tried: tuple[str, ...]
    notes: tuple[str, ...]
    views: dict[str, dict[str, str]] = field(hash=False)
    stopped_by: str | None
    _found: _core.Guessed | None = field(compare=False, repr=False)

    def __bool__(self) -> bool:
        return bool(self.laws)

    @property
    def law(self) -> Law:
        """The simplest law. It is an error if there is none."""
        if not self.laws:
            raise InputError(f"no law was found for {self.game}")
        return self.laws[0]

    def predict(self, *position: Whole | tuple[Whole, ...], limits: Limits | None = None) -> int | str:
        """What the simplest law says of one position of any size: its value, or "P" or "N"."""
        law = self.law
        if self._found is None:
            raise InputError("a guess from a pickle cannot predict", hint=f"solve with assume={law.formula!r}")
        numbers = [number for item in position for number in (item if isinstance(item, tuple) else [item])]
        with job(limits) as work:
            predicted = self._found.predict(work, [whole(number, "a coordinate") for number in numbers])
        assert predicted is not None
        return predicted

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_found": None}

    def _equation(self, law: Law) -> str:
        return f"{'P' if self.asked == 'losing' else 'G'}({','.join(self.variables)}) = {law}"

    def _subject(self) -> str:
        return f"the {'P-positions' if self.asked == 'losing' else 'values'}{' in misère play' if self.misere else ''}"

    def __repr__(self) -> str:
        if not self.laws:
            return f"<{self.game}. No law found for {self._subject()}>"
        return f"<{self.game}. {self._equation(self.law)}: {self.status}>"

    def _repr_html_(self) -> str:
        def paragraph(text: str) -> str:
            return f"<p>{_html.text(text, _LONGEST_FORMULA)}</p>"

        def formula(law: Law) -> str:
            return f"<p><code>{_html.text(self._equation(law), _LONGEST_FORMULA)}</code></p>"

        verdict = f"A law for {self._subject()}: {self.status}" if self else f"No law found for {self._subject()}"
        pieces = [f"<p>{_html.code(self.game)}</p>", f"<p><strong>{verdict}.</strong></p>"]
        if self:
            pieces += [paragraph(self.law.words), formula(self.law)]
        pieces += [paragraph(self.evidence), *(paragraph(f"Note: {note}.") for note in self.notes)]
        if len(self.laws) > 1:
            pieces += [paragraph("The same table also fits:"), *map(formula, self.laws[1:])]
        for title, rows in self.views.items():
            cells = [[_html.text(label), _html.code(row)] for label, row in rows.items()]
            pieces.append(_html.table(["", _html.text(title)], cells))
        return _html.block(*pieces)


def guess(
    rule: str | Rule,
    to: Whole | None = None,
    *,
    losing: bool = False,
    misere: bool = False,
    within: Within = None,
    where: str | None = None,
    each: Each | None = None,
    let: Lets = None,
    limits: Limits | None = None,
    progress: Progress = False,
) -> Guess:
    """Looks for the law of a rule's values, for up to 30 seconds. With `losing` or `misere`, of its P-positions.

    The table goes to `to`, or as far as is quick. `within` and `where` are as for `values`. In place of a rule there
    may be a family of positions, such as "nim $n $(2*n) $(3*n)", and `each` gives its names their values as for `sweep`.

    `solve`, `values`, `losing` and `count` take the result, or a formula of your own, as `assume`. They check it
    against a table, raise `InputError` if it is wrong, and otherwise answer by it at any size.

    >>> found = guess("take 1..n/3", 5000)
    >>> found
    <take 1..n/3. G(n) = n/3 if n%3==0 else G(2*n/3): observed>
    >>> found.predict(10**12)
    222222222222
    """
    last = None if to is None else end(to, "to")
    with job(limits, progress, misere) as work:
        if isinstance(rule, str) and (each is not None or "$" in rule):
            if within is not None or (each is not None and last is not None):
                raise TypeError("a family takes its numbers from `each`")
            usual = {"n": range(1, 1 + (_LAST_OF_A_FAMILY if last is None else last))}
            template = template_parts(rule, each or usual, where)
            name, found = rule, _core.guess_family(work, template, definitions(let), bool(losing))
        else:
            game = Rule(rule, let=let)
            name, found = str(game), _core.guess(work, scope(game, bounds(within), where, let), last, bool(losing))
    fields = json.loads(found.verdict())
    laws = zip(fields["laws"], found.functions(), strict=True)
    fields["laws"] = tuple(Law(**law, python=python, cpp=cpp) for law, (python, cpp) in laws)
    fields["views"] = {view["title"]: dict(view["rows"]) for view in fields["views"]}
    for key in ("variables", "tried", "notes"):
        fields[key] = tuple(fields[key])
    return Guess(name, bool(misere), **fields, _found=found)


AnyLaw: TypeAlias = str | Law | Guess | None


def _checked(work: _core.Job, asked: _core.Scope, ends: tuple[int, int], law: AnyLaw) -> tuple[_core.Scope, str]:
    """The scope with its values from the law, and the note that says so."""
    if not isinstance(law, str | Law | Guess):
        raise TypeError(f'assume must be a guess, or a formula such as "n%3", and not {type(law).__name__}')
    assumed, (*remarks, note) = _core.assuming(work, asked, ends, str(law.law if isinstance(law, Guess) else law))
    warn(remarks)
    return assumed, note


def assuming(work: _core.Job, asked: _core.Scope, ends: tuple[int, int], law: AnyLaw) -> _core.Scope:
    """For a question on a range. A list has no room to say that it rests on a law, so a warning does."""
    if law is None:
        return asked
    assumed, note = _checked(work, asked, ends, law)
    warn([note], AssumptionWarning)
    return assumed


def assuming_at(work: _core.Job, position: Position, law: AnyLaw, let: Lets) -> tuple[_core.Scope | None, str | None]:
    """The same for one position, with the note for its answer."""
    if law is None:
        return None, None
    return _checked(work, _core.Scope(_core.rule_for_law(position._inner), definitions(let), [], None), (0, 0), law)
