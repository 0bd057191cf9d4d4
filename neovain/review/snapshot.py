"""How a folder's files were when a run began, so that any later change shows, whoever made it."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from neovain.messages.errors import NeovainError
from neovain.review import files
from neovain.store.entry import FileChange
from neovain.store.folders import REPOSITORY, contents
from neovain.store.kinds import BINARY

MOST_FILES = 20_000
MOST_BYTES = 128 * 2**20
LARGEST_FILE = 4 * 2**20

FileStamp = tuple[int, int]
"""A file's size, and its time in nanoseconds."""


class _Original(NamedTuple):
    stamp: FileStamp | None
    data: bytes | None
    mode: int | None = None


class FolderSnapshot:
    """The first content of a folder's files, under the title of the agent that works there."""

    def __init__(self, title: str, folder: Path) -> None:
        self.title, self.folder = title, folder
        self.is_partial = False
        """Some files were too many or too large to keep, so they are not followed."""
        self._originals: dict[str, _Original] = {}
        self._ignored: set[str] = set()
        self._knows_every_name = False

    def scan(self) -> None:
        """Without this, only the files given to `remember` are followed."""
        paths, room = self._paths(), MOST_BYTES
        self._knows_every_name = len(paths) < MOST_FILES
        for path in paths:
            size = (_stamp(path) or (0, 0))[0]
            if size <= min(room, LARGEST_FILE):
                room -= size
                self._keep(path)
            else:
                self._ignored.add(path)
        self.is_partial = bool(self._ignored) or not self._knows_every_name

    def remember(self, file: FileChange) -> None:
        """Follow a file that is about to change, even one that the scan passed over."""
        self._ignored.discard(file.path)
        self._originals.setdefault(file.path, _Original(None, file.before, file.old_mode))

    def ignore(self, path: str) -> None:
        self._ignored.add(path)

    def note_user_save(self, path: str, earlier: FileStamp | None) -> None:
        """The user saved a file. If it was untouched until then, that is its new original."""
        if earlier == self._originals.get(path, _Original(None, None)).stamp:
            self._keep(path)

    def changes(self) -> list[FileChange]:
        found = []
        paths = {*self._originals, *(self._paths() if self._knows_every_name else ())}
        for path in sorted(paths - self._ignored):
            original = self._originals.get(path, _Original(None, None))
            if original.stamp and original.stamp == _stamp(path):
                continue
            with suppress(OSError, NeovainError):
                if (now := files.read(path)) != original.data:
                    change = files.change(path, original.data, now)
                    found.append(change._replace(old_mode=original.mode))
        return found

    def _keep(self, path: str) -> None:
        try:
            mode = os.stat(path).st_mode & 0o777
            self._originals[path] = _Original(_stamp(path), files.read(path), mode)
        except OSError:
            self._ignored.add(path)

    def _paths(self) -> list[str]:
        """Lock and generated files too: their changes should show like any other."""
        found = contents(".", str(self.folder))
        paths = (each.path for each in found if each.skipped not in (BINARY, REPOSITORY))
        return list(islice(paths, MOST_FILES))


def _stamp(path: str) -> FileStamp | None:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_size, status.st_mtime_ns
    return None
