"""Types that only JSDoc declares. A move may part them from the comments that use them."""

import re
from collections.abc import Callable

from neovain.references.languages.javascript.imports import Imports
from neovain.references.languages.javascript.jsdoc import is_in_type
from neovain.references.languages.javascript.nodes import parts, statement_of
from neovain.references.languages.javascript.scopes import top_binding
from neovain.references.languages.javascript.statements import is_directive, statements
from neovain.references.occurrences import occurrences
from neovain.syntax.document import Document
from neovain.text.lines import LineEdit

_DECLARED = r"@(?:typedef\s*(?:\{(?:(?!@\w|\*/)(?s:.))*\})?|callback)[\s*]*([\w$]+)"
_IMPORTED = r"""@import\s+\{([^}]*)\}[\s*]*from\s+["']([^"']+)"""


def share_typedefs(
    old: Document, here: Imports, there: Imports, respelled: Callable[[str], str]
) -> None:
    """Let the source and the destination each import those that it uses and has not."""
    source, destination = here.document, there.document
    for name in _declared(old):
        has_left = name not in _declared(source)
        if has_left and (_is_used(source, name) or len(here.modules.spelling(name)) > 1):
            _add(source, name, name, here.habits.specifier_for(destination.path), old)
        elif not has_left and _lacks(destination, name):
            _add(destination, name, name, there.habits.specifier_for(source.path), old)
    for name, (original, specifier) in _imported(old).items():
        if _lacks(source, name):
            _add(source, name, original, specifier, old)
        if _lacks(destination, name):
            _add(destination, name, original, respelled(specifier), old)


def _declared(document: Document) -> list[str]:
    return [*dict.fromkeys(re.findall(_DECLARED, "\n".join(document.lines)))]


def _imported(document: Document) -> dict[str, tuple[str, str]]:
    """By name, the name that it is exported under, and its module."""
    return {
        alias or name: (name, specifier)
        for names, specifier in re.findall(_IMPORTED, "\n".join(document.lines))
        for name, alias in re.findall(r"([\w$]+)(?: as ([\w$]+))?", names)
    }


def _is_used(document: Document, name: str) -> bool:
    return any(map(is_in_type, occurrences(document, name)))


def _lacks(document: Document, name: str) -> bool:
    is_known = name in _declared(document) or name in _imported(document)
    return not (is_known or top_binding(document, name)) and _is_used(document, name)


def _add(document: Document, name: str, original: str, specifier: str, old: Document) -> None:
    """`@import` needs TypeScript 5.5, but only it hands on a type's parameters."""
    if old.holds("@import") or old.holds("@template"):
        item = name if name == original else f"{original} as {name}"
        line = f"/** @import {{ {item} }} from '{specifier}' */"
    else:
        line = f"/** @typedef {{import('{specifier}').{original}}} {name} */"
    heads = [statement_of(each.node) for each in statements(document) if each.form != "export"]
    heads += filter(is_directive, parts(document.root)[:2])
    row = max((each.end_point[0] + 1 for each in heads if each), default=0)
    is_parted = row < len(document.lines) and not document.lines[row].strip()
    document.edit([LineEdit(row, row, [*[""] * bool(row), line, *[""] * (not is_parted)])])
