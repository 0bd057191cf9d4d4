"""The lines of a patch, read from the top."""

import re

from neovain.messages.errors import UsageError
from neovain.messages.wording import quote
from neovain.text import BOM
from neovain.text.lines import indent_of

_FIRST_HEADER = re.compile(
    r"^(?:diff --git |\+\+\+ |\*\*\* Begin Patch|<{7} SEARCH).*", re.MULTILINE
)


class PatchLines:
    """A cursor over the lines of a patch."""

    def __init__(self, patch: str) -> None:
        patch = patch.removeprefix(BOM)
        # No diff program ends a header in CRLF, so these were added on the way here.
        if (header := _FIRST_HEADER.search(patch)) and header[0].endswith("\r"):
            patch = patch.replace("\r\n", "\n").removesuffix("\r")
        self._lines = patch.removesuffix("\n").split("\n")
        self.ends_mid_line = not patch.endswith("\n")
        self.index = 0
        self.counts_were_right: bool | None = None
        """Whether every hunk so far had the counts that it stated. None before the first."""

    def __bool__(self) -> bool:
        return self.index < len(self._lines)

    @property
    def left(self) -> int:
        return len(self._lines) - self.index

    def peek(self, ahead: int = 0) -> str:
        index = self.index + ahead
        return self._lines[index] if index < len(self._lines) else ""

    def take(self) -> str:
        self.index += 1
        return self.peek(-1)

    def dedent_fenced(self, fence: str) -> None:
        """A fence in a list is indented, and so is all that it holds."""
        indent = indent_of(self.peek())
        for index in range(self.index + 1, len(self._lines)) if indent else ():
            line = self._lines[index]
            if line.strip() and not line.startswith(indent):
                return
            self._lines[index] = line[len(indent) :]
            if self._lines[index].startswith(fence):
                return

    def fault(
        self, problem: str, *hints: str, at: int | None = None, kind: str = "bad_patch"
    ) -> UsageError:
        """Blame the next line, or the one at the index `at`."""
        index = min(self.index if at is None else at, len(self._lines) - 1)
        line = quote(self._lines[index])
        return UsageError(kind, f"patch line {index + 1} {line}: {problem}", *hints)

    def not_added(self, at: int | None = None) -> UsageError:
        return self.fault("each line of a new file starts with +", at=at)

    def unsigned(self) -> UsageError:
        return self.fault("each line of a hunk starts with a space, - or +")
