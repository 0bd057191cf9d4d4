"""Formats of keys and values, as their own parsers read them and as a verb writes them."""

import re
from collections.abc import Iterator
from json import dumps

KeyPath = tuple[str, ...]
Leaf = tuple[KeyPath, str]
"""The keys that lead to a plain value, without positions in lists, and that value."""

NUMBER = r"[-+]?[\d.][\w.+:-]*"


class Pairs(list[tuple[str, object]]):
    """A mapping that may have a key twice."""


class Format:
    """One format. The defaults are those of JSON."""

    joint = ": "
    """What stands between a key and its value."""
    bare_key = "(?!)"
    """A regex for a key that needs no quotes."""
    is_slow = False

    def leaves(self, lines: list[str]) -> list[Leaf]:
        """In order. Raises ValueError if the text does not parse."""
        raise NotImplementedError

    def as_strict(self, lines: list[str]) -> list[str]:
        """The same rows, without what only a dialect allows."""
        return lines

    def to_compare(self, old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
        """The parts of two versions that are worth reading."""
        return old, new

    def key(self, name: str) -> str:
        return name if re.fullmatch(self.bare_key, name) else quoted(name)

    def is_value(self, text: str) -> bool:
        raise NotImplementedError

    def value(self, typed: str, old: str, *, is_listed: bool) -> str:
        """Spell what a caller typed. A bare word is a string, as is a number that replaces one.

        `is_listed` says that it stands between brackets.
        """
        is_version = old.startswith(("'", '"')) and re.fullmatch(NUMBER, typed)
        if typed.startswith(("[", "{", '"')) or (self.is_value(typed) and not is_version):
            return typed
        return quoted(typed[1:-1] if re.fullmatch("'.*'", typed) else typed)


def quoted(text: str) -> str:
    """All three formats read JSON's strings."""
    return dumps(text, ensure_ascii=False)


def leaves_of(value: object, path: KeyPath = ()) -> Iterator[Leaf]:
    if isinstance(value, (dict, Pairs)):
        for key, inner in value.items() if isinstance(value, dict) else value:
            yield from leaves_of(inner, (*path, key))
    elif isinstance(value, list):
        for item in value:
            yield from leaves_of(item, path)
    else:
        yield path, repr(value)
