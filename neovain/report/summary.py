"""Put the rows of a summary in order, within the number of lines that a report may have."""

from neovain.messages.wording import counted, plus_minus
from neovain.report.excerpts import DETAILS, HEADLINE_ONLY
from neovain.report.file_analysis import FileAnalysis
from neovain.report.file_diff import MOST_LINES
from neovain.report.listing import BlockList
from neovain.report.overview import overview_rows
from neovain.report.phrases import replacement_rows
from neovain.report.unified import group_hunks

_BRIEF_LINES = 6
_TITLE = "summary (--diff full prints the diff)"
_LEGEND = f"{_TITLE}. -N: old line. +N: new line. N: line next to the block, in the new file."


def of_one(analysis: FileAnalysis, warnings: list[str], context: int, brief: bool) -> list[str]:
    """Notes make way for the rows of `warnings`, which are at least counted."""
    rows = [_headline(analysis, context)] if brief else [_headline(analysis, context), _LEGEND]
    notes = [
        *map("".join, analysis.notes.items()),
        *replacement_rows(analysis.replaced, [analysis.file.new.lines]),
    ]
    room = MOST_LINES - len(rows) - 2  # blocks and their warnings need two rows to be counted
    if len(warnings) > room:
        warnings = [*warnings[: room - 1], f"WARNING: {len(warnings) - room + 1} more warnings"]
    rows += (warnings + notes)[:room]
    if analysis.blocks:
        listing = BlockList(analysis, analysis.changed_blocks, analysis.overruns)
        room = MOST_LINES - len(rows)
        if brief:
            rows += listing.rows(min(room, _BRIEF_LINES), [HEADLINE_ONLY])
        else:
            rows += listing.rows(room)
    if not (warnings or notes or analysis.changed_blocks):
        rows.append("the lines that changed are not described here; --diff full prints them")
    return rows


def of_several(analyses: list[FileAnalysis], warnings: list[str], brief: bool) -> list[str]:
    """One row is left for the totals."""
    room = MOST_LINES - len(warnings) - 1
    if brief:
        return warnings + overview_rows(analyses, min(_BRIEF_LINES + 2, room), [HEADLINE_ONLY])
    body = overview_rows(analyses, room - 1, DETAILS)
    has_excerpts = any(row.lstrip().startswith(("+", "-")) for row in body)
    return [_LEGEND if has_excerpts else _TITLE, *warnings, *body]


def _headline(analysis: FileAnalysis, context: int) -> str:
    file, diff = analysis.file, analysis.file.diff
    counts = plus_minus(diff.added, diff.removed, diff.rough)
    if not diff.rough:
        counts += f" in {counted(len(group_hunks(diff.edits, context)), 'hunk')}"
    sizes = f"{len(file.old.lines)} -> {counted(len(file.new.lines), 'line')}"
    return f"{analysis.name}: {counts}; {sizes}"
