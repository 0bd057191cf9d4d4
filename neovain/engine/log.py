"""The log: the edits that the journal holds, for reading."""

import time
from typing import NamedTuple, Unpack

from neovain.engine.files import revisions_of
from neovain.engine.transaction import transaction
from neovain.messages.wording import clip, counted
from neovain.report import render
from neovain.report.comparison import Comparison
from neovain.request import Options, Path, Settings
from neovain.store import journal
from neovain.store.entry import Entry, FileChange
from neovain.store.paths import shown
from neovain.store.records import Journal, Project, RecordedEdit
from neovain.text.drafts import Draft

_SECRET = "(not shown: it covers a file that holds secrets)"


class LogRecord(NamedTuple):
    """An edit in the journal. `str(record)` is its row in the log."""

    recorded: RecordedEdit
    base: str
    """The folder that its files are named from."""

    @property
    def entry(self) -> Entry:
        """Its files come without their bytes."""
        return self.recorded.entry

    @property
    def is_undone(self) -> bool:
        return self.recorded.is_undone

    def __str__(self) -> str:
        if not self.is_undone:
            return log_row(self.entry, self.base)
        state = " (rolled back)" if self.entry.action == "interrupted" else " (undone)"
        return log_row(self.entry, self.base, state)

    def as_dict(self) -> dict[str, object]:
        entry = self.entry
        files = [dict(zip(FileChange._fields[:4], file, strict=False)) for file in entry.files]
        return {
            "id": entry.id,
            "time": entry.time,
            "undone": self.is_undone,
            "steps": entry.steps,
            "files": files,
        }

    def report(self, **options: Unpack[Options]) -> str:
        """Its diff or summary; nothing, if it covers a file that holds secrets."""
        if self.entry.is_secret:
            return ""
        entry, settings = self.recorded.load(), Settings.of(options)
        files = {}
        for file in entry.files:
            draft = Draft(shown(file.path, self.base), file.before, entry.encoding)
            draft.set_bytes(file.after)
            files[draft] = file
        revisions = [*revisions_of(files).values()]
        comparison = Comparison(revisions, checks_layout=False, is_exact=settings.diff == "full")
        return render(comparison, comparison.diagnostics(), settings.diff, settings.context).text


def log(folder: Path | None = None) -> list[LogRecord]:
    """The edits to files under `folder`, by default the current one, the latest first."""
    workspace = Settings.of({}).workspace
    part = workspace.part(folder)
    edits = [edit for edit in Journal().edits if any(part.holds(f.path) for f in edit.entry.files)]
    return [LogRecord(edit, workspace.base) for edit in reversed(edits)]


def interruptions() -> list[str]:
    """A notice for each interrupted commit in this project. Nothing is done about them."""
    with transaction(Settings.of({}), only_reads=True) as work:
        work.recovery.run(Project(work.settings.workspace.base).has)
        return work.recovery.notices


def find(id: str) -> LogRecord:
    """The edit with this id, even if it was interrupted."""
    workspace = Settings.of({}).workspace
    pending = [
        RecordedEdit(entry, source) for source, entry in journal.unsettled() if entry.id == id
    ]
    edit = pending[0] if pending else Journal().with_id(id, workspace.base)
    for file in edit.entry.files:
        workspace.resolve(file.path)
    return LogRecord(edit, workspace.base)


def log_row(entry: Entry, base: str, state: str = "") -> str:
    files = entry.files
    when = time.strftime("%m-%d %H:%M", time.localtime(entry.time))
    what = shown(files[0].path, base) if len(files) == 1 else counted(len(files), "file")
    totals = f"+{sum(f.added for f in files)} -{sum(f.removed for f in files)}"
    steps = " ".join(" ; ".join(step.partition("\n")[0] for step in entry.steps[:20]).split())
    steps = _SECRET if entry.is_secret else clip(steps, 80)
    return f"{entry.id} {when} {what} {totals}{state}  {steps}"
