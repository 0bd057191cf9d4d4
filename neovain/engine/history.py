"""The entry point for what is recorded: undo, redo and proposals."""

import os
from collections.abc import Sequence
from typing import Unpack

from neovain.edits.plan import Plan
from neovain.engine.check import Checks
from neovain.engine.files import LoadedFiles
from neovain.engine.log import log_row
from neovain.engine.result import FileResult, Result
from neovain.engine.transaction import (
    EditOutcome,
    Transaction,
    UndoOrRedo,
    all_foreseen,
    transaction,
)
from neovain.messages.errors import EditFailed
from neovain.request import Options, Path, Settings
from neovain.store import journal
from neovain.store.entry import Caller, Entry, FileChange
from neovain.store.paths import is_file, is_real, shown, turning_paths
from neovain.store.records import CallerAction, Journal, Project, RecordedEdit, is_by
from neovain.store.recovery import check_bounds
from neovain.system.deadline import checkpoint
from neovain.text import codec_name


def undo(id: str | None = None, folder: Path | None = None, **options: Unpack[Options]) -> Result:
    """Revert the caller's own last edit, or the one with `id`. It must lie in any `folder`."""
    return _revisit("undo", id, folder, Settings.of(options))


def redo(id: str | None = None, folder: Path | None = None, **options: Unpack[Options]) -> Result:
    """Make the edit that the caller last undid again, or the one with `id`."""
    return _revisit("redo", id, folder, Settings.of(options))


def commit(proposal: Result, **options: Unpack[Options]) -> Result:
    """Write what a dry run proposed, if its files are still as they were then."""
    entry = proposal.entry
    return write(entry.files, entry.steps, Settings.of(options)._replace(encoding=entry.encoding))


def write(files: Sequence[FileChange], steps: Sequence[str], settings: Settings) -> Result:
    """Make these changes as one edit, if each file still holds its `before`."""
    with transaction(settings) as work:
        return _run(work, files, settings.encoding, EditOutcome(steps, Checks("warning")))


def _revisit(action: str, id: str | None, folder: Path | None, settings: Settings) -> Result:
    base = settings.workspace.base
    project = Project(settings.workspace.part(folder).folder, is_exact=bool(folder))
    with transaction(settings, project.folder, action=action) as work:
        callers = [work.entry.caller, Caller(settings.caller, base)]

        def concerns(entry: Entry) -> bool:
            if id:
                return id in (entry.id, entry.target)
            is_own = project.has(entry) and is_by(entry, callers)
            return is_own and (action == "undo" or entry.action != "edit")

        work.recovery.run(concerns)
        if work.recovery.left:
            raise EditFailed("no_entry", f"a dry run cannot tell what {action} would do")
        edit = (
            Journal().with_id(id, project.folder) if id else _last(action, work, callers, project)
        )
        if action == "undo" and edit.entry.id in work.recovery.rolled_back:
            return _rolled_back(edit, work)
        _check_project(action, edit.entry, bool(id), project, settings)
        bounds = settings.workspace.part(folder) if folder else settings.workspace
        check_bounds(edit.entry, edit.source, bounds, project.folder)
        if edit.is_undone != (action == "redo"):
            state = "undone already" if edit.is_undone else "not undone"
            raise EditFailed("no_entry", f"{edit.entry.id} is {state}")
        entry = edit.load()
        settings.workspace.check_writes(entry.folders, settings.dry_run)
        revisit = UndoOrRedo(action, entry._replace(folders=[*filter(is_real, entry.folders)]))
        files = entry.files if action == "redo" else _reversed(entry.files)
        edited = EditOutcome(
            entry.steps, Checks(syntax=None), foreseen=all_foreseen, revisit=revisit
        )
        result = _run(work, files, entry.encoding and codec_name(entry.encoding), edited)
        if not (result.changed or settings.dry_run):  # it was done by hand, and now counts as done
            journal.add(result.entry._replace(files=files))
    report = "" if entry.is_secret else result.report
    return result._replace(printed=f"{action} {log_row(entry, base)}\n", report=report)


def _rolled_back(edit: RecordedEdit, work: Transaction) -> Result:
    """The edit was interrupted, and settling it just now was all that there was to undo."""
    id, base = edit.entry.id, work.settings.workspace.base
    entry = work.recovery.rolled_back[id]
    return Result(
        files=[
            FileResult(shown(f.path, base), f.status, f.before, f.after, f.added, f.removed)
            for f in entry.files
        ],
        entry=entry._replace(target=id),
        report="",
        warnings=[],
        diagnostics=work.interruptions(),
        printed=f"undo {log_row(edit.entry, base)}\n",
        cursor=0,
        dry_run=False,
        id=id,
    )


