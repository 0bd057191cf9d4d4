"""How the protocol writes a file's name, its text and a place in it."""

import os
import re
from urllib.parse import quote, unquote_to_bytes

from neovain.syntax.points import Point

Position = dict[str, int]

_LONE_SURROGATES = re.compile("[\ud800-\udfff]")


def uri_of(path: str) -> str:
    return "file:///" + quote(os.fsencode(path.replace(os.sep, "/").lstrip("/")), safe="/:")


def path_of(uri: str) -> str:
    """A URI that names no file, as of a server's bundled library, stays as it is."""
    if not uri.startswith("file://"):
        return uri
    path = os.fsdecode(unquote_to_bytes(uri.removeprefix("file://")))
    if os.name == "nt":
        path = path[1:2].upper() + path[2:]
    return os.path.normpath(path)


def as_text(lines: list[str]) -> str:
    """An invalid byte or a stray CR gives way to one character, so that positions still agree."""
    text = "\n".join([*lines, ""]).replace("\r", " ")
    return text if text.isascii() else _LONE_SURROGATES.sub("?", text)


def position_of(lines: list[str], point: Point) -> Position:
    """Every server counts columns in UTF-16 units if it is offered nothing else."""
    row, column = point
    line = lines[row] if row < len(lines) else ""
    if not line.isascii():
        column += sum(char > "\uffff" for char in line[:column])
    return {"line": row, "character": column}


def point_of(lines: list[str], position: Position) -> Point:
    row, units = position["line"], position["character"]
    if row >= len(lines):
        return len(lines), 0
    head = lines[row].encode("utf-16-le", "replace")[: 2 * units]
    return row, len(head.decode("utf-16-le", "replace"))
