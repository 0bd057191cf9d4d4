"""Errors meant for users. Each has a stable `kind`, a message and hints on what to do next."""

from collections.abc import Sequence

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import quote


class NeovainError(Exception):
    """Nothing was written."""

    def __init__(self, kind: str, message: str, *hints: str) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.hints = list(hints)

    def __str__(self) -> str:
        return "\n".join([self.message, *self.hints])

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.kind, self.message), self.__dict__

    def as_dict(self) -> dict[str, object]:
        return dict(self.__dict__)


class UsageError(NeovainError):
    """The request or the machine's set-up is at fault."""


class EditFailed(NeovainError):
    """The transaction was rolled back.

    `step_number` (from 1), `step` and `cursor` (a line) are set where one step is to blame.
    """

    step_number: int | None = None
    step: str | None = None
    cursor: int | None = None
    diagnostics: Sequence[Diagnostic] = ()
    """Set where the check stage stopped the edit."""

    def as_dict(self) -> dict[str, object]:
        listed = {"diagnostics": [each.as_dict() for each in self.diagnostics]}
        return super().as_dict() | (listed if self.diagnostics else {})

    def at(self, step_number: int, step: str, cursor: int | None = None) -> "EditFailed":
        self.step_number, self.step, self.cursor = step_number, step, cursor
        return self

    def __str__(self) -> str:
        if self.step is None:
            return "\n".join([f"{self.message}; file unchanged", *self.hints])
        headline = f"FAILED at step {self.step_number} {quote(self.step)}: {self.message}"
        where = f"cursor was on line {self.cursor}; " if self.cursor else ""
        return "\n".join([headline, *self.hints, f"{where}file unchanged"])


class NoMatch(EditFailed):
    """A pattern found nothing. Hints take the text and Neovim to work out, and are added later."""

    pattern: str

    @classmethod
    def of(cls, message: str, pattern: str, *hints: str) -> "NoMatch":
        failure = cls("no_match", message, *hints)
        failure.pattern = pattern
        return failure
