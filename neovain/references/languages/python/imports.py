"""The import statements of a document as records, and its `__all__`."""

from typing import NamedTuple

from neovain.references.languages.python.identifiers import (
    IMPORT_STATEMENTS,
    enclosing,
    identifiers,
    is_within,
    parts_of,
    spelled,
    unwrapped,
)
from neovain.references.languages.python.scopes import global_variable, scope_of
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, text_of


class Import(NamedTuple):
    """One item of a statement: `from ..module import name as alias`, `import module as alias`."""

    document: Document
    statement: Node
    node: Node
    """The item, with its alias."""
    level: int
    """How many dots lead the module's name."""
    module: str
    name: str
    """Empty after a plain `import`. It may be `*`."""
    alias: str

    @property
    def bound(self) -> str:
        """The name that it binds."""
        return self.alias or self.name or self.module.partition(".")[0]


class Exports(NamedTuple):
    """A module's `__all__`."""

    strings: list[Node]
    """Those that it is made of, extended by or relieved of."""
    is_literal: bool
    """Whether they are all that it holds."""

    @property
    def names(self) -> list[str]:
        return [value for value in map(string_value, self.strings) if value]


@per_text
def imports(document: Document) -> list[Import]:
    """In order, with those in functions and under conditions."""
    keywords = (each.node for each in spelled(document, "import"))
    statements = (node.parent for node in keywords if node and node.type == "import")
    return [each for node in statements if node for each in imports_in(document, node)]


@per_text
def star_imports(document: Document) -> list[Import]:
    """A file that plainly has none is not parsed."""
    lines = (document.lines[row].partition("#")[0] for row in document.rows_with("import"))
    if not any(line.partition("import")[2] and ("*" in line or "\\" in line) for line in lines):
        return []
    return [each for each in imports(document) if each.name == "*"]


@per_text
def imports_in(document: Document, statement: Node) -> list[Import]:
    if statement.type not in IMPORT_STATEMENTS:
        return []
    source = _path(statement.child_by_field_name("module_name")) or "__future__"
    module = source.lstrip(".")
    level = len(source) - len(module)
    found = []
    stars = [child for child in statement.children if child.type == "wildcard_import"]
    for item in statement.children_by_field_name("name") or stars:
        name = _path(item.child_by_field_name("name") or item)
        alias = text_of(item.child_by_field_name("alias"))
        if statement.type == "import_statement":
            found.append(Import(document, statement, item, 0, name, "", alias))
        else:
            found.append(Import(document, statement, item, level, module, name, alias))
    return found


def import_at(document: Document, node: Node) -> Import | None:
    """The item that holds a node. The module's name after `from` is in none."""
    if not (node.parent and node.parent.type in ("dotted_name", "aliased_import")):
        return None
    statement = enclosing(node, *IMPORT_STATEMENTS)
    items = imports_in(document, statement) if statement else []
    return next((each for each in items if is_within(node, each.node)), None)


@per_text
def exports(document: Document) -> Exports | None:
    """None if the module has no `__all__`."""
    if not (document.holds("__all__") and global_variable(document, "__all__").bindings):
        return None
    strings: list[Node] = []
    is_literal = True
    for node in identifiers(document, "__all__"):
        for value in _exported_by(node):
            items = _items(value)
            strings += [each for each in items if string_value(each) is not None]
            is_literal = is_literal and all(string_value(each) is not None for each in items)
            is_literal = is_literal and scope_of(node) == document.root
    return Exports(strings, is_literal)


def string_value(node: Node | None) -> str | None:
    """The text of a string that has no escapes or fields. None for any other node."""
    if not node or node.type != "string" or "b" in text_of(node.child(0)).lower():
        return None
    pieces = node.named_children[1:-1]
    if any(each.type != "string_content" or each.named_child_count for each in pieces):
        return None
    return "".join(map(text_of, pieces))


def _path(node: Node | None) -> str:
    return "".join(text_of(node).replace("\\", "").split())


def _exported_by(name: Node) -> list[Node]:
    """What one mention of `__all__` puts into it."""
    parent = name.parent
    if not parent:
        return []
    if parent.type in ("assignment", "augmented_assignment") and not name.prev_sibling:
        return parent.children_by_field_name("right")
    if parent.type == "attribute" and not name.prev_sibling and parent.parent:
        is_change = text_of(parent.named_children[-1]) in ("append", "extend", "insert", "remove")
        return parts_of(parent.parent.child_by_field_name("arguments")) if is_change else []
    return [name] if parent.type == "dotted_name" else []


def _items(value: Node) -> list[Node]:
    found, pending = [], [value]
    while pending:
        node = unwrapped(pending.pop())
        callee = text_of(node.child_by_field_name("function"))
        if node.type in ("list", "tuple", "set", "expression_list", "binary_operator"):
            pending += reversed(parts_of(node))
        elif callee in ("sorted", "list", "tuple", "set"):
            pending += parts_of(node.child_by_field_name("arguments"))[:1]
        else:
            found.append(node)
    return found
