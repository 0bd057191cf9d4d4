"""Where a string goes: through collections, loops, constants and parameters."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from neovain.references.languages.python.definitions import (
    Class,
    Function,
    class_of,
    last_word,
)
from neovain.references.languages.python.identifiers import enclosing, identifiers, kind_of
from neovain.references.languages.python.origins import Outside
from neovain.references.languages.python.scopes import Variable, variable_of
from neovain.references.languages.python.strings import (
    COLLECTIONS,
    arguments_of,
    call_with,
    callee_of,
    mapping_of,
    reflected_on,
)
from neovain.references.languages.python.uses.search import Search
from neovain.references.languages.python.uses.vocabulary import OF_BUILTINS
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

_Read = tuple[Document, Node]

_CARRY = (
    *COLLECTIONS,
    "binary_operator",
    "conditional_expression",
    "boolean_operator",
    "list_splat",
)
_PASS_ON = ("list", "tuple", "set", "frozenset", "sorted", "reversed", "chain", "param")
_KEEP = (
    "append",
    "add",
    "extend",
    "insert",
    "setdefault",
    "get",
    "partial",
    "zip",
    "enumerate",
    "dict",
)
_LOSE = (
    "return_statement",
    "yield",
    "pair",
    "default_parameter",
    "typed_default_parameter",
    "lambda",
)
_MOST_STEPS = 40


class Flow(NamedTuple):
    objects: list[_Read]
    """Those whose attribute it names."""
    is_lost: bool
    """Whether it goes where it cannot be followed. If not, it is otherwise mere text."""


def flow_of(search: Search, document: Document, string: Node) -> Flow:
    objects, is_lost, reads = [], False, [(document, string)]
    for source, read in reads:
        node = _carrier(read)
        following = _next_reads(search, source, node)
        if owner := reflected_on(node):
            objects.append((source, owner))
        elif following is None or len(reads) > _MOST_STEPS:
            is_lost = True
        else:
            reads += [each for each in following if each not in reads]
    return Flow(objects, is_lost)


def _carrier(node: Node) -> Node:
    """The largest expression whose value is, or holds, that of a node."""
    while outer := node.parent:
        call = call_with(node)
        if outer.type == "binary_operator" and "string" in (each.type for each in outer.children):
            break
        if outer.type in _CARRY or (outer.type == "attribute" and node.prev_sibling):
            node = outer
        elif call and outer.type == "argument_list" and last_word(callee_of(call)) in _PASS_ON:
            node = call
        else:
            break
    return node


def _next_reads(search: Search, document: Document, value: Node) -> list[_Read] | None:
    """Where the name that a value is given to is read. None if that is not known."""
    outer, call = value.parent, call_with(value)
    if not outer or mapping_of(value) or (outer.type == "subscript" and value.prev_sibling):
        return []
    if outer.type == "subscript":
        return [(document, outer)]
    if value in outer.children_by_field_name("right") and outer.type != "binary_operator":
        return _reads_of_target(search, document, outer.child_by_field_name("left"))
    if call:
        variables = _receiving(search, document, call, value)
        return None if variables is None else [e for v in variables for e in _reads(search, v)]
    if outer.type == "comparison_operator":
        scope = text_of(enclosing(outer, "function_definition"))
        others = [text_of(each) for each in outer.named_children if each.type == "identifier"]
        is_name = any(
            re.search(
                rf"attr(?:ibute)?(?:__)?\([\w.]+, {each}\b|for {each} in (?:dir|vars)\(", scope
            )
            for each in others
        )
        return None if is_name else []
    return None if outer.type in _LOSE else []


def _reads_of_target(search: Search, document: Document, target: Node | None) -> list[_Read] | None:
    names = [target] if target and target.type == "identifier" else []
    if target and target.type in ("pattern_list", "tuple_pattern"):
        names = target.named_children
    if not names or any(each.type != "identifier" for each in names):
        return None
    variables = [variable_of(document, each) for each in names]
    reads = [read for each in variables for read in _reads(search, each)]
    is_shared = any(each.is_member or each.is_global for each in variables)
    return None if is_shared and not reads else reads


def _receiving(
    search: Search, document: Document, call: Node, value: Node
) -> list[Variable] | None:
    word = last_word(callee_of(call))
    if word == "parametrize":
        test = (enclosing(call, "decorated_definition") or call).child_by_field_name("definition")
        names = arguments_of(call)[0]
        words = [] if names == value else re.findall(r"\w+", text_of(names))
        return [Variable(document, test, each) for each in words]
    found: list[Variable] = []
    for callee in search.values.of(document, callee_of(call)):
        if isinstance(callee, Class):
            callee = search.values.attribute(callee, "__init__")[0]
        if isinstance(callee, Function) and (parameter := callee.parameter_for(call, value)):
            found.append(parameter)
        elif word in _KEEP or not (isinstance(callee, Outside) or _takes_text(word)):
            return None
    return found


def _takes_text(method: str) -> bool:
    return method in OF_BUILTINS or method.startswith(("assert", "group", "add_argument", "write"))


def _reads(search: Search, variable: Variable) -> Iterator[_Read]:
    nodes = (each.node for each in variable.occurrences if each.node)
    yield from ((variable.document, each) for each in nodes if kind_of(each) == "reference")
    if variable.is_member:
        above = search.values.ancestors(class_of(variable))
        for source in dict.fromkeys(each.document for each in above):
            found = identifiers(source, variable.name)
            yield from ((source, each) for each in found if kind_of(each) == "attribute")
