"""Folders outside the project, for the programs that look at its drafts."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from neovain import system
from neovain.messages.errors import EditFailed
from neovain.store import journal

_SECONDS_TO_LOCK = 60


def cache_folder(kind: str) -> str:
    """One that lasts. In an agent's sandbox, only the second place can be written to."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for place in (os.path.join(cache, "neovain"), system.temporary_folders()[0]):
        with suppress(OSError):
            if os.path.isabs(place) and os.access(folder := journal.ready(place, kind), os.W_OK):
                return folder
    raise EditFailed("server", "there is no folder for temporary files", "set TMPDIR to one")


@contextmanager
def scratch_folder() -> Iterator[str]:
    """An empty one, which is removed afterwards. `tempfile` and `shutil` take 10 ms to import."""
    parent = cache_folder("scratch")
    _sweep(parent)
    os.mkdir(folder := os.path.join(parent, os.urandom(8).hex()))
    try:
        with _locked(folder):
            yield folder
    finally:
        _remove(folder)


def _sweep(parent: str) -> None:
    """Remove what killed calls have left, which may hold copies of a project's files."""
    for entry in [*os.scandir(parent)]:
        with suppress(OSError):
            if time.time() - entry.stat().st_mtime > _SECONDS_TO_LOCK:
                with _locked(entry.path) as is_unused:
                    if is_unused:
                        _remove(entry.path)


@contextmanager
def _locked(folder: str) -> Iterator[bool]:
    descriptor = system.open_path(folder, os.O_RDONLY)
    try:
        yield system.try_lock(descriptor)
    finally:
        system.release(descriptor)


def _remove(folder: str) -> None:
    with suppress(OSError):
        for entry in [*os.scandir(folder)]:
            if system.is_real_folder(entry):
                _remove(entry.path)
            else:
                os.remove(entry)
        os.rmdir(folder)
