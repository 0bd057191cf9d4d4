"""One file's diff, and what can be told from it without an analysis."""

from time import monotonic

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import counted
from neovain.report.unified import comparable_lines, is_patchable, render_diff, same_endings
from neovain.system.deadline import checkpoint
from neovain.text import Text
from neovain.text.diff import diff_lines
from neovain.text.drafts import Revision
from neovain.text.lines import depth, indent_of, is_blank, text_above, text_below

MOST_LINES = 80
USUAL_CONTEXT = 2
_LONGEST_LINE = 2000
_SECONDS = 2.0
_LINES_PER_SECOND = 25_000


class FileDiff:
    """A revision and its diff. A file that does not exist counts as empty."""

    def __init__(self, revision: Revision, end: float, is_exact: bool) -> None:
        checkpoint()
        self.revision, self._end = revision, end
        self.old, self.new = old, new = revision.before or Text([]), revision.after or Text([])
        lines = comparable_lines(old, new)
        self.diff = diff_lines(*lines) if is_exact else diff_lines(*lines, self.deadline())
        self.edits = self.diff.edits
        """Unlike those of the diff, these leave line endings aside."""
        if not same_endings(old, new):
            self.edits = diff_lines(old.lines, new.lines, self.deadline()).edits

    def deadline(self) -> float:
        """Give the time at which a stage that starts now must end."""
        lines = max(len(self.old.lines), len(self.new.lines))
        return min(monotonic() + max(_SECONDS, lines / _LINES_PER_SECOND), self._end)

    def is_changed(self) -> bool:
        _, before, after, old_name, modes = self.revision
        return bool(self.diff.edits or old_name or modes or bool(before) != bool(after))

    def changes_form(self) -> bool:
        """Whether something changed that no line shows."""
        old, new = self.old, self.new
        is_other_form = (old.newline, old.bom) != (new.newline, new.bom)
        is_converted = is_other_form or (old.endings and not self.edits and self.diff.edits)
        return bool(self.revision.before and is_converted)

    def since(self, lines: list[str]) -> "FileDiff":
        """The diff from other lines to the new ones."""
        if lines is self.old.lines:
            return self
        revision = self.revision._replace(before=Text(lines), after=Text(self.new.lines))
        return FileDiff(revision, self._end, is_exact=False)

    def is_readable(self) -> bool:
        old, new, diff = self.old, self.new, self.diff
        if diff.rough:
            return False
        visible = is_patchable(old) and is_patchable(new)
        if not visible and (old.newline != new.newline or old.bom != new.bom):
            return False
        for a, b, c, d in diff.edits:
            shown = old.lines[max(a - USUAL_CONTEXT, 0) : b + USUAL_CONTEXT] + new.lines[c:d]
            if max(map(len, shown), default=0) > _LONGEST_LINE:
                return False
        return render_diff(self.revision, diff.edits, USUAL_CONTEXT).count("\n") <= MOST_LINES

    def keeps_layout(self) -> bool:
        """Spot the commonest edits that leave nothing to warn of, and so need no analysis.

        Those reword lines where they stand, or add lines that cannot enclose the next one.
        """
        old, new = self.old.lines, self.new.lines
        if not (old and new):
            return True
        went: set[str] = set()
        came: set[str] = set()
        for a, b, c, d in self.edits:
            before, after = old[a:b], new[c:d]
            if before:
                if list(map(indent_of, before)) != list(map(indent_of, after)):
                    return False
                if any(map(is_blank, before + after)):
                    return False
            else:
                below = text_below(new, d - 1)
                least = depth(new[below]) if below < len(new) else 0
                if text_above(old, a) < 0 or any(depth(x) < least for x in after if x.strip()):
                    return False
            went.update(map(str.strip, before))
            came.update(map(str.strip, after))
        return went.isdisjoint(came)

    def final_newline_warning(self) -> Diagnostic | None:
        """If the newlines after the last text changed. A file without text sets no example."""
        counts = []
        for text in (self.old, self.new):
            last = text_above(text.lines, len(text.lines))
            if last < 0:
                return None
            counts.append(len(text.lines) - 1 - last + text.final_newline)
        was, now = counts
        if now == was:
            return None
        blanks = f" ({counted(now - 1, 'blank line')} at the end)" if now > 1 else ""
        message = f"file ends with {counted(now, 'newline')}, was {was}{blanks}"
        line = len(self.new.lines)
        return Diagnostic("warning", "final_newline", message, self.revision.name, line)
