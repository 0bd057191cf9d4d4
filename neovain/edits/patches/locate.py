"""Decide where each hunk goes: where it says, or at its one exact match."""

import re
from collections.abc import Iterator
from itertools import islice

from neovain.edits.patches.hunks import RESEND, Hunk, texts
from neovain.edits.patches.search import RunIndex
from neovain.messages.errors import EditFailed
from neovain.messages.wording import numbered, quote
from neovain.system.deadline import checkpoint
from neovain.text import Text
from neovain.text.lines import indent_of

_SHOWN = 5
_MOST_HEADED = 50


def place(name: str, text: Text, hunks: list[Hunk]) -> list[int]:
    """Give each hunk's first line, from 0, in the text as it is before any is applied."""
    search, starts, cursor = RunIndex(text.lines), [], 0
    for number, hunk in enumerate(hunks, 1):
        checkpoint()
        label, old = f"{name}: hunk {number}", texts(hunk.old)
        found = _candidates(search, hunk, old, cursor)
        if hunk.heading and old and found:
            found = _by_heading(label, search, hunk, found)
        if hunk.shortfall:
            _check_whole(label, search, hunk, found)
        if not found:
            raise _not_found(label, search, hunk)
        if len(found) > 1:
            raise _ambiguous(label, text.lines, hunk, found)
        _check(label, text, search, hunk, found[0])
        starts.append(found[0])
        cursor = found[0] + len(old)
    return starts


def _candidates(search: RunIndex, hunk: Hunk, old: list[str], cursor: int) -> list[int]:
    if any(search.anchor(anchor, 0) is None for anchor in hunk.anchors):
        return []
    runs = [old + [""] * hunk.spare, old] if hunk.spare and old else [old]
    if hunk.at_end or not search.lines:
        ends = [(run, len(search.lines) - len(run)) for run in runs]
        return [start for run, start in ends if search.holds(run, start)][:1]
    if hunk.line is not None and hunk.counts:
        if not old and not hunk.counts[0]:
            return [hunk.line] if hunk.line <= len(search.lines) else []
        if old and search.holds(old, start := max(hunk.line - 1, 0)):
            return [start]
        cursor = 0
    # Hunks without numbers come in order, so what follows the last one is searched first.
    for low in dict.fromkeys([cursor, 0]):
        for run in runs:
            starts = _anchored(search, hunk, run, low) if hunk.anchors else search.starts(run, low)
            if found := list(islice(starts, _SHOWN + 1)):
                return found
    return []


def _by_heading(label: str, search: RunIndex, hunk: Hunk, found: list[int]) -> list[int]:
    """A heading picks among matches, and a line number must not contradict it."""
    lines, old = search.lines, texts(hunk.old)

    def is_under(start: int) -> bool:
        rows = range(start + len(old) - 1, -1, -1)
        head = next((row for row in rows if lines[row].lstrip().startswith(hunk.heading)), None)
        if head is None:
            return False
        margin = f"[ \t]{{0,{len(indent_of(lines[head]))}}}[A-Za-z_$]"
        return not any(re.match(margin, line) for line in lines[head + 1 : start])

    matches = list(islice(search.starts(old), _MOST_HEADED))
    under = [*filter(is_under, matches)] if len(matches) > 1 else []
    if len(found) > 1:
        return under if len(under) == 1 and len(matches) < _MOST_HEADED else found
    if under and not is_under(found[0]):
        message = (
            f"{label} matches at line {found[0] + 1}, but that is not in {quote(hunk.heading)}"
        )
        hint = f"it also matches there, at line {under[0] + 1}: correct the number or the heading"
        raise EditFailed("ambiguous", message, hint)
    return found


def _anchored(search: RunIndex, hunk: Hunk, run: list[str], low: int) -> Iterator[int]:
    """The first match below each place that the anchors lead to."""
    while True:
        for anchor in hunk.anchors:
            if (line := search.anchor(anchor, low)) is None:
                return
            low = line + 1
        # Models often repeat the anchor as the hunk's first line.
        start = next(search.starts(run, low - bool(run)), None)
        if start is None:
            return
        yield start
        low = max(low, start + bool(run))


