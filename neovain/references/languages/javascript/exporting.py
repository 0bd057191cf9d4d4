"""Make a file export one of its top-level names, or no longer do so."""

from neovain.messages.errors import EditFailed
from neovain.references.languages.javascript.imports import Imports
from neovain.references.languages.javascript.lists import appended, without_item, without_statement
from neovain.references.languages.javascript.nodes import (
    field,
    has_token,
    kind,
    parts,
    start_of,
    statement_of,
)
from neovain.references.languages.javascript.scopes import top_binding
from neovain.references.languages.javascript.statements import (
    WHOLE,
    Export,
    declaration_in,
    exports,
    form_of,
    is_exports_object,
    statements,
)
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node


def exported_as(document: Document, variable: str) -> str | None:
    """Its own name, if that is one of several."""
    names = [each.name for each in exports(document).values() if each.local == variable]
    return variable if variable in names else next(iter(names), None)


def export(imports: Imports, variable: str) -> str:
    """Give the name under which others can import it."""
    document = imports.document
    if name := exported_as(document, variable):
        return name
    passed = (n.alias for each in statements(document) if each.form == "export" for n in each.names)
    if variable in exports(document) or variable in passed:
        message = f"{document.name} exports another {variable} already"
        raise EditFailed("collision", message, "rename one of them first")
    if (form_of(document) or imports.habits.form) == "require":
        _assign(imports, variable)
        return variable
    binding = top_binding(document, variable)
    assert binding
    tops = dict.fromkeys(statement_of(each.node) for each in binding.declarations if each.node)
    starts = [
        start_of(document, _after_decorators(each))
        for each in tops
        if each.type != "export_statement"
    ]
    document.change([(start, start, "export ") for start in starts])
    return variable


def drop_default(document: Document, variable: str) -> None:
    """`export default function f` becomes `export function f`."""
    binding = top_binding(document, variable)
    tops = (
        [statement_of(each.node) for each in binding.declarations if each.node] if binding else []
    )
    words = [child for top in tops for child in top.children if child.type == "default"]
    spans = [(word, word.next_sibling) for word in words]
    document.change((start_of(document, a), start_of(document, b), "") for a, b in spans if b)


def unexport(imports: Imports, export: Export) -> bool:
    """Take out what exports a name that has left the file. Tell whether that could be done."""
    document, statement = imports.document, export.statement
    entry = export.node.parent if kind(export.node.parent) == "pair" else export.node
    if statement.type == "export_statement" and not has_token(statement, "default"):
        imports.remove(True, export.name)
    elif statement.type != "export_statement" and export.name != export.local:
        return False  # such a key is rather part of a value
    elif entry and entry.parent and entry.parent.type == "object" and len(parts(entry.parent)) > 1:
        document.change(without_item(document, entry))
    elif kind(field(parts(statement)[-1], "right")) == "assignment_expression":
        return False
    else:
        document.change(without_statement(document, statement))
    return True


def _after_decorators(statement: Node) -> Node:
    if declaration_in(statement) != statement:
        return statement
    return next(each for each in statement.children if each.type not in ("decorator", "comment"))


def _assign(imports: Imports, variable: str) -> None:
    document, habits = imports.document, imports.habits
    whole = exports(document).get(WHOLE)
    value = field(parts(whole.statement)[0], "right") if whole else None
    if value and value.type == "object" and is_exports_object(value):
        document.change(appended(document, value, variable, habits.padding))
        return
    end = len(document.lines), 0
    if whole and whole.local:  # tsc does not see `module.exports.a` beside `module.exports = B`
        text = f"{whole.local}.{variable} = {variable}"
        if text + habits.semicolon in document.lines:
            return
    elif exports(document):
        is_short = not whole and any(line.startswith("exports.") for line in document.lines)
        text = f"{'exports' if is_short else 'module.exports'}.{variable} = {variable}"
    elif habits.exports_one_by_one:
        text = f"exports.{variable} = {variable}"
    else:
        text = f"module.exports = {{{habits.padding}{variable}{habits.padding}}}"
    gap = "" if document.lines[-1].startswith(("exports.", "module.exports")) else "\n"
    document.change([(end, end, f"{gap}{text}{habits.semicolon}\n")])
