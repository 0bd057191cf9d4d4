"""A transaction's files: from locked bytes to drafts, and from drafts to changes on disk."""

import stat
from contextlib import ExitStack, nullcontext
from typing import TYPE_CHECKING, NamedTuple

from neovain.editor import Editors
from neovain.edits.plan import Plan
from neovain.messages.diagnostics import Diagnostic
from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few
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
    from neovain.references.drafts import ProjectDrafts

Changes = dict[Draft, FileChange]
"""The drafts that differ from their files."""

_UNSAVED = "this is the file as it is in the editor, not saved"
_GENERATED = "this file is generated: change what it is made from as well"


class Held(NamedTuple):
    """Locked files by real path, and their buffers."""

    files: dict[str, LockedFile]
    locks: Locks | None = None
    buffers: "OpenBuffers | None" = None

    @property
    def unsaved(self) -> dict[str, bytes]:
        return self.buffers.unsaved if self.buffers else {}

    def data(self, path: str) -> bytes | None:
        return self.unsaved.get(path, self.files[path].data)


class LoadedFiles:
    """A draft of each planned file. A buffer with unsaved changes stands in for its file."""

    def __init__(
        self,
        plan: Plan,
        settings: Settings,
        held: Held,
        editors: Editors,
        cleanup: ExitStack,
    ) -> None:
        self.plan = plan
        self.drafts: dict[str, Draft] = {}
        """By name. Two names for one file share a draft."""
        self.paths: dict[Draft, str] = {}
        self._settings, self._held, self._editors, self._cleanup = settings, held, editors, cleanup
        self._project: ProjectDrafts | None = None
        by_path: dict[str, Draft] = {}
        for done, (name, path) in enumerate(plan.paths.items()):
            settings.report_progress("reading", done, len(plan.paths))
            path = held.files[path].path
            if path not in by_path:
                by_path[path] = Draft(name, held.data(path), plan.encoding)
                self.paths[by_path[path]] = path
            self.drafts[name] = by_path[path]

    def project_drafts(self) -> "ProjectDrafts":
        """These drafts, and those of any other file that is asked for."""
        from neovain.references.drafts import ProjectDrafts

        if not self._project:
            planned = {path: draft for draft, path in self.paths.items()}
            workspace, unsaved = self._settings.workspace, self._editors.unsaved
            self._project = ProjectDrafts(
                planned, workspace, self.plan.encoding, unsaved, self._cleanup
            )
        return self._project

    def unplanned(self) -> dict[Draft, str]:
        """The path of each file that a refactoring has changed although it is not locked."""
        late = self._project.late if self._project else {}
        changed = {draft: path for draft, path in late.items() if draft.new != draft.old}
        holds = self._settings.workspace.holds
        if outside := [draft.name for draft, path in changed.items() if not holds(path)]:
            message = f"files outside the workspace would have to change: {a_few(outside)}"
            raise EditFailed("outside_workspace", message, "work from the top of the project")
        if changed and self.plan.in_memory:
            message = f"{a_few([draft.name for draft in changed])} would have to change too"
            raise EditFailed("usage", message, "use the edit tool, which reaches every file")
        return changed

    def take_in(self, unplanned: dict[Draft, str], held: Held) -> bool:
        """Go on under new locks, if every file is still as it was read."""
        paths = self.paths | unplanned
        if any(held.files[p].path != p or held.data(p) != d.before for d, p in paths.items()):
            return False
        self.paths, self._held = paths, held
        return True

    @property
    def emptied(self) -> list[str]:
        """The folders that were renamed, the outer ones first."""
        return sorted(self._project.emptied) if self._project else []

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
        workspace.refuse_clash([each.path for each in changes.values() if each.after is not None])
        return changes

    def diagnostics(self, changes: Changes) -> list[Diagnostic]:
        """Tell of files that were not what the caller may have thought."""
        late, found = self._project.late if self._project else {}, []
        for draft, change in changes.items():
            if change.path in self._held.unsaved:
                found.append(Diagnostic("note", "unsaved", _UNSAVED, draft.name))
            elif draft in late and change.status == "changed" and _is_generated(change):
                found.append(Diagnostic("warning", "generated", _GENERATED, draft.name))
        return found

    def commit(self, entry: Entry) -> bool:
        """Write files and buffers, and tell whether the journal took the entry."""
        locked, locks, buffers = self._held
        assert locks
        with buffers.applying(entry.files) if buffers else nullcontext():
            is_kept = commit(
                entry, locks, locked, self._settings.report_progress, self._held.unsaved
            )
        expiry.after_commit(sum(len(file.before or file.after or b"") for file in entry.files))
        return is_kept

    def _change(self, draft: Draft, typed: str | None) -> FileChange | None:
        if draft.new is draft.old and draft.executable is None and draft.mode is None:
            return None
        checkpoint()
        path, before, after = self.paths[draft], draft.before, None
        if draft.new is not None:
            earlier = (draft.origin or draft).before or b""
            new = draft.as_stored(draft.new)
            after = new.encode() if typed is None else codec.encode(draft.name, new, earlier, typed)
            check_size(f"the edited {draft.name}", len(after))
        old_mode, new_mode = self._mode(draft), self._new_mode(draft)
        if after == before and (after is None or new_mode is None):
            return None
        origin = self.paths[draft.origin] if draft.origin else None
        return FileChange.of(path, before, after, old_mode)._replace(
            new_mode=new_mode, origin=origin
        )

    def _mode(self, draft: Draft) -> int | None:
        status = self._held.files[self.paths[draft]].status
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


def _is_generated(change: FileChange) -> bool:
    from neovain.store.kinds import kind_of

    return kind_of(change.path, 0) == "generated"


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
