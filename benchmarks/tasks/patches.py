"""Codex's patch format."""

import re
from difflib import SequenceMatcher
from pathlib import Path


def shortest_patch(changes) -> str:
    """Return the patch for (path, old text or None, new text) triples."""
    rows = ["*** Begin Patch"]
    for path, old, new in changes:
        if old is None:
            rows += [f"*** Add File: {path}", *("+" + line for line in new.splitlines())]
        else:
            rows += [f"*** Update File: {path}", *_hunks(old.splitlines(), new.splitlines())]
    return "\n".join([*rows, "*** End Patch", ""])


def apply_patch(patch: str, folder: Path) -> str:
    """Apply a patch from `shortest_patch` without neovain's help, and return the tool's reply."""
    reply = "Success. Updated the following files:\n"
    for action, path, body in re.findall(
        r"(?ms)^\*\*\* (\w+) File: (.*?)\n(.*?)(?=^\*\*\*)", patch
    ):
        if action == "Add":
            text = _side(body, "+")
        else:
            text, rest = "", (folder / path).read_text()
            for hunk in body.split("@@\n")[1:]:
                old = _side(hunk, "-")
                start = ("\n" + rest).index("\n" + old)
                text += rest[:start] + _side(hunk, "+")
                rest = rest[start + len(old) :]
            text += rest
        (folder / path).write_text(text)
        reply += f"{'A' if action == 'Add' else 'M'} {path}\n"
    return reply


def _side(hunk, sign):
    return "".join(row[1:] for row in hunk.splitlines(True) if row[0] in (" ", sign))


def _hunks(old, new):
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    changes = [opcode[1:] for opcode in opcodes if opcode[0] != "equal"]
    floor = 0
    while changes:
        start, end = _least_context(old, floor, *changes[0][:2])
        yield "@@"
        # Context that reaches the next change joins it to this hunk.
        while changes and changes[0][0] <= end:
            i, j, k, m = changes.pop(0)
            yield from (" " + line for line in old[start:i])
            yield from ("-" + line for line in old[i:j])
            yield from ("+" + line for line in new[k:m])
            start, end = j, max(end, j)
        yield from (" " + line for line in old[start:end])
        floor = end


def _least_context(lines, floor, first, last):
    """Widen a range until it is unique from `floor` on, which is where Codex searches."""
    rest = "\n".join(["", *lines[floor:], ""])
    for extra in range(len(lines)):
        for above in range(min(extra, first - floor) + 1):
            start, end = first - above, last + extra - above
            part = "\n".join(["", *lines[start:end], ""])
            if part.strip() and rest.find(part) == rest.rfind(part):
                return start, end
    raise ValueError(f"no context sets line {first + 1} apart")
