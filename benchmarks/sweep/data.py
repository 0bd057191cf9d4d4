"""Edit the keys of JSON, YAML and TOML files. Other parsers are the judges."""

import json
import random
import re
import tomllib
from copy import deepcopy
from functools import partial, reduce
from operator import getitem

import yaml

from neovain.messages.errors import NeovainError
from sweep import editing
from sweep.oracle import Wrong


class _Loader(yaml.SafeLoader):
    """Reads `<<` as a key like any other, so that each key is found only where it is written."""

    def flatten_mapping(self, node):
        pass


_Loader.add_constructor("tag:yaml.org,2002:merge", _Loader.construct_yaml_str)


def _load_yaml(text):
    return yaml.load(text, _Loader) or {}


PARSERS = {".json": json.loads, ".toml": tomllib.loads, ".yaml": _load_yaml, ".yml": _load_yaml}
_VALUES = [7, "a: b # c", True, [1, 2]]
_MOST_KEYS = 30  # of one file
_MOST_LINES = 2000


def sweep_data(path, lines, tally, seed):
    """Raises ValueError or a YAMLError for a file that its parser does not take."""
    parse, chance = PARSERS[path.suffix], random.Random(f"{seed} {path.name}")
    if len(lines) > _MOST_LINES:
        raise ValueError("it is too long to parse for each edit")
    old = parse("\n".join([*lines, ""]))
    paths = [*_key_paths(old, (), set())]
    chosen = chance.sample(paths, min(len(paths), _MOST_KEYS))
    tally.count("data", "definitions", len(chosen))
    for keys in chosen:
        for step, change in _steps(old, keys, chance, path.suffix):
            expected, result = deepcopy(old), None
            change(reduce(getitem, keys[:-1], expected))
            tally.count("data", "edits")
            try:
                result = editing.checked(path, lines, step)
                _check(path, expected, parse("\n".join([*result, ""])), keys, step)
                if _reorders(step) and _comments(result) != _comments(lines):
                    raise Wrong("loses a comment")
            except NeovainError as error:
                tally.note("data", "refused", path, step, error)
            except Exception as error:  # a crash is a wrong result too
                tally.note("data", "wrong", path, step, error, lines, result)


def _key_paths(value, above, seen):
    """Only through keys that need no quotes in a target, and not through a YAML alias."""
    if id(value) in seen:
        return
    seen.add(id(value))
    is_list = isinstance(value, list)
    for key, inner in enumerate(value) if is_list else value.items() if _is_mapping(value) else ():
        if is_list or _is_plain(key):
            yield from [] if is_list else [(*above, key)]
            yield from _key_paths(inner, (*above, key), seen)


def _is_mapping(value):
    return isinstance(value, dict)


def _is_plain(key):
    return isinstance(key, str) and re.fullmatch(r"[A-Za-z_][\w-]*", key)


def _steps(old, keys, chance, suffix):
    """Each with what it does to the mapping that holds the key."""
    parent, key = reduce(getitem, keys[:-1], old), keys[-1]
    scope, prefix = ":", "".join(f"{each}." for each in keys[:-1])
    if suffix == ".toml" and (item := re.fullmatch(r"(.*?)\.(\d+)\.(.*)", prefix)):
        scope, prefix = f":In {item[1]}#{int(item[2]) + 1} ", item[3]  # one of several tables
    value = chance.choice(_VALUES)
    if isinstance(parent[key], str):
        value = _VALUES[1]  # a number that replaces a string would become one
    typed = json.dumps(value)
    yield f"{scope}Delete {prefix}{key}", lambda mapping: mapping.pop(key)
    # A TOML table has no value to set, and a YAML mapping may have an anchor, which stays.
    if suffix == ".json" or not _is_mapping(parent[key]):
        yield f"{scope}Set {prefix}{key} {typed}", lambda mapping: mapping.update({key: value})
    yield (
        f"{scope}Set {prefix}swept.key {typed}",
        lambda mapping: mapping.update(swept={"key": value}),
    )
    if others := [each for each in parent if _is_plain(each) and each != key]:
        other = chance.choice(others)
        order = [{key: other, other: key}.get(each, each) for each in parent]
        yield f"{scope}Swap {prefix}{key} {prefix}{other}", partial(_reorder, order)
        order = [each for each in parent if each != key]
        order.insert(order.index(other) + 1, key)
        yield f"{scope}Move {prefix}{key} after {prefix}{other}", partial(_reorder, order)


def _reorders(step):
    return bool(re.search(r"[: ](Swap|Move) ", step))


def _reorder(order, mapping):
    mapping.update({key: mapping.pop(key) for key in order})


def _check(path, expected, found, keys, step):
    if path.suffix == ".toml":  # a table that only its keys spelled out goes with the last of them
        expected, found = _without_empty(expected), _without_empty(found)
    if found != expected:
        raise Wrong("has other values")
    # In TOML, a table's parts can stand anywhere.
    if _reorders(step) and path.suffix != ".toml":
        orders = [[*reduce(getitem, keys[:-1], each)] for each in (expected, found)]
        if orders[0] != orders[1]:
            raise Wrong("has its keys in another order")


def _without_empty(value):
    if not _is_mapping(value):
        return [*map(_without_empty, value)] if isinstance(value, list) else value
    inner = {key: _without_empty(each) for key, each in value.items()}
    return {key: each for key, each in inner.items() if each != {}}


def _comments(lines):
    return sorted(found[0].strip() for line in lines if (found := re.search(r"(^|\s)# .*", line)))
