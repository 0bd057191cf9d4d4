"""Functions that are called by code which does not name them: callbacks and decorated ones."""

import re

from neovain.references.languages.python.definitions import (
    CONSTRUCTORS,
    Function,
    decorators_of,
    function_of,
    last_word,
)
from neovain.references.languages.python.identifiers import (
    enclosing,
    is_in_annotation,
    is_within,
    kind_of,
)
from neovain.references.languages.python.origins import Outside
from neovain.references.languages.python.strings import (
    call_of,
    call_with,
    callee_of,
    string_of,
)
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.keys import callee_names
from neovain.references.languages.python.uses.library import has_keyword, is_standard
from neovain.references.languages.python.uses.search import Search
from neovain.syntax.nodes import Node, text_of


def may_be_held(found: Found, call: Node) -> bool:
    """Whether a callee that is not known may be our function."""
    functions = [*map(function_of, found.variables)]
    callee = text_of(callee_of(call))
    if any(each.name in CONSTRUCTORS for each in functions) and re.search(
        r"__class__$|^type\(", callee
    ):
        return True
    if any(each.name in ("", "__call__") for each in functions):
        return True
    if all(each.name.startswith("__") and each.name not in CONSTRUCTORS for each in functions):
        return False
    scope = enclosing(call, "function_definition")
    if "getattr(" in text_of(scope) and any(
        f.owner and f.name not in CONSTRUCTORS for f in functions
    ):
        return True
    return is_passed_around(found)


def is_passed_around(found: Found) -> bool:
    functions = [*map(function_of, found.variables)]
    names = {name for each in found.variables for name in callee_names(found, each)} - {
        "cls",
        "__init__",
        "__class__",
    }
    is_registered = any(_foreign_decorators(found.search, each) for each in functions)
    return is_registered or any(
        e.node and _is_passed(e.node) for name in names for e in found.search.names(name)
    )


def _is_passed(name: Node) -> bool:
    if kind_of(name) not in ("reference", "attribute") or call_of(name) or is_in_annotation(name):
        return False
    whole = name.parent if kind_of(name) == "attribute" else name
    outer = whole and whole.parent
    if not (whole and outer) or text_of(whole.next_sibling) == ".":
        return False
    is_base = outer.type == "argument_list" and not call_with(whole)
    around = enclosing(whole, "call")
    checks = ("isinstance", "issubclass", "super", "raises", "assertIsInstance")
    return not (
        is_base
        or outer.type in ("except_clause", "as_pattern")
        or last_word(callee_of(around)) in checks
    )


def _foreign_decorators(search: Search, function: Function) -> list[Node]:
    """Those that are not the standard library's."""
    found = []
    for decorator in decorators_of(function.node):
        callee = callee_of(decorator) or decorator
        values = search.exact.of(function.document, callee)
        is_plain = all(isinstance(each, Outside) and is_standard(each) for each in values)
        if not is_plain and last_word(callee) not in (
            "setter",
            "getter",
            "deleter",
            "register",
            "override",
            "overload",
        ):
            found.append(decorator)
    return found


def doubt_callers(found: Found, function: Function) -> None:
    """Code outside the project may pass it by name."""
    search, name = found.search, found.name
    for decorator in _foreign_decorators(search, function):
        inside = [
            e
            for e in search.names(name) + search.texts(name)
            if e.document is function.document and e.node and is_within(e.node, decorator)
        ]
        spelling = [e for e in inside if string_of(e) or (e.node and kind_of(e.node) == "keyword")]
        reason = f"a decorator of {function.name} may go by its parameters' names"
        word = last_word(callee_of(decorator) or decorator)
        if word == "given":
            found.sure += spelling
        elif re.fullmatch(
            r"route|get|post|put|patch|delete|websocket|command|callback|option|argument|tool|receiver|task",
            word,
        ):
            found.doubt(reason, spelling, likely=True)
        else:
            found.doubt_any(
                reason,
                [each for each in spelling if not re.search(r"\w \w", text_of(string_of(each)))],
                likely=True,
            )
    own = next(each for each in function.parameters if each.name == name)
    if (
        function.owner
        and not function.name.startswith("__")
        and (own.has_default or not own.by_position)
    ):
        for base in search.hierarchy.outside_bases(function.owner):
            if has_keyword(search, base, function.name, name):
                found.doubt(
                    f"{function.name} overrides that of {base.name}, whose callers may name it"
                )