def _check_whole(label: str, search: RunIndex, hunk: Hunk, found: list[int]) -> None:
    """Wrong counts alone are common. So is a hunk without context below, at the end of a file."""
    old, lines = texts(hunk.old), search.lines
    if found:
        ending = "without context"
        is_cut = hunk.rows[-1].sign != " " and found[0] + len(old) < len(lines)
        if not is_cut and hunk.trusts_counts:
            ending, is_cut = "early", not _lacks_only_blanks(hunk, lines, found[0])
    else:
        ending = "mid-line"
        lasts = (start + len(old) - 1 for start in search.starts(old[:-1]))
        parts = (lines[at].startswith(old[-1]) for at in lasts if old and at < len(lines))
        is_cut = hunk.ends_mid_line and any(parts)
    if is_cut:
        message = f"{label} looks cut off: it ends {ending}, and {hunk.shortfall}"
        raise EditFailed("bad_patch", message, RESEND)


def _lacks_only_blanks(hunk: Hunk, lines: list[str], start: int) -> bool:
    """Blank context at the very end of a patch is often stripped on its way here."""
    assert hunk.counts
    old, new = hunk.counts
    lacking = lines[start + len(hunk.old) : start + old]
    return (
        new - len(hunk.new) == old - len(hunk.old) == len(lacking) and not "".join(lacking).strip()
    )


def _check(label: str, text: Text, search: RunIndex, hunk: Hunk, start: int) -> None:
    old, new = texts(hunk.old), texts(hunk.new)
    if text.final_newline and not all(row.ending for row in hunk.old):
        message = f"{label} says that the file has no final newline, but it has"
        hints = ["it may be applied already"] if old == new else []
        raise EditFailed("no_match", message, *hints)
    # With context on one side only, a hunk still matches once it is applied.
    if len(new) > len(old) and any(row.sign == " " for row in hunk.rows):
        for edge, at in ((-1, start), (0, start + len(old) - len(new))):
            if hunk.rows[edge].sign == "+" and search.holds(new + [""] * hunk.spare, at):
                hint = "to apply it again, give context on both sides"
                raise EditFailed("no_match", f"{label} is already applied, at line {at + 1}", hint)


def _not_found(label: str, search: RunIndex, hunk: Hunk) -> EditFailed:
    from neovain.edits.steps.nearest import explain_absence

    old, new, lines = texts(hunk.old), texts(hunk.new), search.lines
    for anchor in hunk.anchors:
        if search.anchor(anchor, 0) is None:
            hints = explain_absence([anchor], lines, whole=False)
            return EditFailed("no_match", f"{label}: no line is {quote(anchor)}", *hints)
    if not old:
        where = f"line {hunk.line}, past the end" if hunk.line else "@@ lines that are out of order"
        return EditFailed("no_match", f"{label} adds lines after {where}")
    if (elsewhere := next(search.starts(old), None)) is not None:
        where = "at the end of the file" if hunk.at_end else f"below {quote(hunk.anchors[-1])}"
        hints = ["it matches at:", *numbered(lines, [elsewhere + 1])]
        return EditFailed("no_match", f"{label} was not found {where}", *hints)
    hints = explain_absence(old, lines, whole=True)
    # A short new text turns up by chance, so it counts only if it is there once.
    if "".join(new).strip() and len(present := list(islice(search.starts(new), 2))) == 1:
        hints.insert(0, f"it may be applied already: its new text is at line {present[0] + 1}")
    return EditFailed("no_match", f"{label} was not found", *hints)


def _ambiguous(label: str, lines: list[str], hunk: Hunk, found: list[int]) -> EditFailed:
    if not hunk.old:
        return EditFailed("ambiguous", f"{label} could go in several places", "add context lines")
    count = f"more than {_SHOWN}" if len(found) > _SHOWN else len(found)
    stated = "" if hunk.line is None else f", but not at line {hunk.line}"
    shown = numbered(lines, [start + 1 for start in found[:_SHOWN]])
    hint = "add context lines, or correct the line number" if stated else "add context lines"
    return EditFailed("ambiguous", f"{label} matches {count} times{stated}", *shown, hint)
