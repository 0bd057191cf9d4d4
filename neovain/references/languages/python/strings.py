"""The ways in which a string or a comment can hold a name that the program relies on."""

import re

from neovain.references.languages.python.definitions import last_word
from neovain.references.languages.python.identifiers import (
    enclosing,
    identifiers,
    is_in_annotation,
    object_of,
    parts_of,
)
from neovain.references.languages.python.imports import string_value
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, text_of

COLLECTIONS = ("list", "tuple", "set", "expression_list", "parenthesized_expression")

_TAKE_OBJECT_AND_NAME = frozenset(
    {"getattr", "setattr", "hasattr", "delattr", "getattr_static", "object", "patch", "spy"}
    | {"patch_object", "swap_attr", "__setattr__", "__getattribute__", "__delattr__"}
)
_TAKE_NAME = ("attrgetter", "methodcaller")
_OWN_ATTRIBUTES = ("__getattr__", "__getattribute__", "__setattr__", "__delattr__")
_KEY_METHODS = ("get", "pop", "setdefault")
_TAKE_TYPES = ("cast", "TypeVar", "ForwardRef", "NewType", "TypeAliasType", "assert_type")


def string_of(occurrence: Occurrence) -> Node | None:
    """The string that holds it, unless that is a docstring."""
    if occurrence.role != "text" or not occurrence.node or occurrence.node.type == "comment":
        return None
    string = enclosing(occurrence.node, "string")
    outer = string and string.parent
    if outer and outer.type == "concatenated_string":
        outer = outer.parent
    return string if outer and outer.type != "expression_statement" else None


def whole_string(occurrence: Occurrence) -> Node | None:
    """The string that is this word and no more."""
    string = string_of(occurrence)
    return string if string_value(string) == occurrence.word else None


def path_of(occurrence: Occurrence) -> list[str]:
    """The dotted name that ends in it. A colon, as in an entry point, counts as a dot."""
    before = re.search(r"(?<![\w.])(?:\w+[.:])*$", occurrence.before[-300:])
    return re.split("[.:]", (before[0] if before else "") + occurrence.word)


def call_with(argument: Node) -> Node | None:
    """The call of which a node is an argument, by position or by keyword."""
    outer = argument.parent
    if outer and outer.type in ("keyword_argument", "dictionary_splat"):
        outer = outer.parent
    call = outer.parent if outer and outer.type == "argument_list" else None
    return call if call and call.type == "call" else None


def callee_of(call: Node | None) -> Node | None:
    return call.child_by_field_name("function") if call else None


def arguments_of(call: Node | None) -> list[Node]:
    arguments = call and call.child_by_field_name("arguments")
    if arguments and arguments.type == "generator_expression":
        return [arguments]
    return parts_of(arguments)


def call_of(callee: Node) -> Node | None:
    """The call that is made of a name, or of an attribute given by its identifier."""
    outer = callee.parent
    if outer and outer.type == "attribute" and callee.prev_sibling:
        callee, outer = outer, outer.parent
    return outer if outer and outer.type == "call" and callee_of(outer) == callee else None


def reflected_on(name: Node) -> Node | None:
    """The object whose attribute a node names, as in `getattr(x, name)` and `vars(x)[name]`.

    Where the object comes later, as after `attrgetter(name)`, it is the call.
    """
    call = call_with(name)
    callee, arguments = last_word(callee_of(call)), arguments_of(call)
    if callee in _TAKE_NAME:
        return call
    if callee in _OWN_ATTRIBUTES and arguments[0] == name and (method := callee_of(call)):
        return method.child_by_field_name("object")
    if callee in _TAKE_OBJECT_AND_NAME and arguments[1:2] == [name]:
        return None if arguments[0].type == "string" else arguments[0]
    mapping = looked_up_in(name)
    if mapping and mapping.type == "attribute" and last_word(mapping) == "__dict__":
        return object_of(mapping.named_children[-1])
    if last_word(callee_of(mapping)) in ("vars", "dir"):
        return next(iter(arguments_of(mapping)), None)
    return None


def looked_up_in(key: Node) -> Node | None:
    """The `x` of `x[key]`, `x.get(key)` and `key in x`."""
    outer, call = key.parent, call_with(key)
    if outer and outer.type == "subscript" and key.prev_sibling:
        return outer.child_by_field_name("value")
    if outer and outer.type == "comparison_operator" and text_of(key.next_sibling).endswith("in"):
        return key.next_named_sibling
    callee = callee_of(call)
    if callee and last_word(callee) in _KEY_METHODS and arguments_of(call)[0] == key:
        return callee.child_by_field_name("object")
    return None


