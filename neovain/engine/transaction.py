"""The one transaction behind every entry point. `Transaction.run` lists its stages."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from neovain.editor import Editors, Reviewer
from neovain.edits.plan import Plan
from neovain.engine.check import Checks, check, enforce
from neovain.engine.files import Changes, Held, LoadedFiles, revisions_of
from neovain.engine.names import NamesCheck, check_names
from neovain.engine.result import FileResult, Result
from neovain.messages.diagnostics import Diagnostic
from neovain.messages.errors import NeovainError
from neovain.references.refactored import Refactored
from neovain.report import Report, render, render_unforeseen
from neovain.report.comparison import Comparison
from neovain.request import Settings
from neovain.store import journal
from neovain.store.entry import Caller, Entry
from neovain.store.lock import LockedFile
from neovain.store.paths import unreadable
from neovain.store.projects import folders_up_to_checkout
from neovain.store.recovery import Recovery
from neovain.store.secrets import holds_secrets
from neovain.syntax.document import Document
from neovain.system.deadline import Deadline
from neovain.text.drafts import Draft

# After these the caller may not have heard from us, or its files were written and rolled back.
_UNCLEAR_ENDINGS = ("cancelled", "write_failed")
_NO_ROOM = "this cannot be undone: no journal folder has room for it"


class UndoOrRedo(NamedTuple):
    """An undo or a redo, and the edit that it acts on."""

    action: str
    edit: Entry


class EditOutcome(NamedTuple):
    """What an entry point says of the changes that it has made to the drafts."""

    steps: Sequence[str]
    """For the log."""
    checks: Checks
    typed: str | None = None
    """The caller's own text. Without it, the drafts' bytes are taken to be right."""
    diagnostics: Sequence[Diagnostic] = ()
    printed: str = ""
    foreseen: Callable[[Draft], list[str]] | None = None
    """Gives a draft's lines as far as `printed` tells of them. The report then adds the rest."""
    lists_places: bool = False
    """Nothing was printed, so the report says where the changes are."""
    cursor: int = 0
    sources: Sequence[str] = ()
    """Other files whose text went into the drafts."""
    revisit: UndoOrRedo | None = None
    refactored: Refactored | None = None
    documents: Sequence[Document] = ()
    """Those that verbs may have parsed."""


def all_foreseen(draft: Draft) -> list[str]:
    """For an edit that the caller has spelled out whole."""
    return draft.new.lines if draft.new else []


class _Checked(NamedTuple):
    changes: Changes
    comparison: Comparison
    diagnostics: list[Diagnostic]
    names_checked: bool


