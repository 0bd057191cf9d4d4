"""Keep the journal within its bounds of age and size. No daemon does this, so calls do."""

import os
import time
from collections import Counter
from contextlib import suppress

from neovain import system
from neovain.store import journal
from neovain.store.entry import Entry, Reader, Unreadable
from neovain.store.journal import Name

DAY = 86_400
MOST_SECONDS = 14 * DAY
SECRET_SECONDS = 3600
PROJECT_ENTRIES = 1000
PROJECT_BYTES = 256 * 2**20
TOTAL_ENTRIES = 10_000
TOTAL_BYTES = 2**30
"""The totals give way for entries of the last day, so that no project evicts another's."""

_LISTING_SECONDS = 10
_LARGE_BYTES = 2**20


def has_lost_text(entry: Entry) -> bool:
    return entry.is_secret and entry.version > 1 and time.time() - entry.time > SECRET_SECONDS


def is_expired(name: Name) -> bool:
    return time.time() - name.time > MOST_SECONDS


def expire(written_bytes: int = 0) -> None:
    """Listing every entry takes time, so after a small write it is done only now and then."""
    for path in journal.listing("secrets"):
        if (name := Name.parse(path)) and time.time() - name.time > SECRET_SECONDS:
            with suppress(OSError):
                _strip_text(path, name)
    for place in journal.places():
        with suppress(OSError):
            if written_bytes > _LARGE_BYTES or _is_due(place):
                _prune(place)


def _strip_text(path: str, name: Name) -> None:
    """The header stays, so that an undo is refused and does not reach the edit before."""
    size = 0
    with open(path, "r+b", opener=system.open_path) as file:
        with suppress(Unreadable):
            size = Reader(file).header_size
        file.truncate(size)
    folder = journal.ready(os.path.dirname(os.path.dirname(path)), "entries")
    os.replace(path, os.path.join(folder, str(name._replace(size=size))))


def _is_due(place: str) -> bool:
    stamp = os.path.join(place, "pruned")
    with suppress(FileNotFoundError):
        if 0 <= time.time() - os.stat(stamp).st_mtime < _LISTING_SECONDS:
            return False
    with open(stamp, "w"):
        return True


def _prune(place: str) -> None:
    for kind in ("started", "adding", "pending", "settled"):
        for name, path in _newest_first(place, [kind]):
            if is_expired(name):
                _remove(path)
    entries, sizes = Counter[str](), Counter[str]()
    kept = total = 0
    for name, path in _newest_first(place, [*journal.FINISHED]):
        entries[name.project] += 1
        sizes[name.project] += name.size
        is_project_full = entries[name.project] > 1 and (
            entries[name.project] > PROJECT_ENTRIES or sizes[name.project] > PROJECT_BYTES
        )
        is_full = kept >= TOTAL_ENTRIES or total > TOTAL_BYTES
        if is_expired(name) or is_project_full or (is_full and time.time() - name.time > DAY):
            _remove(path)
        else:
            kept, total = kept + 1, total + name.size


def _newest_first(place: str, kinds: list[str]) -> list[tuple[Name, str]]:
    found = []
    for folder in (os.path.join(place, kind) for kind in kinds):
        with suppress(FileNotFoundError):
            for file in os.listdir(folder):
                if name := Name.parse(file):
                    found.append((name, os.path.join(folder, file)))
    return sorted(found, reverse=True)


def _remove(path: str) -> None:
    with suppress(FileNotFoundError):  # another call is pruning too
        os.unlink(path)
