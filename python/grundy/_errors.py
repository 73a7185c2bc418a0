"""The core's errors and notes, as exceptions and warnings."""

import re
import sys
import warnings
from collections.abc import Iterable

# Characters of context on each side of a pointer.
_CONTEXT = 30
_REMEDIES = {
    "memory": "raise the limit with Limits(memory=BYTES)",
    "time": "go further with Limits(time=SECONDS)",
}
# The library's hints name the command's flags. Each pattern is replaced by the argument that does the same here.
_ARGUMENTS = {
    r"--in (\w+)=(\d+\.\.\d+)": r'within={"\1": "\2"}',
    r"--in (\w+)=(\w+)": r'within={"\1": \2}',
    r"--in 1\.\.(\d+)": r"amounts=range(1, \1)",
    r"--antidiagonals=(\w+) --offset (\d+)": r'antidiagonals="\1", offset=\2',
    r"--(to|offset) (\d+)": r"\1=\2",
    r"--(misere|losing|antidiagonals)\b": r"\1=True",
    r"--in\b": "`within`",
    r"--(to|offset|where|let|assume|checkpoint)\b": r"`\1`",
}


def in_python_words(text: str) -> str:
    for flag, argument in _ARGUMENTS.items():
        text = re.sub(rf"(?<!\S){flag}", argument, text)
    return text


class GrundyError(Exception):
    """Why there is no answer.

    `kind` is "input", "size", "memory", "time" or "io". Where some text is at fault, it is `text[span[0]:span[1]]`.
    """

    def __init__(
        self,
        message: str,
        kind: str = "input",
        hint: str | None = None,
        text: str | None = None,
        span: tuple[int, int] | None = None,
    ) -> None:
        super().__init__(message)
        self.message, self.kind, self.hint, self.text, self.span = message, kind, hint, text, span

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.message, self.kind, self.hint, self.text, self.span)

    def __str__(self) -> str:
        lines = [self.message]
        if self.text is not None and self.span is not None:
            start, end = self.span
            before = self.text[:start] if start <= _CONTEXT else "…" + self.text[start - _CONTEXT : start]
            at, after = (
                piece if len(piece) <= _CONTEXT else piece[:_CONTEXT] + "…"
                for piece in (self.text[start:end], self.text[end:])
            )
            shown = "".join(c if c.isprintable() else " " for c in before + at + after)
            lines += [f"  {shown}", f"  {' ' * len(before)}{'^' * max(len(at), 1)}"]
        return "\n".join(lines + ([f"hint: {self.hint}"] if self.hint else []))


class InputError(GrundyError, ValueError):
    """Text that is not in the notation, an illegal move, or a rule that fails at some position."""


class LimitError(GrundyError):
    """A limit of size, memory or time was met. The message says what is known so far."""


class FileError(GrundyError, OSError):
    """A file could not be read or written, or was refused."""


class NotationWarning(UserWarning):
    """Text was valid, but may have been meant another way."""


class AssumptionWarning(UserWarning):
    """The answer rests on a law that was assumed, and that is not proved."""


def from_core(
    message: str, kind: str, hint: str | None, text: str | None, span: tuple[int, int] | None, estimate: str | None
) -> GrundyError:
    """The core calls this to make the exception that it raises. `estimate` says how long the work would take."""
    hint = ", or ".join(filter(None, [hint and in_python_words(hint), estimate or _REMEDIES.get(kind)])) or None
    return {"input": InputError, "io": FileError}.get(kind, LimitError)(message, kind, hint, text, span)


def warn(notes: Iterable[str], category: type[Warning] = NotationWarning) -> None:
    """Points each note at the first caller outside the package."""
    for note in notes:
        level, frame = 1, sys._getframe()
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(note, category, stacklevel=level)


def warn_unsaved(message: str) -> None:
    """The core calls this when it has an answer, but could not save its checkpoint."""
    warn([message], RuntimeWarning)
