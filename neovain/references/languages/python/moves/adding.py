"""Add the import that a caller has spelled out."""

from neovain.messages.errors import EditFailed
from neovain.references.languages.python.identifiers import IMPORT_STATEMENTS, parts_of
from neovain.references.languages.python.imports import Import, imports
from neovain.references.languages.python.moves.layout.specs import Spec, spec_of
from neovain.references.languages.python.moves.reads import uses_of
from neovain.references.languages.python.moves.repair import Repair, with_text
from neovain.references.languages.python.moves.timing import is_at_load, is_for_types
from neovain.references.languages.python.moves.unused import bindings_of, drop_unused
from neovain.references.languages.python.scopes import global_variable, scope_of
from neovain.references.uses import listed
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of


def add_import(repair: Repair, document: Document, statement: str) -> bool:
    """Tell whether the file lacked any of its names. One under `TYPE_CHECKING` moves out."""
    typed = with_text(document, [statement])
    nodes = parts_of(typed.root)
    if typed.root.has_error or not nodes or any(e.type not in IMPORT_STATEMENTS for e in nodes):
        hint = "write `import a.b`, `import a as b` or `from a import b, c`"
        raise EditFailed("bad_step", "that is no import statement", hint)
    comment = "".join(f"  {text_of(e)}" for e in typed.root.children if e.type == "comment")
    editor, is_new, freed = repair.editor(document), False, False
    for item in imports(typed):
        same = [each for each in imports(document) if _is_same(repair, each, item)]
        same = [each for each in same if scope_of(each.node) == document.root]
        if any(not is_for_types(each.node) for each in same):
            continue
        _check_free(document, spec_of(item), same)
        for each in same:
            editor.remove(each)
            freed = True
        rows = [each.row for each in uses_of(document, item.bound) if is_at_load(each)]
        editor.add(spec_of(item), min(rows, default=None), comment)
        is_new = True
    editor.apply()
    drop_unused(repair, document, ["TYPE_CHECKING"] if freed else [])
    return is_new


def _is_same(repair: Repair, one: Import, other: Import) -> bool:
    if (one.name, one.bound, bool(one.alias or one.name)) != (
        other.name,
        other.bound,
        bool(other.alias or other.name),
    ):
        return False
    if (one.level, one.module) == (other.level, other.module):
        return True
    found = repair.origins.of_import(one) if one.name not in ("", "*") else []
    return bool(found) and found == repair.origins.of_import(other)


def _check_free(document: Document, spec: Spec, same: list[Import]) -> None:
    variable = global_variable(document, spec.bound)
    if not spec.name and not spec.alias:
        same = [each for each in bindings_of(variable) if not each.name and not each.alias]
    if spec.name != "*" and len(variable.bindings) > len(same):
        message = f"{spec.bound} means something else in {document.name}"
        other = spec._replace(alias=f"{spec.bound}_")
        raise EditFailed(
            "collision", message, *listed(variable.bindings), f"give it an alias: `:Import {other}`"
        )
