"""Work out a file's new text, given the parts that it has and those that it is to have."""

import os
from typing import NamedTuple

from neovain.hosts.formats.sections import Section
from neovain.hosts.host import Part
from neovain.hosts.install.merge import added, is_there, removed
from neovain.hosts.install.records import OriginalFile
from neovain.text import short_hash


class FileParts(NamedTuple):
    """The parts that decide a file's new text."""

    recorded: list[Part]
    """What this install put there earlier."""
    wanted: list[Part]
    others: list[Part]
    """What other installs need there."""

    def within(self, path: str) -> "FileParts":
        return FileParts(*([p for p in ps if os.path.realpath(p.path) == path] for ps in self))


def revise(
    text: str | None, original: OriginalFile | None, parts: FileParts
) -> tuple[str | None, OriginalFile | None]:
    """Give the new text and what to record of the file. A text of None is no file."""
    recorded, wanted, others = parts
    before, known = original or OriginalFile(_before(text, [*wanted, *recorded]), _hash(text))
    is_untouched = known == _hash(text)
    if is_untouched and not wanted and not others:
        return before, None

    needed = [_location(part) for part in wanted + others]
    new = text or ""
    for part in recorded:
        if _location(part) not in needed:
            new = removed(new, part, before or "")
    for part in wanted:
        earlier = next((p for p in recorded + others if _location(p) == _location(part)), None)
        new = added(new, part, earlier)

    result = None if _is_blank(new) and (before is None or text is None) else new
    return result, OriginalFile(before, _hash(result) if is_untouched else None) if needed else None


def _before(text: str | None, parts: list[Part]) -> str | None:
    """Parts that are there with no record, as after one was lost, are not the user's text."""
    bare = text or ""
    for part in parts:
        bare = removed(bare, part, "") if is_there(bare, part) else bare
    return None if text is None or (bare != text and _is_blank(bare)) else bare


def _location(part: Part) -> object:
    return None if isinstance(part, Section) else (part.keys, part.mark)


def _is_blank(text: str) -> bool:
    return not text.strip("{}[] \t\r\n")


def _hash(text: str | None) -> str:
    return short_hash((text or "").encode("utf-8", "surrogatepass"), 64)
