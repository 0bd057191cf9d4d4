"""Hold files for one transaction.

A lock is on the file itself. It needs no lock file and no process id, so it holds across
sandboxes, and the kernel drops it when its holder dies.
"""

import errno
import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from neovain import system
from neovain.messages.errors import EditFailed
from neovain.store.paths import nearest_existing
from neovain.system.deadline import checkpoint, time_left

LOCK_SECONDS = 60

_LEAST_LOCKS = 4  # so that calls on the same files take turns, however few descriptors are left
_SPARE_DESCRIPTORS = 128
# Go waits for a lock on these to read them, so gopls would hang. Their folder is locked instead.
_LOCKED_BY_FOLDER = ("go.mod", "go.sum", "go.work.sum")

_Inode = tuple[int, int]


class LockedFile(NamedTuple):
    """A file as it was read under its lock."""

    path: str
    data: bytes | None
    """None for a file that does not exist."""
    status: os.stat_result | None = None


class Backoff:
    """Pauses that grow, until the call's time is up or, if it has no limit, for a minute."""

    def __init__(self) -> None:
        self._path, self._end, self._pause = "", 0.0, 0.0

    def wait(self, path: str) -> None:
        if path != self._path:
            self._path, self._end, self._pause = path, time.monotonic() + LOCK_SECONDS, 0.001
        left = time_left()
        if left < self._pause or (left == float("inf") and time.monotonic() > self._end):
            message = f"another process holds the lock on {path}"
            raise EditFailed("locked", message, "try again when it has finished")
        checkpoint()
        time.sleep(self._pause)
        self._pause = min(2 * self._pause, 0.02)


class Locks:
    """Taken in the order of their paths, so that two transactions cannot wait for each other.

    Each takes a descriptor. Where those run out, the files that come last are locked only while
    they are read, and again while they are compared and replaced.
    """

    def __init__(self, paths: Iterable[str], backoff: Backoff) -> None:
        self._targets = {path: nearest_existing(path) for path in paths}
        self._backoff = backoff
        self._descriptors: dict[str, int] = {}
        self._by_inode: dict[_Inode, int] = {}
        try:
            for target in sorted({e for its in self._targets.values() for e in _taken_for(its)}):
                checkpoint()
                with suppress(FileNotFoundError):  # `read` will notice
                    descriptor = self._descriptors[target] = self._take(target)
                    if len(self._by_inode) >= _LEAST_LOCKS and not _has_room(descriptor):
                        break
        except BaseException:
            self.close()
            raise

    def read(self) -> dict[str, LockedFile] | None:
        """None if an earlier holder replaced, created or removed a file while we waited."""
        held: dict[str, LockedFile] = {}
        for path, target in self._targets.items():
            checkpoint()
            try:
                with self.holding(path) as descriptor:
                    if not is_at(descriptor, target):
                        return None
                    if target == path and not os.path.isdir(path):
                        held[path] = LockedFile(path, read_all(descriptor), os.fstat(descriptor))
                    elif nearest_existing(path) == target:
                        held[path] = LockedFile(path, None)
                    else:
                        return None
            except FileNotFoundError:
                return None
        return _shared(held)

    @contextmanager
    def holding(self, path: str) -> Iterator[int]:
        """Give the locked descriptor of a file, or of the nearest folder above a missing one."""
        target = self._targets[path]
        if target in self._descriptors:
            yield self._descriptors[target]
            return
        count = len(self._by_inode)
        try:
            yield [self._take(each) for each in _taken_for(target)][-1]
        finally:
            while len(self._by_inode) > count:
                system.release(self._by_inode.popitem()[1])

    def close(self) -> None:
        while self._by_inode:
            system.release(self._by_inode.popitem()[1])

    def _take(self, target: str, access: int = os.O_RDONLY) -> int:
        descriptor = system.open_path(target, access)
        status = os.fstat(descriptor)
        inode = status.st_dev, status.st_ino
        if self._by_inode.setdefault(inode, descriptor) != descriptor:
            os.close(descriptor)
            return self._by_inode[inode]
        try:
            while len(_taken_for(target)) == 1 and not system.try_lock(descriptor):
                self._backoff.wait(target)
        except OSError as error:
            if error.errno != errno.EBADF or access == os.O_RDWR:
                raise
            # NFS locks only what is open for writing; elsewhere that would wake file watchers.
            os.close(self._by_inode.pop(inode))
            return self._take(target, os.O_RDWR)
        return descriptor


def is_at(descriptor: int, path: str) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), os.lstat(path))
    except FileNotFoundError:
        return False


def is_listed(path: str) -> bool:
    """Whether a folder has this very name, and not just one that its disk takes for the same."""
    folder, name = os.path.split(path)
    return name in os.listdir(folder)


def read_all(descriptor: int) -> bytes:
    with open(descriptor, "rb", buffering=0, closefd=False) as file:
        file.seek(0)
        return file.readall()


def folded(path: str) -> str:
    """The same for all names that some disk may take for one."""
    if path.isascii():
        return path.lower()
    from unicodedata import normalize

    return normalize("NFD", path).casefold()


def _taken_for(target: str) -> list[str]:
    """What to open, in order. The first is locked."""
    folder, name = os.path.split(target)
    return [folder, target] if name in _LOCKED_BY_FOLDER else [target]


def _shared(held: dict[str, LockedFile]) -> dict[str, LockedFile]:
    """The names of one file share what is held.

    But on a disk that ignores case, `util.py` counts as missing beside `Util.py`, so that one can
    be renamed to the other. Some such disks give each spelling an inode of its own.
    """
    spellings = defaultdict(list)
    for path, each in held.items():
        if each.status:
            spellings[folded(path)].append(path)
    for paths in (paths for paths in spellings.values() if len(paths) > 1):
        top = os.path.commonpath(paths)
        real = [path for path in paths if _is_spelled_so(path, top)] or paths[:1]
        for path in set(paths) - set(real):
            is_beside = os.path.dirname(path) == os.path.dirname(real[0])
            held[path] = LockedFile(path, None) if is_beside else held[real[0]]
    first: dict[_Inode, LockedFile] = {}
    return {
        path: first.setdefault((each.status.st_dev, each.status.st_ino), each)
        if each.status
        else each
        for path, each in held.items()
    }


def _is_spelled_so(path: str, top: str) -> bool:
    return len(path) <= len(top) or (is_listed(path) and _is_spelled_so(os.path.dirname(path), top))


def _has_room(descriptor: int) -> bool:
    """A new descriptor is the lowest that is free, so it counts those that other calls hold too."""
    return system.allow_descriptors(descriptor + _SPARE_DESCRIPTORS)
