"""Strings that name a function, a class or a variable."""

import re

from neovain.references.languages.python.definitions import (
    Class,
    classes_of,
    decorators_of,
    functions_of,
    last_word,
)
from neovain.references.languages.python.identifiers import (
    enclosing,
    spelled,
)
from neovain.references.languages.python.imports import exports
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.scopes import (
    Variable,
    global_variable,
    variable_of,
)
from neovain.references.languages.python.strings import (
    COLLECTIONS,
    arguments_of,
    call_with,
    callee_of,
    computed_names,
    is_type,
    looked_up_in,
    mapping_of,
    reflected_on,
    whole_string,
)
from neovain.references.languages.python.uses.dotted_names import (
    add_dotted_names,
    meanings_of_type,
)
from neovain.references.languages.python.uses.embedded import add_embedded_code
from neovain.references.languages.python.uses.flows import flow_of
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.frameworks import module_callers
from neovain.references.languages.python.uses.library import is_standard
from neovain.references.languages.python.uses.namespaces import add_read_by_name
from neovain.references.languages.python.uses.other_files import add_imported_elsewhere
from neovain.references.languages.python.uses.printed import (
    add_printed_class,
    doubt_printed,
    shows_its_name,
)
from neovain.references.languages.python.uses.registered import doubt_registered
from neovain.references.languages.python.uses.variables import has_getattr
from neovain.references.languages.python.uses.visitors import add_visitors
from neovain.references.occurrences import Occurrence
from neovain.syntax.nodes import Node, text_of

_NAME_THEMSELVES = frozenset(
    {"TypeVar", "ParamSpec", "TypeVarTuple", "NewType", "TypeAliasType", "NamedTuple", "TypedDict"}
    | {"namedtuple", "make_dataclass", "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag", "type"}
)


def add_variable_strings(found: Found) -> None:
    search, name = found.search, found.name
    is_global = any(each.is_global for each in found.variables)
    documents = dict.fromkeys(each.document for each in found.variables)
    texts = (
        search.texts(name)
        if is_global
        else [e for d in documents for e in spelled(d, name) if e.role == "text"]
    )
    classes = [each for variable in found.variables for each in classes_of(variable)]
    for each in texts:
        if _is_sure(found, each):
            found.sure.append(each)
        elif classes and is_type(each) and _is_undefined(found, each):
            found.add_unsure([each], likely=True)
    for variable in found.variables:
        add_read_by_name(found, variable)
    if not is_global:
        return
    add_dotted_names(found)
    add_embedded_code(found, texts)
    doubt_registered(found, texts)
    for each in found.definitions[:1]:
        found.doubts += module_callers(found, each)
    whole = {
        e: s for e in texts if (s := whole_string(e)) and not reflected_on(s) and not is_type(e)
    }
    if classes or any(_names_itself(found, each) for each in whole):
        add_printed_class(found, classes)
    elif any(map(functions_of, found.variables)):
        doubt_printed(found)
    found.doubt_any(
        "a string may name it",
        [e for e, s in whole.items() if _may_be_name(found, e, s, classes)],
        likely=True,
    )
    if classes and not search.keeps_name:
        add_visitors(found)
    add_imported_elsewhere(found)


def _is_sure(found: Found, occurrence: Occurrence) -> bool:
    document, string = occurrence.document, whole_string(occurrence)
    if is_type(occurrence):
        return any(each in found.variables for each in meanings_of_type(found.search, occurrence))
    if not string:
        return False
    if _names_itself(found, occurrence):
        return True
    own = global_variable(document, found.name)
    if own not in found.variables:
        return False
    listed = exports(document)
    is_exported = bool(listed and string in listed.strings)
    is_lazy = has_getattr(document) and not any(e.document is document for e in found.definitions)
    return is_exported or is_lazy or text_of(looked_up_in(string)) == "globals()"


def _names_itself(found: Found, occurrence: Occurrence) -> bool:
    string = whole_string(occurrence)
    call = string and call_with(string)
    if (
        not call
        or last_word(callee_of(call)) not in _NAME_THEMSELVES
        or arguments_of(call)[0] != string
    ):
        return False
    outer = enclosing(call, "assignment", "class_definition", "block")
    name = outer and (outer.child_by_field_name("left") or outer.child_by_field_name("name"))
    return bool(
        name
        and text_of(name) == found.name
        and variable_of(occurrence.document, name) in found.variables
    )


def _is_undefined(found: Found, occurrence: Occurrence) -> bool:
    """A quoted annotation works without an import, until something evaluates it."""
    meanings = meanings_of_type(found.search, occurrence)
    return any(
        isinstance(each, Variable) and not found.search.origins.of(each) for each in meanings
    )


def _may_be_name(found: Found, occurrence: Occurrence, string: Node, classes: list[Class]) -> bool:
    document, search = occurrence.document, found.search
    if re.search(r"__(qual)?name__", document.lines[occurrence.row]):
        return True
    if (listed := exports(document)) and string in listed.strings:
        return False
    if any(not is_standard(b) for each in classes for b in search.hierarchy.outside_bases(each)):
        return True  # a library's models name each other in strings
    if any(not _is_plainly_decorated(f.node) for v in found.variables for f in functions_of(v)):
        return not mapping_of(string)  # a decorator may have registered it by its name
    if classes and _takes_class_names(
        text_of(
            enclosing(string, "function_definition") if search.is_test(document) else document.root
        )
    ):
        return True
    flow = flow_of(search, document, string)
    modules = {module_of(each.document.path) for each in found.variables if each.is_global}
    if any(value in modules for each in flow.objects for value in search.values.of(*each)):
        return True
    if any(
        _takes_class_names(text_of(a.node)) for c in classes for a in search.values.ancestors(c)
    ):
        return True
    if not flow.is_lost:
        return False
    if classes and search.is_test(document) and any(shows_its_name(search, c) for c in classes):
        return True
    if global_variable(document, found.name) in found.variables:
        is_listed = (
            not enclosing(string, "function_definition")
            and string.parent
            and string.parent.type in COLLECTIONS
        )
        return bool(is_listed or document.holds("globals()") or document.holds("sys.modules"))
    owners = (
        v
        for each in computed_names(document)
        for v in search.values.of(document, reflected_on(each))
    )
    return any(each in modules for each in owners)


def _takes_class_names(code: str) -> bool:
    """Other than for a message."""
    lines = re.findall(r"(?m)^.*(?:\)|__class__|cls)\.__(?:qual)?name__.*$", code)
    return any(
        not re.search(r"""\{[^}]*name__|["'].*%|format\(|raise |^\s*[\w.()]+[,)]*$""", each)
        for each in lines
    )


def _is_plainly_decorated(function: Node) -> bool:
    plain = ("overload", "cache", "lru_cache", "contextmanager", "wraps", "fixture", "parametrize")
    return all(last_word(callee_of(each) or each) in plain for each in decorators_of(function))
