"""Which files a call can touch. Planning only reads, and comes before any file is locked."""

import os
from typing import TYPE_CHECKING

from neovain.messages.errors import UsageError
from neovain.store.paths import Workspace
from neovain.text import codec, short_hash

if TYPE_CHECKING:
    from neovain.store.folders import FolderItem

MAX_FILES = 20_000

_MOST_FOLDER_BYTES = 2**30


class Plan:
    """The files to lock. All are known before the first is, so that no two calls can deadlock."""

    def __init__(self, workspace: Workspace, encoding: str | None = None) -> None:
        self.workspace, self.encoding = workspace, encoding
        self.paths: dict[str, str] = {}
        """The real path of each file, by name."""
        self.groups: dict[str, list[str]] = {}
        """The files that each name given to `add` stands for."""
        self.skipped: dict[str, list[FolderItem]] = {}
        """What each folder passed over."""
        self.in_memory: dict[str, bytes] = {}
        """Bytes that stand in for the files, by path. Nothing is then locked or written."""
        self._hashes: dict[str, str] = {}

    def add(self, name: str, *, may_be_folder: bool = False) -> None:
        """Take in a file, which need not exist, or the files that a folder stands for."""
        path = self.workspace.resolve(name)
        if may_be_folder and os.path.isdir(path):
            if name in self.groups:
                return
            found, self.skipped[name] = self._listing(name, to_write=True)
        elif may_be_folder and is_glob(name, self.workspace):
            found = self.matching(name, to_write=True)
        else:
            self.workspace.is_file(name)
            found = {name: path}
        self.groups[name] = [*found]
        self.add_paths(found)

    def add_paths(self, paths: dict[str, str]) -> None:
        """Take in files whose real paths are known, by name."""
        self.paths |= paths
        _check_count(len(self.paths))

    def add_in_memory(self, name: str, data: bytes) -> None:
        path = os.path.realpath(self.workspace.absolute(name))
        self.in_memory[path], self.paths[name], self.groups[name] = data, path, [name]

    def files_in(self, folder: str) -> dict[str, str]:
        """The real path of each file that a folder stands for, by name. None is taken in."""
        self.workspace.resolve(folder)
        return self._listing(folder, to_write=False)[0]

    def read(self, name: str) -> list[str]:
        """Look at a file's lines. If it is taken in and then changes, the plan is made again."""
        data = self.workspace.read(name)
        self._hashes[self.workspace.resolve(name)] = short_hash(data, 64)
        return codec.decode(name, data, self.encoding).lines

    def is_current(self, locked: dict[str, bytes | None]) -> bool:
        """Whether the files that were both read and taken in still hold the same bytes."""
        return all(
            short_hash(locked[path] or b"", 64) == self._hashes[path]
            for path in self._hashes.keys() & locked.keys()
        )

    def matching(self, glob: str, *, to_write: bool) -> dict[str, str]:
        """Among the files that its first folders stand for."""
        from pathspec import GitIgnoreSpec

        folder = os.path.dirname(glob.partition("*")[0])
        spec = GitIgnoreSpec.from_lines(["/" + glob[len(folder) :].lstrip("/")])
        is_there = os.path.isdir(self.workspace.resolve(folder or "."))
        listed = self._listing(folder or ".", to_write)[0] if is_there else {}
        found = {
            n: p for n, p in listed.items() if spec.match_file(os.path.relpath(n, folder or "."))
        }
        if not found:
            raise UsageError("no_such_file", f"no file matches {glob}", "** stands for any folders")
        return found

    def _listing(self, folder: str, to_write: bool) -> "tuple[dict[str, str], list[FolderItem]]":
        from neovain.store.folders import contents

        paths, skipped, size = {}, [], 0
        for found in contents(folder, self.workspace.base):
            if found.skipped:
                skipped.append(found)
            elif to_write and not self.workspace.may_write(found.path):
                skipped.append(found._replace(skipped="protected"))
            else:
                paths[found.name] = found.path
                size += found.size
                _check_count(len(paths))
                if size > _MOST_FOLDER_BYTES:
                    limit = f"the limit of {_MOST_FOLDER_BYTES >> 30} GB"
                    message = f"the files in {folder} are over {limit}"
                    raise UsageError("limit", message, "name a smaller folder")
        return paths, skipped


def is_glob(name: str, workspace: Workspace) -> bool:
    return "*" in name and not os.path.lexists(workspace.absolute(name))


def _check_count(files: int) -> None:
    if files > MAX_FILES:
        message = f"more than {MAX_FILES} files are over the limit of one transaction"
        raise UsageError("limit", message, "name a smaller folder, or ignore more in .gitignore")
