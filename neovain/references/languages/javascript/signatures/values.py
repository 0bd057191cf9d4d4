"""What becomes of a function where its name stands, if it is not called there."""

from neovain.references.languages.javascript.nodes import ancestors, field, kind, parent_if, parts
from neovain.references.occurrences import Occurrence
from neovain.syntax.language import words
from neovain.syntax.nodes import Node, text_of

EXPRESSIONS = "function_expression generator_function class"
"""Their own names are seen only inside them."""

_WRAPPERS = "parenthesized_expression non_null_expression as_expression satisfies_expression"
# By kind: the field of the name, and that of the value.
_HOLDERS = {
    "variable_declarator": ("name", "value"),
    "public_field_definition": ("name", "value"),
    "field_definition": ("property", "value"),
    "property_signature": ("name", "value"),
    "pair": ("key", "value"),
    "assignment_expression": ("left", "right"),
}
_ONLY_NAMED_IN = words("""import_statement type_query type_annotation type_arguments literal_type
    implements_clause extends_type_clause""")
_TESTS = words("unary_expression if_statement expression_statement export_specifier")
_CALLING = words("call apply bind length")


def whole_of(name: Occurrence) -> Node | None:
    """The expression that stands for the function: `a.b`, `a["b"]`, `(f)`, `f!`."""
    node = name.node
    if kind(node) == "string_fragment":
        node = parent_if(node, "string")
    node = parent_if(node, EXPRESSIONS, "name") or node
    member = parent_if(node, "member_expression", "property")
    node = member or parent_if(node, "subscript_expression", "index") or node
    while (outer := parent_if(node, _WRAPPERS)) and parts(outer)[0] == node:
        node = outer
    return node


def unwrapped(node: Node | None) -> Node | None:
    while node and node.type in _WRAPPERS.split():
        node = parts(node)[0]
    return node


def holder_of(name: Occurrence) -> Node | None:
    """The declaration, entry or assignment that gives a name its value."""
    node = whole_of(name)
    outer = node and node.parent
    fields = _HOLDERS.get(kind(outer))
    return outer if fields and field(outer, fields[0]) == node else None


def given_to(name: Occurrence) -> Node | None:
    holder = holder_of(name)
    return holder and field(holder, _HOLDERS[holder.type][1])


def target_of(name: Occurrence) -> Node | None:
    """What gets the function as its value, perhaps bound to an object."""
    node = whole_of(name)
    member = parent_if(node, "member_expression", "object")
    call = parent_if(member, "call_expression", "function")
    if text_of(field(member, "property")) == "bind" and len(parts(field(call, "arguments"))) == 1:
        node = call
    outer = node and node.parent
    fields = _HOLDERS.get(kind(outer))
    return field(outer, fields[0]) if fields and field(outer, fields[1]) == node else None


def is_assigned_on(use: Occurrence) -> bool:
    """As in `a.b = c.d = f`, where the assignment has the function as its value."""
    target = target_of(use)
    holder = holder_of(use) or (target and target.parent)
    if not holder or holder.type != "assignment_expression" or not holder.parent:
        return False
    is_export = text_of(field(holder.parent, "left")) in ("exports", "module.exports")
    return holder.parent.type != "expression_statement" and not (is_export and target)


def is_inspected(use: Occurrence) -> bool:
    """Whether a use only names a function or a class, or looks at it."""
    if kind(use.node) in ("comment", "type_identifier"):
        return True
    node = whole_of(use)
    outer = node and node.parent
    if not (node and outer):
        return False
    if member := parent_if(node, "member_expression", "object"):
        return text_of(field(member, "property")) not in _CALLING
    if outer.type == "binary_expression":
        operator = text_of(field(outer, "operator"))
        return operator not in ("&&", "||", "??") or (operator == "&&" and _is_tested(node))
    is_condition = field(outer, "condition") == node
    is_named = any(each.type in _ONLY_NAMED_IN for each in ancestors(node))
    return is_condition or is_named or outer.type in _TESTS


def _is_tested(operand: Node) -> bool:
    """The last operand of `&&` is its value too."""
    node = operand
    while (outer := node.parent) and outer.type in (
        "binary_expression",
        "parenthesized_expression",
    ):
        if field(outer, "left") == node and text_of(field(outer, "operator")) == "&&":
            return True
        node = outer
    return field(node.parent, "condition") == node
