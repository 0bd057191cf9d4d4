"""Folders outside the project, for the programs that look at its drafts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from neovain import system
from neovain.messages.errors import EditFailed
from neovain.store import journal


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
    folder = os.path.join(cache_folder("scratch"), os.urandom(8).hex())
    os.mkdir(folder)
    try:
        yield folder
    finally:
        _remove(folder)


def _remove(folder: str) -> None:
    with suppress(OSError):
        for entry in [*os.scandir(folder)]:
            if system.is_real_folder(entry):
                _remove(entry.path)
            else:
                os.remove(entry)
        os.rmdir(folder)
