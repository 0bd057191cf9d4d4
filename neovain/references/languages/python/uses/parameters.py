"""The uses of a parameter: in its function, in that function's overrides, and as a keyword."""

import re

from neovain.references.languages.python.definitions import (
    CONSTRUCTORS,
    Class,
    Function,
    function_of,
    functions_of,
    is_parameter,
    last_word,
)
from neovain.references.languages.python.identifiers import (
    kind_of,
)
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.scopes import Variable, global_variable, variable_of
from neovain.references.languages.python.strings import (
    arguments_of,
    call_with,
    callee_of,
    string_of,
)
from neovain.references.languages.python.uses.callbacks import (
    doubt_callers,
    is_passed_around,
    may_be_held,
)
from neovain.references.languages.python.uses.calls import Calls, Taker
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.keys import add_keys, callee_names
from neovain.references.languages.python.uses.search import Search
from neovain.references.languages.python.uses.shapes import implements
from neovain.references.languages.python.uses.signatures import agree, fits
from neovain.references.languages.python.uses.variables import add_occurrences
from neovain.references.occurrences import Occurrence
from neovain.references.uses import place
from neovain.syntax.nodes import Node, text_of


def add_parameter(found: Found, parameter: Variable) -> None:
    _add_family(found, parameter)
    if not function_of(parameter).keyword(found.name):
        return
    calls = Calls(found.search, found.name)
    keywords = calls.of_keywords(set(found.variables))
    while others := _shared_with(found, keywords):
        _add_family(found, others[0], is_joined=True)
    for keyword, takers in keywords.items():
        _add_keyword(found, keyword, takers)
    add_keys(found, calls, keywords, lambda: is_passed_around(found))
    code = [e for e in found.search.texts(found.name) if string_of(e) and _is_in_template(e)]
    if code and is_passed_around(found):
        found.doubt_any("a template may pass it by name", code, likely=True)
    for each in [*found.variables]:
        doubt_callers(found, function_of(each))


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


def _is_in_template(occurrence: Occurrence) -> bool:
    return bool(re.search(r"\{[{%][^}]*[(,] ?$", occurrence.before)) and occurrence.after[:1] == "="


def _label(function: Function) -> str:
    owner = function.owner
    return f"{owner.name}.{function.name}" if owner else f"{function.document.name}:{function.name}"


def _add_family(found: Found, parameter: Variable, *, is_joined: bool = False) -> None:
    for each in _family(found.search, parameter):
        add_occurrences(found, each)
        if is_joined or not _is_override(found.search, function_of(parameter), function_of(each)):
            found.joined[each.bindings[0]] = _label(function_of(each))


def _is_override(search: Search, one: Function, other: Function) -> bool:
    if not (one.owner and other.owner):
        return True
    return other.owner in search.hierarchy.family([one.owner], _owners(search, one.name))


def _owners(search: Search, name: str) -> list[Class]:
    return [each.owner for each in search.functions_named(name) if each.owner]


def _family(search: Search, parameter: Variable) -> list[Variable]:
    """A constructor overrides nothing, as each class is called by its own name."""
    function, name = function_of(parameter), parameter.name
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
    elif owner and function.name in CONSTRUCTORS:
        classes = [owner, *search.hierarchy.twins(owner)]
        functions += [f for each in classes for word in CONSTRUCTORS for f in each.functions(word)]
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
    elif Taker(None) in takers and may_be_held(found, call):
        is_alone = not any(v not in found.variables for v in _parameters_named(found))
        if is_alone:
            found.add_unsure([keyword], _callee_name(call), likely=True)
        else:
            found.doubt("its function is passed around")
            found.add_unsure([keyword], _callee_name(call), likely=False)


def _add_guessed(found: Found, keyword: Occurrence, call: Node, rivals: list[Variable]) -> None:
    """The receiver is unknown. Like-named methods with that parameter may go along."""
    own = function_of(next(iter(found.variables)))
    functions = [function_of(each) for each in rivals if is_parameter(each)]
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
        if _label(function_of(rival)) not in found.unsure:
            other = Found(rival.bindings[0], found.search)
            other.unsure = found.unsure  # which ends a cycle
            found.unsure[_label(function_of(rival))] = []
            add_parameter(other, rival)
            other.joined |= {
                e.bindings[0]: _label(function_of(e))
                for e in other.variables
                if e not in found.variables
            }
            found.adopt(other, _label(function_of(rival)))


def _callee_name(call: Node) -> str:
    return last_word(callee_of(call)) + "()"


def _keywords(call: Node) -> list[str]:
    return [
        text_of(each.child(0)) for each in arguments_of(call) if each.type == "keyword_argument"
    ]


def _may_take(variable: Variable, call: Node) -> bool:
    function = function_of(variable)
    if variable.is_member or function.name != last_word(callee_of(call)):
        return True
    return bool(function.other_keywords()) or all(map(function.keyword, _keywords(call)))


def _accepts(found: Found, call: Node) -> bool:
    """Unless it is passed on, ours must take the call's other keywords too."""
    word, functions = last_word(callee_of(call)), [*map(function_of, found.variables)]
    if word and found.search.functions_named(word) and all(each.name != word for each in functions):
        return True
    is_passed = any(last_word(each) in (f.name for f in functions) for each in arguments_of(call))
    if is_passed or any(each.name in CONSTRUCTORS for each in functions):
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
