"""Strings that name a function, a class or a variable."""

import re

from neovain.references.languages.python.definitions import (
    Class,
    classes_of,
    decorators_of,
    functions_of,
    last_word,
    method_around,
)
from neovain.references.languages.python.identifiers import (
    enclosing,
    identifiers,
    is_within,
    spelled,
)
from neovain.references.languages.python.imports import exports
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.scopes import Variable, global_variable, variable_of
from neovain.references.languages.python.strings import (
    COLLECTIONS,
    arguments_of,
    call_of,
    call_with,
    callee_of,
    computed_names,
    is_format_field,
    is_prose,
    is_type,
    looked_up_in,
    reflected_on,
    string_of,
    whole_string,
)
from neovain.references.languages.python.uses.dotted_names import (
    add_dotted_names,
    add_other_files,
    meanings_of_type,
)
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.frameworks import module_callers
from neovain.references.languages.python.uses.library import is_plain_base
from neovain.references.languages.python.uses.printed import doubt_printed
from neovain.references.languages.python.uses.variables import has_getattr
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
        _doubt_locals(found, variable)
    if not is_global:
        return
    add_dotted_names(found)
    _add_embedded_code(found, texts)
    for each in found.definitions[:1]:
        found.doubts += module_callers(found, each)
    whole = {
        e: s for e in texts if (s := whole_string(e)) and not reflected_on(s) and not is_type(e)
    }
    found.doubt_any(
        "a string may name it",
        [e for e, s in whole.items() if _may_be_name(found, e, s, classes)],
        likely=True,
    )
    is_named = bool(classes) or any(
        each.node and last_word(callee_of(call_with(each.node.parent)))
        for each in found.sure
        if each.role == "text" and each.node and each.node.parent and _names_itself(found, each)
    )
    if is_named or any(map(functions_of, found.variables)):
        doubt_printed(found, is_class=is_named)
    if classes:
        _add_visitors(found)
    add_other_files(found, "")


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


def _doubt_locals(found: Found, variable: Variable) -> None:
    document, scope = variable.document, variable.scope
    for word in (
        ("globals", "eval", "exec") if variable.is_global else ("locals", "vars", "eval", "exec")
    ):
        calls = (
            (call_of(node) for node in identifiers(document, word) if not node.prev_sibling)
            if document.holds(word)
            else ()
        )
        inside = [
            c
            for c in calls
            if c and is_within(c, scope) and (word in ("eval", "exec") or not arguments_of(c))
        ]
        if not inside:
            continue
        strings = [
            e
            for e in spelled(document, found.name)
            if e.node and is_within(e.node, scope) and string_of(e)
        ]
        reason = f"{word}() at {document.name}:{inside[0].start_point.row + 1} may read it by name"
        named = [
            e for e in strings if is_format_field(e) or e.before.endswith("%(") or not is_prose(e)
        ]
        if word in ("eval", "exec"):
            named = [e for e in named if e.node and any(is_within(e.node, each) for each in inside)]
        if word in ("locals", "vars"):
            found.doubt(reason)
        found.doubt_any(reason, named, likely=True)


def _add_embedded_code(found: Found, texts: list[Occurrence]) -> None:
    """A script in a string that imports it, and generated code that may call it."""
    search = found.search
    modules = {module_of(each.document.path) for each in found.variables if each.is_global}
    scripts = []
    for each in filter(string_of, texts):
        source = re.search(r"\bfrom ([\w.]+) import [\w, (]*$", each.before)
        if (
            source
            and source[1][0] != "."
            and search.modules.find(each.document.path, source[1]) in modules
        ):
            scripts.append(string_of(each))
    found.add_unsure(
        [e for e in texts if string_of(e) in scripts and not e.before.endswith(".")], likely=True
    )
    if search.matches("exec(", r"(?<![\w.])exec\("):
        called = [
            e
            for e in texts
            if string_of(e) and re.match(r"\((?!\))", e.after) and not e.before.endswith((".", "<"))
        ]
        found.doubt_any(
            "generated code may use it",
            [
                e
                for e in called
                if not search.is_test(e.document) and not is_prose(e) and not _is_in_repr(e)
            ],
            likely=True,
        )


def _is_in_repr(occurrence: Occurrence) -> bool:
    method = occurrence.node and method_around(occurrence.document, occurrence.node)
    return bool(method and method.name in ("__repr__", "__str__"))


def _may_be_name(found: Found, occurrence: Occurrence, string: Node, classes: list[Class]) -> bool:
    document, search = occurrence.document, found.search
    if re.search(r"__(qual)?name__", document.lines[occurrence.row]):
        return True
    if re.match(rf"""["']: (\w+\.)*{found.name}\b""", occurrence.after):
        return False  # a table that maps its own keys
    if classes:
        is_model = any(
            not is_plain_base(b) for each in classes for b in search.hierarchy.outside_bases(each)
        )
        return (
            is_model
            or search.is_test(document)
            or search.matches("name__", r"\.__(qual)?name__")
            or bool(computed_names(document))
        )
    if any(
        decorators_of(f.node) and not _is_plainly_decorated(f.node)
        for v in found.variables
        for f in functions_of(v)
    ):
        return True
    is_listed = (
        string.parent
        and string.parent.type in COLLECTIONS
        and not enclosing(string, "function_definition")
    )
    if global_variable(document, found.name) in found.variables:
        return bool(is_listed or document.holds("globals()") or document.holds("sys.modules"))
    modules = {module_of(each.document.path) for each in found.variables if each.is_global}
    owners = (
        v
        for each in computed_names(document)
        for v in search.values.of(document, reflected_on(each))
    )
    return any(each in modules for each in owners)


def _is_plainly_decorated(function: Node) -> bool:
    plain = ("overload", "cache", "lru_cache", "contextmanager", "wraps", "fixture", "parametrize")
    return all(last_word(callee_of(each) or each) in plain for each in decorators_of(function))


def _add_visitors(found: Found) -> None:
    """A method such as `visit_Name` may be found by the name of the class."""
    search, name = found.search, found.name
    if not search.matches("__name__", r"\.__name__"):
        return
    snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
    prefixes = set()
    for document in search.holding(".__name__"):
        if document.holds("getattr"):
            prefixes |= {
                m
                for row in document.rows_with(".__name__")
                for m in re.findall(
                    r"""["'](\w+)(?:["']\s*\+|%s|\{)""",
                    " ".join(document.lines[max(row - 2, 0) : row + 3]),
                )
            }
    for prefix in sorted(prefixes):
        for spelling in dict.fromkeys([name, name.lower(), snake, name.upper()]):
            word = prefix + spelling
            named = [e for e in search.names(word) if not _is_library_visitor(found, e)]
            if named and spelling == name:
                parts = [e._replace(column=e.column + len(prefix), word=name) for e in named]
                found.add_unsure(parts, word, likely=True)
                found.joined |= {
                    part: f"{method.owner.name}.{word}"
                    for part, e in zip(parts, named, strict=True)
                    if e.node
                    and e.before.endswith("def ")
                    and (method := method_around(e.document, e.node))
                    and method.owner
                }
            elif named:
                found.doubt(f"{word} may be found by its name, and must then be renamed too")


def _is_library_visitor(found: Found, occurrence: Occurrence) -> bool:
    method = occurrence.node and method_around(occurrence.document, occurrence.node)
    bases = found.search.hierarchy.outside_bases(method.owner) if method and method.owner else []
    return any(base.name.startswith(("ast.", "libcst.", "docutils.")) for base in bases)