class Transaction:
    """One call's hold on its files, the journal and the clock. `transaction` opens one."""

    def __init__(
        self,
        settings: Settings,
        folder: str,
        editors: Editors,
        reviewer: Reviewer | None,
        *,
        may_write: bool,
    ) -> None:
        self.settings = settings
        self.deadline = Deadline(settings.timeout, settings.cancellation)
        self.entry = Entry.new("started", Caller(settings.caller, folder))
        self.recovery = Recovery(self.entry.caller, settings.workspace, may_write=may_write)
        self.cleanup = ExitStack()
        """Ends with the call, and releases what it holds."""
        self.is_unrecorded = False
        """Files were written that the journal does not have."""
        self.editors, self._reviewer = editors, reviewer
        self._names: dict[str, str] = {}
        self._locks = self.cleanup.enter_context(ExitStack())

    def run(self, plan: Callable[[], Plan], edit: Callable[[LoadedFiles], EditOutcome]) -> Result:
        """plan -> lock and load -> edit -> check -> report -> review -> commit"""
        files, edited = self._edit(plan, edit)
        checked = self._check(files, edited)
        enforce(checked.diagnostics, checked.comparison, self.settings)
        report = self._report(checked, edited)
        if amendments := self._review(files, checked):  # the user's text stands, whatever it is
            edited = edited._replace(typed=None, diagnostics=amendments, foreseen=None)
            checked = self._check(files, edited)
            report = self._report(checked, edited)
        return self._commit(files, edited, checked, report)

    def recover(self, names: Iterable[str]) -> bool:
        """Settle interrupted commits in these files and folders. Tell whether there were any."""

        def concerns(entry: Entry) -> bool:
            absolute = self.settings.workspace.absolute
            places = {os.path.realpath(absolute(name)) for name in named if "\0" not in name}
            paths = {file.path for file in entry.files}
            folders = set(map(os.path.dirname, paths))
            paths.update(above for folder in folders for above in folders_up_to_checkout(folder))
            return not places.isdisjoint(paths)

        named, known = set(names), len(self.recovery.notices)
        if named:
            self.recovery.run(concerns)
        return len(self.recovery.notices) > known

    def interruptions(self) -> list[Diagnostic]:
        """What recovery has found. That was another call's doing, so `--strict` does not mind."""
        return [Diagnostic("note", "interrupted", notice) for notice in self.recovery.notices]

    def name_of(self, path: str | None) -> str:
        if not path:
            return "a file"
        return self._names.get(path) or self.settings.workspace.shown(path)

    def _edit(
        self, plan: Callable[[], Plan], edit: Callable[[LoadedFiles], EditOutcome]
    ) -> tuple[LoadedFiles, EditOutcome]:
        """A refactoring finds more files as it goes. If one changes before it is locked, the edit
        is made again, with that file locked from the start."""
        found: dict[str, str] = {}
        while True:
            files = self._lock_and_load(plan, found)
            edited = edit(files)
            if not (unplanned := files.unplanned()):
                return files, edited
            found |= {draft.name: path for draft, path in unplanned.items()}
            files.plan.add_paths(found)
            if files.take_in(unplanned, self._lock(files.plan)):
                return files, edited
            self.deadline.check()

    def _lock_and_load(self, make_plan: Callable[[], Plan], more: dict[str, str]) -> LoadedFiles:
        """A plan is made without locks, so it is made again if what it saw has changed."""
        while True:
            plan = make_plan()
            plan.add_paths(more)
            if plan.in_memory:
                held = Held({p: LockedFile(p, data) for p, data in plan.in_memory.items()})
            elif self.recover(plan.skipped):  # the folders were listed too soon
                continue
            else:
                held = self._lock(plan)
            if plan.is_current({path: file.data for path, file in held.files.items()}):
                return LoadedFiles(plan, self.settings, held, self.editors, self.cleanup)
            self.deadline.check()

    def _lock(self, plan: Plan) -> Held:
        """Any earlier locks are given up first, as only taking all in one order is safe."""
        self._locks.close()
        self._names = {path: name for name, path in plan.paths.items()}
        locks, locked = self._locks.enter_context(self.recovery.holding([*plan.paths.values()]))
        return Held(locked, locks, self._locks.enter_context(self.editors.buffers(locked)))

    def _check(self, files: LoadedFiles, edited: EditOutcome) -> _Checked:
        changes, settings = files.changes(edited.typed), self.settings
        revisions = revisions_of(changes)
        comparison = Comparison(
            [*revisions.values()],
            is_of_several=len(files.paths) > 1,
            checks_layout=edited.checks.layout,
            is_exact=settings.diff == "full",
            # Past this the report is rougher, so that there is time left to write.
            seconds=min(files.default_seconds, self.deadline.remaining / 2),
        )
        for draft, file in zip(revisions, comparison.files, strict=True):
            changes[draft] = changes[draft]._replace(
                added=file.diff.added, removed=file.diff.removed
            )
        found = check(comparison, edited.checks, edited.diagnostics, thorough=settings.strict)
        is_broken = any(each.code == "syntax" and each.severity != "note" for each in found)
        names = NamesCheck([])
        if edited.checks.names and settings.checks_names and not is_broken:
            names = check_names(
                files,
                dict(zip(revisions, comparison.files, strict=True)),
                edited.refactored or Refactored(),
                edited.documents,
                self.deadline,
                thorough=settings.strict,
            )
        found += names.diagnostics + files.diagnostics(changes)
        return _Checked(changes, comparison, found, names.is_whole)

    def _report(self, checked: _Checked, edited: EditOutcome) -> Report:
        settings, (changes, comparison, diagnostics, _) = self.settings, checked
        wants_diff = settings.diff != "auto" or settings.context is not None or settings.dry_run
        if wants_diff or not edited.foreseen:
            return render(comparison, diagnostics, settings.diff, settings.context)
        drafts = revisions_of(changes)
        foreseen = [edited.foreseen(draft) if draft.new else [] for draft in drafts]
        return render_unforeseen(
            comparison, diagnostics, foreseen, self.entry.id, lists_places=edited.lists_places
        )

    def _review(self, files: LoadedFiles, checked: _Checked) -> list[Diagnostic]:
        """A hosted agent's edit waits here for the user. Tell which drafts they changed."""
        if not (self._reviewer and checked.changes) or self.settings.dry_run:
            return []
        amended = self._reviewer([*checked.changes.values()], checked.diagnostics)
        self.deadline.restart(self.settings.timeout)  # their time does not count
        drafts = {change.path: draft for draft, change in checked.changes.items()}
        amendments = []
        for change in amended:
            draft = drafts[change.path]
            draft.set_bytes(change.after or b"")
            message = f"the user changed your edit of {draft.name} in review"
            amendments.append(Diagnostic("warning", "amended", message, draft.name))
        return amendments

    def _commit(
        self, files: LoadedFiles, edited: EditOutcome, checked: _Checked, report: Report
    ) -> Result:
        changes, dry_run = checked.changes, self.settings.dry_run
        entry, id = self._entry(files, changes, edited), None
        diagnostics = self.interruptions() + checked.diagnostics
        if changes and not dry_run:
            self.is_unrecorded = not files.commit(entry)
            if self.is_unrecorded:
                diagnostics.append(Diagnostic("warning", "not_undoable", _NO_ROOM))
            else:
                id = entry.target or entry.id
        listed = files.paths if len(files.paths) == 1 else changes
        return Result(
            files=[FileResult.of(draft, changes.get(draft)) for draft in listed],
            entry=entry,
            report=report.text,
            warnings=report.warnings,
            diagnostics=diagnostics,
            printed=edited.printed,
            cursor=edited.cursor,
            dry_run=dry_run,
            id=id,
            names_checked=checked.names_checked,
        )

    def _entry(self, files: LoadedFiles, changes: Changes, edited: EditOutcome) -> Entry:
        names = [name for draft, change in changes.items() for name in (draft.name, change.path)]
        entry = self.entry._replace(
            time=time.time(),
            action="edit",
            steps=edited.steps,
            encoding=files.plan.encoding,
            files=[*changes.values()],
            emptied=files.emptied,
            is_secret=any(map(holds_secrets, [*names, *edited.sources])),
        )
        if not (revisit := edited.revisit):
            return entry
        return entry._replace(
            action=revisit.action,
            target=revisit.edit.id,
            emptied=revisit.edit.folders if revisit.action == "undo" else [],
            is_secret=entry.is_secret or revisit.edit.is_secret,
        )


