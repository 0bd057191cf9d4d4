"""Join the diffs of several files into one patch for `git apply -p0`."""

from neovain.report import Change, Revision
from neovain.report.unified import quote_name


def join_diffs(changes: list[Change], context: int) -> str:
    # Git would read a plain diff as the rest of a header without hunks, so those come last.
    ordered = sorted(changes, key=lambda change: not change.diff.edits)
    return "".join(
        _header(change) + (change.printed(context) if change.diff.edits else "")
        for change in ordered
    )


def git_modes(revision: Revision) -> tuple[str, str]:
    """Git knows only whether the owner may run a file."""
    was, now = ("100755" if mode & 0o100 else "100644" for mode in revision.modes or (0, 0))
    return was, now


def _header(change: Change) -> str:
    """Give git's extended header, if there is something that a plain diff cannot say."""
    name, before, after, old_name, _ = change.revision
    was, now = git_modes(change.revision)
    empty = not change.diff.edits
    rows = []
    # Without a header, a folder named a or b would be taken for git's prefix.
    if not before:
        rows += [f"new file mode {now}"] * (empty or now != "100644" or name.startswith("b/"))
    elif not after:
        rows += [f"deleted file mode {was}"] * (empty or name.startswith("a/"))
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
