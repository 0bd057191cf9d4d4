"""A settings file whose every edit is checked: it must mean what it did, but for that one value."""

from collections.abc import Iterator
from typing import Any

from neovain.hosts.formats import Keys, UnusableSettings, can_hold, format_of, has, lookup, wrapped


class SettingsFile:
    """A file's text and its parsed data, kept in step. Edits raise UnusableSettings."""

    def __init__(self, path: str, text: str) -> None:
        self._format = format_of(path)
        self.text, self.data = text, self._format.parse(text)

    def put(self, keys: Keys, value: Any) -> None:
        """Make whatever is missing on the way to it."""
        while not has(self.data, keys[:-1]):
            keys, value = keys[:-1], wrapped(value, keys[-1])
        *way, last = keys
        parent = lookup(self.data, way)
        if not can_hold(parent, last):
            kind = "a list" if isinstance(last, int) else "an object"
            raise UnusableSettings(f"{dotted(way) or 'its top level'} is not {kind}")
        if last == len(parent):
            parent.append(value)
        else:
            parent[last] = value
        self._accept(self._format.put(self.text, keys, value), keys)

    def delete(self, keys: Keys) -> None:
        del lookup(self.data, keys[:-1])[keys[-1]]
        self._accept(self._format.delete(self.text, keys), keys)

    def _accept(self, text: str, keys: Keys) -> None:
        try:
            data = self._format.parse(text)
        except UnusableSettings:
            data = None
        if data is None or dict(_leaves(data)) != dict(_leaves(self.data)):
            raise UnusableSettings(
                f"{dotted(keys)} cannot be changed without disturbing other settings"
            )
        self.text, self.data = text, data


def dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))


def _leaves(data: Any, *way: str | int) -> Iterator[tuple[Keys, str]]:
    """Empty containers do not count: in TOML, one goes with its last table."""
    if isinstance(data, dict | list):
        members = data.items() if isinstance(data, dict) else enumerate(data)
        for key, value in members:
            yield from _leaves(value, *way, key)
    else:
        yield way, repr(data)
