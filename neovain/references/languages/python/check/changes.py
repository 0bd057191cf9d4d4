"""What the changed rows of a file declared before an edit, and declare after it."""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from neovain.references.findings import FileEdit
from neovain.references.languages.python.identifiers import binds, parts_of
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

Path = tuple[str, ...]

_PARTS = ("name", "parameters", "body")
_STORED = r"\b(?:self|cls)\.(\w+)\b(?=(?:\s*,[\w.,\s]*|\s*:[^=]*)?\s*=(?!=))"
_IMPORT_ROW = r"\s*(?:(?:from|import)\s|[\w\s,]+\)?\s*(?:#|$))"


class Parameter(NamedTuple):
    """As much of one as matters to a call."""

    name: str
    is_optional: bool


class Declared:
    """The declarations on some rows of a document."""

    def __init__(self, document: Document | None, rows: Iterable[int]) -> None:
        self.names: set[str] = set()
        """Those of the module."""
        self.members: set[str] = set()
        self.signatures: dict[Path, list[Parameter]] = {}
        self.fields: defaultdict[Path, list[Parameter]] = defaultdict(list)
        """The annotated members of each class, as a dataclass takes those."""
        self._rows = sorted(set(rows))
        if document and self._rows:
            text = "\n".join(document.lines[row] for row in self._rows)
            self.members.update(re.findall(_STORED, text))
            self._walk(document.root)

    def _walk(self, root: Node) -> None:
        pending: list[tuple[Node, Path, set[str]]] = [(root, (), self.names)]
        while pending:
            node, owner, bound = pending.pop()
            if node.type in ("function_definition", "class_definition"):
                name, parameters, body = map(node.child_by_field_name, _PARTS)
                path = *owner, text_of(name)
                if name and self._touch(name, parameters or name):
                    bound.add(path[-1])
                    if parameters:
                        self.signatures[path] = [*map(_parameter, parts_of(parameters))]
                # No other file can name a local.
                pending += [(body, path, set() if parameters else self.members)] if body else []
            elif node.type == "identifier" and binds(node):
                bound.add(text_of(node))
                if (
                    bound is self.members
                    and node.parent
                    and node.parent.child_by_field_name("type")
                ):
                    has_default = bool(node.parent.child_by_field_name("right"))
                    self.fields[owner].append(Parameter(text_of(node), has_default))
            elif node.type not in ("lambda", "call", "string", "dictionary"):
                inner = [each for each in node.named_children if self._touch(each, each)]
                pending += [(each, owner, bound) for each in reversed(inner)]

    def _touch(self, first: Node, last: Node) -> bool:
        at = bisect_left(self._rows, first.start_point[0])
        return at < len(self._rows) and self._rows[at] <= last.end_point[0]


class Change:
    """What the edit of one file may have broken in others."""

    def __init__(self, edit: FileEdit) -> None:
        self.edit = edit
        old, new = edit.old, edit.new
        self.is_gone = bool(old and not (new and new.path == old.path))
        """It was removed or renamed, so that an import of it finds nothing."""
        # With the row above each change, since a parameter that is only added has no old row.
        was = Declared(old, _with_row_above(region[:2] for region in edit.regions))
        lines = new.lines if new else []
        may_add_field = old and any(re.match(r"\s+\w+\s*: *\S", lines[r]) for r in edit.new_rows())
        rows = _with_row_above(region[2:] for region in edit.regions)
        now = Declared(
            new, rows if was.names or was.members or was.signatures or may_add_field else []
        )
        self.lost_names = {_own_name(old)} if old and self.is_gone else was.names - now.names
        self.lost_members = was.members - now.members
        self.changed_signatures = _changed(was.signatures, now.signatures)
        self.changed_signatures |= {
            path
            for path in {*was.fields, *now.fields}
            if all(each and each.holds(f"class {path[-1]}") for each in (old, new))
            and not _takes_old_calls(was.fields[path], now.fields[path])
        }
        rows = range(len(lines)) if self.is_gone else edit.new_rows()
        self.new_imports = {row for row in rows if lines[row] and re.match(_IMPORT_ROW, lines[row])}
        """Rows that may hold an import, or an item of one."""


def _with_row_above(spans: Iterable[tuple[int, int]]) -> Iterable[int]:
    return (row for start, stop in spans for row in range(max(start - 1, 0), stop))


def _own_name(document: Document) -> str:
    folder, name = os.path.split(os.path.splitext(document.path)[0])
    return os.path.basename(folder) if name == "__init__" else name


def _parameter(node: Node) -> Parameter:
    name = re.match(r"[*/]*\w*", text_of(node))
    assert name
    return Parameter(name[0], "default" in node.type or name[0].startswith(("*", "/")))


def _changed(old: dict[Path, list[Parameter]], new: dict[Path, list[Parameter]]) -> set[Path]:
    """A function with a new name may be any of its siblings that are gone."""
    gone: defaultdict[Path, set[tuple[Parameter, ...]]] = defaultdict(set)
    for path in old.keys() - new.keys():
        gone[path[:-1]].add(tuple(old[path]))
    changed = set()
    for path, parameters in new.items():
        earlier = [old[path]] if path in old else gone[path[:-1]]
        if earlier and not any(_takes_old_calls(each, parameters) for each in earlier):
            changed.add(path)
    return changed


def _takes_old_calls(old: Sequence[Parameter], new: list[Parameter]) -> bool:
    if len(new) < len(old) or not all(each.is_optional for each in new[len(old) :]):
        return False
    pairs = zip(old, new, strict=False)
    return all(a.name == b.name and a.is_optional <= b.is_optional for a, b in pairs)
