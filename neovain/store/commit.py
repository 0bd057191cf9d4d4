"""Write a transaction's files: all of them, or none."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress

from neovain import system
from neovain.messages.errors import EditFailed, UsageError
from neovain.store.entry import Entry, FileChange
from neovain.store.journal import PendingEntry, own_places
from neovain.store.lock import LockedFile, Locks, folded, is_listed, read_all
from neovain.store.paths import outer_paths, shown
from neovain.store.staging import StagedFile, discard, has_hard_links, is_torn
from neovain.system.signals import finish_despite_signals

Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is, and how much there is."""


def commit(
    entry: Entry,
    locks: Locks,
    held: dict[str, LockedFile],
    progress: Progress,
    elsewhere: Collection[str] = (),
) -> bool:
    """Tell whether the journal took the entry, so that it can be undone.

    Paths that are changed `elsewhere` are journalled, and not written.
    """
    files = in_writing_order([file for file in entry.files if file.path not in elsewhere])
    folder = entry.caller.folder
    for file in files:
        _check_writable(held[file.path], folder)
        if file.before is None and file.origin in held:
            _check_links(file, held[file.origin], folder)
    _check_room(files, folder)
    entry = entry._replace(folders=_missing_folders(entry.files))
    pending = PendingEntry.write(entry)
    if not pending and len(files) > 1:
        message = "several files cannot be written safely without the journal"
        hint = f"make room in one of these, or make it writable: {', '.join(own_places())}"
        raise UsageError("journal", message, hint)
    begun: list[FileChange] = []
    try:
        staged = _stage(entry, files, held, progress)
        if pending and (len(staged) > 1 or any(s.in_place for s in staged)):  # else one rename
            pending.begin({each.held.path: each.stamp for each in staged})
        if len(files) > 1:  # so that a change is mostly found before there is anything to take back
            for file in files:
                _check_unchanged(held[file.path], folder)
        finish_despite_signals()
        for file, each in zip(files, staged, strict=True):
            _put(file, each, locks, begun, folder)
    except BaseException as error:
        is_restored = _abandon(entry, begun, pending)
        cause = f"write failed: {error.strerror}" if isinstance(error, OSError) else None
        if isinstance(error, Exception) and not is_restored:
            outcome = "some files are not restored yet: the next edit of any, or undo, does that"
            raise UsageError("write_failed", cause or "the write was stopped", outcome) from None
        if cause:
            raise UsageError("write_failed", cause, "file unchanged") from None
        raise
    remove_empty(entry.emptied)
    _sync_folders([*(file.path for file in files), *entry.folders])
    return bool(pending and pending.keep(entry))


def in_writing_order(files: Sequence[FileChange]) -> list[FileChange]:
    """Removals come last, as they are the hardest to take back.

    But a name that gives way to another spelling of itself goes just before that one comes: on
    many disks the two are one file. And what makes way for a folder or a file goes first.
    """
    removed = {folded(file.path): file for file in files if file.after is None}
    outer = outer_paths(file.path for file in files)
    turning = {*outer, *outer.values()}
    ordered = {file.path: file for file in removed.values() if file.path in turning}
    for file in files:
        if file.after is not None:
            if file.before is None and (twin := removed.get(folded(file.path))):
                ordered[twin.path] = twin
            ordered[file.path] = file
    return list((ordered | {file.path: file for file in files}).values())


def state_of(file: FileChange, found: LockedFile) -> str:
    """Whether a file is still `old`, is `new`, is `torn` between the two, or is `other`."""
    mode = found.status.st_mode & 0o7777 if found.status else None
    if found.data == file.after and (found.data != file.before or mode == file.new_mode):
        return "new"
    if found.data == file.before:
        return "old"
    if found.data is None or file.before is None or file.after is None:
        return "other"
    return "torn" if is_torn(found.data, file.before, file.after) else "other"


def look_at(path: str) -> LockedFile:
    """The file as it is now."""
    if os.path.isdir(path):
        return LockedFile(path, None)
    try:
        descriptor = system.open_path(path, os.O_RDONLY)
    except (FileNotFoundError, NotADirectoryError):
        return LockedFile(path, None)
    try:
        return LockedFile(path, read_all(descriptor), os.fstat(descriptor))
    finally:
        os.close(descriptor)


def roll_back(entry: Entry, files: Sequence[FileChange], found: dict[str, LockedFile]) -> list[str]:
    """Give `files`, which are in writing order, their old bytes, and clear up. Raises OSError.

    Those that are no longer as they were `found` are left alone, and their paths given back.
    """
    staging = entry.staging_paths()
    for path in staging.values():  # first, to make room
        discard(path)
    changed = [
        file.path
        for file in reversed(files)
        if not _restore(file, found[file.path], staging[file.path])
    ]
    remove_empty(entry.folders)
    _sync_folders(file.path for file in files)
    return changed


def remove_empty(folders: Sequence[str]) -> None:
    for folder in reversed(folders):
        with suppress(OSError):
            os.rmdir(folder)


def _stage(
    entry: Entry, files: list[FileChange], held: dict[str, LockedFile], progress: Progress
) -> list[StagedFile]:
    staging, staged = entry.staging_paths(), []
    for folder in {os.path.dirname(staging[file.path]) for file in files if file.before is None}:
        os.makedirs(folder, exist_ok=True)
    for done, file in enumerate(files):
        progress("writing", done, len(files))
        origin = held.get(file.origin or "")
        staged.append(
            StagedFile(held[file.path], staging[file.path], file.after, file.new_mode, origin)
        )

    def written() -> Iterator[str]:
        for done, each in enumerate(staged):
            progress("syncing", done, len(staged))
            if each.stamp:
                yield each.staging

    system.sync(written())  # apart from the writing, so that one flush can serve many files
    return staged


