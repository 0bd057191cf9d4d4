"""Put a folder on PATH with one marked line in the shell's start-up file."""

import os
import shlex
import sys
from pathlib import Path

_MARK = b" # added by neovain's installer\n"


def add(folder: Path) -> str:
    """Put `folder` on PATH, and return where that is recorded."""
    shell, files = os.path.basename(os.environ.get("SHELL", "")), _start_up_files()
    file, quoted = files.get(shell, files["sh"]), shlex.quote(str(folder))
    line = f"set -gx PATH {quoted} $PATH" if shell == "fish" else f'export PATH={quoted}:"$PATH"'
    text = file.read_bytes() if file.exists() else b""
    if _MARK not in text:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab") as stream:
            if text and not text.endswith(b"\n"):
                stream.write(b"\n")
            stream.write(os.fsencode(line) + _MARK)
    return str(file)


def remove() -> None:
    """Undo `add`."""
    for file in _start_up_files().values():
        if file.is_file() and _MARK in (text := file.read_bytes()):
            lines = text.splitlines(keepends=True)
            file.write_bytes(b"".join(line for line in lines if not line.endswith(_MARK)))


def _start_up_files() -> dict[str, Path]:
    home = Path.home()
    # macOS starts login shells, which read only the first of these that exists.
    logins = [home / ".bash_profile", home / ".bash_login"]
    login = next(filter(Path.exists, logins), home / ".profile")
    return {
        "sh": home / ".profile",
        "bash": login if sys.platform == "darwin" else home / ".bashrc",
        "zsh": Path(os.environ.get("ZDOTDIR") or home, ".zshrc"),
        "fish": Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "fish/config.fish"),
    }
