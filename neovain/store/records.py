"""What the journal's entries add up to: each edit's state, and each caller's last moves."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from neovain.messages.errors import EditFailed
from neovain.store import expiry, journal
from neovain.store.entry import BadEntry, Caller, Entry
from neovain.store.journal import EntryName
from neovain.store.paths import is_under
from neovain.store.projects import checkout_of


class RecordedEdit:
    """An edit in the journal. Its files come without their bytes."""

    def __init__(self, entry: Entry, source: str) -> None:
        self.entry, self.source = entry, source
        self.is_undone = entry.action == "interrupted"

    def load(self) -> Entry:
        if expiry.has_lost_text(self.entry):
            message = (
                f"{self.entry.id} covers a file that holds secrets, so it was kept for an hour"
            )
            raise EditFailed("no_entry", message)
        try:
            return journal.read(self.source, contents=True)
        except (OSError, BadEntry):
            raise EditFailed("journal", f"the journal entry {self.source} is damaged") from None


class CallerAction(NamedTuple):
    """One thing that a caller did."""

    name: EntryName
    entry: Entry | None
    """None if it cannot be read, so that it may be anyone's."""
    edit: RecordedEdit | None
    """What it made, undid or redid. None for a call that left no record."""


class Journal:
    """The journal as it is now. An undo is an entry of its own, so no entry is rewritten."""

    def __init__(self) -> None:
        expiry.expire()
        self.edits: list[RecordedEdit] = []
        """The oldest first."""
        self._moves: list[CallerAction] = []
        self._by_id: defaultdict[str, list[RecordedEdit]] = defaultdict(list)
        finished = list(_entries(*journal.FINISHED))
        ids = {name.id for name, _, _ in finished}
        notes = list(_entries("started"))
        self.notes = {name.id: source for name, source, _ in notes}
        """Where the notes are of the calls that never answered their callers, by id."""
        started = [
            (name, source, entry)
            for name, source, entry in notes
            if name.id not in ids and (not entry or list(entry.steps) == ["edit"])
        ]
        for name, source, entry in sorted(finished + started, key=lambda each: each[0]):
            self._add(name, source, entry)

    def with_id(self, id: str, folder: str) -> RecordedEdit:
        """Ids are short, so two edits may share one. The latest in this project then counts."""
        found = self._by_id.get(id, [])
        if not found:
            raise EditFailed("no_entry", f"no edit has the id {id}", "`neovain log` lists them")
        project = Project(folder)
        return max(reversed(found), key=lambda edit: project.has(edit.entry))

    def stacks(
        self, callers: list[Caller], project: "Project"
    ) -> tuple[list[CallerAction], list[CallerAction]]:
        """The moves that one caller can undo, and those that it can redo, the last at the end."""
        done: dict[object, CallerAction] = {}
        undone: dict[object, CallerAction] = {}
        for move in self._moves:
            if not move.entry:
                is_own = move.name.project == project.key
            else:
                is_own = is_by(move.entry, callers) and project.has(move.entry)
                if is_own and project.checkout and move.name.project not in ("", project.key):
                    is_own = os.path.isdir(move.entry.caller.folder)  # else a worktree that is gone
            if is_own:
                key = move.edit or move.name
                done.pop(key, None)
                undone.pop(key, None)
                (undone if move.entry and move.entry.action == "undo" else done)[key] = move
        return list(done.values()), list(undone.values())

    def _add(self, name: EntryName, source: str, entry: Entry | None) -> None:
        if not entry or entry.action == "started":
            self._moves.append(CallerAction(name, entry, None))
        elif entry.action in ("undo", "redo"):
            paths = {file.path for file in entry.files}
            for edit in reversed(self._by_id.get(entry.target or "", [])):
                if any(file.path in paths for file in edit.entry.files):
                    edit.is_undone = entry.action == "undo"
                    self._moves.append(CallerAction(name, entry, edit))
                    break
        elif entry.files:
            self.edits.append(edit := RecordedEdit(entry, source))
            self._by_id[entry.id].append(edit)
            if entry.action != "recovery":  # nobody asked for that, so it is undone only by its id
                self._moves.append(CallerAction(name, entry, edit))


class Project:
    """The checkout that a folder is in, less those nested in it. Outside git, the folder."""

    def __init__(self, folder: str, *, is_exact: bool = False) -> None:
        """With `is_exact`, only edits of the files under `folder` count."""
        self.folder, self._is_exact = folder, is_exact
        self.checkout_of = cache(checkout_of)
        self.checkout = checkout_of(folder)
        self.key = journal.project_key(folder)

    def has(self, entry: Entry) -> bool:
        """Whether a transaction ran here, or changed a file here."""
        if self._is_exact and entry.files:
            return any(is_under(file.path, self.folder) for file in entry.files)
        folders = {entry.caller.folder, *(os.path.dirname(file.path) for file in entry.files)}
        if self.checkout:
            return any(self.checkout_of(folder) == self.checkout for folder in folders)
        is_inside = is_under(self.folder, entry.caller.folder) and entry.version > 1
        return is_inside or any(is_under(folder, self.folder) for folder in folders)

    def is_exceeded_by(self, entry: Entry) -> bool:
        return not all(is_under(file.path, self.checkout or self.folder) for file in entry.files)

    def nested_checkout(self, entry: Entry) -> str | None:
        """A repository or worktree inside this project, in which a transaction changed a file."""
        top = self.checkout or self.folder
        for folder in {os.path.dirname(file.path) for file in entry.files}:
            checkout = self.checkout_of(folder)
            if checkout and checkout != self.checkout and is_under(checkout, top):
                return checkout
        return None


def is_by(entry: Entry, callers: list[Caller]) -> bool:
    if entry.version == 1:  # it names no caller, and is for any folder that holds its files
        folders = [caller.folder for caller in callers if not caller.name]
        return any(is_under(file.path, folder) for file in entry.files for folder in folders)
    if entry.caller.name:
        return entry.caller.name == callers[0].name
    return entry.caller in callers


def _entries(*kinds: str) -> Iterator[tuple[EntryName, str, Entry | None]]:
    """An entry that was copied out of a read-only place is there twice, and counts once."""
    seen = set()
    for source in journal.listing(*kinds):
        name = EntryName.parse(source)
        if not name or name[:2] in seen or expiry.is_expired(name):
            continue
        seen.add(name[:2])
        try:
            yield name, source, journal.read(source, contents=False)
        except FileNotFoundError:
            continue
        except (OSError, BadEntry):
            yield name, source, None
