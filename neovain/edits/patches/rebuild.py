"""Make a file's new text from its hunks, keeping its endings, BOM and encoding."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from neovain.edits.patches.hunks import Hunk, HunkRow
from neovain.edits.patches.locate import place
from neovain.messages.errors import EditFailed
from neovain.messages.wording import numbered
from neovain.text import BOM, Text
from neovain.text.lines import Region


def patched(name: str, text: Text, hunks: list[Hunk]) -> Text:
    if not hunks:
        return text
    if not text.encoding.startswith("utf-"):
        hunks = [replace(h, rows=[_decoded(row, text.encoding) for row in h.rows]) for h in hunks]
    text = _as_the_patch_sees(text, hunks)
    placed = list(zip(hunks, place(name, text, hunks), strict=True))
    is_literal = _knows_endings(text, placed)

    lines: list[str] = []
    endings: list[str] = []
    old_endings, done = text.all_endings(), 0
    new_rows = [hunk.new for hunk in hunks]
    for (start, stop, first, end), number in _changes(name, text, placed):
        lines += text.lines[done:start]
        endings += old_endings[done:start]
        for index, row in enumerate(new_rows[number][first:end], start):
            lines.append(row.text)
            # A new line ends like the one that it replaces, or else the one above.
            like = max(min(index, stop - 1), 0)
            endings.append((row.ending or text.newline) if is_literal else old_endings[like])
        done = stop
    lines += text.lines[done:]
    endings += old_endings[done:]
    if lines and not _ends_in_newline(name, text, hunks):
        endings[-1] = ""

    content = "".join(map(str.__add__, lines, endings))
    adds_bom = content.startswith(BOM) and not "".join(text.lines[:1]).startswith(BOM)
    if text.bom and not adds_bom:
        content = BOM + content
    return Text.split(content)._replace(encoding=text.encoding)


def _decoded(row: HunkRow, encoding: str) -> HunkRow:
    """A diff of a file that is not UTF-8 holds that file's bytes."""
    if re.search("[\udc80-\udcff]", row.text):
        with suppress(UnicodeError):
            return row._replace(text=row.text.encode(errors="surrogateescape").decode(encoding))
    return row


def _as_the_patch_sees(text: Text, hunks: list[Hunk]) -> Text:
    """To git, a BOM is part of the first line, and a lone carriage return ends no line."""
    first = next(iter(hunks[0].old), HunkRow(" ", "", "")).text
    if text.newline == "\r" and "\r" in first:
        return Text([text.content()], final_newline=False, encoding=text.encoding)
    if text.bom and first.startswith(BOM) and (hunks[0].line or 1) == 1:
        lines = [BOM + "".join(text.lines[:1]), *text.lines[1:]]
        has_newline = text.final_newline and bool(text.lines)
        return text._replace(lines=lines, bom=False, final_newline=has_newline)
    return text


def _knows_endings(text: Text, placed: list[tuple[Hunk, int]]) -> bool:
    """A patch that has the old lines' endings right is trusted with those of the new."""
    if not (text.lines and text.ending(0)):
        return True
    agreements = {
        row.ending == text.ending(index)
        for hunk, start in placed
        for index, row in enumerate(hunk.old, start)
        if text.ending(index)
    }
    return agreements == {True}


def _changes(name: str, text: Text, placed: list[tuple[Hunk, int]]) -> list[tuple[Region, int]]:
    """Each with its hunk's index, in the file's order. Hunks may share only unchanged lines."""
    changes = [(region, n) for n, (hunk, at) in enumerate(placed) for region in hunk.changes(at)]
    changes.sort(key=lambda pair: pair[0][:2])
    for ((_, stop, _, _), one), ((start, _, _, _), other) in pairwise(changes):
        if start < stop:
            message = f"{name}: hunks {one + 1} and {other + 1} change the same lines"
            shown = numbered(text.lines, [start + 1])
            raise EditFailed("ambiguous", message, *shown, "join them into one hunk")
    return changes


def _ends_in_newline(name: str, text: Text, hunks: list[Hunk]) -> bool:
    """It stays as it is unless a hunk has a `\\ No newline` line."""
    marked = [hunk for hunk in hunks if not all(row.ending for row in hunk.rows)]
    if not marked:
        return text.final_newline
    endings = [row.ending for row in marked[-1].new]
    if not all(endings[:-1]):
        raise EditFailed("no_match", f'{name}: lines follow "\\ No newline at end of file"')
    return all(endings)
