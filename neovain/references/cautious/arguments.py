"""Which function a parameter belongs to, and which one an argument is passed to by name."""

import re

from neovain.references.cautious.expressions import is_call, last_name
from neovain.references.cautious.names import Name, name_at
from neovain.syntax.nodes import text_of

INDIRECT = ("copy", "this", "super", "self", "static", "__construct")
"""Callees that may stand for a constructor, or for the method that one overrides."""


def can_be_named(parameter: Name) -> bool:
    """Ruby has a colon after those that can."""
    language = parameter.language
    is_positional = language.has_bare_calls and not parameter.occurrence.after.startswith(":")
    return bool(language.named_arguments) and not is_positional


def function_of(parameter: Name) -> Name | None:
    """The name by which its function is called. A constructor goes by that of its type."""
    nodes = parameter.around.nodes
    for node in nodes[nodes.index(parameter.scope) :]:
        named = node.child_by_field_name("name")
        if named and not re.fullmatch(parameter.language.constructors, text_of(named)):
            return name_at(parameter.document, named)
        if not named and node == parameter.scope and "constructor" not in node.type:
            break
    return None


def callee_of(argument: Name) -> Name | None:
    """For `Job.new` it is `Job`."""
    document, nodes = argument.document, argument.around.nodes
    lists = (i for i, each in enumerate(nodes[:4]) if re.search("argument(s|_list)", each.type))
    if not (index := next(lists, 0)):
        return None
    call = nodes[index + 1]
    made = call.child_by_field_name("type") or call.named_children[0]
    callee = last_name(document, call if is_call(call) else made)
    if callee and callee.word == "new" and callee.receiver:
        return last_name(document, callee.receiver)
    return callee
