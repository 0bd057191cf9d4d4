"""Names that no scope explains: members of objects, and of modules."""

import re

from neovain.references.languages.javascript.nodes import (
    CLASSES,
    FUNCTIONS,
    ancestors,
    field,
    has_token,
    kind,
    parent_if,
    parts,
    string_value,
)
from neovain.references.languages.javascript.scopes import binding_at, is_variable
from neovain.references.languages.javascript.statements import loaded_by
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

_ACCESSES = "member_expression nested_identifier nested_type_identifier subscript_expression"
_LISTS = ("class_body", "interface_body", "object_type", "enum_body", "object")
_NAMING = ("name", "key", "property")


def is_key(node: Node) -> bool:
    """A shorthand, and a name that is imported or exported as it is, are variables too."""
    if node.type == "statement_identifier":
        return False
    if node.type.endswith(("property_identifier", "property_identifier_pattern")):
        return True
    if outer := parent_if(node, "import_specifier export_specifier"):
        return not (is_variable(node) and field(outer, "alias"))
    return not (is_variable(node) or kind(node.parent).startswith("jsx_"))


def is_shorthand(node: Node | None) -> bool:
    return kind(node).startswith("shorthand_")


def quoted_key(occurrence: Occurrence) -> Node | None:
    """The string that is just this word, if it stands where it may name a member."""
    string = occurrence.node and occurrence.node.parent
    if not (string and string.parent) or string_value(string) != occurrence.word:
        return None
    outer = string.parent
    if is_plain_key(string):
        return string
    if outer.type == "arguments":  # as in `spyOn(job, "run")`
        return string if _may_take_key(outer, string) else None
    if outer.type == "literal_type":
        around = next(each for each in ancestors(outer) if each.type != "union_type")
        return string if around.type in ("type_arguments", "lookup_type") else None
    return string if outer.type == "array" else None


def _may_take_key(arguments: Node, string: Node) -> bool:
    """A name follows the object that has it. What a test compares is a value."""
    callee, first = text_of(field(arguments.parent, "function")), parts(arguments)[0]
    if first == string:
        return callee.endswith("hasOwnProperty")
    is_compared = re.search(r"(?i)(?:equals?|same|\bis|\bok|match)$", callee)
    return not is_compared and first.type not in ("string", "null", "number", "template_string")


def is_plain_key(string: Node) -> bool:
    """As in `a["b"]`, `{ "b": 1 }` and `"b" in a`, where it can be nothing else."""
    outer = string.parent
    is_tested = text_of(field(outer, "operator")) == "in" and field(outer, "left") == string
    return is_tested or any(field(outer, name) == string for name in ("index", "key", "name"))


def object_of(key: Node) -> Node | None:
    """The expression whose member a key reads."""
    if access := parent_if(key, _ACCESSES):
        return parts(access)[0] if parts(access)[0] != key else None
    entry = parent_if(key, "pair_pattern object_assignment_pattern") or key
    pattern = parent_if(entry, "object_pattern")
    holder = parent_if(pattern, "variable_declarator assignment_expression")
    return field(holder, "value") or field(holder, "right")


def module_named(document: Document, node: Node | None) -> str | None:
    """The specifier of the module that an expression stands for."""
    if node and node.type == "identifier" and (binding := binding_at(document, node)):
        name = binding.declarations[0].node
        if clause := parent_if(name, "namespace_import import_require_clause"):
            sources = (field(each, "source") for each in (clause, *ancestors(clause)))
            return string_value(next(filter(None, sources), None))
        node = field(parent_if(name, "variable_declarator"), "value")
    return string_value(loaded_by(node))


def module_holding(document: Document, key: Node) -> str | None:
    """The specifier of the module whose export a key names."""
    if specifier := parent_if(key, "import_specifier export_specifier", "name"):
        return string_value(field([*ancestors(specifier)][-2], "source"))
    return module_named(document, object_of(key))


def declaring_list(key: Node) -> Node | None:
    """The class body, interface, enum or literal to which a name gives a member."""
    outer = key.parent
    if is_parameter_property(key):
        return next((each for each in ancestors(key) if each.type == "class_body"), None)
    if kind(outer) in _LISTS:
        return outer
    is_name = any(field(outer, name) == key for name in _NAMING)
    return outer.parent if is_name and outer and kind(outer.parent) in _LISTS else None


def is_parameter_property(name: Node) -> bool:
    outer = parent_if(name, "required_parameter optional_parameter", "pattern")
    markers = ("accessibility_modifier", "readonly", "override_modifier")
    return bool(outer and any(has_token(outer, marker) for marker in markers))


def assignment_to(key: Node) -> Node | None:
    return parent_if(parent_if(key, "member_expression"), "assignment_expression", "left")


def constructor_of(key: Node) -> str | None:
    """The function whose instances have this member, in code that is older than classes.

    TypeScript 7 no longer follows those.
    """
    owner = object_of(key)
    if kind(owner) != "this":
        return _prototype_of(owner or declaring_list(key))
    function = owner_of_this(key)
    if not function or function.type in CLASSES:
        return None
    left = field(parent_if(function, "assignment_expression", "right"), "left")
    holder = field(left, "object") or (parent_if(function, "pair") or function).parent
    name = field(parent_if(function, "variable_declarator") or function, "name")
    is_named = function.type != "method_definition" and text_of(name)[:1].isupper()
    return _prototype_of(holder) or (text_of(name) if is_named else None)


def owner_of_this(node: Node) -> Node | None:
    """The class or the function that says what `this` is."""
    for outer in ancestors(node):
        is_function = outer.type in FUNCTIONS and outer.type != "arrow_function"
        if outer.type in CLASSES or (is_function and kind(outer.parent) != "class_body"):
            return outer
    return None


def root_of(node: Node | None) -> Node | None:
    """What a chain of members starts with."""
    while kind(node) in ("member_expression", "subscript_expression"):
        node = field(node, "object")
    return node


def _prototype_of(node: Node | None) -> str | None:
    if kind(node) == "object":
        node = field(parent_if(node, "assignment_expression", "right"), "left")
    is_prototype = kind(node) == "member_expression"
    found = re.fullmatch(r"([\w$]+)\.prototype", text_of(node)) if is_prototype else None
    return found[1] if found else None
