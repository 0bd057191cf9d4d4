"""Reasons to think that a thing is reached by a name which no code spells."""

import os
import re

from neovain.references.languages.python.definitions import (
    Class,
    Instance,
    decorator_names,
    method_around,
)
from neovain.references.languages.python.identifiers import enclosing, is_within
from neovain.references.languages.python.origins import Outside
from neovain.references.languages.python.scopes import scope_of
from neovain.references.languages.python.strings import computed_names, reflected_on
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.groups import Group
from neovain.references.languages.python.uses.library import has_member, is_plain_base, is_standard
from neovain.references.languages.python.uses.search import Search
from neovain.references.languages.python.uses.vocabulary import CALLED_BY_NAME
from neovain.references.occurrences import Occurrence
from neovain.references.uses import place
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

_DISPATCHED = r"(visit|depart|do|help|complete|http_error)_"
_DISPATCHED_BY_LIBRARIES = r"(leave|clean|validate|resolve|on|action|watch)_"
_REFLECTION = ("getattr", "hasattr", "globals()", "__dict__", "dir(", "vars(", "getmembers")
_SETTINGS = ("conf.py", "settings.py", "urls.py", "wsgi.py", "asgi.py")


def outside_callers(found: Found, group: Group) -> list[str]:
    search, name = found.search, found.name
    if reason := _is_special(name):
        return [reason]
    for owner in group.classes:
        if owner.definitions(name) and (reason := _from_bases(found, group, owner)):
            return [reason]
    if where := assembled(search, name, group.classes):
        return [f"its name may be put together at {place(where)}"]
    lineage = {each for owner in group.classes for each in search.hierarchy.relatives(owner)}
    is_in_body = any(owner.member(name).bindings for owner in group.classes)
    if is_in_body and (group.is_idle or (group.methods and name[0].isupper())):
        for owner in lineage:
            if node := next(iter(computed_on_self(search, owner)), None):
                return [f"{owner.document.name}:{node.start_point.row + 1} may look it up by name"]
    return []


def module_callers(found: Found, definition: Occurrence) -> list[str]:
    """The same for a name at the top of a module."""
    name, parent = found.name, definition.node and definition.node.parent
    if (
        reason := _is_special(name)
        if name.startswith(
            ("__", "setup_", "teardown_", "setUp", "tearDown", "load_tests", "pytest")
        )
        else ""
    ):
        return [reason]
    if name.startswith("pytest_") or os.path.basename(definition.document.path) in _SETTINGS:
        return (
            [f"a framework may look for {name} in {definition.document.name}"]
            if len(found.sure) == 1 or name.startswith("pytest_")
            else []
        )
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


def computed_on_self(search: Search, owner: Class) -> list[Node]:
    """Where a class looks up its own attributes by computed names."""
    document = owner.document
    inside = (each for each in computed_names(document) if is_within(each, owner.node))
    return [
        e
        for e in inside
        if text_of(reflected_on(e)) in ("self", "cls", "type(self)", "self.__class__")
        and not _is_hook(document, e)
    ]


def assembled(
    search: Search, name: str, classes: list[Class], home: Document | None = None
) -> Occurrence | None:
    """A string such as `"visit_" + kind`, from which a member's or a global's name may be made."""
    cuts = [each.start() for each in re.finditer(r"(?<=_)(?=[^_])|(?<=[a-z])(?=[A-Z])", name)]
    ends = [each.start() for each in re.finditer(r"(?<=[^_])_|(?<=[a-z])(?=[A-Z])", name)]
    if spliced := _spliced(search, name, ends):
        return spliced
    patterns = {name[:cut]: rf"""["']{name[:cut]}(?:["']\s*\+|%s|\{{)""" for cut in cuts}
    for prefix in [each for each in patterns if re.search(r"[^_]{2}_$", each)]:
        patterns[prefix] += rf"""|["']{prefix}["']"""  # for `startswith`, or kept in a constant
    patterns |= {
        name[end:]: rf"""(?:\+\s*["']|%s|\}}|endswith\(["']){name[end:]}["']""" for end in ends
    }
    documents = (
        dict.fromkeys(each for word in _REFLECTION for each in search.holding(word))
        if patterns
        else {}
    )
    for piece, pattern in patterns.items():
        for document in documents:
            for row in document.rows_with(piece):
                match = re.search(pattern, document.lines[row])
                if match and _may_reach(search, document, (row, match.start()), classes, home):
                    return Occurrence(document, row, match.start(), piece, "text")
    return None


def _spliced(search: Search, name: str, ends: list[int]) -> Occurrence | None:
    """As in `f"load_page{suffix('_async')}"`, which generated code may call."""
    for end in [*ends[1:], len(name)] if ends else ():
        piece, rest = name[:end], name[end:] and f""".*["']{name[end:]}["']"""
        for document in search.holding(piece + "{"):
            for row in document.rows_with(piece + "{"):
                if match := re.search(rf"""f["'](?:.*\.)?{piece}\{{{rest}""", document.lines[row]):
                    return Occurrence(document, row, match.start(), piece, "text")
    return None


def _may_reach(
    search: Search,
    document: Document,
    point: tuple[int, int],
    classes: list[Class],
    home: Document | None,
) -> bool:
    node = document.root.descendant_for_point_range(point, point)
    if not node or node.type == "comment":
        return False
    scope = enclosing(node, "function_definition") or scope_of(node)
    is_constant = scope.type != "function_definition"
    text = text_of(scope)
    owners = [
        search.exact.of(document, reflected_on(each))
        for each in computed_names(document)
        if is_within(each, scope)
    ]
    for value in (value for values in owners for value in values):
        owner = value.of if isinstance(value, Instance) else value
        if isinstance(owner, Class):
            if any(search.hierarchy.are_related(owner, each) for each in classes):
                return True
        elif not isinstance(owner, Outside) and not (is_constant and scope.type == "module"):
            return bool(classes) or owner is not None or "module" in text
    if home:
        return document is home and (
            "globals()" in text or "vars()" in text or "sys.modules" in text
        )
    if (
        re.search(r"\b(dir|vars|getmembers)\(|__dict__|(attrs|namespace|dct|ns)\.items", text)
        and not is_constant
    ):
        return True
    method = method_around(document, node)
    owner = (
        method.owner
        if method
        else Class(document, scope)
        if scope.type == "class_definition"
        else None
    )
    is_related = owner and any(search.hierarchy.are_related(owner, each) for each in classes)
    return bool(
        is_related
        and owner
        and any(computed_on_self(search, each) for each in search.hierarchy.relatives(owner))
    )


def _is_hook(document: Document, node: Node) -> bool:
    """Such a method gets only names that some code has spelled."""
    method = method_around(document, node)
    return bool(method and method.name in ("__getattr__", "__setattr__", "__getattribute__"))


def _is_special(name: str) -> str:
    is_special = name in CALLED_BY_NAME or (name.startswith("__") and name.endswith("__"))
    return f"Python or a library may look for the name {name}" if is_special else ""


def _from_bases(found: Found, group: Group, owner: Class) -> str:
    search, name = found.search, found.name
    bases = search.hierarchy.outside_bases(owner)
    answers = {base: has_member(search, base, name) for base in bases}
    for base, has in answers.items():
        if has:
            return f"{owner.name}.{name} overrides that of {base.name.removeprefix('builtins.')}"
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
