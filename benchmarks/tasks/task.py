"""A task: its files before and after, its checker and its solutions."""

import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .patches import shortest_patch
from .replacements import Replacement, Write, shortest_replacements

# Values for `Task.blind`.
VERBS = ("neovain",)
STEPS = ("shell", "vim", "ex", *VERBS)
EVERY_FORM = ("replacements", "patch", *STEPS)


@dataclass(kw_only=True)
class Task:
    name: str
    kind: str  # small, structural or multi-file
    language: str
    prompt: str
    before: dict[str, str]
    after: dict[str, str]
    look: str = ""  # the shell command that shows where to edit
    blind: tuple[str, ...] = ()  # the forms for which the prompt is enough
    replace_all: tuple[tuple[str, str], ...] = ()
    shell: str
    ex: str
    vim: str = ""  # left out where keys are no shorter than `ex`
    neovain: str = ""  # left out where verbs are no shorter than `vim`

    def __post_init__(self):
        self.vim = self.vim or self.ex
        self.neovain = self.neovain or self.vim

    @cached_property
    def replacements(self) -> list[Replacement | Write]:
        return [
            call
            for path, old, new in self.changes()
            for call in shortest_replacements(path, old, new, self.replace_all)
        ]

    @cached_property
    def patch(self) -> str:
        return shortest_patch(self.changes())

    def lay_out(self, folder: Path) -> None:
        for path, text in self.before.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(text.encode())

    def check(self, folder: Path) -> str:
        """Return "pass", "blank lines" or "fail". Files that are not the task's are ignored."""
        if not all((folder / path).is_file() for path in self.after):
            return "fail"
        pairs = [((folder / path).read_bytes(), text.encode()) for path, text in self.after.items()]
        if all(found == expected for found, expected in pairs):
            return "pass"
        if all(_code(found) == _code(expected) for found, expected in pairs):
            return "blank lines"
        return "fail"

    def changes(self) -> list[tuple[str, str | None, str]]:
        """Return the path, old text (None if new) and new text of each file that changes."""
        files = [(path, self.before.get(path), text) for path, text in self.after.items()]
        return [(path, old, new) for path, old, new in files if old != new]


def _code(content):
    return [line for line in content.split(b"\n") if line.strip()]


def call(files: str, *steps: str) -> str:
    """Return the shell command for these steps, as arguments or as a heredoc: the shorter."""
    arguments = " ".join(shlex.quote(step) for step in steps)
    script = "".join(step + ("\n.\n" if "\n" in step else "\n") for step in steps)
    return f"neovain {files} " + min(arguments, f"<<'E'\n{script}E", key=len)


def perl(files: str, *statements: str) -> str:
    """Return a one-liner on each whole file. Unlike `sed -i`, it is the same on every system."""
    return f"perl -0pi -e {shlex.quote(';'.join(statements))} {files}"
