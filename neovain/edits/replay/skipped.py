"""Find out whether a file that a folder passed over holds what a step looks for."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from time import monotonic

from neovain.edits.sought import SearchTerms
from neovain.messages.wording import a_few
from neovain.store.folders import REPOSITORY, FolderItem, contents
from neovain.store.kinds import BINARY
from neovain.system.deadline import checkpoint, time_left

_CHUNK_BYTES = 2**16
_PIECE, _STRIDE = 1000, 800
_SECONDS = 2

Wanted = dict[FolderItem, set[SearchTerms]]
Matcher = Callable[[str, list[str]], bool]
"""Tells whether a Vim pattern matches any of some lines."""


def skipped_matches(wanted: Wanted, matches: Matcher) -> str | None:
    """A sentence that names the skipped files which hold what was sought in them, if any do."""
    end = monotonic() + min(_SECONDS, time_left() / 4)
    holding, unread = [], []
    for found, sought in wanted.items():
        label = f"{found.name} ({found.skipped})"
        for chunk in _chunks(found):
            checkpoint()
            if monotonic() > end:
                unread.append(label)
                break
            if any(_holds(chunk, each, matches) for each in sought):
                holding.append(label)
                break
    parts = [f"skipped, but with a match: {a_few(holding)}"] if holding else []
    if unread:
        parts.append(f"skipped, and too large to search: {a_few(unread)}")
    return "; ".join([*parts, "name one as a FILE to edit it"]) if parts else None


def _chunks(found: FolderItem) -> Iterator[bytes]:
    """Whole lines, where those are of a usual length."""
    with suppress(OSError):
        if found.skipped == REPOSITORY:
            for inner in contents(".", found.path):
                yield from _chunks(inner)
        elif found.skipped != BINARY:
            with open(found.path, "rb") as file:
                while chunk := file.read(_CHUNK_BYTES):
                    yield chunk + file.readline(_CHUNK_BYTES)


def _holds(chunk: bytes, sought: SearchTerms, matches: Matcher) -> bool:
    if not sought.texts or not all(text in chunk for text in sought.texts):
        return False
    if sought.are_words:
        words = map(re.escape, sought.texts)
        return all(re.search(rb"%b(?<!\w%b)(?!\w)" % (word, word), chunk) for word in words)
    if not sought.pattern:
        return True
    # A pattern can take time with the square of a line's length, so a long one is cut up.
    lines = [line for line in chunk.splitlines() if sought.texts[0] in line]
    pieces = [line[at : at + _PIECE] for line in lines for at in range(0, len(line) or 1, _STRIDE)]
    return matches(sought.pattern, [piece.decode(errors="replace") for piece in pieces])
