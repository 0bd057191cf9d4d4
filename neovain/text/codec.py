"""A named file's bytes to text and back, refusing whatever would not survive the trip."""

import re
from collections import Counter

from neovain.messages.errors import EditFailed, UsageError
from neovain.text import Text

_ENCODING_HINT = "name the file's encoding with --encoding, such as --encoding cp1252"


def decode(name: str, data: bytes, encoding: str | None) -> Text:
    try:
        text = Text.decode(data, encoding)
        if text.encoding == "utf-8" or not data or text.encode() == data:
            return text
        problem = f"{name} would not keep its bytes as {text.encoding}"
    except UnicodeError as error:
        problem = f"cannot read {name}: {error}"
    raise UsageError("encoding", problem, "check the file's encoding, and name it with --encoding")


def encode(name: str, text: Text, before: bytes, typed: str) -> bytes:
    """`typed` is the text of the steps, which led from the bytes `before` to `text`."""
    try:
        data = text.encode()
    except UnicodeEncodeError as error:
        char = error.object[error.start]
        message = f"{name} is {text.encoding}, which cannot hold {char!r} (U+{ord(char):04X})"
        raise EditFailed("encoding", message, "use an escape, or a character that it has") from None
    if text.encoding != "utf-8":
        return data
    if b"\0" in data and b"\0" not in before:
        hint = "a line break is \\r in a replacement, and a new list item in setline() or append()"
        raise EditFailed("nul", "the edit would put a NUL into a text file", hint)
    if not _is_utf8(data):
        if _is_utf8(before):
            hint = 'write a character as itself or as "\\u00e9", not as a byte such as "\\xe9"'
            raise EditFailed("encoding", "the edit would add bytes that are not text", hint)
        old, new = _non_ascii(before), _non_ascii(data)
        for char in new - old:
            if char in typed or char not in old:
                message = f"{name} is not valid UTF-8, so it is not known how to write {char!r}"
                raise EditFailed("encoding", message, _ENCODING_HINT)
    return data


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def _non_ascii(data: bytes) -> Counter[str]:
    return Counter(re.sub("[\0-\x7f]+", "", data.decode(errors="ignore")))
