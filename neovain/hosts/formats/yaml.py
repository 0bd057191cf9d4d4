"""YAML whose top is a list.

ruamel.yaml finds the spans. Having it write the file would redo the user's indentation, and
nothing is constructed, so a tag such as !!js is only text.
"""

import json
import textwrap
from io import StringIO
from typing import Any

from ruamel.yaml import YAML, MappingNode, ScalarNode
from ruamel.yaml.error import YAMLError

from neovain.hosts.formats import (
    Keys,
    UnusableSettings,
    cut,
    line_end,
    line_start,
    newline_of,
    terminated,
)


def parse(text: str) -> Any:
    root = _compose(text)
    return [] if root is None else _plain(root)


def put(text: str, keys: Keys, value: Any) -> str:
    *way, last = keys
    parent, flow = _reach(text, way), json.dumps(value, ensure_ascii=False)
    if parent is None:
        return _with_lines(text, len(text), _block([value]))
    members, start = _members(parent), parent.start_mark.index
    if last in members:
        old = members[last][1]
        return text[: old.start_mark.index] + flow + text[_end(old) :]
    if not members and not way:  # the [] of a new file
        at = line_start(text, start)
        text = cut(text, start, _end(parent))
        return _with_lines(text, at, _block([value]))
    if parent.flow_style:
        at = _end([*members.values()][-1][1]) if members else start + 1
        entry = f"{last}: {flow}" if isinstance(last, str) else flow
        return text[:at] + (f", {entry}" if members else entry) + text[at:]
    first = _entry_start(text, parent, next(iter(members)))
    block = _block([value] if isinstance(last, int) else {last: value})
    indent = " " * (first - line_start(text, first))
    return _with_lines(text, line_end(text, _end(parent) - 1), textwrap.indent(block, indent))


def delete(text: str, keys: Keys) -> str:
    parent = _reach(text, keys[:-1])
    members = _members(parent)
    order = [*members]
    index = order.index(keys[-1])
    start, end = _entry_start(text, parent, keys[-1]), _end(members[keys[-1]][1])
    if parent.flow_style or text[line_start(text, start) : start].strip():  # it shares its line
        if index + 1 < len(order):
            end = _entry_start(text, parent, order[index + 1])
        elif index:
            start = _end(members[order[index - 1]][1])
        return text[:start] + text[end:]
    start, end = line_start(text, start), line_end(text, end - 1)
    comments = [line for line in text[start:end].splitlines(True) if line.lstrip().startswith("#")]
    empty = f"[]{newline_of(text)}" if len(order) == len(keys) == 1 else ""
    return text[:start] + "".join(comments) + empty + text[end:]


def _compose(text: str) -> Any:
    try:
        return YAML(typ="safe", pure=True).compose(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))
        raise UnusableSettings(f"line {line + 1}: not valid YAML") from None


def _plain(node: Any) -> Any:
    if isinstance(node, ScalarNode):
        return node.value
    values = {key: _plain(value) for key, (_, value) in _members(node).items()}
    return values if isinstance(node, MappingNode) else [*values.values()]


def _members(node: Any) -> dict[str | int, tuple[Any, Any]]:
    """The node that each begins with, and its value."""
    if isinstance(node, MappingNode):
        return {str(key.value): (key, value) for key, value in node.value}
    return {index: (item, item) for index, item in enumerate(node.value)}


def _reach(text: str, keys: Keys) -> Any:
    node = _compose(text)
    for key in keys:
        node = _members(node)[key][1]
    return node


def _entry_start(text: str, parent: Any, key: str | int) -> int:
    start: int = _members(parent)[key][0].start_mark.index
    return text.rindex("-", 0, start) if isinstance(key, int) and not parent.flow_style else start


def _end(node: Any) -> int:
    """A block's own end mark lies past the comments that follow it."""
    while not isinstance(node, ScalarNode) and not node.flow_style:
        node = [*_members(node).values()][-1][1]
    return int(node.end_mark.index)


def _block(value: Any) -> str:
    writer, stream = YAML(), StringIO()
    writer.width = 1 << 16
    writer.dump(value, stream)
    return stream.getvalue()


def _with_lines(text: str, at: int, lines: str) -> str:
    return terminated(text[:at]) + lines.replace("\n", newline_of(text)) + text[at:]
