"""Import a name only where it is needed: inside functions, and under `TYPE_CHECKING`."""

import re
from collections import defaultdict

from neovain.messages.wording import a_few
from neovain.references.languages.python.identifiers import (
    enclosing,
    is_in_annotation,
    kind_of,
    parts_of,
)
from neovain.references.languages.python.imports import Import
from neovain.references.languages.python.moves.layout.editor import ImportEditor
from neovain.references.languages.python.moves.layout.specs import Spec, spec_of
from neovain.references.languages.python.moves.reads import uses_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.timing import (
    function_around,
    is_docstring,
    is_evaluated,
    is_for_scripts,
    is_for_types,
    top_statement,
)
from neovain.references.languages.python.moves.unused import Reexports
from neovain.references.languages.python.scopes import global_variable
from neovain.references.occurrences import Occurrence
from neovain.syntax.nodes import Node, text_of

_READ_ANNOTATIONS = ("pydantic", "fastapi", "typer", "msgspec", "sqlalchemy", "get_type_hints")


def can_defer(repair: Repair, item: Import) -> bool:
    """Only an import that the edit wrote may be put off."""
    document, name = item.document, item.bound
    if (document, spec_of(item)) not in repair.written or (document, name) in repair.pinned:
        return False
    if item.statement.parent != document.root or item.name == "*":
        return False
    uses = uses_of(document, name)
    if len(global_variable(document, name).bindings) > 1 or not uses:
        return False
    if not all(is_in_def(each) or _is_for_later(repair, each) for each in uses):
        return False
    return not Reexports(repair, document).is_offered(item)


def defer(repair: Repair, items: list[Import], reason: str) -> None:
    """They are of one file."""
    document = items[0].document
    editor, quoted = repair.editor(document), set()
    places: dict[str, list[str]] = defaultdict(list)
    for item in items:
        editor.remove(item)
        uses = uses_of(document, item.bound)
        bodies = bodies_around(uses)
        where = [import_inside(editor, spec_of(item), uses)] if bodies else []
        rest = [each for each in uses if each.node and _body_around(each.node) not in bodies]
        if rest:
            editor.add_for_types(spec_of(item))
            quoted |= {
                _annotation_of(each.node) for each in rest if each.node and is_evaluated(each)
            }
            where.append("under TYPE_CHECKING")
        places[" and ".join(where)].append(item.bound)
    for node in quoted:
        start, end = document.point(node.start_point), document.point(node.end_point)
        editor.changes.append((start, end, _quoted(document.text(start, end))))
    editor.apply()
    for place, names in places.items():
        repair.note(f"{document.name} imports {a_few(names)} {place}, {reason}")


def import_inside(editor: ImportEditor, spec: Spec, uses: list[Occurrence]) -> str:
    """In each function that holds some of the uses. Say where that is."""
    bodies = bodies_around(uses)
    for body in bodies:
        editor.add_inside(spec, body)
    names = [text_of(each.parent and each.parent.child_by_field_name("name")) for each in bodies]
    return f"inside {a_few([*dict.fromkeys(name or 'its main guard' for name in names)])}"


def bodies_around(uses: list[Occurrence]) -> list[Node]:
    found = (_body_around(each.node) for each in uses if each.node and is_in_def(each))
    return [*dict.fromkeys(filter(None, found))]


def is_in_def(use: Occurrence) -> bool:
    """Whether it is read in a function, or under the main guard, where an import can go first."""
    node = use.node
    body = (
        _body_around(node) if node and is_evaluated(use) and kind_of(node) == "reference" else None
    )
    first = next((each for each in parts_of(body) if not is_docstring(each)), None)
    if not first:
        return False
    row, column = use.document.point(first.start_point)
    return not use.document.lines[row][:column].strip()


def _body_around(node: Node) -> Node | None:
    function = function_around(node)
    if function and function.type != "lambda":
        return function.child_by_field_name("body")
    return top_statement(node).child_by_field_name("consequence") if is_for_scripts(node) else None


def _is_for_later(repair: Repair, use: Occurrence) -> bool:
    """Whether only a type checker needs it, once its annotation is quoted."""
    node = use.node
    if not node or is_for_types(node):
        return True
    if function_around(node):
        return not is_evaluated(use)
    if use.role == "name" and not is_in_annotation(node):
        return False
    if is_evaluated(use) and re.search(r"[#\\]", text_of(_annotation_of(node))):
        return False
    return not _is_inspected(repair, use, node)


def _is_inspected(repair: Repair, use: Occurrence, node: Node) -> bool:
    """Whether a library may evaluate an annotation later, in the module's namespace."""
    owner = enclosing(node, "function_definition", "class_definition")
    if owner and owner.type == "class_definition":
        return any(repair.project.spelling(each, repair.sources) for each in _READ_ANNOTATIONS)
    is_decorated = owner and owner.parent and owner.parent.type == "decorated_definition"
    words = (*_READ_ANNOTATIONS, "singledispatch") if is_decorated else ("get_type_hints",)
    return any(map(use.document.holds, words))


def _annotation_of(node: Node) -> Node:
    found = node
    while (outer := enclosing(found.parent, "type", "block")) and outer.type == "type":
        found = outer
    return found


def _quoted(annotation: str) -> str:
    text = re.sub(r"\s*\n\s*", " ", annotation)
    return repr(text) if '"' in text else f'"{text}"'
