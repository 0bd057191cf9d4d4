"""Reasons to think that a thing is reached by a name which no code spells."""

import os
import re

from neovain.references.languages.python.definitions import (
    Class,
    Instance,
    decorator_names,
)
from neovain.references.languages.python.scopes import scope_of
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.groups import Group
from neovain.references.languages.python.uses.library import has_member, is_plain_base, is_standard
from neovain.references.languages.python.uses.lookups import assembled, lookups_on_self
from neovain.references.languages.python.uses.shapes import is_protocol
from neovain.references.occurrences import Occurrence
from neovain.references.uses import place
from neovain.syntax.nodes import text_of

_DISPATCHED = r"(visit|depart|do|help|complete|http_error)_"
_DISPATCHED_BY_LIBRARIES = r"(leave|clean|validate|resolve|on|action|watch)_"
_OF_STREAMS = (
    "write",
    "read",
    "readline",
    "readinto",
    "flush",
    "close",
    "fileno",
    "isatty",
    "seek",
    "tell",
)
_HOOKS = frozenset(
    {
        "find_spec",
        "create_module",
        "exec_module",
        "aclose",
        "_asdict",
        "_repr_html_",
        "_repr_pretty_",
    }
    | {
        f"{step}_{unit}"
        for step in ("setup", "teardown")
        for unit in ("method", "class", "module", "function")
    }
    | {"setUpModule", "tearDownModule", "load_tests", "pytestmark"}
)
_SETTINGS = ("conf.py", "settings.py", "urls.py", "wsgi.py", "asgi.py")


def outside_callers(found: Found, group: Group) -> list[str]:
    search, name = found.search, found.name
    if _is_hook(found, group):
        return [f"Python or a library may look for the name {name}"]
    for owner in group.classes:
        if owner.definitions(name) and (reason := _from_bases(found, group, owner)):
            return [reason]
    if where := assembled(search, name, group.classes):
        return [f"its name may be put together at {place(where)}"]
    lineage = {each for owner in group.classes for each in search.hierarchy.relatives(owner)}
    is_in_body = any(owner.member(name).bindings for owner in group.classes)
    if is_in_body and (group.is_idle or (group.methods and name[0].isupper())):
        for owner in lineage:
            if node := next(iter(lookups_on_self(search, owner)), None):
                return [f"{owner.document.name}:{node.start_point.row + 1} may look it up by name"]
    return []


def module_callers(found: Found, definition: Occurrence) -> list[str]:
    """The same for a name at the top of a module."""
    name, parent = found.name, definition.node and definition.node.parent
    is_setting = os.path.basename(definition.document.path) in _SETTINGS and len(found.sure) == 1
    if is_setting or _is_dunder(name) or name in _HOOKS or name.startswith("pytest_"):
        return [f"Python or a library may look for the name {name}"]
    if definition.document.path.endswith(".pyi") and all(
        e.document.path.endswith(".pyi") for e in found.definitions
    ):
        return ["only a stub defines it, and what implements it would keep the old name"]
    is_function = parent and parent.type == "function_definition"
    is_command = parent and is_function and {"command", "group"} & {*decorator_names(parent)}
    has_name = re.search(
        r"""\.(command|group)\(\s*(name=)?["']""", text_of(parent and parent.parent)
    )
    if is_command and not has_name:
        return ["a command is named after it"]
    if where := assembled(found.search, name, [], definition.document):
        return [f"its name may be put together at {place(where)}"]
    return []


def _is_hook(found: Found, group: Group) -> bool:
    """Whether Python or a library looks for it on objects that inherit nothing from them."""
    name, search = found.name, found.search
    lineage = [each for owner in group.classes for each in search.values.ancestors(owner)]

    def has(member: str) -> bool:
        return any(each.functions(member) for each in lineage)

    if name == "keys":
        return has("__getitem__")
    if name not in _OF_STREAMS:
        return name in _HOOKS or _is_dunder(name)
    readers = [f for each in lineage for f in each.functions("read")]
    is_readable = any(
        len(f.passed) == 1 and "classmethod" not in decorator_names(f.node) for f in readers
    )
    is_stream = (
        is_readable
        or has("__getattr__")
        or has("readline")
        or (has("write") and (has("flush") or not readers))
    )
    is_closed = name == "close" and (has("__iter__") or bool(search.holding("closing(")))
    return bool(group.methods) and (is_stream or is_closed)


def _is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _from_bases(found: Found, group: Group, owner: Class) -> str:
    search, name = found.search, found.name
    bases = search.hierarchy.outside_bases(owner)
    answers = {base: has_member(search, base, name) for base in bases}
    for base, has in answers.items():
        if has:
            return f"{owner.name}.{name} overrides that of {base.name.removeprefix('builtins.')}"
    if is_protocol(search, owner):
        owners = (each.owner for each in search.functions_named(name))
        is_alone = group.methods and all(each and is_protocol(search, each) for each in owners)
        if is_alone or search.is_common(name) or name in ("dump", "dumps", "load", "loads"):
            return f"objects from outside the project may implement {owner.name}"
    outer = scope_of(owner.node)
    if owner.name in ("Meta", "Config") and outer.type == "class_definition":
        bases = bases + search.hierarchy.outside_bases(Class(owner.document, outer))
    is_in_body = bool(owner.member(name).bindings)
    for base in (each for each in bases if not is_plain_base(each) and not name.startswith("test")):
        is_dispatched = re.match(_DISPATCHED, name) or (
            re.match(_DISPATCHED_BY_LIBRARIES, name) and not is_standard(base)
        )
        is_idle = is_in_body and group.is_idle and (not is_standard(base))
        if (is_dispatched and group.methods) or is_idle:
            return f"{base.name} may look for the name {name}"
        if answers.get(base, False) is None:
            is_marked = any("override" in decorator_names(each.node) for each in group.functions)
            calls_super = any(e.before.endswith("super().") for e in group.uses) and not any(
                search.values.definer(Instance(c, True), name) for c in group.classes
            )
            if is_marked or calls_super:
                return f"{owner.name}.{name} may override that of {base.name}"
            note = f"could not check whether {base.name} has a {name}: it is not installed"
            found.notes += [note] if is_in_body and note not in found.notes else []
    return ""
