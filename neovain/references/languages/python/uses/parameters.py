"""The uses of a parameter: in its function, in that function's overrides, and as a keyword."""

import re

from neovain.references.languages.python.definitions import (
    Class,
    Function,
    decorators_of,
    functions_of,
    is_parameter,
    last_word,
)
from neovain.references.languages.python.identifiers import (
    enclosing,
    is_in_annotation,
    is_within,
    kind_of,
)
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.origins import Outside
from neovain.references.languages.python.scopes import Variable, global_variable, variable_of
from neovain.references.languages.python.strings import (
    arguments_of,
    call_of,
    call_with,
    callee_of,
    string_of,
)
from neovain.references.languages.python.uses.calls import Calls, Taker
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.keys import add_keys, callee_names
from neovain.references.languages.python.uses.library import has_keyword, is_standard
from neovain.references.languages.python.uses.search import Search
from neovain.references.languages.python.uses.shapes import implements
from neovain.references.languages.python.uses.signatures import agree, fits
from neovain.references.languages.python.uses.variables import add_occurrences
from neovain.references.occurrences import Occurrence
from neovain.references.uses import place
from neovain.syntax.nodes import Node, text_of

_CONSTRUCTORS = ("__init__", "__new__")


def add_parameter(found: Found, parameter: Variable) -> None:
    _add_family(found, parameter)
    if not _function(parameter).keyword(found.name):
        return
    calls = Calls(found.search, found.name)
    keywords = calls.of_keywords(set(found.variables))
    while others := _shared_with(found, keywords):
        _add_family(found, others[0], is_joined=True)
    for keyword, takers in keywords.items():
        _add_keyword(found, keyword, takers)
    add_keys(found, calls, keywords)
    for each in [*found.variables]:
        _doubt_callers(found, _function(each))


def calls_passing(found: Found, name: str) -> list[Occurrence]:
    """Where our functions are called with another keyword."""
    search = found.search
    keywords = [e for e in search.names(name) if e.node and kind_of(e.node) == "keyword"]
    names = {word for each in found.variables for word in callee_names(found, each)}
    calls = Calls(search, found.name)
    return [
        each
        for each in keywords
        if (call := each.node and call_with(each.node)) and last_word(callee_of(call)) in names
        if any(t.thing in found.variables for t in calls.of_call(each.document, call))
    ]


def _function(parameter: Variable) -> Function:
    assert parameter.scope
    return Function(parameter.document, parameter.scope)


def _label(function: Function) -> str:
    owner = function.owner
    return f"{owner.name}.{function.name}" if owner else f"{function.document.name}:{function.name}"


def _add_family(found: Found, parameter: Variable, *, is_joined: bool = False) -> None:
    for each in _family(found.search, parameter):
        add_occurrences(found, each)
        if is_joined or not _is_override(found.search, _function(parameter), _function(each)):
            found.joined[each.bindings[0]] = _label(_function(each))


def _is_override(search: Search, one: Function, other: Function) -> bool:
    if not (one.owner and other.owner):
        return True
    return other.owner in search.hierarchy.family([one.owner], _owners(search, one.name))


def _owners(search: Search, name: str) -> list[Class]:
    return [each.owner for each in search.functions_named(name) if each.owner]


def _family(search: Search, parameter: Variable) -> list[Variable]:
    """A constructor overrides nothing, as each class is called by its own name."""
    function, name = _function(parameter), parameter.name
    identifier, owner = function.node.child_by_field_name("name"), function.owner
    if not identifier or not function.keyword(name) or name in ("self", "cls"):
        return [parameter]
    variable = variable_of(function.document, identifier)
    functions = functions_of(variable)
    twins = search.modules.documents(module_of(function.document.path))
    if variable.is_global:
        functions += [
            f for each in twins for f in functions_of(global_variable(each, function.name))
        ]
    elif owner and function.name in _CONSTRUCTORS:
        classes = [owner, *search.hierarchy.twins(owner)]
        functions += [f for each in classes for word in _CONSTRUCTORS for f in each.functions(word)]
    elif owner:
        owners = _owners(search, function.name)
        classes = search.hierarchy.family([owner], owners)
        alike = [
            o
            for o in owners
            if any(implements(search, o, c) or implements(search, c, o) for c in classes)
        ]
        classes = search.hierarchy.family(classes + alike, owners)
        functions += [f for each in classes for f in each.functions(function.name)]
    return [*dict.fromkeys([parameter, *filter(None, (each.keyword(name) for each in functions))])]


def _shared_with(found: Found, keywords: dict[Occurrence, list[Taker]]) -> list[Variable]:
    """The other parameters that surely take a keyword which ours takes too."""
    for takers in keywords.values():
        sure = [t.thing for t in takers if t.is_sure and isinstance(t.thing, Variable)]
        others = [each for each in sure if each not in found.variables and is_parameter(each)]
        if others and any(each in found.variables for each in sure):
            return others
    return []


