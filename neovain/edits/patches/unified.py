"""Read one file of a unified or git diff.

unidiff trusts the counts in a hunk's header and skips what it does not know. So the end of each
hunk is found here, and unidiff is given the hunks recounted.
"""

import re
from itertools import accumulate

from unidiff.patch import PatchedFile, PatchSet

from neovain.edits.patches.files import FilePatch
from neovain.edits.patches.headers import read_header, starts_file
from neovain.edits.patches.hunks import RESEND, Hunk, HunkRow
from neovain.edits.patches.search_replace import OPENING
from neovain.edits.patches.source import PatchLines

_BETWEEN_HUNKS = ("@@", "```", "~~~", "diff ", "Index: ", "*** Begin Patch", "<<<<<<< SEARCH")
_FEW = 5  # lines
_EMPTY_BLOB = "index e69de29"
_GIT_INDEX = re.compile(r"index [0-9a-f]{7,}\.\.[0-9a-f]{7,}\b")


def read_file(source: PatchLines) -> tuple[FilePatch, bool]:
    """Also tell whether the last hunk may have ended early."""
    start = source.index
    header = read_header(source)
    lines = ["diff --git a/f b/f", *header.extended]
    hunks, may_be_cut = list[Hunk](), False
    is_by_git = any(map(_GIT_INDEX.match, header.extended))
    if source.counts_were_right is None and is_by_git:
        source.counts_were_right = True
    is_new = header.old is None or any(line.startswith("new file ") for line in header.extended)
    while source and not source.peek():
        source.take()
    while source.peek().startswith("@@"):
        if hunks and source.peek().strip() == "@@" and _ends_after_header(source):
            source.take()
            break
        hunk, body, may_be_cut = _read_hunk(source, is_new)
        hunk.heading = "" if is_by_git else hunk.heading
        hunks.append(hunk)
        lines += ["@@ -1,{} +1,{} @@".format(*_count(body)), *body]

    parsed = _parse(source, lines, start)
    for hunk, rows in zip(hunks, parsed, strict=True):
        for row in rows:
            if row.line_type == "\\":
                hunk.end_without_newline()
            else:
                hunk.rows.append(HunkRow.of(row.line_type, row.value[:-1]))

    old = None if parsed.source_file == "/dev/null" else header.old
    new = None if parsed.target_file == "/dev/null" else header.new
    file = FilePatch(
        old, new, hunks, is_by_git=source.peek(start - source.index).startswith("diff --git")
    )
    file.is_copy = any(line.startswith("copy ") for line in header.extended)
    if parsed.target_mode and (file.is_copy or parsed.target_mode != parsed.source_mode):
        file.executable = parsed.target_mode.endswith(("7", "5"))
    if not (new or hunks) and any(line.startswith(_EMPTY_BLOB) for line in header.extended):
        hunks.append(Hunk(at_end=True))  # so that a file with text in it is not deleted
    if old == new and not (old and (hunks or file.executable is not None)):
        raise source.fault("no hunk follows", at=start)
    if old is None and any(hunk.old for hunk in hunks):
        raise source.not_added(at=start)
    return file, may_be_cut


def _ends_after_header(source: PatchLines) -> bool:
    ahead = next((n for n in range(1, source.left) if source.peek(n).strip()), None)
    return not ahead or source.peek(ahead).startswith(("```", "~~~", "diff ", "--- "))


def _parse(source: PatchLines, lines: list[str], start: int) -> PatchedFile:
    refused = "binary patches"
    if not any(line.startswith(("Binary files ", "GIT binary")) for line in lines):
        [parsed] = PatchSet([f"{line}\n" for line in lines])
        if not (parsed.is_symlink or parsed.is_submodule):
            return parsed
        refused = "symlinks" if parsed.is_symlink else "submodules"
    hint = "leave this file out, or use git apply"
    raise source.fault(f"{refused} are not supported", hint, at=start, kind="unsupported")


