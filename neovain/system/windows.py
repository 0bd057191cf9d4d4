"""Windows. unix.py says what each name is for; the notes here are on what differs."""

import ctypes
import io
import msvcrt
import os
import signal
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress

from neovain.system import win32

assert sys.platform == "win32"

# os.replace fails on a file that anyone has open, and would drop its ACL and its other streams.
CAN_REPLACE_OPEN_FILES = False
STOP_SIGNALS = (signal.SIGINT, signal.SIGBREAK)

_MOST_DESCRIPTORS = 8192  # fixed in the C runtime
_locks: dict[int, int] = {}
"""The mutex of each locked descriptor."""


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe would get the ANSI code page, and CRLF
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


class ProcessGroup:
    """A job, whose processes end when its last handle closes."""

    ends_if_we_are_killed = True

    def __init__(self) -> None:
        # With a console of its own, the child does not get our Ctrl+C.
        self.popen_options: dict[str, object] = {"creationflags": win32.CREATE_NO_WINDOW}
        self._job = win32.CreateJobObject(None, None)
        limits = win32.JOBOBJECT_EXTENDED_LIMIT_INFORMATION()
        limits.BasicLimitInformation.LimitFlags = win32.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        kind = win32.JobObjectExtendedLimitInformation
        win32.SetInformationJobObject(self._job, kind, ctypes.byref(limits), ctypes.sizeof(limits))

    def attach(self, pid: int) -> None:
        process = win32.OpenProcess(win32.PROCESS_SET_QUOTA | win32.PROCESS_TERMINATE, False, pid)
        try:
            win32.AssignProcessToJobObject(self._job, process)
        finally:
            win32.CloseHandle(process)

    def kill(self) -> None:
        with suppress(OSError):
            win32.TerminateJobObject(self._job, 1)

    def close(self) -> None:
        job, self._job = self._job, 0
        if job:
            win32.CloseHandle(job)


def memory_of(pid: int) -> int:
    """It is not measured here."""
    return 0


def open_path(path: str, flags: int, mode: int = 0o600) -> int:
    """Unlike os.open, this opens folders, is binary, and lets the file be renamed or removed."""
    access = win32.GENERIC_READ | (win32.GENERIC_WRITE if flags & (os.O_WRONLY | os.O_RDWR) else 0)
    sharing = win32.FILE_SHARE_READ | win32.FILE_SHARE_WRITE | win32.FILE_SHARE_DELETE
    creation = win32.OPEN_EXISTING
    if flags & os.O_CREAT:
        creation = win32.CREATE_NEW if flags & os.O_EXCL else win32.OPEN_ALWAYS
    try:
        if os.path.islink(path):
            raise PermissionError(0, "it is a symlink")
        handle = win32.CreateFile(
            path, access, sharing, None, creation, win32.FILE_FLAG_BACKUP_SEMANTICS, None
        )
    except OSError as error:
        error.filename = path
        raise
    return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)


def try_lock(descriptor: int) -> bool:
    """The lock is the existence of a mutex that is named after the file.

    A lock on bytes cannot be put on a folder, and makes other programs' reads fail.
    """
    status = os.fstat(descriptor)
    try:
        mutex = win32.CreateMutex(None, False, rf"Global\neovain-{status.st_dev}-{status.st_ino}")
    except PermissionError:  # another user made it
        return False
    if ctypes.get_last_error() == win32.ERROR_ALREADY_EXISTS:
        win32.CloseHandle(mutex)
        return False
    _locks[descriptor] = mutex
    return True


def release(descriptor: int) -> None:
    mutex = _locks.pop(descriptor, None)
    os.close(descriptor)
    if mutex:
        win32.CloseHandle(mutex)


def allow_descriptors(count: int) -> bool:
    return count <= _MOST_DESCRIPTORS


def write_at(descriptor: int, data: bytes, offset: int) -> None:
    os.lseek(descriptor, offset, os.SEEK_SET)
    unwritten = memoryview(data)
    while unwritten:
        unwritten = unwritten[os.write(descriptor, unwritten) :]


def sync(paths: Iterable[str]) -> None:
    """Flushing needs the right to write, and is not defined for a folder."""
    for path in paths:
        if not os.path.isdir(path):
            descriptor = open_path(path, os.O_RDWR)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def set_mode(descriptor: int, mode: int) -> None:
    """There are no permission bits."""


def copy_metadata(source: str, target: int) -> None:
    """Only new files come here, and they inherit the ACL of their folder."""


def is_real_folder(entry: os.DirEntry[str]) -> bool:
    return _is_real_folder(entry.stat(follow_symlinks=False))


def is_private_folder(status: os.stat_result) -> bool:
    """The folders below are in the user's profile, whose ACL keeps others out."""
    return _is_real_folder(status)


def _is_real_folder(status: os.stat_result) -> bool:
    is_junction = status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return stat.S_ISDIR(status.st_mode) and not is_junction


def state_folder() -> str:
    return os.environ.get("LOCALAPPDATA") or os.path.expanduser(r"~\AppData\Local")


def temporary_folders() -> list[str]:
    """Not %TEMP%, which may be shared."""
    return [os.path.join(state_folder(), "Temp", "neovain")]
