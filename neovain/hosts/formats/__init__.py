"""Edit settings as text, so that every byte outside the change stays. Nothing here is on disk.

A format is a module with the three functions of `Format`. This one has what they share.
"""

import os
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NamedTuple, Protocol, cast

from neovain.text.lines import indent_of

Keys = Sequence[str | int]
"""The way to a value."""

_BY_SUFFIX = {".json": "jsonc", ".jsonc": "jsonc", ".toml": "toml", ".yml": "yaml"}


class Setting(NamedTuple):
    """A value in a JSON, TOML or YAML file."""

    path: str
    keys: list[str]
    """The way to the value or, with `mark`, to the list that holds it."""
    value: Any
    mark: str | None = None
    """A regex that finds it in the list, in the item itself or in one of its own strings."""
    group: str | None = None
    """Set where the list holds objects, which each list such values under this key."""


class UnusableSettings(Exception):
    """Says why, and never quotes the file, which may hold secrets."""


class Format(Protocol):
    """How to read and edit one kind of settings file."""

    def parse(self, text: str) -> Any:
        """Plain dicts, lists and scalars. Raises UnusableSettings."""

    def put(self, text: str, keys: Keys, value: Any) -> str:
        """Replace a value, or add one to the end of an object or list that is there."""

    def delete(self, text: str, keys: Keys) -> str:
        """Comments stay: we write none, so all are the user's."""


def format_of(path: str) -> Format:
    """OpenClaw's JSON5 goes by `.json`, or by any name that its user gives it."""
    stem, suffix = os.path.splitext(os.path.basename(path))
    name = "json5" if "openclaw" in stem else _BY_SUFFIX.get(suffix, "json5")
    return cast(Format, import_module(f"{__name__}.{name}"))


def can_hold(data: Any, key: str | int) -> bool:
    return isinstance(data, list if isinstance(key, int) else dict)


def wrapped(value: Any, key: str | int) -> Any:
    """A list or an object that holds only `value`."""
    return [value] if isinstance(key, int) else {key: value}


def lookup(data: Any, keys: Keys) -> Any:
    """Raises LookupError if it is not there."""
    for key in keys:
        if not can_hold(data, key):
            raise LookupError(key)
        data = data[key]
    return data


def has(data: Any, keys: Keys) -> bool:
    try:
        lookup(data, keys)
    except LookupError:
        return False
    return True


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def line_end(text: str, at: int) -> int:
    """Past the line's ending."""
    return text.find("\n", at) + 1 or len(text)


def indent_at(text: str, at: int) -> str:
    return indent_of(text[line_start(text, at) : at])


def terminated(text: str) -> str:
    """With an ending on its last line."""
    return text if not text or text.endswith("\n") else text + newline_of(text)


def with_paragraph(text: str, paragraph: str) -> str:
    """Add it at the end, after a blank line."""
    paragraph = f"\n{paragraph}" if text else paragraph
    return terminated(text) + paragraph.replace("\n", newline_of(text))


def cut(text: str, start: int, end: int, *, blank_above: bool = False) -> str:
    """Remove a span, with its lines if nothing else is on them."""
    above, below = text[: line_start(text, start)], text[line_end(text, end) :]
    if text[len(above) : start].strip() or text[end : len(text) - len(below)].strip():
        return text[:start] + text[end:]
    last = line_start(above, max(len(above) - 1, 0))
    return (above[:last] if blank_above and not above[last:].strip() else above) + below
