"""Linux and macOS."""

import errno
import fcntl
import io
import os
import signal
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress

assert sys.platform != "win32"

CAN_REPLACE_OPEN_FILES = True
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_DESCRIPTOR_LIMITS = (65_536, 10_240)  # macOS may refuse more than the second


def prepare_streams() -> None:
    """Make standard output and error take any text. Here they do already."""


class ProcessGroup:
    """A child process and any that it starts. They end when this process does."""

    ends_if_we_are_killed = sys.platform == "linux"
    """Other systems ignore SIGIO."""

    def __init__(self) -> None:
        theirs, ours = os.pipe()
        self._theirs, self._ours = io.FileIO(theirs, "r"), io.FileIO(ours, "w")
        self.popen_options: dict[str, object] = {"pass_fds": [theirs], "start_new_session": True}

    def attach(self, pid: int) -> None:
        """Take in the child that was started with `popen_options`."""
        self._group = pid
        if self.ends_if_we_are_killed:  # when our end closes, however we die, SIGIO ends the group
            fcntl.fcntl(self._theirs, fcntl.F_SETOWN, -pid)
            fcntl.fcntl(self._theirs, fcntl.F_SETFL, os.O_ASYNC)
        self._theirs.close()

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._group, signal.SIGKILL)

    def close(self) -> None:
        self._theirs.close()
        self._ours.close()


def memory_of(pid: int) -> int:
    """The bytes that a process holds; 0 where only `ps` could tell."""
    try:
        with open(f"/proc/{pid}/statm") as file:
            return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return 0


def open_path(path: str, flags: int, mode: int = 0o600) -> int:
    """Open a file or a folder, never through a symlink, and without waiting on a pipe."""
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK, mode)


def try_lock(descriptor: int) -> bool:
    """The lock lasts until `release`, or until this process dies."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def release(descriptor: int) -> None:
    """Close a descriptor that may be locked."""
    os.close(descriptor)


def allow_descriptors(count: int) -> bool:
    """Raise this process's limit on open files if need be, and tell whether it allows as many."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if not 0 <= soft < count:
        return True
    # To fixed values, so that one thread cannot lower what another has just raised.
    for wanted in _DESCRIPTOR_LIMITS:
        limit = wanted if hard < 0 else min(wanted, hard)
        with suppress(ValueError, OSError):
            if limit > soft:
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return count <= limit
    return False


def write_at(descriptor: int, data: bytes, offset: int) -> None:
    """Write all of `data`, from `offset` on."""
    written = 0
    while written < len(data):
        written += os.pwrite(descriptor, memoryview(data)[written:], offset + written)


def sync(paths: Iterable[str]) -> None:
    """Flush files, or the names in folders, all the way to the disk."""
    last_on_device = {}
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
            last_on_device[os.fstat(descriptor).st_dev] = path
        finally:
            os.close(descriptor)
    if sys.platform == "darwin":
        # There fsync stops at the drive's cache. This is slow, but one call empties all of that.
        for path in last_on_device.values():
            descriptor = os.open(path, os.O_RDONLY)
            with suppress(OSError):  # a file system without it, such as SMB
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            os.close(descriptor)


def set_mode(descriptor: int, mode: int) -> None:
    os.fchmod(descriptor, mode)


def copy_metadata(source: str, target: int) -> None:
    """Give an open file the owner, mode, extended attributes and ACL of another."""
    status = os.lstat(source)
    # In this order: a change of owner clears the setuid bit.
    os.fchown(target, status.st_uid, status.st_gid)
    os.fchmod(target, stat.S_IMODE(status.st_mode))
    if sys.platform == "linux":
        wanted, inherited = _attributes(source), _attributes(target)
        for name in inherited.keys() - wanted.keys():
            os.removexattr(target, name)
        for name, value in wanted.items() - inherited.items():
            os.setxattr(target, name, value)
    elif sys.platform == "darwin":
        import ctypes

        copyfile_acl, copyfile_xattr = 1, 4
        with open(source, "rb", opener=open_path) as file:
            copy = ctypes.CDLL(None).fcopyfile
            if copy(file.fileno(), target, None, copyfile_acl | copyfile_xattr):
                raise OSError(errno.ENOTSUP, "its attributes cannot be copied")


def _attributes(file: str | int) -> dict[str, bytes]:
    if sys.platform == "linux":
        with suppress(OSError):  # a file system without them
            return {name: os.getxattr(file, name) for name in os.listxattr(file)}
    return {}


def is_real_folder(entry: os.DirEntry[str]) -> bool:
    """A folder, and not a link to one."""
    return entry.is_dir(follow_symlinks=False)


def is_private_folder(status: os.stat_result) -> bool:
    """A folder of this user's, which nobody else may use."""
    is_ours = stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid()
    return is_ours and not status.st_mode & 0o077


def state_folder() -> str:
    return os.path.expanduser("~/.local/state")


def temporary_folders() -> list[str]:
    """This user's: the one in use, then those that a call in or out of a sandbox would use."""
    parents = os.environ.get("TMPDIR") or "/tmp", "/tmp", f"/tmp/claude-{os.geteuid()}"
    return [os.path.join(parent, f"neovain-{os.geteuid()}") for parent in parents]
