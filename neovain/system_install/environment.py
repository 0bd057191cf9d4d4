"""A virtual environment for each install. It cannot be moved, so it is built where it stays."""

import os
import subprocess
import sys
from pathlib import Path

from neovain.messages.errors import UsageError
from neovain.system_install import launcher

_PYTHON = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
# These would make pip count other packages as installed, or put files somewhere else.
_MISLEADING = ("PYTHONPATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX", "PIP_PREFIX", "PIP_TARGET")


def build(source: str, home: Path) -> Path:
    """Install `source` in a new folder under `home`, and return its program."""
    folder = home / os.urandom(4).hex()
    python = folder / _PYTHON
    run("making a virtual environment", sys.executable, "-Im", "venv", folder)
    pip = ["-Im", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check"]
    run("installing packages", python, *pip, "--no-user", "--compile", source)
    return python.with_name(launcher.NAME)


def run(doing: str, *command: str | Path, proof: str | None = None) -> str:
    """Give its output. With `proof`, it succeeds by printing that line, whatever its exit code."""
    print(f"  {doing}", flush=True)
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env={name: value for name, value in os.environ.items() if name not in _MISLEADING},
        errors="replace",
    )
    succeeded = proof in done.stdout.splitlines() if proof else done.returncode == 0
    if not succeeded:
        message = f"{doing} failed:\n{done.stdout.strip()}"
        raise UsageError("install_failed", message, "any earlier install is unchanged")
    return done.stdout
