"""Parentheses that JavaScript needs although its grammar parses the code without them."""

import re

from neovain.edits.verbs.rewrite.template import WHOLE, ResultWriter, SpanKey, WrittenSpan
from neovain.syntax.language import Language
from neovain.syntax.nodes import Node

LANGUAGES = ("javascript", "tsx", "typescript")
_LIKE_A_STATEMENT = re.compile(rb"\{|(?:(?:async\s+)?function|class)(?![\w$])")
_STATEMENT_ENDS = re.compile(rb"\s*(?:[;}\w]|/[/*]|\Z)")
_STATEMENTS = ("statement", "statement_block", "declaration")
_FUNCTIONS = ("function_expression", "generator_function", "class")
_OPERATIONS = ("binary_expression", "unary_expression", "await_expression")


def misread(root: Node, writer: ResultWriter, language: Language) -> set[SpanKey]:
    """Of those that start together, the outermost: `({a} = b)` is valid, `({a}) = b` is not."""
    keys: dict[int, SpanKey] = {}
    for placed in writer.placed:
        if placed.is_run or not placed.kind or placed.kind.endswith(_STATEMENTS):
            continue
        node = root.descendant_for_byte_range(placed.start, placed.end) or root
        is_whole = node.byte_range == (placed.start, placed.end)
        if (is_whole and _is_bad_operand(node)) or _opens_statement(root, writer, placed):
            # A result such as `{ return x }` is meant as a block.
            code = b"(" + writer.out[placed.start : placed.end] + b")"
            if not language.parse(code).root_node.has_error:
                keys[placed.start] = placed.key
    return set(keys.values())


def is_called(root: Node, placed: WrittenSpan) -> bool:
    """Parentheses that start a line call the line above, if that has no semicolon."""
    node = root.descendant_for_byte_range(placed.start - 1, placed.end + 1) or root
    return node.type == "arguments" and node.start_byte == placed.start - 1


def _opens_statement(root: Node, writer: ResultWriter, placed: WrittenSpan) -> bool:
    """Whether a value stands where its first word starts a block or a declaration."""
    if not (word := _LIKE_A_STATEMENT.match(writer.out, placed.start)):
        return False
    leaf = root.descendant_for_byte_range(placed.start, placed.start + 1) or root
    node = value = leaf.parent or leaf
    while node.parent and node.parent.start_byte == placed.start:
        if node.type.endswith(_STATEMENTS):
            break
        node = node.parent
    outer, is_brace = node.parent.type if node.parent else "", word[0] == b"{"
    is_alone = bool(_STATEMENT_ENDS.match(writer.out, value.end_byte))
    if outer == "export_statement":
        return not is_brace and not is_alone
    if outer == "arrow_function":
        return is_brace and node.prev_sibling is not None
    if value.type.endswith("declaration") and is_alone:
        # One that the result spells out is meant as a declaration.
        return placed.key[1] != WHOLE and placed.kind in _FUNCTIONS
    return node.type.endswith(_STATEMENTS)


def _is_bad_operand(node: Node) -> bool:
    """As in `a ?? b || c`, `-a ** b` and `() => {}()`."""
    outer = node.parent
    if not outer:
        return False
    is_first = outer.start_byte == node.start_byte
    if node.type == "arrow_function":
        is_listed = outer.type == "sequence_expression"
        leads = is_first and outer.type.endswith("_expression") and not is_listed
        return leads or outer.type in _OPERATIONS
    if node.type == "binary_expression":
        return {_operator(node), _operator(outer)} in ({"??", "||"}, {"??", "&&"})
    return node.type in _OPERATIONS and is_first and _operator(outer) == "**"


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""
