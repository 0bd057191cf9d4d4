"""Add one part to a file's text, or remove it, touching nothing that is not ours."""

import re
from collections.abc import Iterator
from typing import Any

from neovain.hosts.formats import Keys, Setting, UnusableSettings, has, lookup, sections
from neovain.hosts.formats.sections import Section
from neovain.hosts.host import Part
from neovain.hosts.install.settings_file import SettingsFile, dotted


def added(text: str, part: Part, recorded: Part | None) -> str:
    """`recorded` is what an earlier install put in the same location."""
    if isinstance(part, Section):
        return sections.with_section(text, part)
    file = SettingsFile(part.path, text)
    keys = _locate(file.data, part)
    if keys is None:
        _insert(file, part)
    elif isinstance(recorded, Setting) and _is_ours(lookup(file.data, keys), recorded):
        _update(file, keys, recorded.value, part.value)
    elif lookup(file.data, keys) != part.value:
        raise UnusableSettings(f"{dotted(keys)} is there already, and neovain did not write it")
    return file.text


def removed(text: str, part: Part, original: str) -> str:
    """Containers that it leaves empty go too, unless the `original` text had them."""
    if isinstance(part, Section):
        return sections.without(text, part)
    file, earlier = SettingsFile(part.path, text), SettingsFile(part.path, original).data
    keys = _locate(file.data, part)
    if keys is None or not _is_ours(lookup(file.data, keys), part):
        return text
    if part.group and len(lookup(file.data, keys[:-1])) == 1:
        keys = keys[:-2]
    while len(lookup(file.data, keys[:-1])) == 1 and not has(earlier, keys[:-1]):
        keys = keys[:-1]
    file.delete(keys)
    return file.text


def is_there(text: str, part: Part) -> bool:
    """Just as we would write it, so that it is ours even with no record to say so."""
    if isinstance(part, Section):
        return sections.find(text, part) is not None
    data = SettingsFile(part.path, text).data
    keys = _locate(data, part)
    return keys is not None and bool(lookup(data, keys) == part.value)


def _locate(data: Any, part: Setting) -> Keys | None:
    if part.mark is None:
        return part.keys if has(data, part.keys) else None
    candidates = _items(data, part.keys)
    if part.group:
        candidates = [item for group in candidates for item in _items(data, [*group, part.group])]
    for location in candidates:
        item = lookup(data, location)
        strings = item.values() if isinstance(item, dict) else [item]
        if any(isinstance(each, str) and re.search(part.mark, each) for each in strings):
            return location
    return None


def _items(data: Any, keys: Keys) -> list[Keys]:
    found = lookup(data, keys) if has(data, keys) else None
    return [[*keys, index] for index in range(len(found))] if isinstance(found, list) else []


def _insert(file: SettingsFile, part: Setting) -> None:
    if part.mark is None:
        file.put(part.keys, part.value)
        return
    item = {part.group: [part.value]} if part.group else part.value
    # At the end, since Codex remembers which hooks are trusted by their position.
    file.put([*part.keys, len(_items(file.data, part.keys))], item)


def _is_ours(found: Any, recorded: Setting) -> bool:
    """The user may adjust our entry. It becomes theirs once it runs something else."""
    return sorted(_commands(found)) == sorted(_commands(recorded.value))


def _commands(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (repr(value[key]) for key in ("command", "args") if key in value)
        value = [*value.values()]
    if isinstance(value, list):
        for each in value:
            yield from _commands(each)


def _update(file: SettingsFile, keys: Keys, old: Any, new: Any) -> None:
    """Make only the changes that lead from `old` to `new`, so that the user's own stay."""
    if not has(file.data, keys):
        file.put(keys, new)
    elif all(isinstance(each, dict) for each in (old, new, lookup(file.data, keys))):
        for key in new:
            _update(file, [*keys, key], old.get(key), new[key])
        for key in old.keys() - new.keys():
            if has(file.data, [*keys, key]):
                file.delete([*keys, key])
    elif old != new:
        file.put(keys, new)
