"""JavaScript and TypeScript, as Prettier and Biome lay them out.

Those are the project's programs, and so are never run. This knows their commonest layouts.
"""

import os
from collections.abc import Callable
from functools import cache

from neovain.edits.formatting import Changed
from neovain.edits.formatting.prettier.breaking import broken, broken_parameters
from neovain.edits.formatting.prettier.joining import joined
from neovain.edits.formatting.prettier.style import Style, style_in
from neovain.store.paths import Workspace
from neovain.syntax.document import Document
from neovain.syntax.points import TextEdit, line_edits
from neovain.text.lines import row_after

_MOST_LEVELS = 6


def reflow(files: list[Changed], workspace: Workspace) -> None:
    styles = cache(lambda folder: style_in(folder, workspace.base))
    for document, original, without, edits in files:
        style, known, lines = styles(os.path.dirname(document.path)), {*original}, document.lines
        if not style:
            continue
        rows = {
            row
            for a, b, c, d in edits
            if all(map(style.fits, without[a:b])) or b - a != d - c
            for row in range(c, max(d, min(c + 1, len(lines))))
            if lines[row] not in known or c == d
        }
        if rows:
            document.set_folds(None)
            for change in (broken_parameters, joined, broken):
                rows = _repeat(change, document, rows, style)


def _repeat(
    change: Callable[[Document, int, Style], list[TextEdit]],
    document: Document,
    rows: set[int],
    style: Style,
) -> set[int]:
    """One level at a time. Give the rows as they then stand, with those that it has written."""
    for _ in range(_MOST_LEVELS):
        changes, done = list[TextEdit](), -1
        for row in sorted(rows):
            own = change(document, row, style) if row > done else []
            if own and min(own)[0][0] > done:
                changes, done = changes + own, max(end[0] for _, end, _ in own)
        if not changes:
            break
        edits = line_edits(document.lines, changes)
        document.edit(edits)
        starts = [(row_after(edits[:n][::-1], edit.start), edit) for n, edit in enumerate(edits)]
        rows = {row_after(edits[::-1], row) for row in rows}
        rows.update(row for start, edit in starts for row in range(start, start + len(edit.lines)))
        rows &= {*range(len(document.lines))}
    return rows
