"""Where a grammar's tree is not the language's."""

import re

from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, text_of

# Their arguments look like expressions but are never evaluated.
_QUOTING = ("cfg", "stringify")
_OPERATIONS = tuple(
    f"{kind}_expression"
    for kind in (
        *("additive", "binary", "comparison", "conjunction", "disjunction", "equality", "infix"),
        *("multiplicative", "nil_coalescing", "prefix", "range", "unary"),
    )
)


def parse(source: bytes, language: Language, root: Node | None = None) -> Node:
    """The tree in which to match, given the grammar's own if that is at hand.

    A Rust macro's arguments are bare tokens. Where they are expressions, the macro is read as a
    call of the same length, so that each node still has its place in the source.
    """
    root = root or language.parse(source).root_node
    while language.name == "rust":
        masked = bytearray(source)
        for hit in re.finditer(rb"!(?=\s*[(\[])", source):
            macro = (root.descendant_for_byte_range(*hit.span()) or root).parent
            call = macro and _as_call(macro)
            if macro and call and not language.parse(b"fn f(){%b}" % call).root_node.has_error:
                masked[macro.start_byte : macro.end_byte] = call
        if masked == source:
            break
        source = bytes(masked)
        deeper = language.parse(source).root_node
        if deeper.has_error and not root.has_error:
            break
        root = deeper
    return root


def _as_call(macro: Node) -> bytes | None:
    if macro.type != "macro_invocation" or text_of(macro.child(0)) in _QUOTING:
        return None
    outer = macro.parent or macro
    if outer.type in ("declaration_list", "type_arguments") or macro in (
        *outer.children_by_field_name("type"),
        *outer.children_by_field_name("return_type"),
    ):
        return None
    call = bytearray(macro.text or b"")
    tokens = macro.children[-1].children
    spelling = {"[": b"(", "]": b")", ";": b","}
    for token in tokens:
        if token.type in spelling:
            call[token.start_byte - macro.start_byte] = spelling[token.type][0]
    return bytes(call.replace(b"!", b" ", 1))


def true_callee(node: Node) -> Node | None:
    """Kotlin's and Swift's grammars read `!ok(y)` as a call of `!ok`. Give the `ok` of those."""
    callee = first = node.child(0) if node.type == "call_expression" else None
    while callee and is_operation(callee):
        callee = callee.children[-1]
    return callee if callee != first else None


def is_operation(node: Node) -> bool:
    """Swift's `.some` and Kotlin's `x!!` are operands themselves."""
    return node.type in _OPERATIONS and node.children[0].type != "." and node.children[-1].is_named
