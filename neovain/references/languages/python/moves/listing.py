"""Change the names in a module's `__all__`."""

import re

from neovain.references.languages.python.identifiers import parts_of
from neovain.references.languages.python.imports import exports, string_value
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of
from neovain.syntax.points import TextEdit
from neovain.text.lines import indent_of


def is_listed(document: Document, name: str) -> bool:
    return bool(_entries(document, name))


def can_unlist(document: Document, name: str) -> bool:
    return all(e.parent and e.parent.type in ("list", "tuple") for e in _entries(document, name))


def unlist(document: Document, name: str) -> None:
    while entries := _entries(document, name):
        document.change(_removal(document, entries[0]))


def add_to_list(document: Document, name: str) -> bool:
    """Tell whether `__all__` has a list or a tuple that took it, or had it."""
    listed = exports(document)
    if not listed or name in listed.names:
        return bool(listed)
    holder = _holder(document)
    if not holder:
        return False
    items = parts_of(holder)
    quote = text_of(items[0])[0] if items and items[0].type == "string" else '"'
    text, names = f"{quote}{name}{quote}", [string_value(each) or "" for each in items]
    if not items:
        point = document.point(holder.children[0].end_point)
        document.change([(point, point, text + "," * (holder.type == "tuple"))])
        return True
    index = sum(each < name for each in names) if names == sorted(names) else len(items)
    row, column = document.point(items[min(index, len(items) - 1)].start_point)
    line = document.lines[row]
    is_alone = re.fullmatch(r"\s*[^,]+,?\s*(#.*)?", line) and not line[:column].strip()
    gap = f"\n{indent_of(line)}" if is_alone else " "
    if index < len(items):
        document.change([((row, column), (row, column), f"{text},{gap}")])
    elif is_alone and "," in line.partition("#")[0]:
        document.change([((row + 1, 0), (row + 1, 0), f"{indent_of(line)}{text},\n")])
    else:
        end = document.point(items[-1].end_point)
        document.change([(end, end, f",{gap}{text}")])
    return True


def _holder(document: Document) -> Node | None:
    for statement in parts_of(document.root):
        inner = parts_of(statement)[0] if statement.type == "expression_statement" else statement
        value = inner.child_by_field_name("right")
        if text_of(inner.child_by_field_name("left")) == "__all__" and value:
            return value if value.type in ("list", "tuple") else None
    return None


def _entries(document: Document, name: str) -> list[Node]:
    listed = exports(document)
    return [each for each in listed.strings if string_value(each) == name] if listed else []


def _removal(document: Document, entry: Node) -> list[TextEdit]:
    (row, start), (_, end) = document.point(entry.start_point), document.point(entry.end_point)
    line, changes = document.lines[row], []
    holder = entry.parent
    others = [each for each in parts_of(holder) if each != entry]
    if re.fullmatch(r"\s*,?\s*(#.*)?", line[end:]) and not line[:start].strip():
        return [((row, 0), (row + 1, 0), "")]
    after, before = re.match(r"\s*, *", line[end:]), re.search(r", *$", line[:start])
    is_pair = holder and holder.type == "tuple" and len(others) == 1
    if after and (line[end + after.end() :][:1] not in ("", ")", "]") or not before):
        end += after.end()
    elif before:
        start = before.start()
    if is_pair and holder and text_of(holder.children[-2]) != ",":
        point = document.point(others[0].end_point)
        changes.append((point, point, ","))
    return [*changes, ((row, start), (row, end), "")]