def mapping_of(key: Node) -> Node | None:
    """The dictionary that a string, or a keyword of `dict` or `update`, is a key of."""
    outer = key.parent
    if outer and outer.type == "pair":
        return None if key.prev_sibling else outer.parent
    if key.type == "string":
        return looked_up_in(key)
    call = call_with(key)
    callee = callee_of(call)
    if callee and last_word(callee) == "update":
        return callee.child_by_field_name("object")
    return call if last_word(callee) in ("dict", "OrderedDict") else None


@per_text
def computed_names(document: Document) -> list[Node]:
    """The expressions, other than plain strings, that name an attribute, as in `getattr(x, a)`."""
    found = []
    for word in ("getattr", "setattr", "hasattr", *_TAKE_NAME, "__getattribute__", "__setattr__"):
        for node in identifiers(document, word) if document.holds(word) else ():
            names = arguments_of(call_of(node))[:2]
            found += [each for each in names if reflected_on(each) and string_value(each) is None]
    return found


def is_type(occurrence: Occurrence) -> bool:
    """Whether it stands in a quoted annotation or a type comment."""
    if re.search(r"""\bLiteral\[[^\]]*$""", occurrence.before):
        return False
    if occurrence.node and occurrence.node.type == "comment":
        comment = occurrence.before[occurrence.document.point(occurrence.node.start_point)[1] :]
        return bool(re.fullmatch(r"#\s*type:(?!\s*ignore)[^#]*", comment))
    string = string_of(occurrence)
    node, outer = string, string and string.parent
    while node and outer and outer.type in (*COLLECTIONS, "binary_operator", "concatenated_string"):
        node, outer = outer, outer.parent
    if not (string and node and outer):
        return False
    if outer.type == "type" and outer.parent and outer.parent.type == "type_parameter":
        node, outer = outer, outer.parent
    if outer.type in ("subscript", "type_parameter"):
        is_subscript = outer.type == "subscript"
        generic = last_word(outer.named_children[0] if is_subscript else outer.prev_sibling)
        if generic == "Literal" or (generic == "Annotated" and text_of(node.prev_sibling) != "["):
            return False
        return is_in_annotation(string) or _is_generic(generic, outer)
    if call := call_with(node):
        callee, is_first = last_word(callee_of(call)), arguments_of(call)[0] == node
        return callee in _TAKE_TYPES and is_first == (callee in ("cast", "ForwardRef"))
    return outer.type == "type" or "TypeAlias" in text_of(outer.child_by_field_name("type"))


def is_prose(occurrence: Occurrence) -> bool:
    """Whether the words around it in a string read as a sentence, and not as code."""
    start, end = re.split("[\"']", occurrence.before)[-1], re.split("[\"']", occurrence.after)[0]
    text = re.sub(
        r"\b(?:and|as|assert|await|def|else|for|from|if|import|in|is|not|or|return|with"
        r"|class|raise|yield|lambda|del|except|while|elif|async)\b",
        ";",
        start + "x" + end,
    )
    return bool(re.search(r"[\w)`] [A-Za-z`]", text))


def source_imported_from(occurrence: Occurrence) -> str | None:
    """For a word in a string that holds `from a.b import word`, on one line or on several."""
    above = occurrence.document.lines[max(occurrence.row - 20, 0) : occurrence.row]
    text = "\n".join([*above, occurrence.before])
    found = re.search(r"\bfrom (\w[\w.]*) import (?:\([\w\s,]*|(?:[\w, ]|\\\n)*)\Z", text)
    return found[1] if found else None


def is_format_field(occurrence: Occurrence) -> bool:
    """As in `"{job.name}"` and `"{{ name }}"`."""
    return bool(
        re.search(r"\{[^{}\"']*$", occurrence.before) and re.match(r"[^{\"']*\}", occurrence.after)
    )


def _is_generic(name: str, subscript: Node) -> bool:
    """Outside an annotation, only its spelling or its place tells a generic from a mapping."""
    outer = enclosing(subscript, "class_definition", "block")
    is_base = bool(outer and outer.type == "class_definition")
    is_capitalized = name[:1].isupper() and not name.isupper()
    return (
        is_base or is_capitalized or name in ("list", "dict", "set", "tuple", "type", "frozenset")
    )
