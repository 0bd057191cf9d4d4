"""Import a name of a new parameter or argument, where that cannot make a cycle."""

from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.scopes import bindings, top_binding
from neovain.references.languages.javascript.statements import (
    WHOLE,
    Name,
    exports,
    form_of,
    imported,
    statements,
)
from neovain.syntax.document import Document


def import_for(modules: Modules, home: Document, document: Document, name: str) -> str | None:
    """A name of the project's comes only from a module that the file takes others from."""
    binding = top_binding(home, name)
    if not binding or bindings(document, name):
        return None
    source: str | None = home.path
    item = Name(name, name, is_type=binding.meaning == "type")
    if name in imported(home):
        statement, item = imported(home)[name]
        if not (source := modules.resolve(home.path, statement.specifier)):
            return _statement(document, item, statement.specifier)
    elif name not in exports(home):
        return None
    for each in statements(document):
        if each.source and modules.resolve(document.path, each.specifier) == source:
            return _statement(document, item, each.specifier)
    return None


def _statement(document: Document, item: Name, specifier: str) -> str:
    original, alias = item.original, item.alias
    if form_of(document) == "require":
        pattern = f"{{ {alias} }}" if original == alias else f"{{ {original}: {alias} }}"
        return f'const {alias if original == WHOLE else pattern} = require("{specifier}")'
    listed = f"{{ {alias} }}" if original == alias else f"{{ {original} as {alias} }}"
    clause = {WHOLE: f"* as {alias}", "default": alias}.get(original, listed)
    return f'import {"type " * item.is_type}{clause} from "{specifier}"'
