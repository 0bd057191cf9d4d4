"""Ask the Neovims on this machine for their versions, at the cost of a process each."""

import os
import re
import subprocess
from typing import NamedTuple

from neovain.nvim.find import MINIMUM, candidates


class InstalledNvim(NamedTuple):
    """A Neovim on this machine."""

    program: str
    version: tuple[int, ...]

    @property
    def series(self) -> str:
        return dotted(self.version[:2])

    def __str__(self) -> str:
        return f"Neovim {dotted(self.version)} at {self.program}"


def identify(program: str) -> InstalledNvim | None:
    """Return None unless `program` starts and says that it is Neovim."""
    try:
        answer = subprocess.run(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=os.environ | {"NVIM_LOG_FILE": os.devnull},
            timeout=10,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    banner = re.match(rb"NVIM v(\d+)\.(\d+)\.(\d+)", answer.stdout)
    return InstalledNvim(program, tuple(map(int, banner.groups()))) if banner else None


def first_usable() -> InstalledNvim | None:
    """Return the Neovim that an edit would use."""
    found = map(identify, candidates())
    return next((nvim for nvim in found if nvim and nvim.version >= MINIMUM), None)


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
