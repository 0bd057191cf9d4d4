"""What steps leave beside their changes to the drafts."""

from neovain.edits.steps.step import Step
from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import quote
from neovain.references.refactored import Refactored

_MOST_WARNINGS = 8
_MOST_PRINTED_LINES = 2000


class StepOutput:
    """The cursor, the printed lines and the warnings so far."""

    def __init__(self) -> None:
        self.cursor = 1
        self.printed: list[str] = []
        self.files_read: list[str] = []
        self.refactored = Refactored()
        self.errors: list[Diagnostic] = []
        self.skipped: list[Diagnostic] = []
        self._warnings: list[Diagnostic] = []
        self._idle: list[Diagnostic] = []

    def add(self, step: Step, warning: Diagnostic) -> None:
        self._warnings.append(warning._replace(message=f"step {step.number}: {warning.message}"))

    def add_idle(self, step: Step) -> None:
        cause = "had no effect (incomplete or invalid command?)"
        message = f"step {step.number} {quote(step.source)} {cause}"
        self._idle.append(Diagnostic("warning", "no_effect", message))

    def diagnostics(self) -> list[Diagnostic]:
        warnings = _at_most(self._warnings, "warnings about steps")
        return self.errors + warnings + self.skipped + _at_most(self._idle, "steps had no effect")

    def text(self) -> str:
        lines, more = self.printed, len(self.printed) - _MOST_PRINTED_LINES
        if more > 1:
            lines = [*lines[:_MOST_PRINTED_LINES], f"{more} more printed lines"]
        return "".join(line + "\n" for line in lines)


def _at_most(warnings: list[Diagnostic], noun: str) -> list[Diagnostic]:
    shown, rest = warnings[:_MOST_WARNINGS], warnings[_MOST_WARNINGS:]
    if len(rest) < 2:
        return warnings
    return [*shown, Diagnostic("warning", rest[0].code, f"{len(rest)} more {noun}")]
