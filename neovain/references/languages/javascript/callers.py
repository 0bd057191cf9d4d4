"""Code that may use a member by its name, without an occurrence that shows it."""

import os
import re

from neovain.references.languages.javascript.known import (
    CALLED_BY_NAME,
)
from neovain.references.languages.javascript.linked_uses import LinkedUses
from neovain.references.languages.javascript.nodes import (
    has_token,
)
from neovain.references.languages.javascript.scopes import (
    top_binding,
)
from neovain.references.languages.javascript.shapes import (
    Shape,
    interfaces_of,
    list_of,
)


def doubt_callers(found: LinkedUses, shapes: list[Shape]) -> None:
    _doubt_interfaces(found)
    _doubt_computed(found)
    if found.name in CALLED_BY_NAME and any(each.kind != "enum_body" for each in shapes):
        found.doubt(f"the runtime may use {found.name} by that name")
    members = [each.node.parent for each in found.definitions if each.node and each.node.parent]
    overrides = all(has_token(each, "override_modifier") for each in members)
    is_unused = len(found.sure) == len(found.definitions)
    for base in (name for each in shapes for name in each.unknown_bases):
        if (overrides or is_unused) and not _is_global(found, base):
            found.doubt(f"it may override a member of {base}")


def _doubt_computed(found: LinkedUses) -> None:
    """As in `this["visit" + kind]`."""
    for boundary in re.finditer(r"(?<=[a-z])(?=[A-Z])|(?<=[a-z]_)", found.name):
        prefix = found.name[: boundary.start()]
        pattern = rf"""[`"']{re.escape(prefix)}(?:\$\{{|["'] *\+)"""
        documents = [
            d for end in ("${", '"', "'") for d in found.links.modules.spelling(prefix + end)
        ]
        for document in documents:
            for row in document.rows_with(prefix):
                if re.search(pattern, document.lines[row]):
                    found.doubt(f"{document.name}:{row + 1} may put its name together")
                    return


def _doubt_interfaces(found: LinkedUses) -> None:
    """Those of a package that is not installed."""
    modules = found.links.modules
    for each in found.definitions:
        body = list_of(each.node) if each.node else None
        is_hidden = re.search(r"\b(?:private|protected|static)\b", each.before)
        for name in interfaces_of(body) if body and not is_hidden else ():
            origin = modules.origin(each.document, name.partition(".")[0]).path
            if not (os.path.isabs(origin) or modules.is_installed(each.document.path, origin)):
                found.doubt(f"it may implement a member of {name}")


def _is_global(found: LinkedUses, name: str) -> bool:
    root = re.split(r"\W", name)[0]
    return not any(top_binding(each.document, root) for each in found.definitions)
