"""Where entries are kept: outside the project, and private to the user.

A call leaves a note in `started/` until it has an answer for its caller. Its entry is written to
`pending/` and locked before any file changes, so an unlocked one there was interrupted. Once all
files have changed, the entry moves to `entries/`, or to `secrets/` if its text must soon go.
"""

import os
from binascii import crc32
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from neovain import system
from neovain.store.entry import BadEntry, Entry, EntryReader, Stamps, packed, packed_stamps
from neovain.store.paths import is_under, nearest_existing
from neovain.store.projects import checkout_of

FINISHED = ("entries", "secrets")


class EntryName(NamedTuple):
    """The name of an entry's file. It holds what pruning needs, so that nothing is opened."""

    time: float
    id: str
    project: str
    """A checksum of the project's path; empty in format 1."""
    size: int

    @classmethod
    def parse(cls, path: str) -> "EntryName | None":
        try:
            microseconds, id, *project, size = os.path.basename(path).split("-")
            return cls(int(microseconds) / 1e6, id, "".join(project), int(size))
        except ValueError:
            return None

    def __str__(self) -> str:
        return f"{round(self.time * 1e6):017d}-{self.id}-{self.project}-{self.size}"


def project_key(folder: str) -> str:
    return f"{crc32(os.fsencode(checkout_of(folder) or folder)):08x}"


def own_places() -> list[str]:
    """Where to write, best first. An agent's sandbox often allows only the second."""
    places = [system.state_path("journal"), system.temporary_folders()[0]]
    return [place for place in places if os.path.isabs(place)]


def places() -> list[str]:
    """Where to read: also where a call inside or outside a sandbox would have written."""
    return list(filter(_is_private, _all_places()))


def is_trusted(source: str) -> bool:
    """Whether an entry lies where a sandboxed process cannot have written it."""
    return is_under(source, system.state_path("journal"))


def listing(*kinds: str) -> Iterator[str]:
    """The paths of the entries in these subfolders of every place."""
    for place in places():
        for kind in kinds:
            with suppress(OSError):
                folder = os.path.join(place, kind)
                yield from [os.path.join(folder, name) for name in os.listdir(folder)]


def read(source: str, *, contents: bool) -> Entry:
    """Without `contents`, no file has its bytes. Raises OSError and BadEntry."""
    with open(source, "rb", opener=system.open_path) as stream:
        reader = EntryReader(stream)
        return reader.whole() if contents else reader.header


def note_start(entry: Entry) -> str | None:
    """Give the note's path, or None if no place can take it."""
    header = b"".join(packed(entry))
    name = _name(entry, len(header))
    for place in _all_places():
        with suppress(OSError):
            path = os.path.join(ready(place, "started"), name)
            descriptor = _create(path)
            with suppress(OSError):  # on a full disk, its name alone has to do
                system.write_at(descriptor, header, 0)
            os.close(descriptor)
            return path
    return None


def remove_note(path: str | None) -> None:
    if path:
        with suppress(OSError):
            os.unlink(path)


def can_note() -> bool:
    """Whether `note_start` would work, as far as that can be told without writing."""
    for place in _all_places():
        if _is_private(place) or not os.path.lexists(place):
            nearest = nearest_existing(os.path.join(place, "started"))
            if os.path.isdir(nearest) and os.access(nearest, os.W_OK):
                return True
    return False


def add(entry: Entry) -> bool:
    """Record a finished entry for good, and tell whether any place took it."""
    if not (pending := PendingEntry.write(entry, "adding")):
        return False
    try:
        pending.sync()
    except BaseException:
        pending.drop()
        raise
    return pending.keep(entry)


class PendingEntry:
    """An entry that this process has locked."""

    def __init__(self, path: str, descriptor: int) -> None:
        self.path, self._descriptor = path, descriptor

    @classmethod
    def write(cls, entry: Entry, kind: str = "pending") -> "PendingEntry | None":
        """None if no place can take it."""
        data = b"".join(packed(entry))
        name = _name(entry, len(data))
        for place in own_places():
            with suppress(OSError):
                path = os.path.join(ready(place, kind), name)
                pending = cls(path, _create(path))
                try:
                    system.try_lock(pending._descriptor)  # nobody tries while it has no header
                    system.write_at(pending._descriptor, data, 0)
                except BaseException:
                    pending.drop()
                    raise
                return pending
        return None

    def begin(self, stamps: Stamps) -> None:
        """Say, for good, which files are about to be put in place."""
        size = os.fstat(self._descriptor).st_size
        system.write_at(self._descriptor, packed_stamps(stamps), size)
        self.sync()

    def sync(self) -> None:
        system.sync([self.path, os.path.dirname(self.path)])

    def keep(self, entry: Entry) -> bool:
        """Hand it over for undo, and tell whether that worked."""
        folder, name = os.path.split(self.path)
        try:
            kind = "secrets" if entry.is_secret else "entries"
            os.replace(self.path, os.path.join(ready(os.path.dirname(folder), kind), name))
        except OSError:
            return False
        finally:
            self.release()
        return True

    def drop(self) -> None:
        try:
            os.unlink(self.path)
        except OSError:  # it is read-only from here, so say elsewhere that it needs no more care
            for place in own_places():
                name = os.path.basename(self.path)
                with suppress(OSError), open(os.path.join(ready(place, "settled"), name), "w"):
                    break
        finally:
            self.release()

    def release(self) -> None:
        if self._descriptor >= 0:
            descriptor, self._descriptor = self._descriptor, -1
            system.release(descriptor)


def unsettled() -> Iterator[tuple[str, Entry]]:
    """The path and header of each commit that is running, or was interrupted."""
    for path in listing("pending"):
        with suppress(OSError, BadEntry):
            if not is_settled(path):
                yield path, read(path, contents=False)


def is_settled(path: str) -> bool:
    name = os.path.basename(path)
    return any(os.path.exists(os.path.join(place, "settled", name)) for place in places())


def ready(place: str, kind: str) -> str:
    """Give a subfolder of a place, made if need be. Raises OSError."""
    if not _is_private(place):
        os.makedirs(place, 0o700, exist_ok=True)
        if not _is_private(place):
            raise PermissionError(f"{place} is not private")
    folder = os.path.join(place, kind)
    if not os.path.isdir(folder):
        os.makedirs(folder, 0o700, exist_ok=True)
    return folder


def _name(entry: Entry, size: int) -> str:
    folder = entry.caller.folder
    if entry.files and not is_under(entry.files[0].path, folder):
        folder = os.path.dirname(entry.files[0].path)
    return str(EntryName(entry.time, entry.id, project_key(folder), size))


def _create(path: str) -> int:
    return system.open_path(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)


def _all_places() -> list[str]:
    return list(dict.fromkeys(own_places() + system.temporary_folders()[1:]))


def _is_private(place: str) -> bool:
    try:
        return system.is_private_folder(os.lstat(place))
    except OSError:
        return False
