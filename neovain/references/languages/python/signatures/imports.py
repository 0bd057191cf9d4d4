"""Import a name of a new parameter or argument, where that cannot make a cycle."""

from neovain.references.languages.python.identifiers import binds, enclosing, identifiers
from neovain.references.languages.python.imports import Import, import_at, imports, star_imports
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.origins import Origins
from neovain.references.languages.python.scopes import global_variable
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of


def import_for(origins: Origins, home: Document, document: Document, name: str) -> str | None:
    """A name of the project's comes only from a module that the file takes others from."""
    bindings = [each.node for each in global_variable(home, name).bindings if each.node]
    is_bound = star_imports(document) or any(map(binds, identifiers(document, name)))
    if is_bound or len(bindings) != 1 or enclosing(bindings[0], "block"):
        return None
    item = import_at(home, bindings[0])
    source = origins.source_of(item) if item else module_of(home.path)
    if item and not source:
        return None if item.level else _statement(item, text_of(item.node))
    for each in imports(document):
        is_at_top = each.statement.parent == document.root
        if each.name and is_at_top and origins.source_of(each) == source:
            return (
                _statement(each, text_of(item.node) if item else name)
                if not item or item.name
                else None
            )
    return None


def _statement(like: Import, names: str) -> str:
    return (
        f"from {'.' * like.level}{like.module} import {names}" if like.name else f"import {names}"
    )
