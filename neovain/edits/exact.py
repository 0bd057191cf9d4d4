"""Find exact text, for `:Replace` and for `Replacement` alike."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from neovain.messages.errors import EditFailed
from neovain.messages.wording import counted
from neovain.syntax.document import Document
from neovain.syntax.points import Point
from neovain.system.deadline import checkpoint
from neovain.text.lines import offsets_of

Listing = Callable[[list[tuple[Document, int]], int], list[str]]
"""Shows up to so many rows of documents, as hints."""


class ExactMatch(NamedTuple):
    """One place that holds the old text."""

    document: Document
    start: Point
    end: Point
    is_done: bool
    """It lies inside a copy of the new text."""

    @property
    def location(self) -> tuple[Document, int]:
        return self.document, self.start[0]


def find_exact(
    documents: list[Document],
    old: list[str],
    new: list[str],
    expected: int | None,
    show: Listing,
    for_more: str,
    *,
    final_newline: bool = True,
    is_wanted: Callable[[Document, int], bool] = lambda document, row: True,
) -> list[ExactMatch]:
    """Give the `expected` number of matches, or without one, all. Raises EditFailed.

    `for_more` says how the caller asks for a number of matches, which takes the place of `{}`.
    """
    if old == new:
        raise EditFailed("bad_step", "the old and the new text are the same")
    matches = []
    for document in documents:
        found = [each for each in _find(document, old, new) if is_wanted(*each.location)]
        if found and not final_newline and found[-1].end[0] == len(document.lines):
            found.pop()
        matches += _apart(found, show)
    if not matches:
        hints = _explain(documents, old, new, show)
        raise EditFailed("no_match", "the old text was not found", *hints)
    lines = show([match.location for match in matches], 10)
    if all(match.is_done for match in matches):
        message = "the new text is already there, and the old text is found only inside it"
        raise EditFailed("no_match", message, *lines, "to apply it again, include more text")
    if expected is not None and expected != len(matches):
        message = f"the old text matches {counted(len(matches), 'time')}, not {expected}"
        if len(matches) < expected:
            raise EditFailed("no_match", message, *lines)
        hint = f"include more text, or {for_more.format(len(matches))}"
        raise EditFailed("ambiguous", message, *lines, hint)
    return matches


def _find(document: Document, old: list[str], new: list[str]) -> list[ExactMatch]:
    """Every match, even those that overlap."""
    checkpoint()
    longest = max(old, key=len)
    if not document.holds(longest):
        return []
    wanted, result = "\n".join(old), "\n".join(new)
    # A blank line at an end of the new text is there only if the file has a whole one.
    if new[:1] == [""] and old[0]:
        result = f"\n{result}"
    if new[-1:] == [""] and old[-1]:
        result = f"{result}\n"
    insets = list(offsets_of(result, wanted))
    rows, reach = document.rows_with(longest) or [0], len(old) + len(new) + 1
    row, done, matches = max(rows[0] - reach, 0), 0, []
    text = "\n".join([*document.lines[row : rows[-1] + reach + 1], ""])
    for offset in offsets_of(text, wanted):
        row, done = row + text.count("\n", done, offset), offset
        column = offset - text.rfind("\n", 0, offset) - 1
        end = row + len(old) - 1, len(old[-1]) + (column if len(old) == 1 else 0)
        is_done = any(text.startswith(result, offset - n) for n in insets if n <= offset)
        matches.append(ExactMatch(document, (row, column), end, is_done))
    return matches


def _apart(matches: list[ExactMatch], show: Listing) -> list[ExactMatch]:
    """Leave out overlaps, if that gives the same from either end: `aa` in `aaaa`, not in `aaa`."""
    forwards: list[ExactMatch] = []
    backwards: list[ExactMatch] = []
    for early, late in zip(matches, reversed(matches), strict=True):
        if not forwards or early.start >= forwards[-1].end:
            forwards.append(early)
        if not backwards or late.end <= backwards[-1].start:
            backwards.append(late)
    for one, other in zip(forwards, reversed(backwards), strict=True):
        if one is not other:
            hints = *show([one.location, other.location], 2), "include more text"
            raise EditFailed("ambiguous", "matches of the old text overlap", *hints)
    return forwards


def _explain(
    documents: list[Document], old: list[str], new: list[str], show: Listing
) -> Iterator[str]:
    from neovain.edits.steps.nearest import compare, nearest_passage

    # A short new text turns up by chance, so it counts only if it is there once.
    present = (
        [m for each in documents for m in _find(each, new, [])] if "".join(new).strip() else []
    )
    if len(present) == 1:
        yield "the new text is already there:"
        yield from show([present[0].location], 1)
    old = old[:-1] if len(old) > 1 and not old[-1] else old
    if nearest := nearest_passage([document.lines for document in documents], old):
        document = documents[nearest[0]]
        rows, notes = compare(old, document.lines, nearest[1], whole=False)
        yield "nearest:"
        yield from show([(document, row) for row in rows], len(rows))
        yield from notes
