"""Checks certificates."""

import os
from dataclasses import dataclass

from . import _core
from ._errors import InputError
from ._job import Limits, Progress, job


@dataclass(frozen=True)
class Verdict:
    """Whether a certificate is `valid`, with what it proves or why it is refused. It is true if it is valid."""

    valid: bool
    reason: str

    def __bool__(self) -> bool:
        return self.valid


def verify(certificate: str | os.PathLike[str], *, limits: Limits | None = None, progress: Progress = False) -> Verdict:
    """Checks the certificate of a period or of a misère quotient, given as its JSON or as the `Path` of its file.

    >>> import grundy
    >>> verify(grundy.period("kayles").certificate()).valid
    True
    """
    if not isinstance(certificate, str | os.PathLike):
        hint = ": a period that is not proved has none" if certificate is None else ""
        raise TypeError(f"a certificate is JSON text or a Path, and not {type(certificate).__name__}{hint}")
    if isinstance(certificate, str) and "{" not in certificate:
        raise InputError("this text is not a certificate's JSON", hint="for a file, pass pathlib.Path(name)")
    with job(limits, progress) as work:
        return Verdict(*_core.verify(work, os.fspath(certificate), isinstance(certificate, os.PathLike)))
