"""The strings by which a file names other files, and how to write one."""

import os
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from neovain.references.languages.javascript.configs import Alias
from neovain.references.languages.javascript.nodes import (
    field,
    kind,
    parent_if,
    parts,
    script_of,
    string_value,
)
from neovain.store.paths import with_slashes
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node, text_of
from neovain.syntax.points import Point, TextEdit

SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts")
"""In the order in which they are tried."""
COMPILED = {
    **dict.fromkeys([".d.ts", ".ts", ".tsx"], ".js"),
    **dict.fromkeys([".d.mts", ".mts"], ".mjs"),
    **dict.fromkeys([".d.cts", ".cts"], ".cjs"),
}
"""The suffix by which a typed file may be imported too."""

_QUOTED = re.compile(r"""(["'`])(?=((?:(?!\1)[^\\\n]){1,300})\1)""")
_BEFORE_IN_COMMENT = r"(?:\b(?:import|require)\(|@import\b.*\bfrom |<reference path=)$"
_LOADERS = r"(?:.*\.)?(?:\w*(?:[mM]ock|quire|import|wire)\w*)(?:\.resolve|\.meta\.resolve)?"


class Specifier(NamedTuple):
    """What stands between the quotes."""

    text: str
    start: Point
    node: Node
    """The string, or the comment that holds it."""
    use: Literal["import", "comment", "mock", "url", "other"]
    """A `mock` is any call that takes a module's name, other than `require` and `import`."""

    def replaced(self, text: str) -> TextEdit:
        return self.start, (self.start[0], self.start[1] + len(self.text)), text


@per_text
def specifiers(document: Document) -> list[Specifier]:
    """Also the other strings that start as a relative path does."""
    script, found = script_of(document), []
    for row, line in enumerate(script.lines):
        for quoted in _QUOTED.finditer(line) if "'" in line or '"' in line or "`" in line else ():
            start, text = quoted.end(), quoted[2]
            point = row, len(line[: start - 1].encode(errors="replace"))
            node = script.root.named_descendant_for_point_range(point, (row, point[1] + 1))
            if node and node.type == "comment":
                if re.search(_BEFORE_IN_COMMENT, line[: start - 1]):
                    found.append(Specifier(text, (row, start), node, "comment"))
            elif (
                node
                and node.start_point == point
                and (each := _specifier(node, text, (row, start)))
            ):
                found.append(each)
    return found


def _specifier(string: Node, text: str, start: Point) -> Specifier | None:
    if string.type not in ("string", "template_string"):
        return None
    call = string.parent and string.parent.parent
    is_first = kind(string.parent) == "arguments" and parts(string.parent)[0] == string
    callee = text_of(field(call, "function") or field(call, "constructor")) if is_first else ""
    if string_value(string) is None:
        callee = ""
    if parent_if(string, "import_statement export_statement import_require_clause", "source"):
        return Specifier(text, start, string, "import")
    if callee in ("require", "import"):
        return Specifier(text, start, string, "import")
    if parent_if(string, "module", "name") or re.fullmatch(_LOADERS, callee):
        return Specifier(text, start, string, "mock")
    if callee == "URL" and "import.meta.url" in text_of(string.parent):
        return Specifier(text, start, string, "url")
    return Specifier(text, start, string, "other") if is_relative(text) else None


def is_relative(specifier: str) -> bool:
    return specifier.partition("/")[0] in (".", "..")


def split_suffix(path: str) -> tuple[str, str]:
    """`.d.ts` counts as one suffix."""
    found = re.search(r"\.d\.[cm]?ts$", path)
    return (path[: found.start()], found[0]) if found else os.path.splitext(path)


def declarations_beside(path: str) -> str:
    """The file that may give the types of a JavaScript file."""
    return re.sub(r"\.([cm]?)jsx?$", r".d.\1ts", path) if re.search(r"jsx?$", path) else ""


def relative(importer: str, path: str) -> str:
    name = with_slashes(os.path.relpath(path, os.path.dirname(importer)))
    return name if is_relative(name) else f"./{name}"


def through(aliases: list[Alias], path: str) -> Iterator[str]:
    """The specifiers that stand for a path."""
    for alias in aliases:
        if (star := matched(alias.path, path)) is not None:
            yield alias.specifier.replace("*", with_slashes(star))


def matched(pattern: str, text: str) -> str | None:
    """What the pattern's star stands for; nothing if it has none. None if it does not match."""
    head, star, tail = pattern.partition("*")
    if not star:
        return "" if pattern == text else None
    fits = text.startswith(head) and text[len(head) :].endswith(tail)
    return text[len(head) : len(text) - len(tail)] if fits else None


def package_name(specifier: str) -> str:
    return "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])
