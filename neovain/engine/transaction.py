"""What every door shares: lock and load, let the door draft its changes, describe, commit."""

import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from typing import TYPE_CHECKING, NamedTuple, Self

from neovain.editor import buffers_of
from neovain.editor.finding import reviewer
from neovain.engine.result import FileResult, Result
from neovain.errors import EditFailed, NeovainError, UsageError
from neovain.report import Description, Revision, describe
from neovain.request import Settings
from neovain.store import expiry, journal
from neovain.store.commit import commit
from neovain.store.entry import Caller, Entry, FileChange
from neovain.store.lock import LockedFile, Locks
from neovain.store.paths import check_size, refuse_clash, unreadable
from neovain.store.projects import folders_up_to_checkout
from neovain.store.recovery import Recovery
from neovain.store.secrets import holds_secrets
from neovain.syntax.checkers.check import check_syntax
from neovain.syntax.languages import language_of
from neovain.system.deadline import checkpoint
from neovain.text import codec
from neovain.text.drafts import Draft
from neovain.text.lines import Region

if TYPE_CHECKING:
    from neovain.editor.open_buffers import OpenBuffers

MAX_FILES = 20_000

# After these the caller may not have heard from us, or its files were written and rolled back.
_UNCLEAR_ENDINGS = ("cancelled", "write_failed")


class Revisit(NamedTuple):
    """An undo or a redo, and the edit that it acts on."""

    action: str
    edit: Entry


@contextmanager
def transaction(
    settings: Settings, folder: str | None = None, *, action: str = "edit", only_reads: bool = False
) -> Iterator["Transaction"]:
    """Run one call under its deadline. `folder` is where it runs, by default the current one.

    A call that may write leaves a note in the journal until it has an answer. So an undo after a
    kill knows that the caller's last move is not simply the last one recorded.
    """
    may_write = not (settings.dry_run or only_reads)
    stack = ExitStack()
    work = Transaction(settings, stack, folder or os.getcwd(), may_write)
    note = journal.note_start(work.entry._replace(steps=[action])) if may_write else None
    try:
        with settings.deadline.enforced(), stack:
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


def check_count(files: int) -> None:
    if files > MAX_FILES:
        message = f"more than {MAX_FILES} files are over the limit of one transaction"
        raise UsageError("limit", message, "name a smaller folder, or ignore more in .gitignore")


