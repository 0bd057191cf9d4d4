"""What a call has to say beside its result. It stays data until it is printed."""

from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]


class Diagnostic(NamedTuple):
    """An error stops the edit, a warning stops it under `--strict`, and a note never does."""

    severity: Severity
    code: str
    """Stable, for programs; docs/output.md lists them."""
    message: str
    path: str | None = None
    line: int | None = None
    """From 1, in the edited file."""
