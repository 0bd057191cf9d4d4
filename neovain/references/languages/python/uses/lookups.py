"""Code that looks attributes up by names which it works out at run time."""

import re
from collections.abc import Collection, Iterator

from neovain.references.languages.python.definitions import Class, Instance, method_around
from neovain.references.languages.python.identifiers import binder_of, enclosing, is_within
from neovain.references.languages.python.origins import Outside
from neovain.references.languages.python.scopes import scope_of, variable_of
from neovain.references.languages.python.strings import computed_names, reflected_on, string_of
from neovain.references.languages.python.uses.search import Search
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

_REFLECTION = ("getattr", "hasattr", "globals()", "__dict__", "dir(", "vars(", "getmembers")
_BEFORE_WORD = r"(?<=[^_])_|(?<=[a-z])(?=[A-Z])"
_LISTS_NAMES = r"\b(dir|vars|getmembers)\(|__dict__|(attrs|namespace|dct|ns)\.items"


def open_lookups(search: Search, document: Document, lineage: Collection[Class]) -> list[Node]:
    """Those that may get any name at all, on an object that may be of some classes."""
    found = []
    for name in computed_names(document):
        values = search.exact.of(document, reflected_on(name))
        owners = [each.of if isinstance(each, Instance) else each for each in values]
        if any(each is None or each in lineage for each in owners) and _is_open(document, name):
            found.append(name)
    return found


def lookups_on_self(search: Search, owner: Class) -> list[Node]:
    inside = (e for e in open_lookups(search, owner.document, [owner]) if is_within(e, owner.node))
    return [each for each in inside if _is_self(reflected_on(each))]


def assembled(
    search: Search, name: str, classes: list[Class], home: Document | None = None
) -> Occurrence | None:
    """A string such as `"visit_" + kind`, from which a member's or a global's name may be made."""
    if spliced := _spliced(search, name):
        return spliced
    for piece, pattern in _pieces(name):
        marks = (
            {piece + e for e in ("'", '"', "%", "{")}
            if name.startswith(piece)
            else {piece + "'", piece + '"'}
        )
        for path in sorted({path for mark in marks for path in search.code.paths_with(mark)}):
            text = search.code.by_path[path]
            is_reflective = any(word in text for word in _REFLECTION)
            for match in re.finditer(pattern, text) if is_reflective else ():
                where = _occurrence_at(search, path, match.end() - 1, piece)
                if (
                    where
                    and where.node
                    and _may_reach(search, where.document, where.node, classes, home)
                ):
                    return where
    return None


def _occurrence_at(search: Search, path: str, offset: int, word: str) -> Occurrence | None:
    """None in a comment or a docstring."""
    document, text = search.project.document(path), search.code.by_path[path]
    before = text[text.rindex("\n", 0, offset) + 1 : offset]
    point = text.count("\n", 0, offset) - 1, len(before.encode(errors="replace"))
    node = document.root.descendant_for_point_range(point, point) if document else None
    found = document and Occurrence(document, point[0], len(before), word, "text", node)
    return found if found and string_of(found) else None


def _spliced(search: Search, name: str) -> Occurrence | None:
    """As in `f"load_page{suffix('_async')}"`, which generated code may call."""
    ends = [each.start() for each in re.finditer(_BEFORE_WORD, name)]
    for end in [*ends[1:], len(name)] if ends else ():
        piece, rest = name[:end], name[end:] and f""".*["']{name[end:]}["']"""
        for document in search.holding(piece + "{"):
            for row in document.rows_with(piece + "{"):
                if match := re.search(rf"""f["'](?:.*\.)?{piece}\{{{rest}""", document.lines[row]):
                    return Occurrence(document, row, match.start(), piece, "text")
    return None


def _pieces(name: str) -> Iterator[tuple[str, str]]:
    """Each start and end of a name, with a regex for a string that is about to be completed."""
    for cut in re.finditer(r"(?<=_)(?=[^_])|(?<=[a-z])(?=[A-Z])", name):
        start = name[: cut.start()]
        # A longer one may also be given to `startswith`, or kept in a constant.
        closed = "" if re.search(r"[^_]{2}_$", start) else r"\s*\+"
        yield start, rf"""["']{start}(?:["']{closed}|%s|\{{)"""
    for cut in re.finditer(_BEFORE_WORD, name):
        end = name[cut.start() :]
        yield end, rf"""(?:\+\s*["']|%s|\}}|endswith\(["']){end}["']"""


def _is_self(node: Node | None) -> bool:
    return text_of(node) in ("self", "cls", "type(self)", "self.__class__")


def _is_open(document: Document, name: Node) -> bool:
    """Not one that is put together, listed in place, or handed to the likes of `__getattr__`."""
    method = method_around(document, name)
    if method and method.name in ("__getattr__", "__setattr__", "__getattribute__"):
        return False
    sources = [name]
    if name.type == "identifier":
        binders = (
            binder_of(each.node) for each in variable_of(document, name).bindings if each.node
        )
        sources = [(each and each.child_by_field_name("right")) or name for each in binders]
    closed = r"""^[(\[{]?\s*f?["']|\+ *["']|\bdir\(|__slots__|__dict__"""
    return not all(re.search(closed, text_of(each)) for each in sources)


def _may_reach(
    search: Search, document: Document, node: Node, classes: list[Class], home: Document | None
) -> bool:
    scope = enclosing(node, "function_definition") or scope_of(node)
    text, related = text_of(scope), search.hierarchy.are_related
    names = [each for each in computed_names(document) if is_within(each, scope)]
    for value in (v for each in names for v in search.exact.of(document, reflected_on(each))):
        owner = value.of if isinstance(value, Instance) else value
        if isinstance(owner, Class):
            if any(related(owner, each) for each in classes):
                return True
        elif not isinstance(owner, Outside) and scope.type != "module":
            return bool(classes) or owner is not None or "module" in text
    if home:
        return document is home and bool(re.search(r"globals\(\)|vars\(\)|sys\.modules", text))
    if scope.type == "function_definition" and re.search(_LISTS_NAMES, text):
        return True
    around = enclosing(node, "class_definition")
    if not (around and any(related(Class(document, around), each) for each in classes)):
        return False
    relatives = search.hierarchy.relatives(Class(document, around))
    return any(
        _is_self(reflected_on(e)) and is_within(e, c.node)
        for c in relatives
        for e in computed_names(c.document)
    )
