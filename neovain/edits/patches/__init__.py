"""Turn patches, exact replacements and whole files into changes to drafts. Nothing here does I/O.

reader -> unified (headers), codex, search_replace -> files -> locate (search) -> rebuild
"""

from collections.abc import Mapping
from typing import Protocol

from neovain.edits.patches.operations import Replacement, Write
from neovain.text.drafts import Draft

__all__ = ["Operation", "Replacement", "Write", "parse_patch"]


class Operation(Protocol):
    """One change that `apply` can make."""

    @property
    def names(self) -> list[str]:
        """Every path that it reads or writes."""

    def apply(self, drafts: Mapping[str, Draft]) -> None:
        """Raises EditFailed."""


def parse_patch(patch: str, subfolder: str = "") -> list[Operation]:
    """Read diffs, Codex patches and SEARCH/REPLACE blocks among prose. Raises UsageError."""
    from neovain.edits.patches.reader import read_files

    return list(read_files(patch, subfolder))
