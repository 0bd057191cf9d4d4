"""One transaction as the journal keeps it. docs/undo.md describes the format."""

import os
import time
from binascii import crc32
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple, Self

import msgpack

from neovain.store.paths import outer_paths
from neovain.store.secrets import holds_secrets
from neovain.store.staging import STAGING_PREFIX, FileStamp, shared_prefix

VERSION = 2

_ID_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz"  # Crockford's: none looks like another
_ID_LENGTH = 8


class FileChange(NamedTuple):
    """One file's bytes and mode, before and after a transaction."""

    path: str
    """Absolute, without symlinks."""
    status: str
    """One of changed, created and removed."""
    added: int
    removed: int
    old_mode: int | None
    new_mode: int | None
    """None unless the transaction sets it."""
    origin: str | None
    """The path that it was renamed from."""
    before: bytes | None = None
    after: bytes | None = None

    @classmethod
    def of(cls, path: str, before: bytes | None, after: bytes | None, mode: int | None) -> Self:
        """`mode` is the old one. It has no counts yet."""
        status = "created" if before is None else "removed" if after is None else "changed"
        return cls(path, status, 0, 0, mode, None, None, before, after)


class Caller(NamedTuple):
    """Who made a call."""

    name: str | None
    """An agent or an MCP connection. A caller without one goes by its folder."""
    folder: str
    """Where the call ran."""


class Entry(NamedTuple):
    """What one transaction did, and for whom."""

    id: str
    time: float
    action: str
    """One of edit, undo, redo, recovery, interrupted (an edit that was rolled back) and started."""
    target: str | None
    """The id of the transaction that was undone, redone or rolled back."""
    steps: Sequence[str]
    encoding: str | None
    folders: Sequence[str]
    """Those that it made, the outermost first."""
    files: Sequence[FileChange]
    caller: Caller
    emptied: Sequence[str] = ()
    """The folders that it removes if they are left empty, the outermost first."""
    is_secret: bool = False
    """It covers a file that holds secrets, so its steps are not kept, nor its text for long."""
    version: int = VERSION

    @classmethod
    def new(
        cls,
        action: str,
        caller: Caller,
        files: Sequence[FileChange] = (),
        steps: Sequence[str] = (),
    ) -> "Entry":
        id = "".join(_ID_DIGITS[byte % len(_ID_DIGITS)] for byte in os.urandom(_ID_LENGTH))
        is_secret = any(holds_secrets(file.path) for file in files)
        return cls(id, time.time(), action, None, steps, None, [], files, caller, (), is_secret)

    def staging_paths(self) -> dict[str, str]:
        """For each file, the temporary one beside it. No other transaction can use that name.

        Where a file turns into a folder or the reverse, it is beside that one.
        """
        paths, outer = {}, outer_paths(file.path for file in self.files)
        for number, file in enumerate(self.files):
            name = os.path.basename(file.path)
            tag = f"{crc32(os.fsencode(name)):08x}" if self.version == 1 else f"{self.id}-{number}"
            paths[file.path] = os.path.join(
                os.path.dirname(outer.get(file.path, file.path)), f"{STAGING_PREFIX}{tag}.tmp"
            )
        return paths


Stamps = dict[str, FileStamp | None]
"""The files that a commit set out to write, each with the stamp of its temporary file, if any."""


class BadEntry(Exception):
    """Cut short, damaged, or from a later release."""


def packed(entry: Entry) -> Iterator[bytes]:
    """The header, then each file's bytes."""
    packer = msgpack.Packer(unicode_errors="surrogatepass")
    yield packer.pack(
        [
            VERSION,
            entry.id,
            entry.time,
            entry.action,
            entry.target,
            [] if entry.is_secret else entry.steps,
            entry.encoding,
            entry.folders,
            [file[:-2] for file in entry.files],
            entry.caller,
            entry.emptied,
            entry.is_secret,
        ]
    )
    for file in entry.files:
        before, after = file.before or b"", file.after or b""
        head = shared_prefix(before, after)
        tail = _shared_suffix(before, after, min(len(before), len(after)) - head)
        yield packer.pack([before, head, tail, after[head : len(after) - tail]])


def packed_stamps(stamps: Stamps) -> bytes:
    return bytes(msgpack.Packer(unicode_errors="surrogatepass").pack(stamps))


class EntryReader:
    """Reads the parts of an entry in their order. Each method raises BadEntry."""

    def __init__(self, stream: BinaryIO) -> None:
        self._unpacker = msgpack.Unpacker(
            stream, unicode_errors="surrogatepass", max_buffer_size=2**30, read_size=1 << 14
        )
        try:
            self.header = _header(*self._unpacker.unpack())
            """The entry, with no file's bytes."""
        except (msgpack.UnpackException, ValueError, TypeError):
            raise BadEntry from None
        self.header_size: int = self._unpacker.tell()

    def whole(self) -> Entry:
        try:
            files = [_with_contents(file, *self._unpacker.unpack()) for file in self.header.files]
        except (msgpack.UnpackException, ValueError, TypeError):
            raise BadEntry from None
        return self.header._replace(files=files)

    def stamps(self) -> Stamps:
        """Call after `whole`. Empty if the commit never got as far as a file."""
        if self.header.version == 1:
            return dict.fromkeys(file.path for file in self.header.files)
        try:
            found = self._unpacker.unpack().items()
            return {path: stamp and FileStamp(*stamp) for path, stamp in found}
        except (msgpack.UnpackException, ValueError, TypeError, AttributeError):
            return {}


def _header(version: int, *fields: Any) -> Entry:
    """Anything that can write to the journal's folder can have written this."""
    id, moment, action, target, steps, encoding, folders, rows, *added_in_2 = fields
    files = [FileChange(*row) for row in rows]
    if version not in (1, VERSION) or not all(map(_is_sound, files)):
        raise BadEntry
    if version == 1:  # it does not say where it ran
        top = os.path.commonpath([os.path.dirname(file.path) for file in files])
        added_in_2 = [(None, top), [], any(holds_secrets(file.path) for file in files)]
    (name, folder), emptied, is_secret = added_in_2
    words = [id, action, target or "", encoding or "", name or "", *steps]
    if not (
        all(isinstance(word, str) for word in words)
        and all(map(_is_path, [folder, *folders, *emptied]))
        and id.isalnum()
        and 0 <= moment < 2**35
    ):
        raise BadEntry
    first_fields = id, moment, action, target, [] if is_secret else steps, encoding, folders
    return Entry(*first_fields, files, Caller(name, folder), emptied, is_secret, version)


def _is_sound(file: FileChange) -> bool:
    numbers = file.added, file.removed, file.old_mode or 0, file.new_mode or 0
    return _is_path(file.path) and all(isinstance(number, int) for number in numbers)


def _is_path(path: object) -> bool:
    return isinstance(path, str) and os.path.isabs(path) and b"\0" not in os.fsencode(path)


def _with_contents(
    file: FileChange, before: Any, head: int, tail: int, middle: bytes
) -> FileChange:
    after = b"".join([before[:head], middle, before[len(before) - tail :]])
    return file._replace(
        before=None if file.status == "created" else before,
        after=None if file.status == "removed" else after,
    )


def _shared_suffix(one: bytes, other: bytes, most: int) -> int:
    low, high, view = 0, most, memoryview(other)
    while low < high:
        middle = (low + high + 1) // 2
        same = one.endswith(view[len(other) - middle : len(other) - low], 0, len(one) - low)
        low, high = (middle, high) if same else (low, middle - 1)
    return low
