"""The text that each occurrence gets."""

from collections import defaultdict

from neovain.messages.errors import EditFailed
from neovain.references.languages.python.definitions import class_of
from neovain.references.languages.python.identifiers import kind_of
from neovain.references.languages.python.imports import Import, import_at
from neovain.references.languages.python.scopes import Variable, variable_of
from neovain.references.languages.python.uses.collisions import check_collisions
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.variables import sources_of
from neovain.references.occurrences import Changes, Occurrence
from neovain.references.uses import place


def rename(found: Found, taken: list[Occurrence], new: str) -> Changes:
    if found.module:
        raise _is_module(found, new)
    places = {each.location for each in taken}
    optional = [
        each for each in found.optional if any(o.location in places for o in _definitions(each))
    ]
    check_collisions(found, [*found.variables, *optional], taken, new)
    changes: Changes = defaultdict(list)
    for each in taken:
        changes[each.document].append(each.replaced(_text_for(found, each, new)))
    return changes


def taken_along(found: Found, taken: list[Occurrence]) -> list[str]:
    """No test can tell a family from a coincidence, so the report names each."""
    places = {each.location for each in taken}
    names = dict.fromkeys(name for each, name in found.joined.items() if each.location in places)
    return [f"also renamed, as the same code reaches them: {', '.join(names)}"] if names else []


def _definitions(variable: Variable) -> list[Occurrence]:
    return (
        class_of(variable).definitions(variable.name) if variable.is_member else variable.bindings
    )


def _text_for(found: Found, occurrence: Occurrence, new: str) -> str:
    old, word, node = found.name, occurrence.word, occurrence.node
    if word != old:
        if word == found.spelling(old):
            return found.spelling(new)
        if not word.endswith(old):  # attrs strips the underscores from a keyword
            return new.lstrip("_")
        return word.removesuffix(old) + new if new.startswith("__") else new
    item = node and occurrence.role == "name" and import_at(occurrence.document, node)
    if not (node and item) or kind_of(node) == "alias":
        return new
    if item.alias:
        return new if _is_renamed(found, item) or item.alias != old else old
    variable = variable_of(occurrence.document, node)
    if variable not in found.variables:
        return f"{new} as {old}" if variable.is_member else new
    if "." in item.module and not item.name:
        message = f"{place(occurrence)} binds {old} by importing {item.module}"
        raise EditFailed("collision", message, "give that import an alias first")
    return new if _is_renamed(found, item) else f"{old} as {new}"


def _is_renamed(found: Found, item: Import) -> bool:
    return any(each in found.variables for each in sources_of(found.search, item))


def _is_module(found: Found, new: str) -> EditFailed:
    assert found.module
    search, path = found.search, found.module.path
    files = search.modules.files(found.module)
    suffix = files[0].removeprefix(path) if files and not search.modules.is_package(path) else ""
    old = search.project.name_of(path)
    step = f":RenameFile {old}{suffix} {old.removesuffix(found.name)}{new}{suffix}"
    return EditFailed("bad_step", f"{found.name} is a module", f"`{step}` renames it")
