"""Read the `changes` of a Codex file change item."""

from typing import Any

from neovain.edits.patches import Operation, Write
from neovain.edits.patches.files import FilePatch
from neovain.edits.patches.reader import read_files


def operation(change: dict[str, Any]) -> Operation:
    """`diff` is the text of a file that is added or deleted, and otherwise bare hunks."""
    path, kind, diff = change["path"], change["kind"], change["diff"]
    if kind["type"] == "add":
        return Write(path, diff)  # Codex overwrites a file that is there
    if kind["type"] == "delete":
        return FilePatch(path, None)
    target = kind.get("move_path") or path
    diff = diff.removesuffix(f"\n\nMoved to: {target}")
    hunks = read_files(f"--- a/f\n+++ b/f\n{diff}")[0].hunks if diff else []
    return FilePatch(path, target, hunks)
