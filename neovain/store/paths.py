"""Which paths may be opened at all."""

import os
import stat
from collections.abc import Iterable
from itertools import pairwise

from neovain.errors import EditFailed, UsageError

MAX_FILE_BYTES = 256 * 2**20


class Workspace:
    """The folder that bounds every path; without a root, nothing does.

    A subclass can narrow what is written, with `may_write` and `check_writes`.
    """

    forbids_programs = False
    """Whatever NEOVAIN_ALLOW_SHELL says."""

    def __init__(self, root: str | os.PathLike[str] | None) -> None:
        try:
            self.root = os.path.realpath(root, strict=True) if root else None
            if self.root:
                os.scandir(self.root).close()
        except OSError as error:
            raise UsageError(
                "workspace", f"cannot use workspace {root}: {error.strerror}"
            ) from None

    @property
    def folder(self) -> str:
        """The one being worked on."""
        return self.root or os.getcwd()

    def holds(self, path: str) -> bool:
        return not self.root or is_under(path, self.root)

    def part(self, folder: str | os.PathLike[str] | None) -> "Workspace":
        """Narrow it to `folder`, by default the current one, if that is inside."""
        part = Workspace(folder or os.curdir)
        return part if self.holds(part.folder) else self

    def may_write(self, path: str) -> bool:
        """A folder passes over the files that may not be written."""
        return True

    def check_writes(self, paths: Iterable[str], dry_run: bool = False) -> None:
        """Raises EditFailed. Every edit, undo and recovery asks before it writes."""

    def resolve(self, name: str) -> str:
        """Follow `..` and symlinks, so that a link is edited through and never replaced."""
        path = os.path.realpath(name)
        if not self.holds(path):
            raise UsageError("outside_workspace", f"{name} is outside the workspace {self.root}")
        return path

    def read(self, name: str) -> bytes:
        """For a file that is only looked at, so it takes no lock."""
        try:
            path = self.resolve(name)
            if not is_file(name):
                raise self.missing(name)
            with open(path, "rb") as file:
                return file.read()
        except OSError as error:
            raise unreadable(name, error) from None

    def missing(self, name: str, *otherwise: str) -> UsageError:
        similar = [path for path in _similar_names(name) if self.holds(os.path.realpath(path))]
        return no_such_file(name, *[f"similar: {', '.join(similar)}"] if similar else otherwise)


def is_under(path: str, folder: str) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def is_real(path: str) -> bool:
    """Whether an absolute path leads through no symlink."""
    return os.path.realpath(path) == path


def shown(path: str) -> str:
    """A real path as the caller would write it."""
    return with_slashes(os.path.relpath(path) if is_under(path, os.getcwd()) else path)


def with_slashes(name: str) -> str:
    """Windows takes them too, and a diff's header needs them."""
    return name.replace(os.sep, "/")


def refuse_symlink(name: str) -> None:
    """Everything else goes through a link, but removing its target is not what was meant."""
    if os.path.islink(name):
        message = f"{shown(os.path.abspath(name))} is a symlink"
        raise UsageError("not_a_file", message, "rename or remove it with mv or rm")


def refuse_clash(new_paths: list[str]) -> None:
    folders = sorted(os.path.join(path, "") for path in new_paths)
    for outer, following in pairwise(folders):
        if following.startswith(outer):
            raise EditFailed("exists", f"{shown(outer[:-1])} cannot be a file and a folder")


def is_file(name: str) -> bool:
    """False if nothing is there. Refuses anything but a regular file, without opening it."""
    try:
        status = os.stat(name)
    except FileNotFoundError:
        if os.path.basename(name) in ("", ".", ".."):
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


def _similar_names(name: str) -> list[str]:
    """Paths like `name`, differing in the first part of it that does not exist."""
    from difflib import get_close_matches

    folder, missing = os.path.split(name)
    below: list[str] = []
    while folder and not os.path.exists(folder):
        below.insert(0, missing)
        folder, missing = os.path.split(folder)
    try:
        siblings = sorted(os.listdir(folder or "."))[:20_000]
    except OSError:
        return []
    paths = [os.path.join(folder, near, *below) for near in get_close_matches(missing, siblings)]
    return [path for path in paths if os.path.isfile(path)]
