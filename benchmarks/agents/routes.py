"""Work out how a run changed its files: host tool, shell, or neovain's ex, keys, verb or apply."""

import os
import re
from contextlib import suppress
from pathlib import Path

from agents.box import PROJECT
from agents.report import Report
from neovain.edits.script import parse_step
from neovain.edits.verb import VerbStep
from neovain.store.entry import BadEntry, Entry, EntryReader

Files = dict[str, bytes]  # by the path that the agent sees

_EDITING_COMMAND = re.compile(
    r"""\b(sed|perl|ruby)\b[^|;&\n]*\s(-[Enprlw0-9]*i|--in-place)
      | \bawk\s+-i\s*inplace | \bgit\s+apply\b | \bpatch\s+[-<]
      | \.write_(text|bytes)\( | \bwriteFile(Sync)?\( | \bopen\([^)]*,\s*\\?['"][wa]""",
    re.VERBOSE,
)


def snapshot(project: Path) -> Files:
    paths = (path for path in project.rglob("*") if path.is_file())
    return {str(PROJECT / path.relative_to(project)): path.read_bytes() for path in paths}


def journal(*folders: Path) -> list[Entry]:
    """Oldest first. Where neovain keeps it depends on the host's sandbox, so search."""
    entries = []
    for path in (path for folder in folders for path in folder.glob("**/neovain*/**/entries/*")):
        with suppress(BadEntry), path.open("rb") as stream:
            entries.append(EntryReader(stream).whole())
    return sorted(entries, key=lambda entry: entry.time)


def routes_taken(before: Files, after: Files, entries: list[Entry], report: Report) -> set[str]:
    routes = {_route(step) for entry in entries if entry.action == "edit" for step in entry.steps}
    edited = {os.path.normpath(PROJECT / path) for path in report.edited}
    if edited & before.keys() or edited & after.keys():
        routes.add("host tool")
    # A host does not say what its tool wrote, so in those files only the commands can tell.
    suspect = any(_writes(command, path) for command in report.commands for path in edited)
    if suspect or _changed_outside(before, after, entries) - edited:
        routes.add("shell")
    return routes


def _route(source: str) -> str:
    if source == "apply":
        return "apply"
    step = parse_step(0, source)
    if isinstance(step, VerbStep):
        return "verb"
    return "keys" if any(step.all_keys()) else "ex"


def _changed_outside(before: Files, after: Files, entries: list[Entry]) -> set[str]:
    """Replay the journal: a file whose history has a gap was written by something else."""
    files, gaps = dict(before), set()
    for change in (change for entry in entries for change in entry.files):
        if files.pop(change.path, None) != change.before:
            gaps.add(change.path)
        if change.after is not None:
            files[change.path] = change.after
    gaps |= {path for path in files.keys() | after.keys() if files.get(path) != after.get(path)}
    return set(filter(_is_source, gaps))


def _is_source(path: str) -> bool:
    """Not a scratch file, nor what running the code leaves behind."""
    if not Path(path).is_relative_to(PROJECT):
        return False
    return not re.search(r"/(\.git|__pycache__|\.\w+_cache|node_modules|target)/", path)


def _writes(command: str, path: str) -> bool:
    name = re.escape(Path(path).name)
    if re.search(rf"""(>|\btee\s+(-a\s+)?)\s*['"]?(\S*/)?{name}\b""", command):
        return True
    return bool(re.search(rf"\b{name}\b", command) and _EDITING_COMMAND.search(command))
