"""Read the parameters of a function and the arguments of a call."""

from neovain.references.languages.javascript.nodes import (
    FUNCTIONS,
    field,
    kind,
    parent_if,
    parts,
    script_of,
)
from neovain.references.languages.javascript.signatures.values import (
    given_to,
    holder_of,
    unwrapped,
    whole_of,
)
from neovain.references.occurrences import Occurrence
from neovain.references.signatures.family import Argument, Call, Parameter, Signature
from neovain.references.signatures.lists import BareList, ItemList, Items
from neovain.syntax.language import words
from neovain.syntax.nodes import Node, text_of

_DECLARATIONS = words("function_signature method_signature abstract_method_signature function_type")


def signatures_of(name: Occurrence) -> list[Signature]:
    """A variable or a field may have one in its type, and one in its value."""
    node = name.node
    if not node:
        return []
    found = [node.parent] if field(node.parent, "name") == node else []
    found += [unwrapped(given_to(name)), *parts(field(holder_of(name), "type"))]
    return [_signature(name, e) for e in found if e and e.type in FUNCTIONS | _DECLARATIONS]


def _signature(name: Occurrence, function: Node) -> Signature:
    script, items = script_of(name.document), field(function, "parameters")
    lone = field(function, "parameter") or function
    listed: Items = ItemList(script, items) if items else BareList(script, lone, is_item=True)
    parameters = [parameter_of(e) for e in listed.nodes if kind(field(e, "pattern")) != "this"]
    return Signature(name, listed, parameters, function)


def parameter_of(item: Node) -> Parameter:
    pattern = field(item, "pattern") or field(item, "left") or item
    is_rest = pattern.type == "rest_pattern"
    name = parts(pattern)[0] if is_rest else pattern
    is_marked = item.type in ("optional_parameter", "assignment_pattern")
    is_optional = is_marked or is_rest or bool(field(item, "value"))
    return Parameter(item, text_of(name) if name.type == "identifier" else "", is_optional, is_rest)


def call_of(name: Occurrence) -> Call | None:
    """The first argument of `f.call()` is for no parameter."""
    callee, script = whole_of(name), script_of(name.document)
    member = parent_if(callee, "member_expression", "object")
    is_borrowed = text_of(field(member, "property")) == "call"
    call = parent_if(member if is_borrowed else callee, "call_expression", "function")
    call = call or parent_if(callee, "new_expression", "constructor")
    listed = field(call, "arguments")
    if call and not listed:
        return Call(name, BareList(script, call, is_item=False), [])
    if not listed or listed.type != "arguments":
        return None
    items = ItemList(script, listed)
    whole = Call(name, items, [*map(argument_of, items.nodes)])
    if not is_borrowed:
        return whole
    return whole._replace(arguments=whole.arguments[1:]) if whole.placed else None


def argument_of(node: Node) -> Argument:
    return Argument(node, spreads="positions" if node.type == "spread_element" else "")
