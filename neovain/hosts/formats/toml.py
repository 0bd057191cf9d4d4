"""TOML.

Whole tables are added and cut as text: tomlkit counts the comments above the next table as part
of this one, and would move or drop them. It does everything else.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

import tomlkit
import tree_sitter_toml
from tree_sitter import Language, Node, Parser

from neovain.hosts.formats import Keys, UnusableSettings, cut, has, lookup, with_paragraph, wrapped


def parse(text: str) -> Any:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = found[1] if found else text.rstrip().count("\n") + 1
        raise UnusableSettings(f"line {line}: not valid TOML") from None


def put(text: str, keys: Keys, value: Any) -> str:
    *way, last = keys
    is_new = not has(parse(text), keys)
    if is_new and _is_tables(value) and not any(isinstance(key, int) for key in way):
        nested = reduce(wrapped, reversed(keys), value)
        with suppress(UnusableSettings):  # as where its parent is written inline
            parse(longer := with_paragraph(text, tomlkit.dumps(nested)))
            return longer
    document = tomlkit.parse(text)
    parent = lookup(document, way)
    if is_new and isinstance(last, int):
        parent.append(_inline(value))
    else:
        parent[last] = _inline(value)
    return document.as_string()


def delete(text: str, keys: Keys) -> str:
    data = text.encode("utf-8", "surrogateescape")

    def offset(byte: int) -> int:
        return len(data[:byte].decode("utf-8", "surrogateescape"))

    doomed = [table for way, table in _tables(data) if way[: len(keys)] == [*keys]]
    for table in reversed(doomed):
        for pair in reversed([child for child in table.children if child.type == "pair"]):
            text = cut(text, offset(pair.start_byte), offset(pair.children[2].end_byte))
        start, end = offset(table.start_byte), offset(table.children[2].end_byte)
        text = cut(text, start, end, blank_above=True)
    if doomed:
        return text
    document = tomlkit.parse(text)
    del lookup(document, keys[:-1])[keys[-1]]
    return document.as_string()


def _tables(data: bytes) -> Iterator[tuple[list[str | int], Node]]:
    """Each that has a header, with the way to it."""
    counts: Counter[tuple[str | int, ...]] = Counter()
    for node in Parser(Language(tree_sitter_toml.language())).parse(data).root_node.children:
        if node.type not in ("table", "table_array_element"):
            continue
        way: list[str | int] = []
        header = tomllib.loads(f"[{(node.children[1].text or b'').decode()}]")
        while header:
            name, header = header.popitem()
            way.append(name)
            if not header and node.type == "table_array_element":
                counts[*way] += 1
            if counts[*way]:
                way.append(counts[*way] - 1)
        yield way, node


def _is_tables(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, dict)


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table
