"""Read a script or a patch, without waiting for ever on an input that nobody writes to."""

import os
import sys
import threading

from neovain.messages.errors import EditFailed, NeovainError, UsageError
from neovain.request import Settings
from neovain.store import journal
from neovain.store.entry import Caller, Entry
from neovain.store.paths import MAX_FILE_BYTES, check_size
from neovain.system.deadline import timed_out
from neovain.text import codec

SILENCE_SECONDS = 60


def read_input(
    path: str | None, what: str, settings: Settings, seconds: float = SILENCE_SECONDS
) -> str:
    """From a file, else from standard input unless that would wait on a terminal.

    Fails once the input has been open and silent for the time-out, else for `seconds`.
    """
    if path is None and (sys.stdin is None or sys.stdin.isatty()):
        return ""
    # A kill during the wait is an edit that never happened, so an undo must not reach past it.
    entry = Entry.new("started", Caller(settings.caller, settings.workspace.base), steps=["edit"])
    note = None if settings.dry_run else journal.note_start(entry)
    try:
        text = _read(path, what, settings.timeout or seconds)
    except NeovainError:
        journal.remove_note(note)
        raise
    journal.remove_note(note)
    return text


def _read(path: str | None, what: str, seconds: float) -> str:
    reader = _Reader(None if path == "-" else path)
    reader.start()
    size = -1
    while reader.is_alive():
        # Someone at a terminal, who has asked for it with `-`, may take their time.
        if len(reader.data) == size and not (path == "-" and os.isatty(0)):
            source = "standard input" if path in (None, "-") else path
            hint = f"give {what} there and close it; if it is only slow, raise --timeout"
            raise EditFailed("timeout", f"{timed_out(seconds)} waiting on {source}", hint)
        size = len(reader.data)
        reader.join(min(seconds, threading.TIMEOUT_MAX))
    if reader.error:
        raise UsageError("usage", f"cannot read {what} {path}: {reader.error.strerror}")
    check_size(what, len(reader.data))
    return codec.decode(what, bytes(reader.data), None).content()


class _Reader(threading.Thread):
    """A thread, because Windows cannot wait on a pipe with a time limit."""

    def __init__(self, path: str | None) -> None:
        super().__init__(daemon=True)
        self.data = bytearray()
        self.error: OSError | None = None
        self._path = path

    def run(self) -> None:
        try:
            with open(self._path or 0, "rb", buffering=0, closefd=bool(self._path)) as file:
                while len(self.data) <= MAX_FILE_BYTES and (chunk := file.read(1 << 20)):
                    self.data += chunk
        except OSError as error:
            self.error = error