def _last(action: str, work: Transaction, callers: list[Caller], project: Project) -> RecordedEdit:
    """The edit that a bare undo or redo means. Where that is in doubt, it fails."""
    recorded = Journal()
    done, undone = recorded.stacks(callers, project)
    latest = max(done + undone, key=lambda move: move.name, default=None)
    note = recorded.notes.get(latest.name.id) if latest else None
    if note and latest and latest.entry and latest.entry.action == action:
        if not work.settings.dry_run:
            journal.remove_note(note)
        message = f"your last {action}, of {latest.entry.target}, was interrupted but is complete"
        raise EditFailed("no_entry", message, f"{action} again for the edit next to it")
    moves = done if action == "undo" else undone
    if not moves:
        hint = f"a bare {action} takes only your own; `neovain log` lists all, for `{action} ID`"
        raise EditFailed("no_entry", f"nothing to {action} under {project.folder}", hint)
    if action == "undo" and moves[-1].name.id not in work.recovery.rolled_back:
        _check_last(moves, work.settings.workspace.base)
    assert moves[-1].edit
    return moves[-1].edit


def _check_last(moves: list[CallerAction], base: str) -> None:
    _, entry, edit = moves[-1]
    if not journal.can_note():
        problem = "may not be in the journal, which is not writable here"
    elif not entry:
        problem = "may be one whose journal entry is damaged"
    elif not edit:
        problem = "is not in the journal: it was stopped, is still running, or found no room there"
    elif edit.is_undone and entry.action == "interrupted":
        problem = "was interrupted, and is rolled back"
    elif edit.is_undone:
        problem = f"({edit.entry.id}) was undone already, by another caller"
    else:
        return
    earlier = [move.edit.entry for move in moves if move.edit and not move.edit.is_undone]
    hints = [f"an earlier one is undone only by its id: {log_row(e, base)}" for e in earlier[-1:]]
    raise EditFailed("no_entry", f"your last edit {problem}", *hints)


def _check_project(
    action: str, entry: Entry, is_named: bool, project: Project, settings: Settings
) -> None:
    """An edit is taken back from the project that it was made in."""
    ran_here = project.checkout_of(entry.caller.folder) == project.checkout
    if nested := project.nested_checkout(entry):
        name = settings.workspace.shown(nested)
        message = f"{entry.id} changed files in {name}, which is a repository of its own"
        if not ran_here:
            raise EditFailed("outside_folder", message, f"run from {entry.caller.folder}")
        if project.checkout and not is_named:
            raise EditFailed("outside_folder", message, f"if that is meant: {action} {entry.id}")
    if not (is_named or ran_here) and project.checkout and project.is_exceeded_by(entry):
        message = f"{entry.id} was made in {entry.caller.folder}, and changed files there too"
        raise EditFailed("outside_folder", message, f"if that is meant: {action} {entry.id}")
    if not (project.has(entry) or settings.workspace.root):
        message = f"{entry.id} was made outside {project.folder}"
        raise EditFailed("outside_folder", message, f"run from {entry.caller.folder}")


def _run(
    work: Transaction, changes: Sequence[FileChange], encoding: str | None, edited: EditOutcome
) -> Result:
    """An undo or a redo passes over the files that already hold what it would write."""
    workspace, revisit = work.settings.workspace, edited.revisit
    names = {change.path: workspace.shown(change.path) for change in changes}

    def plan() -> Plan:
        turning = turning_paths(names)
        for path, name in names.items():
            checkpoint()
            if not is_real(path) or (os.path.isdir(path) and path not in turning):
                raise _stale(name, revisit)
            if path not in turning:
                is_file(path)
        planned = Plan(workspace, encoding)
        planned.add_paths({name: path for path, name in names.items()})
        return planned

    def edit(files: LoadedFiles) -> EditOutcome:
        for change in changes:
            draft = files.drafts[names[change.path]]
            if draft.before != change.before:
                if revisit and draft.before == change.after:
                    continue
                raise _stale(names[change.path], revisit)
            draft.set_bytes(change.after)
            origin = files.drafts.get(names.get(str(change.origin), ""))
            draft.origin = origin if origin and origin.before is not None else None
            if change.new_mode is not None:
                draft.mode = change.new_mode & 0o777
        return edited

    return work.run(plan, edit)


def _reversed(files: Sequence[FileChange]) -> list[FileChange]:
    renamed_to = {str(file.origin): file.path for file in files if file.origin}
    return [
        file._replace(
            before=file.after,
            after=file.before,
            new_mode=file.old_mode if file.after is None or file.new_mode is not None else None,
            origin=renamed_to.get(file.path),
        )
        for file in files
    ]


def _stale(name: str, revisit: UndoOrRedo | None) -> EditFailed:
    failure = EditFailed("stale", f"{name} has changed since")
    if revisit:
        failure.hints += [
            "by a later edit, or in an editor's buffer that is unsaved or was discarded",
            f"`neovain log {revisit.edit.id}` shows the edit",
        ]
    return failure
