"""Print edits as a unified diff that `patch` and `git apply` accept."""

from neovain.messages.wording import quote_name
from neovain.syntax.enclosing import enclosing_name
from neovain.text import BOM, Text
from neovain.text.drafts import Revision
from neovain.text.lines import Region

_NO_NEWLINE = "\n\\ No newline at end of file\n"
_MOST_NAMED = 200  # hunks of a file; each name takes a search


def same_endings(before: Text, after: Text) -> bool:
    return before.newline == after.newline and not (before.endings or after.endings)


def is_patchable(text: Text) -> bool:
    """Tell whether the printed lines can be the file's own bytes."""
    return text.encoding == "utf-8" and text.newline != "\r"


def comparable_lines(before: Text, after: Text) -> tuple[list[str], list[str]]:
    """Give two lists whose items are equal exactly where the lines' bytes are."""
    with_endings = not same_endings(before, after)
    return _comparable(before, with_endings), _comparable(after, with_endings)


def _comparable(text: Text, with_endings: bool) -> list[str]:
    if text.final_newline and not (text.bom or with_endings):
        return text.lines
    if not text.lines:
        return [BOM + _NO_NEWLINE] if text.bom else []
    if with_endings:
        lines = list(map(str.__add__, text.lines, text.all_endings()))
    else:
        lines = text.lines.copy()
    if not text.final_newline:
        lines[-1] = text.lines[-1] + _NO_NEWLINE
    if text.bom:
        lines[0] = BOM + lines[0]
    return lines


def group_hunks(edits: list[Region], context: int) -> list[list[Region]]:
    hunks: list[list[Region]] = []
    reach = -1
    for edit in edits:
        if edit[0] > reach:
            hunks.append([])
        hunks[-1].append(edit)
        reach = edit[1] + 2 * context
    return hunks


def as_patch(files: list[tuple[Revision, list[Region]]], context: int) -> str:
    """Join the diffs of files into one patch for `git apply -p0`."""
    # Git would read a plain diff as the rest of a header without hunks, so those come last.
    return "".join(
        _header(revision, not edits) + (render_diff(revision, edits, context) if edits else "")
        for revision, edits in sorted(files, key=lambda file: not file[1])
    )


def render_diff(revision: Revision, edits: list[Region], context: int) -> str:
    name, before, after, old_name, _ = revision
    rows = [
        f"--- {_label(old_name or name) if before else '/dev/null'}\n",
        f"+++ {_label(name) if after else '/dev/null'}\n",
    ]
    old, new = _as_printed(before), _as_printed(after)
    for number, hunk in enumerate(group_hunks(edits, context)):
        above = min(context, hunk[0][0])
        below = min(context, len(old.lines) - hunk[-1][1])
        at, stop = hunk[0][0] - above, hunk[-1][1] + below
        spans = f"-{_span(at, stop)} +{_span(hunk[0][2] - above, hunk[-1][3] + below)}"
        owner = owner_of(name, old, new, hunk[0]) if number < _MOST_NAMED else ""
        rows.append(f"@@ {spans} @@ {owner}".rstrip() + "\n")
        for a, b, c, d in hunk:
            rows += _rows(" ", old, at, a) + _rows("-", old, a, b) + _rows("+", new, c, d)
            at = b
        rows += _rows(" ", old, at, stop)
    return "".join(rows)


def owner_of(name: str, old: Text, new: Text, edit: Region) -> str:
    a, _, c, d = edit
    return enclosing_name(name, new.lines, c) if c < d else enclosing_name(name, old.lines, a)


def _as_printed(text: Text | None) -> Text:
    if text is None:
        return Text([])
    if text.bom and not text.lines:
        text = text._replace(lines=[""], final_newline=False)
    return text if is_patchable(text) else Text(text.lines, final_newline=text.final_newline)


def _rows(sign: str, text: Text, start: int, stop: int) -> list[str]:
    rows = [f"{sign}{text.lines[i]}{text.ending(i) or _NO_NEWLINE}" for i in range(start, stop)]
    if text.bom and start == 0 and rows:
        rows[0] = sign + BOM + rows[0][1:]
    return rows


def _span(start: int, stop: int) -> str:
    size = stop - start
    return f"{start + 1}" if size == 1 else f"{start + bool(size)},{size}"


def _label(name: str) -> str:
    has_outer_space = name != name.strip(" ")  # which patch drops, unless it is quoted
    quoted = _word(name) if has_outer_space else quote_name(name)
    return quoted + "\t" if " " in name else quoted


def git_modes(revision: Revision) -> tuple[str, str]:
    """Git knows only whether the owner may run a file."""
    was, now = ("100755" if mode & 0o100 else "100644" for mode in revision.modes or (0, 0))
    return was, now


def _header(revision: Revision, is_empty: bool) -> str:
    """Give git's extended header, if there is something that a plain diff cannot say."""
    name, before, after, old_name, _ = revision
    was, now = git_modes(revision)
    rows = []
    # Without a header, a folder named a or b would be taken for git's prefix.
    if not before:
        if is_empty or now != "100644" or name.startswith("b/"):
            rows.append(f"new file mode {now}")
    elif not after:
        if is_empty or name.startswith("a/"):
            rows.append(f"deleted file mode {was}")
    else:
        if was != now:
            rows += [f"old mode {was}", f"new mode {now}"]
        if old_name:
            rows += [f"rename from {_word(old_name)}", f"rename to {_word(name)}"]
    if not rows:
        return ""
    return "\n".join([f"diff --git {_word(old_name or name)} {_word(name)}", *rows, ""])


def _word(name: str) -> str:
    quoted = quote_name(name)
    return f'"{name}"' if " " in name and quoted == name else quoted