class Transaction:
    def __init__(self, settings: Settings, stack: ExitStack, folder: str, may_write: bool) -> None:
        """`stack` ends with the call, and releases what it holds."""
        self.drafts: dict[str, Draft] = {}
        """By name. Two names for one file share a draft."""
        self.notices: list[str] = []
        self.modes: dict[Draft, int] = {}
        """Permission bits to set outright."""
        self.sources: list[str] = []
        """Other files whose text went into the drafts."""
        self.entry = Entry.new("started", Caller(settings.caller, folder))
        self.recovery = Recovery(self.entry.caller, settings.bounds, may_write=may_write)
        self.is_unrecorded = False
        """Files were written that the journal does not have."""
        self._settings, self._stack = settings, stack
        self._reviewer = reviewer()
        self._names: dict[str, str] = {}
        self._paths: dict[Draft, str] = {}
        self._held: dict[str, LockedFile] = {}
        self._locks: Locks | None = None
        self._live: OpenBuffers | None = None
        self._unsaved: dict[str, bytes] = {}

    @classmethod
    @contextmanager
    def in_memory(cls, name: str, data: bytes, settings: Settings) -> Iterator[Self]:
        """On bytes that are in no file, and so always a dry run."""
        settings.dry_run = True
        with ExitStack() as stack, settings.deadline.enforced():
            work = cls(settings, stack, os.curdir, may_write=False)
            work._held = {name: LockedFile(name, data)}
            work._draft({name: name})
            yield work

    def recover(self, names: Iterable[str]) -> None:
        """Settle interrupted commits in these files and folders, before they are looked at."""

        def concerns(entry: Entry) -> bool:
            places = {os.path.realpath(name) for name in named if "\0" not in name}
            paths = {file.path for file in entry.files}
            folders = set(map(os.path.dirname, paths))
            paths.update(above for folder in folders for above in folders_up_to_checkout(folder))
            return not places.isdisjoint(paths)

        named = set(names)
        self.recovery.run(concerns)

    def load(self, paths: dict[str, str]) -> None:
        """Lock and read files, given by name and real path."""
        check_count(len(paths))
        self._names = {path: name for name, path in paths.items()}
        enter = self._stack.enter_context
        self._locks, self._held = enter(self.recovery.holding([*paths.values()]))
        self._live = enter(buffers_of(self._held, self._settings.cancellation))
        self._unsaved = self._live.unsaved if self._live else {}
        self._draft(paths)

    def name_of(self, path: str | None) -> str:
        return self._names.get(path, path) if path else "a file"

    @property
    def default_seconds(self) -> float:
        size = sum(len(draft.before or b"") for draft in self._paths)
        return self._settings.seconds_for(size, len(self._paths))

    def _draft(self, paths: dict[str, str]) -> None:
        by_path: dict[str, Draft] = {}
        for done, (name, path) in enumerate(paths.items()):
            self._settings.progress("reading", done, len(paths))
            path, data, _ = self._held[path]
            if path not in by_path:
                by_path[path] = Draft(name, self._unsaved.get(path, data), self._settings.encoding)
                self._paths[by_path[path]] = path
            self.drafts[name] = by_path[path]

    def conclude(
        self,
        steps: Sequence[str],
        *,
        typed: str | None = None,
        warnings: list[str] | None = None,
        check_layout: bool = False,
        brief: bool = False,
        revisit: Revisit | None = None,
    ) -> Result:
        """Describe the drafts and, unless this is a dry run, write them.

        `steps` are for the log. `typed` is the caller's own text; without it, the bytes are taken
        to be right.
        """
        settings, warnings = self._settings, warnings or []
        files = {d: file for d in self._paths if (file := self._change(d, typed))}
        names = [name for draft, file in files.items() for name in (file.path, draft.name)]
        settings.bounds.check_writes(names, settings.dry_run)
        refuse_clash([file.path for file in files.values() if file.before is None])
        revisions = revisions_of(files)
        description = self._describe(
            [*revisions.values()], warnings, check_layout, brief, not revisit
        )
        if settings.strict and (doubts := description.warnings + self.notices):
            hints = [f"WARNING: {doubt}" for doubt in doubts]
            raise EditFailed("strict", "--strict refuses an edit with warnings", *hints)

        for draft, (added, removed) in zip(revisions, description.counts, strict=True):
            files[draft] = files[draft]._replace(added=added, removed=removed)
        if files and not settings.dry_run and self._is_amended(files, description.warnings):
            return self.conclude(steps, check_layout=check_layout, revisit=revisit)
        entry, id = self._entry(files, steps, revisit), None
        if files and not settings.dry_run:
            self.is_unrecorded = not self._commit(entry)
            if self.is_unrecorded:
                self.notices.append("this cannot be undone: no journal folder has room for it")
            else:
                id = entry.target or entry.id
        listed = self._paths if len(self._paths) == 1 else files
        results = [FileResult.of(draft, files.get(draft)) for draft in listed]
        report, texts = description.report, description.warnings
        for draft, file in files.items():
            if file.path in self._unsaved:
                report += f"note: this is {draft.name} as it is in the editor, not saved\n"
        notices = self.recovery.notices + self.notices
        return Result(results, report, texts, notices, "", 0, settings.dry_run, id, entry)

    def _entry(
        self, files: dict[Draft, FileChange], steps: Sequence[str], revisit: Revisit | None
    ) -> Entry:
        names = [name for draft, file in files.items() for name in (draft.name, file.path)]
        entry = self.entry._replace(
            time=time.time(),
            action="edit",
            steps=steps,
            encoding=self._settings.encoding,
            files=[*files.values()],
            is_secret=any(map(holds_secrets, names + self.sources)),
        )
        if not revisit:
            return entry
        return entry._replace(
            action=revisit.action,
            target=revisit.edit.id,
            emptied=revisit.edit.folders if revisit.action == "undo" else [],
            is_secret=entry.is_secret or revisit.edit.is_secret,
        )

    def _is_amended(self, files: dict[Draft, FileChange], warnings: list[str]) -> bool:
        """A hosted agent's edit waits here for review, once. The user may change the drafts."""
        address, self._reviewer = self._reviewer, None
        if not address:
            return False
        from neovain.editor.review_client import review

        amended = review(address, [*files.values()], warnings, self._settings.cancellation)
        drafts = {file.path: draft for draft, file in files.items()}
        for file in amended:
            draft = drafts[file.path]
            draft.new = codec.decode(draft.name, file.after or b"", draft.encoding)
            self.notices.append(f"the user changed your edit of {draft.name} in review")
        self._settings.strict = False  # the user has seen the warnings
        self._settings.deadline.restart(self._settings.timeout)  # their time does not count
        return bool(amended)

    def _commit(self, entry: Entry) -> bool:
        assert self._locks
        with self._live.landing(entry.files) if self._live else nullcontext():
            is_kept = commit(entry, self._locks, self._held, self._settings.progress, self._unsaved)
        expiry.after_commit(sum(len(file.before or file.after or b"") for file in entry.files))
        return is_kept

    def _change(self, draft: Draft, typed: str | None) -> FileChange | None:
        if draft.new is draft.old and draft.executable is None and draft not in self.modes:
            return None
        checkpoint()
        path, before, after = self._paths[draft], draft.before, None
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
        status = "created" if before is None else "removed" if after is None else "changed"
        origin = self._paths[draft.origin] if draft.origin else None
        return FileChange(path, status, 0, 0, old_mode, new_mode, origin, before, after)

    def _mode(self, draft: Draft) -> int | None:
        status = self._held[self._paths[draft]].status
        return stat.S_IMODE(status.st_mode) if status else None

    def _new_mode(self, draft: Draft) -> int | None:
        mode = self.modes.get(draft)
        if mode is None and draft.executable is not None:
            mode = self._mode(draft.origin or draft)
            if mode is None:
                os.umask(mask := os.umask(0o022))
                mode = 0o666 & ~mask
            if draft.executable != bool(mode & 0o100):
                mode = mode | (mode & 0o444) >> 2 if draft.executable else mode & ~0o111
        elif mode is None and (model := draft.origin or draft.model):
            mode = self._mode(model)
        return None if mode == self._mode(draft) else mode

    def _describe(
        self,
        revisions: list[Revision],
        warnings: list[str],
        check_layout: bool,
        brief: bool,
        check: bool,
    ) -> Description:
        if not revisions:
            return Description("".join(f"WARNING: {text}\n" for text in warnings), [], warnings)
        settings = self._settings
        return describe(
            revisions,
            totals=len(self._paths) > 1,
            mode=settings.diff,
            context=settings.context,
            # Past this the report is rougher, so that there is time left to write.
            seconds=min(self.default_seconds, settings.deadline.remaining / 2),
            warnings=warnings,
            check_layout=check_layout,
            brief=brief,
            inspect=syntax_check(settings.strict) if check else lambda *_: [],
        )


def revisions_of(files: dict[Draft, FileChange]) -> dict[Draft, Revision]:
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


def syntax_check(thorough: bool) -> Callable[[Revision, list[Region]], list[str]]:
    def rows(revision: Revision, edits: list[Region]) -> list[str]:
        old, new = (text.lines if text else [] for text in (revision.before, revision.after))
        if not (language := language_of(revision.name, new)):
            return []
        found = check_syntax(language, old, new, edits, thorough=thorough)
        if not found:
            return []
        return [f"{'note' if found.severity == 'note' else 'WARNING'}: {found.message}"]

    return rows
