"""Questions that a variable can answer ahead."""

import os

from neovain.messages.errors import UsageError


class Question:
    """A yes-or-no question. `preset` is the variable's answer, or empty."""

    def __init__(self, variable: str) -> None:
        self.preset = os.environ.get(variable, "").lower()
        if self.preset not in ("", "yes", "no"):
            raise UsageError("bad_value", f'{variable} must be yes or no, not "{self.preset}"')

    def ask(self, text: str) -> bool:
        """With nobody to ask, the answer is no."""
        if self.preset or not (os.isatty(0) and os.isatty(1)):
            return self.preset == "yes"
        try:
            return input(f"{text} [Y/n] ").strip().lower() in ("", "y", "yes")
        except EOFError:
            return False
