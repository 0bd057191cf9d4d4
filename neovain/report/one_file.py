"""Put the rows of one file's report in order."""

from neovain.report.blocks import Analysis
from neovain.report.excerpts import HEADLINE_ONLY
from neovain.report.layout_check import Findings
from neovain.text import Text
from neovain.text.lines import Region

BRIEF_LINES = 6
LEGEND = (
    "summary (--diff full prints the diff). -N: old line. +N: new line. "
    "N: line next to the block, in the new file."
)


def rows_below_diff(
    warnings: list[str], before: Text, after: Text, edits: list[Region], deadline: float
) -> list[str]:
    analysis = Analysis(before.lines, after.lines, edits, deadline)
    if not analysis.finished:
        return [*warnings, "note: the time ran out before spacing and indentation were checked"]
    findings = Findings(analysis)
    rows = warnings + [f"WARNING: {text}" for text in findings.warnings]
    if findings.overruns:
        from neovain.report.listing import overrun_rows

        rows += overrun_rows(analysis, findings.overruns)
    return rows


def summary_rows(
    headline: str,
    warnings: list[str],
    before: Text,
    after: Text,
    edits: list[Region],
    deadline: float,
    budget: int,
    check_layout: bool = True,
    brief: bool = False,
) -> list[str]:
    """Give at most `budget` rows. Notes make way for warnings, which are at least counted."""
    from neovain.report.listing import Listing
    from neovain.report.phrases import replaced_lines, replacement_rows
    from neovain.report.whitespace import whitespace_notes

    analysis = Analysis(before.lines, after.lines, edits, deadline)
    findings = Findings(analysis, check_layout)
    rows = [headline] if brief else [headline, LEGEND]
    if not analysis.finished:
        rows.append("note: the time ran out. What follows is what was found by then.")
    warnings = warnings + [f"WARNING: {text}" for text in findings.warnings]
    notes = [
        *map("".join, whitespace_notes(before, after, edits, analysis).items()),
        *(f"spacing: {text}" for text in findings.notes),
        *replacement_rows(replaced_lines(analysis.replacer), [after.lines]),
    ]
    room = budget - len(rows) - 2  # blocks and their warnings need two rows to be counted
    if len(warnings) > room:
        warnings[room - 1 :] = [f"WARNING: {len(warnings) - room + 1} more warnings"]
    rows += (warnings + notes)[:room]
    listing, room = Listing(analysis, analysis.blocks, findings.overruns), budget - len(rows)
    rows += listing.rows(min(room, BRIEF_LINES), (HEADLINE_ONLY,)) if brief else listing.rows(room)
    if not (warnings or notes or analysis.blocks):
        rows.append("the lines that changed are not described here; --diff full prints them")
    return rows
