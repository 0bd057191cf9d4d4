"""The `neovain` that hosts are told to run, and how a shell is told."""

import os
import re
import sys

from neovain.messages.errors import UsageError


def this_program() -> str:
    """A link on PATH is kept as it is, since it outlives an upgrade."""
    import shutil
    import sysconfig

    started = os.path.splitext(os.path.basename(sys.argv[0]))[0] == "neovain"
    beside = os.path.dirname(sys.argv[0]) if started else sysconfig.get_path("scripts")
    own, on_path = shutil.which("neovain", path=os.path.abspath(beside)), shutil.which("neovain")
    if own and not (on_path and os.path.samefile(own, on_path)):
        return os.path.abspath(own)
    if on_path:
        return os.path.abspath(on_path)
    raise UsageError("no_program", "cannot find the neovain command", "put it on PATH")


def shell_word(path: str) -> str:
    """Spell a path so that sh, cmd and PowerShell all run it.

    PowerShell takes a word that opens with a quote for a string, so only the names that need
    quotes get them: C:/"Program Files"/neovain.exe.
    """
    return "/".join(map(_quoted, path.replace(os.sep, "/").split("/")))


def _quoted(name: str) -> str:
    if re.fullmatch(r"[\w.:+-]*", name):
        return name
    if not re.search(r'[$`"\\%\n]', name):
        return f'"{name}"'
    if sys.platform != "win32" and "'" not in name:  # there is no cmd to suit
        return f"'{name}'"
    message = f"neovain is installed under {name!r}, which not every shell can spell"
    raise UsageError("no_program", message, "install it in a folder with a plainer name")
