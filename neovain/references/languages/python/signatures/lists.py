"""Read the parameters of a `def` and the arguments of a call."""

from neovain.references.languages.python.definitions import Function, decorator_names
from neovain.references.languages.python.identifiers import enclosing, occurrence_at
from neovain.references.occurrences import Occurrence
from neovain.references.signatures.family import Argument, Call, Obstacle, Parameter, Signature
from neovain.references.signatures.lists import BareList, ItemList, Items
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of


def signature_of(function: Function) -> Signature:
    document, node = function
    name, listed = node.child_by_field_name("name"), node.child_by_field_name("parameters")
    assert name and listed
    parameters = parameters_in(node)
    is_bound = function.owner and "staticmethod" not in decorator_names(node)
    if is_bound and parameters and parameters[0].by_position and not parameters[0].is_rest:
        del parameters[0]
    return Signature(occurrence_at(document, name), ItemList(document, listed), parameters, node)


def parameters_in(function: Node) -> list[Parameter]:
    found = []
    for each in Function(Document("", []), function).parameters:
        item = each.node
        while item.parent and item.parent != enclosing(each.node, "parameters"):
            item = item.parent
        is_rest = bool(each.stars)
        by_position, by_keyword = (
            each.by_position or each.stars == 1,
            each.by_keyword or each.stars == 2,
        )
        is_optional = each.has_default or is_rest
        found.append(Parameter(item, each.name, is_optional, is_rest, by_position, by_keyword))
    return found


def call_at(name: Occurrence, call: Node, skipped: int, *, is_partial: bool) -> Call | Obstacle:
    """The first `skipped` arguments are for no parameter."""
    listed = call.child_by_field_name("arguments")
    assert listed
    items: Items
    if listed.type == "generator_expression":
        items = BareList(name.document, listed, is_item=True)
    else:
        items = ItemList(name.document, listed)
    arguments = [*map(argument_of, items.nodes)]
    if len(Call(name, items, arguments).placed) < skipped:
        return Obstacle(name, "it does not pass the object by position", allows_optional=True)
    return Call(name, items, arguments[skipped:], is_partial)


def argument_of(node: Node) -> Argument:
    """The grammar may take the star of `*a.b` for a part of `a`, so the text decides."""
    if node.type == "keyword_argument":
        return Argument(node, keyword=text_of(node.child(0)))
    if text_of(node).startswith("*"):
        return Argument(node, spreads="keywords" if text_of(node)[1] == "*" else "positions")
    return Argument(node)
