"""The files that recent edits left unable to parse."""

import os
from collections.abc import Iterator
from contextlib import suppress

from neovain.messages.errors import NeovainError
from neovain.store import expiry, journal
from neovain.store.entry import BadEntry, Entry
from neovain.store.paths import Workspace, is_under, with_slashes


def listed(project: str, since: float, until: float) -> list[str]:
    """One row for each: its name, and the error as it now stands."""
    first: dict[str, bytes | None] = {}
    last: dict[str, tuple[bytes | None, str | None]] = {}
    for entry in _entries(project, since, until):
        for file in entry.files:
            first.setdefault(file.path, file.before)
            last[file.path] = file.after, entry.encoding
        for file in entry.files:
            if isinstance(file.origin, str):  # an old error does not become new by a rename
                first[file.path] = first.get(file.origin)
    rows = []
    for path, (after, encoding) in last.items():
        with suppress(NeovainError, LookupError):
            if after is not None and _error(path, first[path], after, encoding):
                # Entries are not trusted, so nothing is read from outside the project.
                error = _error(path, first[path], Workspace(project, project).read(path), encoding)
                name = with_slashes(os.path.relpath(path, project))
                if error:
                    rows.append(f"{name if name.isprintable() else repr(name)}: {error}")
    return rows


def _entries(project: str, since: float, until: float) -> Iterator[Entry]:
    """A name starts with its entry's time, so most are never opened."""
    expiry.expire()
    low, high = (f"{int(moment * 1e6):017d}" for moment in (since, until))
    names = {os.path.basename(path): path for path in journal.listing(*journal.FINISHED)}
    recent = [names[name] for name in sorted(names) if low <= name < high]
    for path in recent:
        with suppress(OSError, BadEntry):
            header = journal.read(path, contents=False)
            is_in_project = any(is_under(file.path, project) for file in header.files)
            if is_in_project and header.action != "interrupted":
                yield journal.read(path, contents=True)


def _error(path: str, before: bytes | None, after: bytes, encoding: str | None) -> str | None:
    from neovain.engine.check import Checks, check
    from neovain.report.comparison import Comparison
    from neovain.text import codec
    from neovain.text.drafts import Revision

    old, new = (codec.decode(path, data or b"", encoding) for data in (before, after))
    found = check(Comparison([Revision(path, old, new)], checks_layout=False), Checks("error"))
    return next((each.message for each in found if each.severity == "error"), None)
