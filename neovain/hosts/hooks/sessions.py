"""How far each session has been told of its edits: the time of an empty file."""

import os
import time
from contextlib import suppress

from neovain.hosts import state
from neovain.text import short_hash

_KEPT_SECONDS = 14 * 86400
_UNSEEN_SECONDS = 3600
"""How far to look back for a session whose start was missed."""


def begin(session: str) -> None:
    """A session that is resumed or compacted starts again, and keeps its place."""
    path = _path(session)
    for entry in os.scandir(os.path.dirname(path)):
        with suppress(OSError):
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.unlink(entry)
    if not os.path.exists(path):
        advance(session)


def advance(session: str) -> tuple[float, float]:
    """Give the stretch of time since the last call. Raises OSError rather than give it twice."""
    path, now = _path(session), time.time()
    since = os.path.getmtime(path) if os.path.exists(path) else now - _UNSEEN_SECONDS
    open(path, "wb").close()
    os.utime(path, (now, now))
    return since, now


def _path(session: str) -> str:
    return os.path.join(state.ready("sessions"), short_hash(session.encode("utf-8", "replace"), 32))
