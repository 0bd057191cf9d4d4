"""What steps have to say while they run."""

from neovain.edits.steps.step import Step
from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import quote


class Output:
    """The printed lines and the diagnostics so far."""

    def __init__(self) -> None:
        self.printed: list[str] = []
        self.diagnostics: list[Diagnostic] = []

    def add(self, step: Step, diagnostic: Diagnostic) -> None:
        message = f"step {step.number}: {diagnostic.message}"
        self.diagnostics.append(diagnostic._replace(message=message))

    def add_idle(self, step: Step) -> None:
        cause = "had no effect (incomplete or invalid command?)"
        message = f"step {step.number} {quote(step.source)} {cause}"
        self.diagnostics.append(Diagnostic("warning", "no_effect", message))
