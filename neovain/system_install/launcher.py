"""The `neovain` on PATH: the environment's own program, with no wrapper to slow its start.

On Unix it is a symlink. On Windows, where those need a privilege, it is a copy, which works
because pip writes the path of the environment's Python into the program.
"""

import os
import shutil
import sys
from pathlib import Path

NAME = "neovain.exe" if sys.platform == "win32" else "neovain"


def point(command: Path, program: Path) -> None:
    """Make `command` run `program`, in one rename."""
    command.parent.mkdir(parents=True, exist_ok=True)
    staged = command.with_name(f".{command.name}.new")
    staged.unlink(missing_ok=True)
    try:
        if sys.platform == "win32":
            shutil.copyfile(program, staged)
        else:
            staged.symlink_to(program)
        staged.replace(command)
    finally:
        staged.unlink(missing_ok=True)


def leads_into(command: Path, folder: Path) -> bool:
    """Tell whether `command` runs a program inside `folder`."""
    if sys.platform == "win32":
        spellings = (os.fsencode(os.path.join(each, "")) for each in (folder, folder.resolve()))
        return command.is_file() and any(each in command.read_bytes() for each in spellings)
    return command.is_symlink() and command.readlink().is_relative_to(folder)
