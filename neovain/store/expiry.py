"""Keep the journal within its bounds of age and size. No daemon does this, so calls do."""

import os
import time
from collections import Counter
from contextlib import suppress

from neovain import system
from neovain.store import journal
from neovain.store.entry import BadEntry, Entry, EntryReader
from neovain.store.journal import EntryName
from neovain.store.staging import discard

DAY = 86_400
MOST_SECONDS = 14 * DAY
SECRET_SECONDS = 3600
LEAST_ENTRIES = 3
"""A project always keeps this many: an edit, its undo and its redo."""
PROJECT_ENTRIES = 1000
PROJECT_BYTES = 256 * 2**20
TOTAL_ENTRIES = 10_000
TOTAL_BYTES = 2**30
"""The totals give way for entries of the last day, so that no project evicts another's."""

_LISTING_SECONDS = 10
_LARGE_BYTES = 2**20


def has_lost_text(entry: Entry) -> bool:
    return entry.is_secret and entry.version > 1 and time.time() - entry.time > SECRET_SECONDS


def is_expired(name: EntryName) -> bool:
    return time.time() - name.time > MOST_SECONDS


def after_commit(written_bytes: int) -> None:
    expire(at_once=written_bytes > _LARGE_BYTES)
    for path in journal.listing("pending"):
        if (name := EntryName.parse(path)) and time.time() - name.time > SECRET_SECONDS:
            with suppress(OSError, BadEntry):
                _drop_interrupted_secret(path)


def expire(*, at_once: bool = False) -> None:
    """Listing every entry takes time, so unless asked it is done only every few seconds."""
    for path in journal.listing("secrets"):
        if (name := EntryName.parse(path)) and time.time() - name.time > SECRET_SECONDS:
            with suppress(OSError):
                _strip_text(path, name)
    for place in journal.places():
        with suppress(OSError):
            if at_once or _is_due(place):
                _prune(place)


def _strip_text(path: str, name: EntryName) -> None:
    """The header stays, so that an undo is refused and does not reach the edit before."""
    size = 0
    with open(path, "r+b", opener=system.open_path) as file:
        with suppress(BadEntry):
            size = EntryReader(file).header_size
        file.truncate(size)
    folder = journal.ready(os.path.dirname(os.path.dirname(path)), "entries")
    os.replace(path, os.path.join(folder, str(name._replace(size=size))))


def _drop_interrupted_secret(path: str) -> None:
    """Unless it began to put several files in place, recovery has no use for it."""
    with open(path, "rb", opener=system.open_path) as file:
        reader = EntryReader(file)
        if not has_lost_text(reader.header):
            return
        entry = reader.whole()
        if reader.stamps():
            return
    for staging in entry.staging_paths().values():
        discard(staging)
    os.unlink(path)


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
        is_project_full = entries[name.project] > LEAST_ENTRIES and (
            entries[name.project] > PROJECT_ENTRIES or sizes[name.project] > PROJECT_BYTES
        )
        is_full = kept >= TOTAL_ENTRIES or total > TOTAL_BYTES
        if is_expired(name) or is_project_full or (is_full and time.time() - name.time > DAY):
            _remove(path)
        else:
            kept, total = kept + 1, total + name.size


def _newest_first(place: str, kinds: list[str]) -> list[tuple[EntryName, str]]:
    found = []
    for folder in (os.path.join(place, kind) for kind in kinds):
        with suppress(FileNotFoundError):
            for file in os.listdir(folder):
                if name := EntryName.parse(file):
                    found.append((name, os.path.join(folder, file)))
    return sorted(found, reverse=True)


def _remove(path: str) -> None:
    with suppress(FileNotFoundError):  # another call is pruning too
        os.unlink(path)
