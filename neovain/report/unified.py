"""Print edits as a unified diff that `patch` and `git apply` accept."""

from neovain.text import BOM, Text
from neovain.text.lines import Region

_NO_NEWLINE = "\n\\ No newline at end of file\n"
_C_ESCAPES = dict(zip('\a\b\t\n\v\f\r"\\', 'abtnvfr"\\', strict=True))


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
        return [BOM + _NO_NEWLINE] * text.bom
    if with_endings:
        endings = text.endings or [text.newline] * len(text.lines)
        lines = list(map(str.__add__, text.lines, endings))
    else:
        lines = text.lines.copy()
    if not text.final_newline:
        lines[-1] = text.lines[-1] + _NO_NEWLINE
    lines[0] = BOM * text.bom + lines[0]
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


def render_diff(
    old_name: str,
    name: str,
    before: Text | None,
    after: Text | None,
    edits: list[Region],
    context: int,
) -> str:
    rows = [
        f"--- {_label(old_name) if before else '/dev/null'}\n",
        f"+++ {_label(name) if after else '/dev/null'}\n",
    ]
    old, new = _as_printed(before), _as_printed(after)
    for hunk in group_hunks(edits, context):
        above = min(context, hunk[0][0])
        below = min(context, len(old.lines) - hunk[-1][1])
        at, stop = hunk[0][0] - above, hunk[-1][1] + below
        rows.append(f"@@ -{_span(at, stop)} +{_span(hunk[0][2] - above, hunk[-1][3] + below)} @@\n")
        for a, b, c, d in hunk:
            rows += _rows(" ", old, at, a) + _rows("-", old, a, b) + _rows("+", new, c, d)
            at = b
        rows += _rows(" ", old, at, stop)
    return "".join(rows)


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
    """Write a file name as git does with `core.quotePath` off."""
    quoted = quote_name(name)
    if name != name.strip(" ") and quoted == name:  # patch drops outer spaces unless quoted
        quoted = f'"{name}"'
    return quoted + "\t" * (" " in name)


def quote_name(name: str) -> str:
    if name.isprintable() and '"' not in name and "\\" not in name:
        return name
    escaped = "".join(map(_escape, name))
    return name if escaped == name else f'"{escaped}"'


def _escape(char: str) -> str:
    if char in _C_ESCAPES:
        return "\\" + _C_ESCAPES[char]
    if char < " " or char == "\x7f" or "\udc80" <= char <= "\udcff":
        return f"\\{ord(char) & 0xFF:03o}"
    return char