def _put(
    file: FileChange, staged: StagedFile, locks: Locks, begun: list[FileChange], folder: str
) -> None:
    """Compare at the last moment: with many files, the first comparison is long past."""
    try:
        with locks.holding(file.path) if file.before is not None else nullcontext():
            _check_unchanged(staged.held, folder)
            if file.before is None and not _make_way(file.path):
                raise _same_file(file.path, folder)
            begun.append(file)
            staged.put()
    except FileNotFoundError:
        _check_unchanged(staged.held, folder)
        raise


def _abandon(entry: Entry, begun: list[FileChange], pending: PendingEntry | None) -> bool:
    """Tell whether all that was written is taken back. If not, the entry stays for recovery."""
    try:
        found = {file.path: look_at(file.path) for file in begun}
        states = {file.path: state_of(file, found[file.path]) for file in begun}
        for file in begun:
            if file.after is None and not (found[file.path].status and is_listed(file.path)):
                states[file.path], found[file.path] = "new", LockedFile(file.path, None)
        written = [file for file in begun if states[file.path] in ("new", "torn")]
        # A file that is neither old nor new may be another program's work, or a write cut short.
        if roll_back(entry, written, found) or "other" in states.values():
            return False
        if pending:
            pending.drop()
    except OSError:
        return False
    finally:
        if pending:
            pending.release()
    return True


def _restore(file: FileChange, found: LockedFile, staging: str) -> bool:
    if found.data is None:
        os.makedirs(os.path.dirname(staging), exist_ok=True)
    elif not _is_unchanged(found):
        return False
    keeps_mode = found.data is not None and file.new_mode is None
    mode = None if keeps_mode else (file.old_mode or 0) & 0o777
    staged = StagedFile(found, staging, file.before, mode)
    system.sync([staging] if staged.stamp else [])
    if not _is_unchanged(found) or (found.data is None and not _make_way(file.path)):
        discard(staging)
        return False
    staged.put()
    return True


def _make_way(path: str) -> bool:
    """For a new file. Tell whether its place is free, once empty folders there are gone."""
    if os.path.isdir(path) and not os.path.islink(path):
        remove_empty([folder for folder, _, _ in os.walk(path)])
    if not os.path.isdir(parent := os.path.dirname(path)):
        os.makedirs(parent)
    return not os.path.lexists(path)


def _check_room(files: list[FileChange], folder: str) -> None:
    """A folder can turn into a file only if the edit removes all that it holds."""
    removed = {file.path for file in files if file.after is None}
    for path in [file.path for file in files if file.before is None and os.path.isdir(file.path)]:
        held = (os.path.join(top, name) for top, _, names in os.walk(path) for name in names)
        if other := next((each for each in held if each not in removed), None):
            message = f"{shown(path, folder)} is a folder that still holds {shown(other, folder)}"
            raise EditFailed("exists", message, "remove that too")


def _missing_folders(files: Sequence[FileChange]) -> list[str]:
    missing = set()
    for folder in {os.path.dirname(file.path) for file in files if file.before is None}:
        while not os.path.isdir(folder):
            missing.add(folder)
            folder = os.path.dirname(folder)
    return sorted(missing)


def _check_writable(held: LockedFile, folder: str) -> None:
    # The mode bits too, because root may write anything.
    if held.status and not (held.status.st_mode & 0o222 and os.access(held.path, os.W_OK)):
        _check_unchanged(held, folder)
        hint = "if it is meant to be edited, make it writable first"
        raise EditFailed("read_only", f"{shown(held.path, folder)} is read-only", hint)


def _check_links(renamed: FileChange, origin: LockedFile, folder: str) -> None:
    """A file with hard links is renamed by adding one more, which cannot change it as well."""
    if origin.status and has_hard_links(origin):
        keeps_mode = renamed.new_mode in (None, origin.status.st_mode & 0o7777)
        if renamed.after != origin.data or not keeps_mode:
            message = f"{shown(origin.path, folder)} has hard links, which it would lose"
            raise EditFailed(
                "hard_links", message, "rename it in one call, and change it in another"
            )


def _is_unchanged(held: LockedFile) -> bool:
    if not held.status:
        is_there = os.path.lexists(held.path) and not os.path.isdir(held.path)
        return not (is_there and is_listed(held.path))
    now = look_at(held.path) if os.path.isfile(held.path) else LockedFile(held.path, None)
    return now.data == held.data and os.path.samestat(now.status or held.status, held.status)


def _check_unchanged(held: LockedFile, folder: str) -> None:
    if not _is_unchanged(held):
        message = f"another program changed {shown(held.path, folder)} during the edit"
        raise EditFailed("changed_on_disk", message, "its change is kept; look again, then rerun")


def _same_file(path: str, folder: str) -> EditFailed:
    parent = os.path.dirname(path)
    names = [os.path.join(parent, name) for name in os.listdir(parent)]
    other = next((name for name in names if folded(name) == folded(path)), "another name")
    message = f"{shown(path, folder)} and {shown(other, folder)} would be one file on this disk"
    return EditFailed("exists", message, "choose names that differ in more than their case")


def _sync_folders(paths: Iterable[str]) -> None:
    folders = filter(os.path.isdir, {os.path.dirname(path) for path in paths})
    with suppress(OSError):  # the files are in place, so this is no longer a failed edit
        system.sync(folders)
