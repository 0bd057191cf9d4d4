"""What a file finds by way of its own path does not move with it."""

import os
import re
from collections.abc import Iterator

from neovain.messages.diagnostics import Diagnostic
from neovain.references.languages.python.identifiers import identifiers
from neovain.references.languages.python.modules import is_test_path
from neovain.references.languages.python.moves.files.paths import Renaming
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.occurrences import Occurrence
from neovain.references.project import Project
from neovain.syntax.document import Document

_ONE_UP = r"""dirname\(|\.parent\b|\.\.[/"']|pardir|with_name|split\("""


def broken_locations(
    project: Project, renaming: Renaming, document: Document
) -> Iterator[Diagnostic]:
    path = renaming.paths.get(document.path, document.path)
    for name in filter(document.holds, ("__file__", "__package__")):
        for use in identifiers(document, name).values():
            old, new = document.path, path
            for _ in range(_levels_up(use)):
                old, new = os.path.dirname(old), os.path.dirname(new)
            if old != document.path and renaming.folders.get(old, old) != new:
                message = f"{name} now leads to another folder; check line {use.row + 1}"
                yield Diagnostic(
                    "warning", "still_used", message, project.name_of(path), use.row + 1
                )


def _levels_up(use: Occurrence) -> int:
    """How far above the file its line climbs. A path that is kept is taken to mean the folder."""
    line = use.document.lines[use.row]
    levels = len(re.findall(_ONE_UP, line))
    levels += sum(int(each) + 1 for each in re.findall(r"\.parents\[(\d+)\]", line))
    if not levels and (use.word == "__package__" or "=" in line):
        return 1
    return levels


def broken_path_strings(repair: Repair, old: str, new: str) -> Iterator[Diagnostic]:
    """Where a string is the end of a file's path. Nothing says from which folder it starts."""
    project, name = repair.project, os.path.basename(old)
    pattern = rf"""["'](?:\./)?((?:[\w.-]+/)*{re.escape(name)})["']"""
    paths = [path for path in repair.spelling_paths(name) if os.path.basename(path) != "setup.py"]
    for document in [] if name.startswith("__") else project.spelling(name, paths):
        for row in document.rows_with(name):
            tails = re.findall(pattern, document.lines[row])
            is_own = any(old.endswith(os.sep + os.path.normpath(each)) for each in tails)
            is_vague = name in tails and is_test_path(project.root, document.path)
            if is_own and not is_vague and (name not in tails or os.path.basename(new) != name):
                message = f"line {row + 1} may mean {project.name_of(old)}"
                yield Diagnostic("warning", "still_used", message, document.name, row + 1)
