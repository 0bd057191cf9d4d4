"""Exact string replacement, as in Claude Code's Edit and Write tools."""

import json
import re
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

TOKEN = re.compile(r"\w+|.", re.DOTALL)


class Replacement(NamedTuple):
    path: str
    old: str
    new: str
    all: bool = False

    def size(self) -> int:
        extra = {"replace_all": True} if self.all else {}
        return call_size(
            "Edit", file_path=self.path, old_string=self.old, new_string=self.new, **extra
        )

    def apply(self, folder: Path) -> str:
        """Make the edit, and return the tool's reply."""
        text = (folder / self.path).read_text()
        if self.old not in text or not (self.all or _is_unique(self.old, text)):
            raise ValueError(f"{self.path}: {text.count(self.old)} matches of {self.old!r}")
        (folder / self.path).write_text(text.replace(self.old, self.new))
        return f"The file {self.path} has been updated successfully."


class Write(NamedTuple):
    path: str
    content: str

    def size(self) -> int:
        return call_size("Write", file_path=self.path, content=self.content)

    def apply(self, folder: Path) -> str:
        (folder / self.path).write_text(self.content)
        return f"File created successfully at: {self.path}"


def call_size(tool: str, **arguments) -> int:
    """Return the bytes that a model writes to call a tool."""
    return len((tool + json.dumps(arguments, separators=(",", ":"), ensure_ascii=False)).encode())


def shortest_replacements(path, text, wanted, replace_all):
    """Return the calls that turn `text`, or None for a new file, into `wanted`."""
    write = [Write(path, wanted)]
    if text is None:
        return write
    calls = []
    for old, new in replace_all:
        if old in text:
            calls.append(Replacement(path, old, new, all=text.count(old) > 1))
            text = text.replace(old, new)
    for start, end, new in reversed(_differences(path, text, wanted)):
        calls.append(_with_least_context(path, text, start, end, new))
        text = text[:start] + new + text[end:]
    return min(calls, write, key=lambda calls: sum(call.size() for call in calls))


def _differences(path, text, wanted):
    """Return (start, end, new text), joining neighbours where that costs less than a call."""
    old, new = text.splitlines(True), wanted.splitlines(True)
    overhead = Replacement(path, "", "").size()
    runs = []
    for tag, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        if runs and 2 * _length(old[runs[-1][1] : i]) < overhead:
            i, _, k, _ = runs.pop()
        runs.append((i, j, k, m))
    return [_trimmed(_length(old[:i]), old[i:j], new[k:m]) for i, j, k, m in runs]


def _trimmed(start, old_lines, new_lines):
    old, new = (TOKEN.findall("".join(lines)) for lines in (old_lines, new_lines))
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    while old and new and old[0] == new[0]:
        start += len(old[0])
        del old[0], new[0]
    return start, start + _length(old), "".join(new)


def _with_least_context(path, text, start, end, new):
    """Add the fewest bytes of whole words and signs that make the old text unique."""
    lefts = [token.start() for token in TOKEN.finditer(text, max(0, start - 200), start)]
    rights = [token.end() for token in TOKEN.finditer(text, end, end + 200)]
    # Claude Code's Edit drops spaces from the end of the new text.
    rights = [
        right for right in [end, *rights] if not (new + text[end:right]).endswith((" ", "\t"))
    ]
    spans = [(left, right) for left in [*lefts, start] for right in rights]
    spans.sort(key=lambda span: span[1] - span[0])
    left, right = next(span for span in spans if _is_unique(text[slice(*span)], text))
    return Replacement(path, text[left:right], text[left:start] + new + text[end:right])


def _is_unique(part, text):
    return text.find(part, text.find(part) + 1) < 0


def _length(parts):
    return sum(map(len, parts))
