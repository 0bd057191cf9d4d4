"""A transaction's files: from locked bytes to drafts, and from drafts to changes on disk."""

import stat
from contextlib import nullcontext
from typing import TYPE_CHECKING, Self

from neovain.edits.plan import Plan
from neovain.messages.diagnostics import Diagnostic
from neovain.request import Settings
from neovain.store import expiry
from neovain.store.commit import commit
from neovain.store.entry import Entry, FileChange
from neovain.store.lock import LockedFile, Locks
from neovain.store.paths import check_size, new_file_mode
from neovain.system.deadline import checkpoint
from neovain.text import codec
from neovain.text.drafts import Draft, Revision

if TYPE_CHECKING:
    from neovain.editor.open_buffers import OpenBuffers

Changes = dict[Draft, FileChange]
"""The drafts that differ from their files."""


class LoadedFiles:
    """A draft of each planned file. A buffer with unsaved changes stands in for its file."""

    def __init__(
        self,
        plan: Plan,
        settings: Settings,
        locked: dict[str, LockedFile],
        locks: Locks | None = None,
        buffers: "OpenBuffers | None" = None,
    ) -> None:
        self.plan = plan
        self.drafts: dict[str, Draft] = {}
        """By name. Two names for one file share a draft."""
        self.paths: dict[Draft, str] = {}
        self._settings, self._locked, self._locks, self._buffers = settings, locked, locks, buffers
        self._unsaved = buffers.unsaved if buffers else {}
        by_path: dict[str, Draft] = {}
        for done, (name, path) in enumerate(plan.paths.items()):
            settings.report_progress("reading", done, len(plan.paths))
            path, data, _ = locked[path]
            if path not in by_path:
                by_path[path] = Draft(name, self._unsaved.get(path, data), plan.encoding)
                self.paths[by_path[path]] = path
            self.drafts[name] = by_path[path]

    @classmethod
    def in_memory(cls, plan: Plan, settings: Settings) -> Self:
        locked = {name: LockedFile(name, data) for name, data in plan.in_memory.items()}
        return cls(plan, settings, locked)

    @property
    def default_seconds(self) -> float:
        """The time that steps or a report get, unless the call has a limit of its own."""
        size = sum(len(draft.before or b"") for draft in self.paths)
        return 10 + size // 1_000_000 + len(self.paths) // 100

    def changes(self, typed: str | None) -> Changes:
        """Encode the drafts, and refuse what may not be written. `typed` is the caller's text."""
        changes = {draft: change for draft in self.paths if (change := self._change(draft, typed))}
        names = [name for draft, change in changes.items() for name in (change.path, draft.name)]
        workspace = self._settings.workspace
        workspace.check_writes(names, self._settings.dry_run)
        workspace.refuse_clash([each.path for each in changes.values() if each.before is None])
        return changes

    def unsaved_notes(self, changes: Changes) -> list[Diagnostic]:
        message = "this is the file as it is in the editor, not saved"
        names = [draft.name for draft, change in changes.items() if change.path in self._unsaved]
        return [Diagnostic("note", "unsaved", message, name) for name in names]

    def commit(self, entry: Entry) -> bool:
        """Write files and buffers, and tell whether the journal took the entry."""
        assert self._locks
        progress = self._settings.report_progress
        with self._buffers.applying(entry.files) if self._buffers else nullcontext():
            is_kept = commit(entry, self._locks, self._locked, progress, self._unsaved)
        expiry.after_commit(sum(len(file.before or file.after or b"") for file in entry.files))
        return is_kept

    def _change(self, draft: Draft, typed: str | None) -> FileChange | None:
        if draft.new is draft.old and draft.executable is None and draft.mode is None:
            return None
        checkpoint()
        path, before, after = self.paths[draft], draft.before, None
        if draft.new is not None:
            earlier = (draft.origin or draft).before or b""
            after = (
                draft.new.encode()
                if typed is None
                else codec.encode(draft.name, draft.new, earlier, typed)
            )
            check_size(f"the edited {draft.name}", len(after))
        old_mode, new_mode = self._mode(draft), self._new_mode(draft)
        if after == before and (after is None or new_mode is None):
            return None
        origin = self.paths[draft.origin] if draft.origin else None
        return FileChange.of(path, before, after, old_mode)._replace(
            new_mode=new_mode, origin=origin
        )

    def _mode(self, draft: Draft) -> int | None:
        status = self._locked[self.paths[draft]].status
        return stat.S_IMODE(status.st_mode) if status else None

    def _new_mode(self, draft: Draft) -> int | None:
        mode = draft.mode
        if mode is None and draft.executable is not None:
            mode = self._mode(draft.origin or draft)
            if mode is None:
                if not draft.executable:
                    return None
                mode = new_file_mode()
            if draft.executable != bool(mode & 0o100):
                mode = mode | (mode & 0o444) >> 2 if draft.executable else mode & ~0o111
        elif mode is None and (model := draft.origin or draft.model):
            mode = self._mode(model)
        return None if mode == self._mode(draft) else mode


def revisions_of(files: Changes) -> dict[Draft, Revision]:
    """A file that was removed and one that was made from it are one revision."""
    by_path = {file.path: draft for draft, file in files.items()}
    revisions, renamed = {}, set()
    for draft, file in files.items():
        source = by_path.get(file.origin or "", draft)
        if file.status != "created" or files[source].status != "removed":
            source = draft
        old_mode = files[source].old_mode or 0o644
        is_new_mode = file.new_mode is not None and file.new_mode != old_mode
        modes = (old_mode, file.new_mode or 0) if is_new_mode else None
        old_name = None if source is draft else source.name
        revisions[draft] = Revision(draft.name, source.old, draft.new, old_name, modes)
        renamed |= {source} - {draft}
    return {draft: revision for draft, revision in revisions.items() if draft not in renamed}
