"""Refuse a new name that would collide with another, capture it or be captured by it."""

from collections.abc import Iterator

from neovain.messages.errors import EditFailed
from neovain.references.languages.python.definitions import (
    Class,
    Function,
    class_of,
    is_parameter,
    method_around,
)
from neovain.references.languages.python.identifiers import (
    enclosing,
    identifiers,
    is_plain,
    is_within,
    spelled,
)
from neovain.references.languages.python.imports import exports, star_imports
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.scopes import (
    Variable,
    global_variable,
    look_up,
    scopes_around,
    variable_of,
)
from neovain.references.languages.python.strings import is_type
from neovain.references.languages.python.uses.found import Found
from neovain.references.occurrences import Occurrence
from neovain.references.uses import listed
from neovain.syntax.nodes import Node

_Clash = tuple[str, list[Occurrence]]


def check_collisions(
    found: Found, variables: list[Variable], taken: list[Occurrence], new: str
) -> None:
    for reason, places in _clashes(found, variables, taken, new):
        step = f":Rename {found.target} {_free_name(found, new)}"
        raise EditFailed(
            "collision", reason, *listed(places), f"choose another name, as in `{step}`"
        )


def _clashes(
    found: Found, variables: list[Variable], taken: list[Occurrence], new: str
) -> Iterator[_Clash]:
    for variable in variables:
        if variable.document.holds(new):
            yield from _in_scope(variable, new)
    members = [class_of(each) for each in variables if each.is_member]
    if members:
        yield from _in_classes(found, members, new)
    if any(each.is_global for each in variables):
        yield from _in_modules(found, [each for each in variables if each.is_global], new)
    parameters = [each for each in variables if is_parameter(each)]
    if parameters:
        yield from _in_calls(found, parameters, new)
    if new.startswith("__") and not new.endswith("__"):
        yield from _mangled(taken, new)


def _in_scope(variable: Variable, new: str) -> Iterator[_Clash]:
    document, scope = variable.document, variable.scope
    if not variable.occurrences:
        return
    if same := Variable(document, scope, new).bindings:
        yield f"{new} is already defined there", same
    for each in variable.occurrences:
        other = look_up(document, each.node, new) if each.node else variable
        is_inner = other.scope and other.scope != scope and is_within(other.scope, scope)
        if is_inner and other.bindings and not other.is_global:
            yield f"another {new} would hide it", [each, *other.bindings]
    captured = [
        each
        for each in spelled(document, new)
        if each.node and _sees(each.node, scope) and (outer := _meaning(each, each.node))
        if outer.scope == scope
        or not (outer.scope and is_within(outer.scope, scope))
        or outer.is_global
    ]
    if captured:
        yield f"it would hide the {new} that is used there", captured


def _meaning(occurrence: Occurrence, node: Node) -> Variable | None:
    if occurrence.role == "name":
        return variable_of(occurrence.document, node) if is_plain(node) else None
    is_read = (
        occurrence.role == "text" and is_type(occurrence) and not occurrence.before.endswith(".")
    )
    return look_up(occurrence.document, node, occurrence.word) if is_read else None


def _sees(node: Node, scope: Node | None) -> bool:
    around = [
        each for each in scopes_around(node) if each.type != "type_parameter" or each == scope
    ]
    return scope in (around[:1] if scope and scope.type == "class_definition" else around)


def _in_classes(found: Found, classes: list[Class], new: str) -> Iterator[_Clash]:
    from neovain.references.languages.python.uses.library import has_member

    search = found.search
    for each in search.names(new):
        method = each.node and method_around(each.document, each.node)
        nodes = [
            enclosing(each.node, "class_definition"),
            method and method.owner and method.owner.node,
        ]
        if each.node and each.node.parent == nodes[0]:
            nodes.append(
                enclosing(each.node.parent and each.node.parent.parent, "class_definition")
            )
        for other in (Class(each.document, node) for node in nodes if node):
            is_own = each in other.definitions(new) or each.before.endswith("self.")
            if is_own and any(search.hierarchy.are_related(owner, other) for owner in classes):
                yield f"{other.name} already has a {new}", [each]
    for base in dict.fromkeys(b for each in classes for b in search.hierarchy.outside_bases(each)):
        if has_member(search, base, new):
            yield f"it would override {base.name.removeprefix('builtins.')}.{new}", []


def _in_modules(found: Found, variables: list[Variable], new: str) -> Iterator[_Clash]:
    search = found.search
    for variable in variables:
        document, module = variable.document, module_of(variable.document.path)
        for other in search.origins.starred(document, new):
            yield (
                f"a star import in {document.name} brings a {new} too",
                other.bindings if isinstance(other, Variable) else [],
            )
        if search.modules.is_package(module.path) and search.modules.submodule(module, new):
            yield f"the package of {document.name} has a module {new}", []
        if new.startswith("_") and not variable.bindings and variable.occurrences:
            sources = [
                e for e in search.origins.starred(document, found.name) if isinstance(e, Variable)
            ]
            if any(not exports(each.document) for each in sources):
                yield f"a star import does not bring {new}", variable.occurrences
    homes = {module_of(each.document.path) for each in variables}
    for document in (each for each in search.holding(new) if star_imports(each)):
        starred = filter(None, map(search.origins.source_of, star_imports(document)))
        direct = [e for each in starred if each in homes for e in search.modules.documents(each)]
        unlisted = not all(map(exports, direct))
        gets_old = any(each in variables for each in search.origins.starred(document, found.name))
        is_brought = gets_old or unlisted
        used = global_variable(document, new).occurrences
        if is_brought and used and not (new.startswith("_") and unlisted):
            yield f"a star import would bring it to the {new} of {document.name}", used


def _in_calls(found: Found, parameters: list[Variable], new: str) -> Iterator[_Clash]:
    """A keyword that now goes to `**kwargs` would go to the parameter."""
    from neovain.references.languages.python.uses.parameters import calls_passing

    functions = [Function(each.document, each.scope) for each in parameters if each.scope]
    if any(each.other_keywords() for each in functions) and (calls := calls_passing(found, new)):
        yield f"a call already passes {new} to its **kwargs", calls


def _mangled(taken: list[Occurrence], new: str) -> Iterator[_Clash]:
    owners = {
        each: enclosing(each.node, "class_definition")
        for each in taken
        if each.word == taken[0].word
    }
    if len(set(owners.values())) > 1 or any(
        each.role == "text" and owner
        for each, owner in owners.items()
        if not each.before.count("__slots__")
    ):
        yield f"Python would make {new} private to each class that spells it", [*owners]


def _free_name(found: Found, new: str) -> str:
    stem = new.removeprefix("_") if new.startswith("__") else new
    stem = stem.lstrip("_") if any(star_imports(e.document) for e in found.variables) else stem
    names = (f"{stem}{number}" for number in range(2, 1000))
    return next(
        name for name in names if not any(identifiers(e, name) for e in found.search.holding(name))
    )
