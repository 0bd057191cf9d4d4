"""What the syntax alone says about a name in Rust."""

import re
from collections.abc import Iterator

from neovain.references.cautious.names import Name, names_in
from neovain.references.occurrences import Occurrence
from neovain.syntax.nodes import Node, follow, text_of

OWN_ROOTS = ("crate", "self", "super")

_SCOPES = (
    "source_file",
    "block",
    "declaration_list",
    "field_declaration_list",
    "enum_variant_list",
    "parameters",
    "type_parameters",
)


def ancestors(occurrence: Occurrence, kind: str = "") -> Iterator[Node]:
    """The nodes around it, or those of one kind, from the inside out."""
    node = occurrence.node
    while node := node and node.parent:
        if kind in ("", node.type):
            yield node


def is_inside(occurrence: Occurrence, kind: str) -> bool:
    return any(True for _ in ancestors(occurrence, kind))


def item_named(occurrence: Occurrence) -> Node | None:
    """The function, type, field or other item that it declares."""
    outer = occurrence.node and occurrence.node.parent
    is_item = outer and outer.type.endswith(("_item", "_declaration", "_variant", "_definition"))
    if outer and (is_item or outer.type in ("associated_type", "type_parameter")):
        return outer if outer.child_by_field_name("name") == occurrence.node else None
    return None


def container_of(occurrence: Occurrence) -> Node | None:
    """The impl, trait, struct, module or extern block in which it declares an item."""
    item = item_named(occurrence)
    return item and item.parent and item.parent.parent


def declares_member(occurrence: Occurrence) -> bool:
    container = container_of(occurrence)
    kinds = ("impl_item", "trait_item", "struct_item", "union_item", "enum_variant")
    return bool(container and container.type in kinds)


def declares_variable(occurrence: Occurrence) -> bool:
    """Given that it declares something."""
    return not item_named(occurrence) and is_inside(occurrence, "function_item")


def scope_of(occurrence: Occurrence) -> tuple[object, ...] | None:
    """Where it declares a name that may be there only once."""
    node = occurrence.node
    is_imported = is_inside(occurrence, "use_declaration")
    if is_imported and re.match(r"\s*(::|as\b)", occurrence.after):
        return None
    outer = node and node.parent
    is_parameter = outer and outer.type == "parameter" and follow(outer, "pattern") == node
    if not (is_imported or is_parameter or item_named(occurrence)):
        return None
    container = container_of(occurrence)
    if container and container.type == "impl_item" and not follow(container, "trait"):
        return ("impl", text_of(follow(container, "type")).partition("<")[0])
    scope = next(each for each in ancestors(occurrence) if each.type in _SCOPES or not each.parent)
    return occurrence.document, scope.start_byte, scope.type


def is_accessed(occurrence: Occurrence) -> bool:
    return bool(re.search(r"(?<!\.)\.\s*$", occurrence.before))


def roles_of(occurrence: Occurrence) -> list[Name]:
    """In `Point { x }`, x has two: it is a field and a variable."""
    found = names_in(occurrence.document, occurrence.word)
    return [each for each in found if each.occurrence == occurrence]


def use_root(occurrence: Occurrence) -> str:
    """The first word of the path in the `use` that holds it, if one does."""
    use = next(ancestors(occurrence, "use_declaration"), None)
    found = re.search(r"\w+", text_of(use and follow(use, "argument")))
    return found[0] if found else ""


def attributes_of(item: Node) -> str:
    texts, before = [], item.prev_named_sibling
    while before and before.type.endswith(("attribute_item", "comment")):
        texts += [text_of(before)] if before.type == "attribute_item" else []
        before = before.prev_named_sibling
    return " ".join(texts)


def outside_mark(definition: Occurrence) -> str:
    """The attribute or derive that puts its name into data, a command line or a library."""
    if not (item := item_named(definition)):
        return ""
    if item.type in ("field_declaration", "enum_variant"):
        attributes = " ".join(map(attributes_of, ancestors(definition)))
        found = re.search(r"\b(Serialize|Deserialize|Parser|Args|Subcommand|FromRow)\b", attributes)
    else:
        found = re.search(r"\b(no_mangle|wasm_bindgen|pyfunction|pyclass)\b", attributes_of(item))
    return found[0] if found else ""
