"""Read Codex's `*** Begin Patch` format."""

import re
from collections.abc import Iterator

from neovain.edits.patches.files import FilePatch
from neovain.edits.patches.hunks import Hunk, HunkRow
from neovain.edits.patches.source import PatchLines

BEGIN = "*** Begin Patch"
_END = "*** End Patch"
_FILE = re.compile(r"\*\*\* (Add|Delete|Update) File: *(\S.*)")
_MOVE = re.compile(r"\*\*\* Move to: *(\S.*)")


def read_envelope(source: PatchLines) -> Iterator[FilePatch]:
    source.take()
    while (line := source.peek().strip()) != _END:
        if not source:
            hint = f"send the whole patch again, with {_END} as its last line"
            raise source.fault(f"the patch looks cut off: it ends here, without {_END}", hint)
        if header := _FILE.match(line):
            yield _read_file(source, *header.groups())
        elif line and not line.startswith("*** Environment ID:"):
            raise source.fault("expected *** Add File:, *** Update File: or *** Delete File:")
        else:
            source.take()
    source.take()


def _read_file(source: PatchLines, action: str, name: str) -> FilePatch:
    start = source.index
    source.take()
    if action == "Delete":
        return FilePatch(name, None)
    if action == "Add":
        return FilePatch(None, name, _read_hunks(source, is_new=True))
    if move := _MOVE.match(source.peek().rstrip()):
        source.take()
    hunks = _read_hunks(source)
    if not (hunks or move):
        raise source.fault("no hunk follows", at=start)
    return FilePatch(name, move[1] if move else name, hunks)


def _read_hunks(source: PatchLines, is_new: bool = False) -> list[Hunk]:
    hunks: list[Hunk] = []
    while not _ends_file(source):
        if source.peek() in ("", "\r"):
            source.take()
            continue
        hunk = Hunk()
        while source.peek().startswith("@@"):
            above, hunk = hunk.anchors, Hunk.headed(source.take())
            hunk.anchors[:0] = above
        if hunks and _ends_file(source) and not hunk.anchors:
            break
        _read_rows(source, hunk, is_new)
        if source.peek().rstrip() == "*** End of File":
            source.take()
            hunk.at_end = True
        is_unplaced = not (hunk.old or hunk.anchors or hunk.counts or hunk.at_end)
        if is_unplaced and hunks and hunks[-1].old == hunks[-1].new:  # that one only says where
            hunks[-1].rows += hunk.rows
        else:
            hunk.at_end |= is_unplaced
            hunks.append(hunk)
    return hunks


def _ends_file(source: PatchLines) -> bool:
    """An indented last line could also be context, but then another would follow."""
    if source.peek().strip() == _END and source.peek().startswith((" ", "\t")):
        later = (source.peek(ahead).strip() for ahead in range(1, source.left))
        return next((line for line in later if line in (BEGIN, _END)), BEGIN) == BEGIN
    return not source or source.peek().startswith("***")


def _read_rows(source: PatchLines, hunk: Hunk, is_new: bool) -> None:
    while not (_ends_file(source) or source.peek().startswith("@@")):
        line = source.peek()
        if line in ("", "\r"):
            hunk.spare += 1
        elif line.startswith("\\ No newline") and hunk.rows:
            hunk.end_without_newline()
        elif is_new and line[0] != "+":
            raise source.not_added()
        elif line[0] in " -+":
            blank = HunkRow.of("+" if is_new else " ", "")
            hunk.rows += [blank] * hunk.spare + [HunkRow.of(line[0], line[1:])]
            hunk.spare = 0
        else:
            raise source.unsigned()
        source.take()
    if not hunk.rows:
        raise source.fault("the hunk is empty", at=source.index - 1)
