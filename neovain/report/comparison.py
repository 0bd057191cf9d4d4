"""The files of an edit, compared. The check and the report both read this."""

from collections.abc import Sequence
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING

from neovain.messages.diagnostics import Diagnostic
from neovain.report.file_diff import MOST_LINES, FileDiff
from neovain.text.drafts import Revision

if TYPE_CHECKING:
    from neovain.report.file_analysis import FileAnalysis

_MOST_CHANGED = 60
_MOST_REMOVED = 5  # lines of a removed file that are worth reading
_LATE = "the time ran out before the change was analysed and its layout checked"


class Comparison:
    """Each file's diff, and on demand the analysis of what moved and what was replaced."""

    def __init__(
        self,
        revisions: Sequence[Revision],
        *,
        is_of_several: bool = False,
        checks_layout: bool = True,
        is_exact: bool = False,
        seconds: float = 10.0,
    ) -> None:
        """`is_of_several` says that the call had other files, which did not change.

        `checks_layout` looks for lost spacing and overrun ranges, which only counted lines cause.
        After `seconds` the work gets rougher, but with `is_exact` the diffs do not.
        """
        self._end, self._checks_layout = monotonic() + seconds, checks_layout
        self.files = [FileDiff(revision, self._end, is_exact) for revision in revisions]
        self.changed = [file for file in self.files if file.is_changed()]
        self.is_one_file = (
            len(revisions) < 2 and not is_of_several and all(map(_is_plain, revisions))
        )
        """Whether the report can do without file names and totals."""

    @cached_property
    def analyses(self) -> "list[FileAnalysis]":
        from neovain.report.file_analysis import analyse_one, analyse_several

        if self.is_one_file:
            return [analyse_one(file, self._checks_layout) for file in self.files]
        return analyse_several(self.files, self._checks_layout, self._end)

    def diagnostics(self) -> list[Diagnostic]:
        """Warn of what the lines alone show, whatever their language."""
        found = [warning for file in self.files if (warning := file.final_newline_warning())]
        if self._checks_layout and not all(file.keeps_layout() for file in self.files):
            found += [warning for each in self.analyses for warning in each.warnings]
            found += self.time_notes()
        return found

    def less_own_name(self, diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
        """Where a report is of one file, only what is about another needs a name."""
        own = [file.revision.name for file in self.files] if self.is_one_file else []
        return [each._replace(path=None) if each.path in own else each for each in diagnostics]

    def time_notes(self) -> list[Diagnostic]:
        """Name the files whose analysis was cut short."""
        names = [each.file.revision.name for each in self.analyses if each.is_late]
        return [Diagnostic("note", "late", _LATE, name) for name in names]

    def is_readable(self) -> bool:
        """Whether the diffs are short enough to be printed unasked."""
        files = self.changed
        removed = [file.diff.removed for file in files if not file.revision.after]
        return (
            len(files) < MOST_LINES
            and sum(file.diff.added + file.diff.removed for file in files) <= _MOST_CHANGED
            and max(removed, default=0) <= _MOST_REMOVED
            and all(file.is_readable() for file in files)
        )


def _is_plain(revision: Revision) -> bool:
    """Whether a diff without git's header says it all. Git takes a new file's `b/` for a prefix."""
    name, before, after, old_name, modes = revision
    return bool(after and not (old_name or modes) and (before or not name.startswith("b/")))