@contextmanager
def transaction(
    settings: Settings, folder: str | None = None, *, action: str = "edit", only_reads: bool = False
) -> Iterator[Transaction]:
    """Run one call under its deadline. The journal has it as made in `folder`, if that is given.

    A call that may write leaves a note in the journal until it has an answer. So an undo after a
    kill knows that the caller's last move is not simply the last one recorded.
    """
    may_write, folder = not (settings.dry_run or only_reads), folder or settings.workspace.base
    editors = Editors(settings.editor, settings.workspace.base, settings.cancellation)
    work = Transaction(settings, folder, editors, editors.reviewer(), may_write=may_write)
    note = journal.note_start(work.entry._replace(steps=[action])) if may_write else None
    try:
        with work.deadline.enforced(), work.cleanup:
            try:
                yield work
            except OSError as error:
                raise unreadable(work.name_of(error.filename), error) from None
    except KeyboardInterrupt as interrupt:
        for notice in work.recovery.notices:
            interrupt.add_note(f"warning: {notice}")
        raise
    except NeovainError as error:
        error.hints += [f"warning: {notice}" for notice in work.recovery.notices]
        if error.kind not in _UNCLEAR_ENDINGS:
            journal.remove_note(note)
        raise
    if not work.is_unrecorded:
        journal.remove_note(note)
