"""What a transaction did."""

from typing import NamedTuple

from neovain.messages.diagnostics import Diagnostic
from neovain.store.entry import Entry, FileChange
from neovain.text import short_hash
from neovain.text.drafts import Draft

_NOT_IN_JSON = ("entry", "only_reads")


class FileResult(NamedTuple):
    """What became of one file."""

    path: str
    """As it was given."""
    status: str
    """One of unchanged, changed, created and removed."""
    before: bytes | None
    """None for a file that did not exist."""
    after: bytes | None
    added: int = 0
    removed: int = 0
    renamed_from: str | None = None

    @classmethod
    def of(cls, draft: Draft, change: FileChange | None) -> "FileResult":
        if not change:
            return cls(draft.name, "unchanged", draft.before, draft.before)
        counts, origin = (change.added, change.removed), draft.origin.name if draft.origin else None
        return cls(draft.name, change.status, change.before, change.after, *counts, origin)


class Result(NamedTuple):
    """`str(result)` is what the command prints on standard output."""

    files: list[FileResult]
    """Of several, only those that changed."""
    entry: Entry
    """For `commit`."""
    report: str
    """The diff or summary, with its warnings."""
    warnings: list[str]
    """The text of each WARNING."""
    diagnostics: list[Diagnostic]
    printed: str
    """What verbs, and steps such as `:p`, printed."""
    cursor: int
    """A line; 0 where no step ran."""
    dry_run: bool
    id: str | None
    """For `undo`, if anything was written. An undo or a redo has that of its edit."""
    names_checked: bool = False
    """The check for dangling names ran on all that needed it. It may have found some."""
    only_reads: bool = False
    """No change was asked for, so that none need be reported."""

    @property
    def changed(self) -> bool:
        return bool(self.entry.files)

    @property
    def notices(self) -> list[str]:
        """What the command prints on standard error, such as steps that had no effect."""
        return [each.message for each in self.diagnostics if each.is_notice]

    @property
    def stderr(self) -> str:
        return "".join(f"warning: {notice}\n" for notice in self.notices)

    def __str__(self) -> str:
        if self.changed:
            return self.printed + self.report + self._last_line()
        if self.printed and self.only_reads:
            return self.printed + self.report
        where = f" (cursor ended on line {self.cursor})" if self.cursor else ""
        return f"{self.printed}no change{where}\n{self.report}"

    def _last_line(self) -> str:
        if self.dry_run:
            return "(dry run, not written)\n"
        # The first line of an undo or a redo has the id already.
        if not self.id or self.entry.target:
            return ""
        if self.entry.is_secret:
            return f"(undo id {self.id}, for an hour: a file holds secrets)\n"
        has_doubts = self.warnings or any(each.code == "unchecked" for each in self.diagnostics)
        if self.names_checked and not has_doubts:
            return f"(undo id {self.id}; syntax and names checked)\n"
        return f"(undo id {self.id})\n"

    def as_dict(self) -> dict[str, object]:
        """What `--json` prints. Each hash is that of the file now on disk, for `expect`."""
        files = []
        for file in self.files:
            on_disk = file.before if self.dry_run else file.after
            facts = {k: v for k, v in file._asdict().items() if k not in ("before", "after")}
            facts = {key: value for key, value in facts.items() if value is not None}
            files.append(facts | {"hash": None if on_disk is None else short_hash(on_disk)})
        fields = {key: value for key, value in self._asdict().items() if key not in _NOT_IN_JSON}
        diagnostics = [each.as_dict() for each in self.diagnostics]
        worked_out = {"files": files, "diagnostics": diagnostics, "notices": self.notices}
        return {"changed": self.changed, **fields, **worked_out}
