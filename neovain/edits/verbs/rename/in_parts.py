"""Rename a variable of a component or a notebook, which no resolver follows."""

import re

from neovain.messages.errors import EditFailed
from neovain.references.occurrences import Occurrence, occurrences
from neovain.references.uses import listed
from neovain.syntax.document import Document
from neovain.syntax.parts import part_at, parts_of

_IN_EXPRESSION = r"""(?:\{[^{}]*|(?:[:@#]|\bv-|\bon)[\w:.-]*="[^"]*)(?<![.'`-])$"""


def occurrences_in(
    document: Document, old: str, new: str, rows: set[int] | None
) -> list[Occurrence]:
    """With their roles in the code. Raises EditFailed if one may be another thing's."""
    parts = [part for part in parts_of(document) if part.language]
    inside = [use for part in parts for use in occurrences(part, old, rows)]
    inside = [use._replace(role="text") if _is_prose(use) else use for use in inside]
    outside = [use for use in occurrences(document, old, rows) if not _is_in_part(use)]
    names = [use for use in inside if use.role == "name"]
    if not names:
        return inside + outside
    used = [use for use in outside if re.search(_IN_EXPRESSION, use.before)]
    used = [use for use in used if not re.match(r"\s*:(?!:)", use.after) or "?" in use.before]
    unsure = [use for use in names if not _is_own_variable(use)]
    unsure += [use for use in outside if use not in used]
    if unsure:
        message = f"cannot tell whether every {old} in {document.name} is one thing"
        hint = f"`:Rename! {old} {new}` changes every such word, and :Replace only some"
        raise EditFailed("unsure", message, *listed(unsure), hint)
    taken = (use for part in parts for use in occurrences(part, new, rows) if use.role == "name")
    if clash := [use for use in taken if not use.before.endswith(".")]:
        raise EditFailed("collision", f"{new} is in use", *listed(clash), "pick another name")
    return inside + [use._replace(role="name") for use in used]


def _is_prose(use: Occurrence) -> bool:
    return bool(use.document.language and use.document.language.is_prose)


def _is_in_part(use: Occurrence) -> bool:
    part = part_at(use.document, use.row)
    return part is not use.document and bool(part.language)


def _is_own_variable(use: Occurrence) -> bool:
    """Not a member, a key or a keyword argument, nor a name that another file knows."""
    node = use.node
    if not (node and node.parent and node.type == "identifier") or use.before.endswith("."):
        return False
    assert use.document.language
    is_keyword = node.parent.type in use.document.language.keyword_assignments
    is_exported = re.match(r"\s*export (?:\w+ )*$", use.before)
    around = f"{node.parent.type} {(node.parent.parent or node).type}"
    is_shared = is_exported or re.search("import|export_spec", around)
    return not (is_shared or (is_keyword and not node.prev_sibling))
