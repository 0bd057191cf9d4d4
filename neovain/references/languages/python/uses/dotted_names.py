"""Names in text: quoted annotations, `pkg.mod.f` in strings and settings, notebooks, templates."""

import re

from neovain.references.languages.python.definitions import Class, last_word
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.origins import Origin
from neovain.references.languages.python.scopes import look_up
from neovain.references.languages.python.strings import (
    call_with,
    callee_of,
    is_prose,
    path_of,
    string_of,
)
from neovain.references.languages.python.uses.attributes import things_of
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.other_files import words_in
from neovain.references.languages.python.uses.search import Search
from neovain.references.languages.python.values import Value
from neovain.references.occurrences import Occurrence

_SETTINGS = (".toml", ".cfg", ".ini", ".conf", ".yaml", ".yml", ".json", ".sh", ".service")
_SCRIPTS = ("Procfile", "Dockerfile", "Makefile", "entry_points.txt")


def meanings_of_type(search: Search, occurrence: Occurrence) -> list[Origin]:
    """For a name in a quoted annotation or a type comment."""
    first, *rest = re.split(r"\.", re.split(r"[^\w.]", occurrence.before)[-1] + occurrence.word)
    if not occurrence.node:
        return []
    variable = look_up(occurrence.document, occurrence.node, first)
    if not rest:
        return [variable]
    return _along(search, search.values.of_origins(search.origins.of(variable)), rest)


def add_dotted_names(found: Found) -> None:
    """Such as the target of `mock.patch`, and entry points."""
    search = found.search
    strings = [each for each in search.texts(found.name) if string_of(each)]
    settings = [
        o
        for each in search.other_files(found.name, _SETTINGS + _SCRIPTS)
        for o in words_in(each, found.name)
        if not re.search(r"(^|\s)#", o.before)
    ]
    for each in strings + settings:
        if not each.before.endswith((".", ":")):
            continue
        meanings = _meanings(search, each)
        if any(thing in found.variables for thing in meanings):
            is_path = not is_prose(each) and not re.search(r"<[\w.]+$|`", each.before)
            if is_path or each in settings:
                found.sure.append(each)
        elif not meanings and each in strings and _is_patched(each) and not path_of(each)[0]:
            found.doubt_any("the target of a patch is put together", [each], likely=True)


def _is_patched(occurrence: Occurrence) -> bool:
    node = string_of(occurrence)
    while (
        node
        and node.parent
        and node.parent.type in ("binary_operator", "concatenated_string", "attribute", "call")
    ):
        node = node.parent
    return bool(node and last_word(callee_of(call_with(node))) in ("patch", "setattr", "delattr"))


def _meanings(search: Search, occurrence: Occurrence) -> list[Origin]:
    document, path = occurrence.document, path_of(occurrence)
    own = re.search(r"""(?:\{__name__\}|__name__ \+ ["'])[.:]((?:\w+\.)*)$""", occurrence.before)
    if own:
        return _along(search, [module_of(document.path)], (own[1] + occurrence.word).split("."))
    for start in range(len(path) - 1):  # an entry point may follow another word and a colon
        for end in range(len(path) - 1, start, -1):
            name = ".".join(path[start:end])
            module = search.modules.find(document.path, name) if path[start] else None
            if module and (meanings := _along(search, [module], path[end:])):
                return meanings
        if f"{path[start]}." in occurrence.before:
            break
    return []


def _along(search: Search, owners: list[Value], names: list[str]) -> list[Origin]:
    for name in names[:-1]:
        owners = [value for each in owners for value in search.values.attribute(each, name)]
    owners = [
        search.values.definer(e, names[-1]) or e if isinstance(e, Class) else e for e in owners
    ]
    return [thing for each in owners for thing in things_of(search, each, names[-1])]
