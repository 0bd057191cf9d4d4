"""Small questions about the trees of JavaScript and TypeScript, in components too."""

import re
from collections.abc import Iterator

from neovain.syntax.document import Document, per_text
from neovain.syntax.language import words
from neovain.syntax.languages import language_named
from neovain.syntax.nodes import Node, is_comment, text_of
from neovain.syntax.points import Point, TextEdit

COMPONENTS = (".vue", ".svelte", ".astro", ".mdx", ".html")
"""Files that hold code among other text. The server cannot read them."""
TYPED = (".ts", ".tsx", ".mts", ".cts")
FUNCTIONS = words("""function_declaration generator_function_declaration function_expression
    generator_function arrow_function method_definition""")
CLASSES = words("class class_declaration abstract_class_declaration")

_SCRIPT = r"""<script\b(?:[^>"']|"[^"]*"|'[^']*')*>(.*?)</script|\A---\n(.*?)\n---"""
_MDX_CODE = r"(?m:^```.*?^```|^((?:import|export) .*?)(?:\n\n|\Z))"


@per_text
def script_of(document: Document) -> Document:
    """A component with all but its code blanked out, so that every place stays the same."""
    if not document.name.endswith(COMPONENTS):
        return document
    text, pieces, done = "\n".join(document.lines), [], 0
    pattern = _MDX_CODE if document.name.endswith(".mdx") else _SCRIPT
    for found in re.finditer(pattern, text, re.DOTALL):
        if found.lastindex:
            start, end = found.span(found.lastindex)
            pieces += [re.sub(".", " ", text[done:start]), text[start:end]]
            done = end
    lines = "".join([*pieces, re.sub(".", " ", text[done:])]).split("\n")
    script = Document(document.name, lines, document.path)
    script.language = language_named("typescript")
    return script


def start_of(document: Document, node: Node) -> Point:
    return script_of(document).point(node.start_point)


def end_of(document: Document, node: Node) -> Point:
    return script_of(document).point(node.end_point)


def replaced(document: Document, node: Node, text: str) -> TextEdit:
    return start_of(document, node), end_of(document, node), text


def field(node: Node | None, *names: str) -> Node | None:
    """Go down by one field after another."""
    for name in names:
        node = node and node.child_by_field_name(name)
    return node


def kind(node: Node | None) -> str:
    return node.type if node else ""


def parent_if(node: Node | None, kinds: str, name: str = "") -> Node | None:
    """The parent, if it is of one of some kinds and holds the node in the field `name`."""
    outer = node and node.parent
    if not outer or outer.type not in kinds.split():
        return None
    return outer if not name or outer.child_by_field_name(name) == node else None


def ancestors(node: Node | None) -> Iterator[Node]:
    while node := node and node.parent:
        yield node


def parts(node: Node | None) -> list[Node]:
    """Its named children, less comments."""
    return [child for child in node.named_children if not is_comment(child)] if node else []


def has_token(node: Node, token: str) -> bool:
    return any(child.type == token for child in node.children)


def string_value(node: Node | None) -> str | None:
    """None for anything but a string without substitutions."""
    if not node or node.type not in ("string", "template_string"):
        return None
    return None if has_token(node, "template_substitution") else text_of(node)[1:-1]


def descendants(node: Node) -> Iterator[Node]:
    """The node and all its named descendants, in order."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def statement_of(node: Node) -> Node:
    """The top-level statement that holds a node."""
    return [node, *ancestors(node)][-2]
