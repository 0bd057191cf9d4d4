"""What one Go file says of itself: its package, its imports and its top-level names."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document, per_text
from neovain.syntax.languages import language_named
from neovain.syntax.nodes import Node, follow, text_of
from neovain.syntax.points import Point
from neovain.system.deadline import checkpoint

GROUPS = ("const_declaration", "var_declaration", "type_declaration")
SPECS = ("const_spec", "var_spec", "type_spec", "type_alias", "import_spec")

_CLAUSE = re.compile(r"(?:\s|//.*|/\*(?s:.*?)\*/)*+package\s+(\w+)")


class Import(NamedTuple):
    path: str
    alias: str = ""
    """Also `.` or `_`."""

    def __str__(self) -> str:
        return f'{self.alias} "{self.path}"'.lstrip()


@per_text
def package_clause(document: Document) -> Occurrence | None:
    """The package's name. The file is not parsed for it."""
    text = "\n".join(document.lines)
    if not (found := _CLAUSE.match(text)):
        return None
    head = text[: found.start(1)]
    return Occurrence(document, head.count("\n"), len(head.rpartition("\n")[2]), found[1], "name")


@per_text
def imports(document: Document) -> dict[Node, Import]:
    found = {}
    for declaration in import_declarations(document):
        for spec in specs_of(declaration):
            path, alias = map(spec.child_by_field_name, ("path", "name"))
            found[spec] = Import(text_of(path)[1:-1], text_of(alias))
    return found


def import_declarations(document: Document) -> list[Node]:
    return [node for node in document.root.children if node.type == "import_declaration"]


def uses_cgo(document: Document) -> bool:
    return document.holds('"C"') and Import("C") in imports(document).values()


@per_text
def top_level_names(document: Document) -> dict[str, list[Node]]:
    """Methods are not among them."""
    found = defaultdict(list)
    for declaration in document.root.children:
        for name in declared_by(declaration):
            found[text_of(name)].append(name)
    return dict(found)


def declared_by(declaration: Node) -> list[Node]:
    """The names of a function, or of a `const`, `var` or `type`, or of one member of those."""
    if declaration.type in GROUPS:
        return [name for spec in specs_of(declaration) for name in declared_by(spec)]
    if declaration.type in (*SPECS, "function_declaration"):
        return [name for name in declaration.children_by_field_name("name") if name.is_named]
    return []


def specs_of(declaration: Node) -> list[Node]:
    group = next((n for n in declaration.children if n.type.endswith("spec_list")), declaration)
    return [node for node in group.children if node.type in SPECS]


def receiver_type(method: Node) -> str:
    spelled = text_of(follow(method, "receiver/parameter_declaration/type"))
    return "".join(re.findall(r"\w+", spelled)[:1])


def descendants(root: Node) -> Iterator[Node]:
    """In order, with the root."""
    checkpoint()
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def identifiers(root: Node) -> list[Node]:
    return [node for node in descendants(root) if node.type.endswith("identifier")]


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)


def is_field(node: Node, parent_type: str, field: str) -> bool:
    """Whether it has this place in a parent of this type."""
    parent = node.parent
    if not (parent and parent.type == parent_type):
        return False
    return node in parent.children_by_field_name(field)


def may_be_field_key(node: Node) -> bool:
    """Only the literal's type tells whether a key is a field or a variable."""
    return language_named("go").key_role(node) == "key"


def node_of(occurrence: Occurrence) -> Node:
    assert occurrence.node
    return occurrence.node


def is_exported(name: str) -> bool:
    return name[:1].isupper()


def extent(document: Document, node: Node) -> tuple[Point, Point]:
    return document.point(node.start_point), document.point(node.end_point)


def occurrence_of(document: Document, node: Node) -> Occurrence:
    return Occurrence(document, *document.point(node.start_point), text_of(node), "name", node)


def comment_above(document: Document, row: int) -> range:
    """The rows of the `//` comment that ends right above a row."""
    first = row
    while first and document.lines[first - 1].lstrip().startswith("//"):
        first -= 1
    return range(first, row)


def name_for_folder(folder: str) -> str:
    """What a new package there is called."""
    parent, name = os.path.split(folder)
    name = re.sub(r"\W", "", os.path.basename(parent) if re.fullmatch(r"v\d+", name) else name)
    return (
        name if name.isidentifier() and name not in language_named("go").keywords else f"pkg{name}"
    )
