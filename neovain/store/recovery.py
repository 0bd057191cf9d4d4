"""Settle the commits whose process died, without losing what is on disk."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from neovain import system
from neovain.messages.errors import EditFailed, UsageError
from neovain.messages.wording import a_few, counted
from neovain.store import journal
from neovain.store.commit import in_writing_order, remove_empty, roll_back, state_of
from neovain.store.entry import BadEntry, Caller, Entry, EntryReader, FileChange, Stamps
from neovain.store.journal import PendingEntry
from neovain.store.lock import Backoff, LockedFile, Locks, is_at
from neovain.store.paths import Workspace, is_real, shown, turning_paths
from neovain.store.projects import project_of
from neovain.store.staging import FileStamp
from neovain.system.signals import deferring_signals


class Recovery:
    """What one call does about interrupted commits. One that only reads leaves them as they are."""

    def __init__(self, caller: Caller, workspace: Workspace, *, may_write: bool) -> None:
        self.notices: list[str] = []
        self.rolled_back: dict[str, Entry] = {}
        """By the id of what it took back, the entry of each rollback that changed a file."""
        self.left: list[Entry] = []
        """What a call that only reads did not settle."""
        self._caller, self._workspace, self._may_write = caller, workspace, may_write
        self._backoff = Backoff()
        self._seen: set[str] = set()

    @contextmanager
    def holding(self, paths: list[str]) -> Iterator[tuple[Locks, dict[str, LockedFile]]]:
        """Lock and read files that no other commit is in the middle of."""
        concerns = _covers(set(paths))
        while True:
            with closing(Locks(paths, self._backoff)) as locks:
                # In this order: a commit that has replaced a file no longer holds its lock.
                if not any(self._unsettled(concerns)) and (held := locks.read()) is not None:
                    yield locks, held
                    return
            self.run(concerns)

    def run(self, concerns: Callable[[Entry], bool]) -> None:
        """Wait for the commits that are running, and deal with those that are not."""
        for path, entry in self._unsettled(concerns):
            try:
                descriptor = system.open_path(path, os.O_RDONLY)
            except FileNotFoundError:
                continue
            pending = PendingEntry(path, descriptor)
            try:
                while not system.try_lock(descriptor):
                    self._backoff.wait(entry.files[0].path)
                if not is_at(descriptor, path) or journal.is_settled(path):
                    continue
                self._seen.add(path)  # even a settled one stays, if the journal is read-only
                if self._may_write:
                    self._settle(pending, descriptor)
                else:
                    self.left.append(entry)
                    self.notices.append(
                        f"{entry.action} {entry.id} was interrupted and may be half written;"
                        " the next edit of its files, or undo, settles it"
                    )
            finally:
                pending.release()

    def _unsettled(self, concerns: Callable[[Entry], bool]) -> list[tuple[str, Entry]]:
        found = journal.unsettled()
        return [(p, e) for p, e in found if e.files and p not in self._seen and concerns(e)]

    def _settle(self, pending: PendingEntry, descriptor: int) -> None:
        try:
            with open(descriptor, "rb", closefd=False) as stream:
                reader = EntryReader(stream)
                entry, stamps = reader.whole(), reader.stamps()
        except BadEntry:  # it was cut short while being written, before any file was touched
            pending.drop()
            return
        folders, emptied = ([*filter(is_real, each)] for each in (entry.folders, entry.emptied))
        entry = entry._replace(folders=folders, emptied=emptied)
        check_bounds(entry, pending.path, self._workspace, self._caller.folder)
        self._workspace.check_writes(_paths(entry))
        paths = [file.path for file in entry.files]
        with _locked(paths, self._backoff) as found, deferring_signals():
            survey = _Survey(entry, stamps, found)
            try:
                if survey.stands:
                    self._let_stand(entry, survey)
                else:
                    self._roll_back(entry, survey)
            except OSError as error:
                message = f"cannot recover from the interrupted {entry.action} {entry.id}"
                raise UsageError("write_failed", f"{message}: {error.strerror}") from None
            pending.drop()

    def _let_stand(self, entry: Entry, survey: "_Survey") -> None:
        leftovers = sum(map(os.path.lexists, entry.staging_paths().values()))
        restored = self._restore(entry, survey.torn, survey)
        remove_empty(entry.emptied)
        _record(entry)
        parts = [
            f"{len(survey.new)} of {counted(len(entry.files), 'file')} hold its text",
            *restored,
        ]
        if leftovers:  # they may have been committed with the rest
            parts.append(f"removed its {counted(leftovers, 'temporary file')}")
        if lacking := survey.old + survey.torn + survey.other:
            parts.append(f"check {self._names(lacking)}")
        self.notices.append(
            f"{entry.action} {entry.id} was interrupted, and stands: {'; '.join(parts)}"
        )

    def _roll_back(self, entry: Entry, survey: "_Survey") -> None:
        parts = self._restore(entry, survey.new + survey.torn, survey)
        if survey.other:
            parts.append(
                f"kept later changes to {self._names(survey.other)}, which may hold a part of it"
                f" (see `neovain log {entry.target or entry.id}`)"
            )
        if not parts:
            self.notices.append(
                f"{entry.action} {entry.id} was interrupted, and had written nothing"
            )
            return
        if entry.action == "edit":  # it alone has the old text of the files that were kept
            _record(entry._replace(action="interrupted"))
        self.notices.append(
            f"rolled back {entry.action} {entry.id}, which was interrupted: {'; '.join(parts)}"
        )

    def _restore(self, entry: Entry, files: list[FileChange], survey: "_Survey") -> list[str]:
        """Journal what files hold, then give them their old bytes. Say so, if there are any."""
        changes = [_restoring(file, survey.found[file.path]) for file in files]
        recovery = Entry.new("recovery", self._caller, changes, [f"roll back {entry.id}"])
        is_secret = recovery.is_secret or entry.is_secret
        if files:
            _record(
                recovery._replace(target=entry.id, encoding=entry.encoding, is_secret=is_secret)
            )
            if not survey.stands:
                self.rolled_back[entry.id] = recovery
        changed = set(roll_back(entry, in_writing_order(files), survey.found))
        survey.other += [file for file in files if file.path in changed]
        count = counted(len(files) - len(changed), "file")
        return [f"restored {count} (undo id {recovery.id})"] if files else []

    def _names(self, files: list[FileChange]) -> str:
        return a_few([self._workspace.shown(file.path) for file in files])


class _Survey:
    """The files of an interrupted commit, by what they now hold."""

    def __init__(self, entry: Entry, stamps: Stamps, found: dict[str, LockedFile]) -> None:
        self.found = found
        states: dict[str, list[FileChange]] = {"old": [], "new": [], "torn": [], "other": []}
        for file in entry.files:
            state = state_of(file, found[file.path]) if file.path in found else "other"
            is_in_place = file.path in stamps and stamps[file.path] is None
            states["other" if state == "torn" and not is_in_place else state].append(file)
        self.old, self.new = states["old"], states["new"]
        self.torn, self.other = states["torn"], states["other"]
        is_carried_on = not all(_is_ours(found[file.path], stamps) for file in self.new)
        self.stands = is_carried_on or (bool(self.new) and not self.old and not self.torn)
        """No file is left to write, or someone has gone on with the edit by other means."""


def check_bounds(entry: Entry, source: str, workspace: Workspace, folder: str) -> None:
    """A sandboxed process can write entries, so those may reach no further than their reader.

    That is the project of `folder`, where the reader runs.
    """
    if not journal.is_trusted(source):
        workspace = workspace.part(project_of(folder))
        for path in _paths(entry):
            if ".git" in path.lower().split(os.sep):
                message = f"{shown(path, folder)} belongs to git"
                raise EditFailed("outside_folder", message, f"the entry is {source}")
    for path in _paths(entry):
        if not workspace.holds(path):
            top = os.path.commonpath([os.path.dirname(path) for path in _paths(entry)])
            message = f"{entry.action} {entry.id} also covers {path}, outside {workspace.folder}"
            raise EditFailed("outside_folder", message, f"run from {top}")


def _paths(entry: Entry) -> list[str]:
    return [*(file.path for file in entry.files), *entry.folders, *entry.emptied]


def _covers(paths: set[str]) -> Callable[[Entry], bool]:
    return lambda entry: any(file.path in paths for file in entry.files)


@contextmanager
def _locked(paths: list[str], backoff: Backoff) -> Iterator[dict[str, LockedFile]]:
    """A path that has become a folder, or leads through a link, is someone else's now."""
    while True:
        turning = {path for path in turning_paths(paths) if is_real(path)}
        own = [path for path in paths if path in turning or _is_file_or_missing(path)]
        with closing(Locks(own, backoff)) as locks:
            if (found := locks.read()) is not None:
                yield found
                return


def _is_file_or_missing(path: str) -> bool:
    if not is_real(os.path.dirname(path)):
        return False
    try:
        return stat.S_ISREG(os.lstat(path).st_mode)
    except FileNotFoundError:
        return True
    except NotADirectoryError:
        return False


def _is_ours(found: LockedFile, stamps: Stamps) -> bool:
    """Whether the commit made a file as it is. With no temporary file, there is no telling."""
    if found.path not in stamps:
        return False
    return not (stamps[found.path] and found.status) or stamps[found.path] == FileStamp.of(
        found.status
    )


def _restoring(file: FileChange, found: LockedFile) -> FileChange:
    """The change from what is on disk back to the old file."""
    mode = stat.S_IMODE(found.status.st_mode) if found.status else None
    new_mode = file.old_mode if found.data is None or file.new_mode is not None else None
    change = FileChange.of(file.path, found.data, file.before, mode)
    return change._replace(added=file.removed, removed=file.added, new_mode=new_mode)


def _record(entry: Entry) -> None:
    if not journal.add(entry):
        raise OSError(errno.ENOSPC, "the journal has no room, or is not writable")
