"""Which paths may be opened at all."""

import errno
import os
import stat
from collections.abc import Iterable

from neovain.messages.errors import EditFailed, UsageError

MAX_FILE_BYTES = 256 * 2**20

_Path = str | os.PathLike[str]


class Workspace:
    """The folder that bounds every path; without a root, nothing does.

    A subclass can narrow what is written, with `may_write` and `check_writes`.
    """

    forbids_programs = False
    """Whatever NEOVAIN_ALLOW_SHELL says."""

    def __init__(self, root: _Path | None, base: _Path | None = None) -> None:
        self.base = _real_folder(base, "folder") if base else os.getcwd()
        """Relative names count from here. Nothing else asks for the process's folder."""
        self.root = _real_folder(root, "workspace") if root else None

    @property
    def folder(self) -> str:
        """The one being worked on."""
        return self.root or self.base

    def holds(self, path: str) -> bool:
        return not self.root or is_under(path, self.root)

    def part(self, folder: _Path | None) -> "Workspace":
        """Narrow it to `folder`, by default the base, if that is inside."""
        part = Workspace(folder or self.base, self.base)
        return part if self.holds(part.folder) else self

    def may_write(self, path: str) -> bool:
        """A folder passes over the files that may not be written."""
        return True

    def check_writes(self, paths: Iterable[str], dry_run: bool = False) -> None:
        """Raises EditFailed. Every edit, undo and recovery asks before it writes."""

    def absolute(self, name: str) -> str:
        if not name:  # as from an unset variable; it must not come to mean the whole folder
            raise no_such_file(name, "the name is empty")
        return os.path.join(self.base, name)

    def shown(self, path: str) -> str:
        return shown(path, self.base)

    def resolve(self, name: str) -> str:
        """Follow `..` and symlinks, so that a link is edited through and never replaced."""
        path = os.path.realpath(self.absolute(name))
        if not self.holds(path):
            raise UsageError("outside_workspace", f"{name} is outside the workspace {self.root}")
        return path

    def read(self, name: str) -> bytes:
        """For a file that is only looked at, so it takes no lock."""
        try:
            path = self.resolve(name)
            if not self.is_file(name):
                raise self.missing(name)
            with open(path, "rb") as file:
                return file.read()
        except OSError as error:
            raise unreadable(name, error) from None

    def missing(self, name: str, *otherwise: str) -> UsageError:
        paths = [p for p in _similar_paths(self.absolute(name)) if self.holds(os.path.realpath(p))]
        base = "" if os.path.isabs(name) else os.path.join(self.base, "")
        similar = [path.removeprefix(base) for path in paths]
        return no_such_file(name, *[f"similar: {', '.join(similar)}"] if similar else otherwise)

    def is_file(self, name: str) -> bool:
        return is_file(self.absolute(name), name)

    def refuse_symlink(self, name: str) -> None:
        """Everything else goes through a link, but removing its target is not what was meant."""
        self.resolve(name)
        if os.path.islink(path := self.absolute(name)):
            message = f"{self.shown(os.path.normpath(path))} is a symlink"
            raise UsageError("not_a_file", message, "rename or remove it with mv or rm")

    def refuse_clash(self, new_paths: list[str]) -> None:
        for outer in outer_paths(new_paths).values():
            raise EditFailed("exists", f"{self.shown(outer)} cannot be a file and a folder")


def is_under(path: str, folder: str) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def outer_paths(paths: Iterable[str]) -> dict[str, str]:
    """Each path that lies under another of them, with that other.

    An edit has such a pair where a file turns into a folder, or a folder into a file.
    """
    found, outer = {}, None
    for folder in sorted({path + os.sep for path in paths}):
        if outer and folder.startswith(outer):
            found[folder[:-1]] = outer[:-1]
        else:
            outer = folder
    return found


def turning_paths(paths: Iterable[str]) -> set[str]:
    """Those of such pairs which are now a folder, or lie under a file. They count as missing."""
    outer = outer_paths(paths)
    return {path for path, above in outer.items() if os.path.isfile(above)} | {
        path for path in outer.values() if os.path.isdir(path)
    }


def is_real(path: str) -> bool:
    """Whether an absolute path leads through no symlink."""
    return os.path.realpath(path) == path


def shown(path: str, folder: str) -> str:
    """A real path as a caller in `folder` would write it."""
    return with_slashes(os.path.relpath(path, folder) if is_under(path, folder) else path)


def nearest_existing(path: str) -> str:
    """An absolute path if it exists, else the nearest folder above it that does."""
    while not os.path.lexists(path):
        if (parent := os.path.dirname(path)) == path:  # a drive that is not there
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        path = parent
    return path


def new_file_mode() -> int:
    """Found by making a file: to read the umask is to set it, for every thread."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder, open(os.path.join(folder, "mode"), "w") as file:
        return stat.S_IMODE(os.fstat(file.fileno()).st_mode)


def with_slashes(name: str) -> str:
    """Windows takes them too, and a diff's header needs them."""
    return name.replace(os.sep, "/")


def is_file(path: str, name: str = "") -> bool:
    """False if nothing is there. Refuses anything but a regular file, without opening it."""
    name = name or path
    try:
        status = os.stat(path)
    except FileNotFoundError:
        if os.path.basename(path) in ("", ".", ".."):
            raise no_such_file(name) from None
        return False
    except (NotADirectoryError, ValueError):
        raise no_such_file(name) from None
    if stat.S_ISDIR(status.st_mode):
        raise no_such_file(name, "it is a folder")
    if not stat.S_ISREG(status.st_mode):
        raise UsageError("not_a_file", f"{name} is a pipe, socket or device, not a regular file")
    check_size(name, status.st_size)
    return True


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        message = f"{name} is over the limit of {MAX_FILE_BYTES >> 20} MB"
        raise UsageError("limit", message, "use a stream editor such as sed")


def no_such_file(name: str, *hints: str) -> UsageError:
    return UsageError("no_such_file", f"no such file: {name}", *hints)


def unreadable(name: str, error: OSError) -> UsageError:
    return UsageError("unreadable", f"cannot open {name}: {error.strerror}")


def _real_folder(path: _Path, use: str) -> str:
    try:
        os.scandir(path).close()
    except OSError as error:
        message = f"cannot use {use} {path}: {error.strerror}"
        raise UsageError("workspace", message) from None
    return os.path.realpath(path)


def _similar_paths(path: str) -> list[str]:
    """Paths like `path`, differing in the first part of it that does not exist."""
    from difflib import get_close_matches

    folder, missing = os.path.split(path)
    below: list[str] = []
    while folder and not os.path.exists(folder):
        below.insert(0, missing)
        folder, missing = os.path.split(folder)
    try:
        siblings = sorted(os.listdir(folder))[:20_000]
    except OSError:
        return []
    paths = [os.path.join(folder, near, *below) for near in get_close_matches(missing, siblings)]
    return [path for path in paths if os.path.isfile(path)]
