"""Read a project's files without locking them, each once in a call."""

import codecs
import errno
import os
from itertools import islice

from neovain import system
from neovain.messages.errors import UsageError
from neovain.store.lock import read_all
from neovain.store.paths import check_size
from neovain.store.projects import is_too_wide

MAX_PROJECT_FILES = 200_000

INSTALLED = frozenset(("node_modules", "site-packages", "dist-packages", "__pycache__"))
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# Git also lists what was deleted, symlinks and submodules.
_NO_FILE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.EISDIR, errno.ENXIO)


class Disk:
    """Remembers what it has read, so that one call sees one state of each file."""

    def __init__(self) -> None:
        self._data: dict[str, bytes | None] = {}
        self._listings: dict[str, list[str]] = {}

    def listing(self, root: str) -> list[str]:
        """The real paths of a project's own files."""
        if root not in self._listings:
            self._listings[root] = _listing(root)
        return self._listings[root]

    def read(self, path: str) -> bytes | None:
        """None for anything but a regular file. Raises OSError."""
        if path not in self._data:
            self._data[path] = _read(path)
        return self._data[path]

    def may_hold(self, path: str, text: bytes) -> bool:
        """False only if the file lacks the text, whatever its encoding."""
        data = self.read(path) or b""
        if text in data or data.startswith(_WIDE_MARKS):
            return True
        return not (text.isascii() or data.isascii())

    def is_script(self, path: str) -> bool:
        try:
            with open(path, "rb", buffering=0, opener=system.open_path) as file:
                return file.read(2) == b"#!"
        except OSError:
            return False


def _listing(root: str) -> list[str]:
    from neovain.store.folders import listed

    if is_too_wide(root):
        return sorted(entry.path for entry in os.scandir(root) if entry.is_file())
    found = [*islice(listed(root, INSTALLED), MAX_PROJECT_FILES + 1)]
    if len(found) > MAX_PROJECT_FILES:
        message = f"{root} is over the limit of {MAX_PROJECT_FILES} files in a project"
        raise UsageError("limit", message, "work in a smaller folder, or ignore more in .gitignore")
    prefix = os.path.join(root, "")
    return [prefix + name.replace("/", os.sep) for name in found if not name.endswith("/")]


def _read(path: str) -> bytes | None:
    try:
        descriptor = system.open_path(path, os.O_RDONLY)
        try:
            size = os.fstat(descriptor).st_size
            check_size(path, size)
            return read_all(descriptor) if size else b""  # a pipe has no size either
        finally:
            os.close(descriptor)
    except OSError as error:
        # Claude Code's sandbox puts devices, which cannot be opened, where its settings would be.
        if error.errno in _NO_FILE or (os.path.exists(path) and not os.path.isfile(path)):
            return None
        raise
