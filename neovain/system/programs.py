"""Find a program on PATH. `shutil.which` is slower to import, and looks in relative folders."""

import os
import sys


def program_name(name: str) -> str:
    return f"{name}.exe" if sys.platform == "win32" else name


def on_path(name: str) -> str | None:
    folders = os.environ.get("PATH", "").split(os.pathsep)
    programs = (os.path.join(folder, program_name(name)) for folder in folders)
    return next(filter(can_run, programs), None)


def can_run(program: str) -> bool:
    """A relative path never counts: it would let the project being edited supply the program."""
    return os.path.isabs(program) and os.access(program, os.X_OK) and os.path.isfile(program)
