"""`:Replace`: exact text gives way to exact text."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from neovain.edits.blocks.locations import Location, listed, total
from neovain.edits.sought import Sought, sought_texts
from neovain.edits.steps.nearest import compare, nearest_passage
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.errors import EditFailed
from neovain.messages.wording import counted, line_range
from neovain.syntax.document import Document, Point, TextEdit
from neovain.system.deadline import checkpoint
from neovain.text.lines import offsets_of


class _Match(NamedTuple):
    document: Document
    start: Point
    end: Point
    is_done: bool
    """It lies inside a copy of the new text."""

    @property
    def location(self) -> Location:
        return self.document, self.start[0]


def replace(context: VerbContext, step: VerbStep) -> str:
    expected = _expected(step)
    old, new = _halves(step)
    matches = _find(context, old, new)
    if not matches:
        raise EditFailed("no_match", "the old text was not found", *_explain(context, old, new))
    _check(context, matches, expected)

    changes: dict[Document, list[TextEdit]] = {}
    for match in matches:
        changes.setdefault(match.document, []).append(_change(match, new))
    document, row = matches[0].location
    if len(matches) == 1:
        rows = line_range(range(row, row + len(old)))
        report = f"replaced {counted(len(old), 'line')}, {context.place(document, rows)}"
    else:
        report = f"replaced {total(len(matches), 'place', len(changes))}"
    if done := [match.location for match in matches if match.is_done]:
        note = f"{report}; {len(done)} already had the new text around the old:"
        report = "\n".join([note, *listed(context, done, 3)])
    for each, its_changes in changes.items():
        each.change(its_changes)
    context.go(document, row)
    return report


def _expected(step: VerbStep) -> int | None:
    if step.argument == "all":
        return None
    count = step.argument or "1"
    if not (count.isascii() and count.isdigit() and len(count) < 10 and int(count)):
        raise step.misuse("only a count or `all` may follow :Replace on its line")
    return int(count)


def _halves(step: VerbStep) -> tuple[list[str], list[str]]:
    text = step.text or []
    dividers = [row for row, line in enumerate(text) if line.rstrip() == ":With"]
    if len(dividers) != 1:
        raise step.misuse(f"needs one line holding only :With, found {len(dividers)}")
    old, new = text[: dividers[0]], text[dividers[0] + 1 :]
    if old in ([], [""]):
        raise step.misuse("the old text is empty")
    if old == new:
        raise EditFailed("bad_step", "the old and the new text are the same")
    return old, new


def _find(context: VerbContext, old: list[str], new: list[str]) -> list[_Match]:
    wanted, result = "\n".join(old), "\n".join(new)
    insets = list(offsets_of(result, wanted, overlapping=True))
    matches = []
    longest = max(old, key=len)
    for document in context.holding(longest):
        checkpoint()
        rows, reach = document.rows_with(longest) or [0], len(old) + len(new)
        row, done = max(rows[0] - reach, 0), 0
        text = "\n".join([*document.lines[row : rows[-1] + reach + 1], ""])
        for offset in offsets_of(text, wanted, overlapping=True):
            row, done = row + text.count("\n", done, offset), offset
            column = offset - text.rfind("\n", 0, offset) - 1
            end = row + len(old) - 1, len(old[-1]) + (column if len(old) == 1 else 0)
            is_done = any(text.startswith(result, offset - n) for n in insets if n <= offset)
            matches.append(_Match(document, (row, column), end, is_done))
    return matches


def _check(context: VerbContext, matches: list[_Match], expected: int | None) -> None:
    lines = listed(context, (match.location for match in matches), 10)
    if all(match.is_done for match in matches):
        message = "the new text is already there, and the old text is found only inside it"
        raise EditFailed("no_match", message, *lines, "to apply it again, include more text")
    for one, other in pairwise(matches):
        if one.document is other.document and other.start < one.end:
            hints = *listed(context, [one.location, other.location]), "include more text"
            raise EditFailed("ambiguous", "matches of the old text overlap", *hints)
    found = len(matches)
    if expected not in (None, found):
        message = f"the old text matches {counted(found, 'time')}, not {expected}"
        if expected and found < expected:
            raise EditFailed("no_match", message, *lines)
        raise EditFailed("ambiguous", message, *lines, f"include more text, or :Replace {found}")


def _change(match: _Match, new: list[str]) -> TextEdit:
    lines, (row, column) = match.document.lines, match.end
    if not new and match.start[1] == 0 and row < len(lines) and column == len(lines[row]):
        return match.start, (row + 1, 0), ""
    return match.start, match.end, "\n".join(new)


def _explain(context: VerbContext, old: list[str], new: list[str]) -> Iterator[str]:
    # A short new text turns up by chance, so it counts only if it is there once.
    if "".join(new).strip() and len(present := _find(context, new, [])) == 1:
        yield "the new text is already there:"
        yield from listed(context, [present[0].location])
    if nearest := nearest_passage([document.lines for document in context.documents], old):
        document = context.documents[nearest[0]]
        rows, notes = compare(old, document.lines, nearest[1], whole=False)
        yield "nearest:"
        yield from listed(context, [(document, row) for row in rows])
        yield from notes


def _sought(step: VerbStep, has_missed: bool) -> Sought | None:
    old = "\n".join(step.text or []).partition("\n:With")[0]
    return sought_texts(old.split("\n")) if has_missed or step.argument == "all" else None


VERB = Verb(
    "[N|all], then the old text, a line :With, the new text",
    replace,
    takes="text",
    sought=_sought,
    needs_layout_check=True,
)
