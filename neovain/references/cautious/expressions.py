"""The names in an expression or a type that say what it is."""

import re
from collections.abc import Iterator

from neovain.references.cautious.names import Name, name_at
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, is_comment, text_of

_GENERIC = ("generic_", "template_")


def is_call(node: Node) -> bool:
    return bool(re.search(r"(?<![a-z])call(?![a-z])|method_invocation|invocation_", node.type))


def last_name(document: Document, node: Node) -> Name | None:
    """The name of a variable, a member or a callee, if an expression is just one of those."""
    start = node.start_byte
    if is_call(node):
        fields = map(node.child_by_field_name, ("function", "method", "name"))
        node = next(filter(None, fields), None) or node.children[0]
        if text_of(node.next_sibling).startswith("["):  # Swift's subscript
            return None
    end = node.end_byte
    while node.named_child_count:
        is_generic = node.type.startswith(_GENERIC)
        node = node.named_children[0 if is_generic else -1]
        end = node.end_byte if is_generic else end
    name = name_at(document, node) if node.end_byte == end and node.is_named else None
    if not name or text_of(name.dot) in ("::", "\\"):
        return name
    first = name.receiver if name.dot and name.receiver else node
    sigil = text_of(first.prev_sibling) == "$"
    return name if start in (first.start_byte, first.start_byte - sigil) else None


def type_names(document: Document, node: Node) -> Iterator[Node]:
    """Those of the types that a node spells, less their qualifiers and arguments."""
    pending, source = [node], document.parsed().source
    while pending:
        each = pending.pop()
        if re.search("argument|parameter|lifetime|body", each.type) or is_comment(each):
            continue
        is_name = re.search("identifier$|^name$|^constant$", each.type) and not each.child_count
        if is_name and not source.startswith((b".", b"::", b"\\"), each.end_byte):
            yield each
        pending += reversed(each.named_children)
