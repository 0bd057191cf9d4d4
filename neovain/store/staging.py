"""Change one file in two moves: prepare all that can fail, then put it in place."""

import errno
import os
from typing import NamedTuple

from neovain import system
from neovain.store.lock import LockedFile

STAGING_PREFIX = ".neovain-"

# The folder is closed to us, the owner or an attribute is not ours to give, or the file is a mount.
_CANNOT_REPLACE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY, errno.ENOTSUP)


class FileStamp(NamedTuple):
    """Tells a file that we put in place from another with the same text. A rename keeps it."""

    inode: int
    nanoseconds: int

    @classmethod
    def of(cls, status: os.stat_result) -> "FileStamp":
        return cls(status.st_ino, status.st_mtime_ns)


class StagedFile:
    """A file's new bytes, ready in the temporary file `staging` unless they go in place."""

    def __init__(
        self,
        held: LockedFile,
        staging: str,
        data: bytes | None,
        mode: int | None,
        origin: LockedFile | None = None,
    ) -> None:
        """`data` of None removes the file. A renamed one takes after its `origin`."""
        self.held, self.staging, self._data, self._mode = held, staging, data, mode
        self.in_place = held.data is not None and (
            not system.CAN_REPLACE_OPEN_FILES or has_hard_links(held)
        )
        self.stamp: FileStamp | None = None
        """None if there is no temporary file."""
        if data is None or self.in_place:
            return
        try:
            if held.data is None and origin and has_hard_links(origin):
                os.link(origin.path, staging)  # the commit has checked that it is unchanged
            else:
                self._write(data, origin if held.data is None else held)
            self.stamp = FileStamp.of(os.lstat(staging))
        except OSError as error:
            if held.data is None or error.errno not in _CANNOT_REPLACE:
                raise
            self.in_place = True
            discard(staging)

    def put(self) -> None:
        if self._data is None:
            return os.unlink(self.held.path)
        if not self.in_place:
            try:
                return os.replace(self.staging, self.held.path)
            except OSError as error:
                if self.held.data is None or error.errno != errno.EBUSY:
                    raise
                discard(self.staging)
        return self._overwrite(self._data)

    def _write(self, data: bytes, like: LockedFile | None) -> None:
        private = 0o666 if like is None and self._mode is None else 0o600
        descriptor = system.open_path(self.staging, os.O_WRONLY | os.O_CREAT | os.O_EXCL, private)
        try:
            system.write_at(descriptor, data, 0)
            if like:
                system.copy_metadata(like.path, descriptor)
            if self._mode is not None:
                system.set_mode(descriptor, self._mode)
        finally:
            os.close(descriptor)

    def _overwrite(self, data: bytes) -> None:
        """For a file whose identity a rename would lose. Growing is first: only it needs room."""
        size = len(self.held.data or b"")
        descriptor = system.open_path(self.held.path, os.O_WRONLY)
        try:
            system.write_at(descriptor, data[size:], size)
            system.write_at(descriptor, data[:size], 0)
            os.ftruncate(descriptor, len(data))
            if self._mode is not None:
                system.set_mode(descriptor, self._mode)
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def is_torn(found: bytes, old: bytes, new: bytes) -> bool:
    """Whether `found` is what writing `new` over `old` in place leaves if it stops half way."""
    grown = old + new[len(old) :]
    if len(found) != len(grown):
        return len(found) > len(old) and grown.startswith(found)
    written = shared_prefix(found, new)
    if written < len(new):
        written -= written % 512  # a write stops between sectors
    return found != old and found[written:] == grown[written:]


def shared_prefix(one: bytes, other: bytes) -> int:
    low, high = 0, min(len(one), len(other))
    view = memoryview(other)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one.startswith(view[low:middle], low) else (low, middle - 1)
    return low


def has_hard_links(held: LockedFile) -> bool:
    return held.status is not None and held.status.st_nlink > 1


def discard(staging: str) -> None:
    if os.path.lexists(staging):
        os.unlink(staging)
