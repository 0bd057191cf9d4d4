"""Whether an install still holds."""

import subprocess
from functools import cache

from neovain.hosts import NAMES, host_named
from neovain.hosts.install import records
from neovain.hosts.install.records import Install
from neovain.hosts.install.writing import install
from neovain.messages.errors import NeovainError


def installs() -> list[Install]:
    """Not those of a project that is gone, nor of a host that only a later release knows."""
    return [
        each
        for each in records.read().installs
        if each.host in NAMES and (not each.place.is_project or each.place.folder.is_dir())
    ]


def problems(installed: Install) -> list[str]:
    program = installed.place.program
    found = [] if _runs(program) else [f"{program} does not run"]
    try:
        changes = install(host_named(installed.host), installed.place, dry_run=True)
    except NeovainError as error:
        return [*found, error.message]
    except OSError as error:
        return [*found, str(error)]
    return found + [
        f"{change.path} is {'missing' if change.old is None else 'not up to date'}"
        for change in changes
    ]


@cache
def _runs(program: str) -> bool:
    try:
        done = subprocess.run([program, "--version"], input=b"", capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0 and done.stdout.startswith(b"neovain ")
