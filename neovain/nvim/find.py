"""Where to look for Neovim.

It does without platformdirs, which takes longer to import than Neovim takes to start.
"""

import os
import sys
from collections.abc import Iterator

from neovain.system.programs import can_run, on_path, program_name

MINIMUM = (0, 9)


def candidates() -> Iterator[str]:
    """Yield the programs to try, best first. None has been run, so any may be too old."""
    if chosen := os.environ.get("NEOVAIN_NVIM"):
        yield chosen
        return
    if found := on_path("nvim"):
        yield found
    if can_run(private := program_in(private_folder())):
        yield private


def private_folder() -> str:
    """Return the folder that holds neovain's own copy of Neovim, once that is fetched."""
    return os.path.join(_data_folder(), "neovain", "nvim")


def program_in(folder: str) -> str:
    return os.path.join(folder, "bin", program_name("nvim"))


def _data_folder() -> str:
    if sys.platform == "win32":
        variable, default = "LOCALAPPDATA", "~/AppData/Local"
    elif sys.platform == "darwin":
        variable, default = "XDG_DATA_HOME", "~/Library/Application Support"
    else:
        variable, default = "XDG_DATA_HOME", "~/.local/share"
    folder = os.environ.get(variable, "")
    return folder if os.path.isabs(folder) else os.path.expanduser(default)
