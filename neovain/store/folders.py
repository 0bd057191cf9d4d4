"""The files that a folder stands for: those that git would list."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from neovain import system
from neovain.store import git
from neovain.store.kinds import kind_of
from neovain.store.paths import is_real, with_slashes
from neovain.store.projects import is_checkout, top_of
from neovain.store.staging import STAGING_PREFIX
from neovain.system.deadline import checkpoint

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_Rules = list[tuple[str, "GitIgnoreSpec"]]
"""Each set of patterns with the folder that they count from, the weakest first."""

REPOSITORY = "repository"


class FolderItem(NamedTuple):
    """A file, or a nested repository, in a folder."""

    name: str
    path: str
    """Without symlinks."""
    size: int
    skipped: str | None
    """Why the folder does not stand for it: one of the kinds of file, or a nested repository."""


def contents(name: str, base: str) -> Iterator[FolderItem]:
    """The files and nested repositories of a folder named from `base`, in order, less symlinks."""
    root = os.path.realpath(os.path.join(base, name))
    listed = git.listed_names(root) if top_of(root) else None
    marks = git.generated_marks(root, listed) if listed else {}
    is_real_once = cache(is_real)
    for relative in _walk(root) if listed is None else sorted(set(listed), key=_files_first):
        checkpoint()
        path = os.path.normpath(os.path.join(root, relative))
        shown = with_slashes(os.path.join("" if name == "." else name, relative)).rstrip("/")
        folder, own_name = os.path.split(path)
        if own_name.startswith(STAGING_PREFIX) or not is_real_once(folder):
            continue
        with suppress(FileNotFoundError, NotADirectoryError):  # git lists what is deleted too
            status = os.lstat(path)
            if stat.S_ISREG(status.st_mode):
                size = status.st_size
                yield FolderItem(shown, path, size, kind_of(path, size, marks.get(relative)))
            elif stat.S_ISDIR(status.st_mode) and path != root and is_checkout(path):
                yield FolderItem(shown, path, 0, REPOSITORY)


def listed(root: str, left_out: frozenset[str]) -> Iterator[str]:
    """Only the names, less those in folders of some names. No file is looked at."""
    names = git.listed_names(root) if top_of(root) else None
    if names is None:
        return _walk(root, left_out)
    return (name for name in dict.fromkeys(names) if left_out.isdisjoint(name.split("/")))


def _files_first(name: str) -> tuple[list[str], str]:
    return name.split("/")[:-1], name


def _walk(root: str, left_out: frozenset[str] = frozenset()) -> Iterator[str]:
    """Stand in for git, by the files that say what it ignores."""
    pending = [("", root, _rules_above(root))]
    while pending:
        relative, folder, rules = pending.pop()
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        names = {entry.name for entry in entries}
        if ".git" in names and folder != root:
            yield relative
            continue
        if ".gitignore" in names:
            rules = rules + _read_rules(folder, os.path.join(folder, ".gitignore"))
        below = []
        for entry in entries:
            if entry.name == ".git" or entry.name in left_out:
                continue
            if not system.is_real_folder(entry):
                if not _is_ignored(entry.path, rules):
                    yield relative + entry.name
            elif not _is_ignored(entry.path + "/", rules):
                below.append((f"{relative}{entry.name}/", entry.path, rules))
        pending += reversed(below)


def _rules_above(root: str) -> _Rules:
    if not (top := top_of(root)):
        return []
    folders = [root]
    while folders[0] != top:
        folders.insert(0, os.path.dirname(folders[0]))
    config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    rules = _read_rules(folders[0], os.path.join(config, "git", "ignore"))
    rules += _read_rules(folders[0], os.path.join(folders[0], ".git", "info", "exclude"))
    for folder in folders[:-1]:
        rules += _read_rules(folder, os.path.join(folder, ".gitignore"))
    # A folder that is named though it is ignored is wanted all the same.
    return [] if any(_is_ignored(folder + "/", rules) for folder in folders[1:]) else rules


def _read_rules(folder: str, path: str) -> _Rules:
    with suppress(OSError), open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        from pathspec import GitIgnoreSpec

        patterns: list[Any] = []
        for line in file.read().splitlines():
            with suppress(ValueError):  # git, too, passes over a pattern that it cannot read
                patterns += GitIgnoreSpec.from_lines([line]).patterns
        return [(os.path.join(folder, ""), GitIgnoreSpec(patterns))]
    return []


def _is_ignored(path: str, rules: _Rules) -> bool:
    for folder, spec in reversed(rules):
        if path.startswith(folder) and path != folder:
            verdict = spec.check_file(path[len(folder) :]).include
            if verdict is not None:
                return verdict
    return False
