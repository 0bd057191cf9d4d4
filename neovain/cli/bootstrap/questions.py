"""Questions that a variable can answer ahead."""

import os

from neovain.errors import UsageError


class Question:
    def __init__(self, variable: str) -> None:
        self._answer = os.environ.get(variable, "").lower()
        if self._answer not in ("", "yes", "no"):
            raise UsageError("bad_value", f'{variable} must be yes or no, not "{self._answer}"')

    def ask(self, text: str) -> bool:
        """With nobody to ask, the answer is no."""
        if self._answer or not (os.isatty(0) and os.isatty(1)):
            return self._answer == "yes"
        try:
            return input(f"{text} [Y/n] ").strip().lower() in ("", "y", "yes")
        except EOFError:
            return False
