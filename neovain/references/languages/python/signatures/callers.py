"""The calls that the text does not show, and the uses of a function that lead to no call."""

from collections.abc import Iterator

from neovain.references.languages.python.definitions import Function, decorators_of, last_word
from neovain.references.languages.python.identifiers import (
    IMPORT_STATEMENTS,
    enclosing,
    is_in_annotation,
    kind_of,
)
from neovain.references.languages.python.imports import exports
from neovain.references.languages.python.signatures.constructors import METHODS
from neovain.references.languages.python.strings import (
    arguments_of,
    call_with,
    callee_of,
    is_type,
    string_of,
)
from neovain.references.languages.python.uses.library import has_member
from neovain.references.languages.python.uses.search import Search
from neovain.references.occurrences import Occurrence
from neovain.references.signatures.family import Obstacle
from neovain.references.signatures.reader import OVERRIDES
from neovain.syntax.language import words
from neovain.syntax.nodes import Node, text_of

# These hand a call's arguments on as they are.
_PLAIN_DECORATORS = words("""staticmethod classmethod abstractmethod overload override final cache
    lru_cache contextmanager asynccontextmanager deprecated no_type_check fixture""")
_INSPECTORS = words("""isinstance issubclass super raises warns assertRaises assertRaisesRegex
    assertIsInstance suppress cast TypeVar __new__ hasattr callable wraps""")
_TAKE_ATTRIBUTE = words("getattr setattr delattr object")
_TESTS = words("""comparison_operator not_operator if_statement elif_clause assert_statement
    except_clause delete_statement class_definition expression_statement interpolation""")
_GROUPS = words("parenthesized_expression tuple binary_operator as_pattern")


def hidden_callers(search: Search, function: Function, name: Occurrence) -> Iterator[Obstacle]:
    owner = function.owner
    if function.is_property:
        yield Obstacle(name, "a property gets no arguments")
        return
    for decorator in decorators_of(function.node):
        callee = callee_of(decorator) or decorator
        if last_word(callee) not in _PLAIN_DECORATORS and ".mark." not in text_of(callee):
            reason = f"@{text_of(callee)} may call it, or change what it takes"
            yield Obstacle(name, reason, allows_optional=True, allows_argument=False)
    if name.word.startswith("__") and name.word.endswith("__") and name.word not in METHODS:
        yield Obstacle(name, "Python itself calls it", allows_optional=True)
    elif owner and name.word not in METHODS:
        bases = search.hierarchy.outside_bases(owner)
        if any(has_member(search, base, name.word) for base in bases):
            yield Obstacle(name, OVERRIDES, allows_optional=True)


def whole_of(name: Occurrence, *, is_class: bool) -> Node | None:
    """The expression that stands for the function: `a.b`, `(f)`, `type(self)`, `Box[int]`."""
    node = name.node
    if node and (kind_of(node) == "attribute" or (is_class and name.word == "type")):
        node = node.parent
    while node and (outer := node.parent):
        is_generic = is_class and outer.type == "subscript" and not node.prev_sibling
        if not (is_generic or outer.type == "parenthesized_expression"):
            break
        node = outer
    return node


def is_inspected(use: Occurrence, *, is_class: bool) -> bool:
    """Whether a use only names a function or a class, or looks at it."""
    if use.role != "name":
        string, listed = string_of(use), exports(use.document) if use.node else None
        is_asked = string and last_word(callee_of(call_with(string))) == "hasattr"
        return bool(
            is_asked or (listed and string in listed.strings) or (use.node and is_type(use))
        )
    node = whole_of(use, is_class=is_class)
    if not node or is_in_annotation(node) or enclosing(node, *IMPORT_STATEMENTS, "case_pattern"):
        return True
    if text_of(node.next_sibling) == "." or text_of(node.prev_sibling) in ("global", "nonlocal"):
        return True
    while node.parent and node.parent.type in _GROUPS:
        node = node.parent
    outer, call = node.parent or node, call_with(node)
    if call:
        callee = last_word(callee_of(call))
        is_owner = callee in _TAKE_ATTRIBUTE and arguments_of(call)[0] == node
        is_first = arguments_of(call)[0] == node or not callee.startswith(("raises", "assertR"))
        return is_owner or (callee in _INSPECTORS and is_first)
    is_base = outer.type == "argument_list"
    is_type_argument = is_class and outer.type == "subscript"
    return is_base or is_type_argument or outer.type in _TESTS