def _add_keyword(found: Found, keyword: Occurrence, takers: list[Taker]) -> None:
    ours = [each for each in takers if each.thing in found.variables]
    others = [t.thing for t in takers if isinstance(t.thing, Variable) and t not in ours]
    call = keyword.node and call_with(keyword.node)
    if any(each.is_sure for each in ours):
        if any(each.is_member and each.bindings for each in others):
            found.doubt(f"{place(keyword)} also sets a field", [keyword], likely=True)
        else:
            found.sure.append(keyword)
    elif not (call and _accepts(found, call)) or any(
        t.is_sure and t.thing in others for t in takers
    ):
        return
    elif ours:
        _add_guessed(found, keyword, call, [each for each in others if _may_take(each, call)])
    elif _is_mocked(found, keyword, call):
        found.doubt(f"{place(keyword)} may check a call of it", [keyword], likely=True)
    elif Taker(None) in takers and _may_be_held(found, call):
        is_alone = not any(v not in found.variables for v in _parameters_named(found))
        if is_alone:
            found.add_unsure([keyword], _callee_name(call), likely=True)
        else:
            found.doubt("its function is passed around")
            found.add_unsure([keyword], _callee_name(call), likely=False)


def _add_guessed(found: Found, keyword: Occurrence, call: Node, rivals: list[Variable]) -> None:
    """The receiver is unknown. Like-named methods with that parameter may go along."""
    own = _function(next(iter(found.variables)))
    functions = [_function(each) for each in rivals if is_parameter(each)]
    are_alike = len(functions) == len(rivals) and all(
        f.name == own.name and f.owner and agree(own, f) for f in functions
    )
    is_common = found.search.is_common(own.name) and found.name in (
        "default",
        "encoding",
        "errors",
        "sep",
        "key",
        "timeout",
        "mode",
        "size",
    )
    if is_common or not are_alike:
        found.doubt(f"other functions take {found.name} too")
    found.add_unsure([keyword], _callee_name(call), likely=are_alike)
    for rival in rivals if are_alike else []:
        if _label(_function(rival)) not in found.unsure:
            other = Found(rival.bindings[0], found.search)
            other.unsure = found.unsure  # which ends a cycle
            found.unsure[_label(_function(rival))] = []
            add_parameter(other, rival)
            other.joined |= {
                e.bindings[0]: _label(_function(e))
                for e in other.variables
                if e not in found.variables
            }
            found.adopt(other, _label(_function(rival)))


def _callee_name(call: Node) -> str:
    return last_word(callee_of(call)) + "()"


def _keywords(call: Node) -> list[str]:
    return [
        text_of(each.child(0)) for each in arguments_of(call) if each.type == "keyword_argument"
    ]


def _may_take(variable: Variable, call: Node) -> bool:
    function = _function(variable)
    if variable.is_member or function.name != last_word(callee_of(call)):
        return True
    return bool(function.other_keywords()) or all(map(function.keyword, _keywords(call)))


def _accepts(found: Found, call: Node) -> bool:
    """Unless it is passed on, ours must take the call's other keywords too."""
    word, functions = last_word(callee_of(call)), [*map(_function, found.variables)]
    if word and found.search.functions_named(word) and all(each.name != word for each in functions):
        return True
    is_passed = any(last_word(each) in (f.name for f in functions) for each in arguments_of(call))
    if is_passed or any(each.name in _CONSTRUCTORS for each in functions):
        return any(f.other_keywords() or all(map(f.keyword, _keywords(call))) for f in functions)
    return any(fits(call, each) or fits(call, each, is_bound=False) for each in functions)


def _is_mocked(found: Found, keyword: Occurrence, call: Node) -> bool:
    if not re.fullmatch(r"assert_(called|awaited|any)\w*|call", last_word(callee_of(call))):
        return False
    names = [name for each in found.variables for name in callee_names(found, each)]
    return any(
        keyword.document.holds(f"{name}{end}")
        for name in names
        for end in "\"'."
        if name[0] != "_" or name[1:2] != "_"
    )


def _parameters_named(found: Found) -> list[Variable]:
    nodes = [(e.document, e.node) for e in found.search.names(found.name) if e.node]
    bound = [variable_of(document, node) for document, node in nodes if kind_of(node) == "binding"]
    return [each for each in bound if is_parameter(each)]


def _may_be_held(found: Found, call: Node) -> bool:
    """Whether a callee that is not known may be our function."""
    functions = [*map(_function, found.variables)]
    callee = text_of(callee_of(call))
    if any(each.name in _CONSTRUCTORS for each in functions) and re.search(
        r"__class__$|^type\(", callee
    ):
        return True
    if any(each.name in ("", "__call__") for each in functions):
        return True
    if all(each.name.startswith("__") and each.name not in _CONSTRUCTORS for each in functions):
        return False
    scope = enclosing(call, "function_definition")
    if "getattr(" in text_of(scope) and any(
        f.owner and f.name not in _CONSTRUCTORS for f in functions
    ):
        return True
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


def _doubt_callers(found: Found, function: Function) -> None:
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
