"""Say what an edit changed: a unified diff or a summary, with warnings.

    diff -> replacements -> matching -> runs -> blocks -> checks -> report
    for several files: several -> patch, or study -> repeats -> overview

Most edits are a line or two, so all that follows the diff is imported only when it is needed.
"""

from collections.abc import Callable, Sequence
from time import monotonic
from typing import Literal, NamedTuple

from neovain.messages.wording import counted, plus_minus
from neovain.report.unified import (
    comparable_lines,
    group_hunks,
    is_patchable,
    quote_name,
    render_diff,
    same_endings,
)
from neovain.system.deadline import checkpoint
from neovain.text import Text
from neovain.text.diff import Diff, diff_lines
from neovain.text.lines import Region, depth, indent_of, is_blank, text_above, text_below

DiffMode = Literal["auto", "full", "summary"]

MOST_LINES = 80
MOST_CHANGED = 60
_LONGEST_LINE = 2000
USUAL_CONTEXT = 2
_SECONDS = 2.0
_LINES_PER_SECOND = 25_000


class Revision(NamedTuple):
    name: str
    before: Text | None
    """None if the file was created."""
    after: Text | None
    """None if the file was removed."""
    old_name: str | None = None
    """What it was renamed from; `before` is that file's text."""
    modes: tuple[int, int] | None = None
    """The permission bits before and after, if they change."""


class Description(NamedTuple):
    report: str
    """The diff or the summary with its warnings, exactly as it is printed."""
    counts: list[tuple[int, int]]
    """The lines added and removed, for each revision."""
    warnings: list[str]
    """The text of every WARNING in the report."""


def describe(
    revisions: list[Revision],
    *,
    totals: bool = False,
    mode: DiffMode = "auto",
    context: int = 2,
    seconds: float = 10.0,
    warnings: Sequence[str] = (),
    check_layout: bool = True,
    brief: bool = False,
    inspect: Callable[[Revision, list[Region]], list[str]] = lambda *_: [],
) -> Description:
    """Report a transaction. `totals` asks for the form of several files even if there is one.

    `check_layout` looks for lost spacing and overrun ranges, which only counted lines cause.
    `brief` cuts a summary that was not asked for to a few headlines: verbs have told the rest.
    `inspect` is shown the edits of each file that remains, and gives rows of its own to print.
    """
    end, brief = monotonic() + seconds, brief and mode == "auto"
    changes = [Change(revision, end, exact=mode == "full") for revision in revisions]
    for change in changes:
        checkpoint()
        if change.revision.after:
            change.remarks = inspect(change.revision, change.edits)
    if len(changes) == 1 and not totals:
        name, before, after, old_name, modes = revisions[0]
        if after and not (old_name or modes) and (before or not name.startswith("b/")):
            return _describe_one(changes[0], mode, context, warnings, check_layout, brief)

    from neovain.report.multi_file import describe_several

    return describe_several(changes, mode, context, warnings, check_layout, brief, end)


class Change:
    """A revision and its diff. A file that does not exist counts as empty."""

    def __init__(self, revision: Revision, end: float, exact: bool) -> None:
        self.revision, self._end = revision, end
        self.old, self.new = old, new = revision.before or Text([]), revision.after or Text([])
        lines = comparable_lines(old, new)
        self.diff = diff_lines(*lines) if exact else diff_lines(*lines, self.deadline())
        self.edits = self.diff.edits
        """Unlike those of the diff, these leave line endings aside."""
        if not same_endings(old, new):
            self.edits = diff_lines(old.lines, new.lines, self.deadline()).edits
        self.remarks: list[str] = []
        """The rows that the caller's `inspect` gave."""

    def deadline(self) -> float:
        """Give the time at which a stage that starts now must end."""
        lines = max(len(self.old.lines), len(self.new.lines))
        return min(monotonic() + max(_SECONDS, lines / _LINES_PER_SECOND), self._end)

    def is_real(self) -> bool:
        _, before, after, old_name, modes = self.revision
        return bool(self.diff.edits or old_name or modes or bool(before) != bool(after))

    def printed(self, context: int) -> str:
        name, before, after, old_name, _ = self.revision
        return render_diff(old_name or name, name, before, after, self.diff.edits, context)

    def is_readable(self) -> bool:
        old, new, diff = self.old, self.new, self.diff
        if diff.rough or diff.added + diff.removed > MOST_CHANGED:
            return False
        visible = is_patchable(old) and is_patchable(new)
        if not visible and (old.newline != new.newline or old.bom != new.bom):
            return False
        for a, b, c, d in diff.edits:
            shown = old.lines[max(a - USUAL_CONTEXT, 0) : b + USUAL_CONTEXT] + new.lines[c:d]
            if max(map(len, shown), default=0) > _LONGEST_LINE:
                return False
        return self.printed(USUAL_CONTEXT).count("\n") <= MOST_LINES

    def keeps_layout(self) -> bool:
        return _keeps_layout(self.old.lines, self.new.lines, self.edits)

    def ending_warnings(self) -> list[str]:
        return _final_newlines(self.old, self.new)


def _describe_one(
    change: Change,
    mode: DiffMode,
    context: int,
    warnings: Sequence[str],
    check_layout: bool,
    brief: bool,
) -> Description:
    old, new, edits = change.old, change.new, change.edits
    as_diff = mode == "full" or (mode == "auto" and change.is_readable())
    rows = change.remarks + [f"WARNING: {text}" for text in [*warnings, *change.ending_warnings()]]
    if not as_diff:
        from neovain.report.one_file import summary_rows

        head = _headline(change.revision.name, old, new, change.diff, context)
        rows = summary_rows(
            head, rows, old, new, edits, change.deadline(), MOST_LINES, check_layout, brief
        )
    elif check_layout and not change.keeps_layout():
        from neovain.report.one_file import rows_below_diff

        rows = rows_below_diff(rows, old, new, edits, change.deadline())

    report = "".join(f"{row}\n" for row in rows)
    if as_diff:
        report = change.printed(context) + "\n" * bool(rows) + report
    flagged = [row for row in rows[not as_diff :] if row.startswith(("WARNING", "  WARNING"))]
    texts = [row.partition(": ")[2] for row in flagged]
    return Description(report, [(change.diff.added, change.diff.removed)], texts)


def _headline(name: str, before: Text, after: Text, diff: Diff, context: int) -> str:
    counts = plus_minus(diff.added, diff.removed, diff.rough)
    if not diff.rough:
        counts += f" in {counted(len(group_hunks(diff.edits, context)), 'hunk')}"
    sizes = f"{len(before.lines)} -> {counted(len(after.lines), 'line')}"
    return f"{quote_name(name)}: {counts}; {sizes}"


def _final_newlines(before: Text, after: Text) -> list[str]:
    """Warn if the newlines after the last text changed. A file without text sets no example."""
    counts = []
    for text in (before, after):
        last = text_above(text.lines, len(text.lines))
        if last < 0:
            return []
        counts.append(len(text.lines) - 1 - last + text.final_newline)
    was, now = counts
    blanks = f" ({counted(now - 1, 'blank line')} at the end)" if now > 1 else ""
    return [f"file ends with {counted(now, 'newline')}, was {was}{blanks}"] if now != was else []


def _keeps_layout(old: list[str], new: list[str], edits: list[Region]) -> bool:
    """Spot the commonest edits that leave nothing to warn of, and so need no analysis.

    Those reword lines where they stand, or add lines that cannot enclose the next one.
    """
    went: set[str] = set()
    came: set[str] = set()
    for a, b, c, d in edits if old and new else ():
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