def _read_hunk(source: PatchLines, is_new: bool) -> tuple[Hunk, list[str], bool]:
    """Give the hunk without its rows, its lines, and whether it may have ended early."""
    start, hunk = source.index, Hunk.headed(source.take())
    body: list[str] = []
    blanks = 0
    # A new file has no context, so an empty line there can only have lost its +.
    is_new |= hunk.line == 0 and hunk.counts is not None and not hunk.counts[0] and _adds(source)
    blank = "+" if is_new else " "
    while source and not starts_file(source) and not _is_signature(source):
        line = source.peek()
        if line in ("", "\r"):
            blanks += 1
        elif is_new and line[0] in " -":
            raise source.not_added()
        elif line[0] in " -+" or (line.startswith("\\ ") and body and body[-1][0] != "\\"):
            # The words after a backslash depend on the locale.
            body += [f"+{source.peek(-back)}" if is_new else " " for back in range(blanks, 0, -1)]
            body.append("\\ No newline at end of file" if line[0] == "\\" else line)
            blanks = 0
        else:
            break
        source.take()
    if not body:
        raise source.fault("the hunk is empty", at=source.index - blanks - 1)

    old, new = _count(body)
    if hunk.counts and (old, new) != hunk.counts:
        _check_size(source, hunk.counts, body, start, is_new)
    due = hunk.counts[1] - new if hunk.counts else -1
    is_complete = 0 <= due <= blanks and hunk.counts == (0 if is_new else old + due, new + due)
    if is_complete and old:
        hunk.spare = due
    elif is_complete:
        body += [blank] * due
    elif not source and hunk.counts and (old < hunk.counts[0] or new < hunk.counts[1]):
        stated = "{} and {}".format(*hunk.counts)
        hunk.shortfall = f"has {old} old and {new} new lines where its @@ line states {stated}"
        hunk.ends_mid_line = source.ends_mid_line and not blanks
        hunk.trusts_counts = bool(source.counts_were_right)
        # The file shows whether any other line is whole.
        if hunk.ends_mid_line and (body[-1][0] == "+" or body[-1].isspace()):
            problem = f"the patch looks cut off mid-line: its last hunk {hunk.shortfall}"
            raise source.fault(problem, RESEND)
    source.counts_were_right = is_complete and source.counts_were_right is not False
    if source and not (is_complete or blanks or _is_boundary(source)):
        raise source.unsigned()
    is_set_apart = is_complete and blanks > due
    return hunk, body, not (is_set_apart or _is_signature(source))


def _check_size(
    source: PatchLines, counts: tuple[int, int], body: list[str], start: int, is_new: bool
) -> None:
    """Counts are often a little wrong. These two ways of being wrong mean more than that."""
    if is_new and 3 * len(body) < 2 * counts[1] and counts[1] - len(body) >= _FEW:
        problem = f"the patch looks cut off: this states {counts[1]} lines, and has {len(body)}"
        raise source.fault(problem, RESEND, at=start)
    sizes = accumulate(((line[0] in " -", line[0] in " +") for line in body), _added)
    end = next((number for number, size in enumerate(sizes, 1) if size == counts), len(body))
    rest = body[end:]
    if any(line.strip() and line[0] not in "+-" for line in rest) or not "".join(rest).strip():
        return
    is_set_apart = not source.peek(start + 1 + end - source.index)
    is_prose = re.match(r"[+-] ?\w+ ", next(line for line in rest if line.strip()))
    if source.counts_were_right or (is_prose and (is_set_apart or body[end - 1][0] == " ")):
        hint = "correct the counts in its @@ line, or take these lines out"
        at = start + 1 + end + is_set_apart
        raise source.fault("the hunk above is complete without this", hint, at=at)


def _added(one: tuple[int, int], other: tuple[int, int]) -> tuple[int, int]:
    return one[0] + other[0], one[1] + other[1]


def _adds(source: PatchLines) -> bool:
    """Whether the hunk ahead has nothing but added and empty lines."""
    ahead = 0
    while ahead < source.left and source.peek(ahead)[:1] in ("+", "", "\r"):
        ahead += 1
    return not source.peek(ahead).startswith((" ", "-")) or source.peek(ahead).startswith("--- ")


def _count(body: list[str]) -> tuple[int, int]:
    return sum(line[0] in " -" for line in body), sum(line[0] in " +" for line in body)


def _is_boundary(source: PatchLines) -> bool:
    is_block = any(re.match(OPENING, source.peek(ahead)) for ahead in (1, 2))
    return (
        is_block
        or source.peek().startswith(_BETWEEN_HUNKS)
        or starts_file(source)
        or _is_signature(source)
    )


def _is_signature(source: PatchLines) -> bool:
    """`git format-patch` ends with what looks like a removed line, and then git's version."""
    return source.peek() == "-- " and bool(re.match(r"\d+\.\d", source.peek(1)))
