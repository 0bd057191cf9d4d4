"""Add imports to a file and take them out, in that file's habits."""

import re
from collections.abc import Collection

from neovain.messages.errors import EditFailed
from neovain.references.languages.javascript.habits import Habits
from neovain.references.languages.javascript.jsdoc import is_in_type
from neovain.references.languages.javascript.lists import appended, without_item, without_statement
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.nodes import (
    COMPONENTS,
    ancestors,
    end_of,
    kind,
    parts,
    script_of,
    start_of,
    statement_of,
)
from neovain.references.languages.javascript.scopes import top_binding, uses_of
from neovain.references.languages.javascript.specifiers import is_relative
from neovain.references.languages.javascript.statements import (
    WHOLE,
    Form,
    Name,
    Statement,
    imported,
    is_directive,
    statements,
)
from neovain.references.occurrences import occurrences
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of
from neovain.syntax.positions import comments_above
from neovain.text.lines import indent_of

JSX_FACTORIES = ("React", "h")
"""Tags use these without spelling them."""


class Imports:
    """Those of one file. Each change is made at once."""

    def __init__(self, modules: Modules, document: Document, *models: Document) -> None:
        self.modules, self.document = modules, document
        self.habits = Habits(modules, document, *models)

    def add(self, form: Form, specifier: str, name: Name, beside: str = "") -> None:
        """It joins a statement for its module, else follows that for the specifier `beside`."""
        document, habits = self.document, self.habits
        same = [each for each in self.of_module(specifier) if each.form == form]
        if name.original not in (WHOLE, "default") or form == "export":
            for each in same if name.original != WHOLE and not habits.has_one_name_each else ():
                if text := self._as_item(each, name):
                    assert each.braces
                    document.change(appended(document, each.braces, text, habits.padding))
                    return
                if form == "import" and self._join_default(each, name):
                    return
        self.insert(form, specifier, self.written(form, specifier, name), beside)

    def of_module(self, specifier: str) -> list[Statement]:
        target = self._target(specifier)
        own = statements(self.document)
        return [each for each in own if each.source and self._target(each.specifier) == target]

    def written(self, form: Form, specifier: str, name: Name | None) -> str:
        habits = self.habits
        source, padding = habits.quote + specifier + habits.quote, habits.padding
        if not name:
            return (
                f"require({source})" if form == "require" else f"import {source}"
            ) + habits.semicolon
        names = f"{{{padding}{_item(form, name)}{padding}}}"
        if form == "require":
            names = name.alias if name.original == WHOLE else names
            return f"const {names} = require({source}){habits.semicolon}"
        if kind(name.node) == "import_require_clause":
            return f"import {name.alias} = require({source}){habits.semicolon}"
        if name.original == WHOLE:
            names = f"* as {name.alias}" if name.alias else "*"
        elif name.original == "default" and form == "import":
            names = name.alias
        attributes = _attributes(name)
        return f"{form} {'type ' * name.is_type}{names} from {source}{attributes}{habits.semicolon}"

    def insert(self, form: Form, specifier: str, text: str, beside: str = "") -> None:
        """Packages go with packages, before the project's own files."""
        document = self.document
        own = [
            s
            for s in statements(document)
            if s.source and (s.form == "export") == (form == "export")
        ]
        if form != "export":
            own = _leading(document, own)
        is_own = self._is_own(specifier)
        group = [each for each in own if each.specifier == (beside or specifier)]
        group = group or [each for each in own if self._is_own(each.specifier) == is_own]
        if not own:
            self._insert_first(form, text)
            return
        above = (group or own)[-1].node if group or is_own else None
        node = statement_of(above or own[0].node)
        row = end_of(document, node)[0] + 1 if above else start_of(document, node)[0]
        indent = indent_of(document.lines[start_of(document, node)[0]])
        end = end_of(document, node)
        if above and not re.fullmatch(r"\s*(?://.*|/\*.*\*/)?", document.lines[end[0]][end[1] :]):
            document.change([(end, end, f"\n{indent}{text}")])
        else:
            document.change([((row, 0), (row, 0), f"{indent}{text}\n")])

    def remove(self, is_export: bool, alias: str, specifier: str | None = None) -> None:
        """Take out the name, and its statement if that has no other."""
        document = self.document
        own = (each for each in statements(document) if (each.form == "export") == is_export)
        own = (each for each in own if specifier in (None, each.specifier))
        statement, name = next((s, n) for s in own for n in s.names if n.alias == alias)
        assert name.node
        if len(statement.names) == 1:
            document.change(without_statement(document, statement.node))
        else:
            is_last = name.node.parent == statement.braces and len(parts(statement.braces)) == 1
            node = statement.braces if is_last and statement.braces else name.node
            document.change(without_item(document, node))

    def drop_unused(self, candidates: Collection[str]) -> None:
        for alias in [each for each in imported(self.document) if each in candidates]:
            if not is_used(self.document, alias):
                self.remove(False, alias)

    def _as_item(self, statement: Statement, name: Name) -> str | None:
        """How a list would spell the name, if it has room for it."""
        if not statement.braces or (statement.is_type and not name.is_type):
            return None
        is_marked = name.is_type and not statement.is_type
        if is_marked and not any(each.is_type for each in statement.names):
            return None
        return "type " * is_marked + _item(statement.form, name)

    def _join_default(self, statement: Statement, name: Name) -> bool:
        first = statement.names[0] if len(statement.names) == 1 else None
        if not (first and first.node) or statement.braces or name.is_type or statement.is_type:
            return False
        if first.original != "default":
            return False
        end, padding = end_of(self.document, first.node), self.habits.padding
        self.document.change([(end, end, f", {{{padding}{_item('import', name)}{padding}}}")])
        return True

    def _insert_first(self, form: Form, text: str) -> None:
        """An import goes below the directives and the file's own comments; an export at the end."""
        document, lines = self.document, self.document.lines
        code = [each for each in parts(script_of(document).root) if not is_directive(each)]
        if form == "export" or not code:
            row = len(lines)
            gap = "\n" if lines and lines[-1].strip() else ""
            document.change([((row, 0), (row, 0), f"{gap}{text}\n")])
            return
        row = comments_above(script_of(document), code[0].start_point[0])
        while re.match(
            r"\s*(?:///\s*<|// ?@(?:ts-(?:no)?check|flow)|/\* ?(?:eslint|global))", lines[row]
        ):
            row += 1
        indent = indent_of(lines[code[0].start_point[0]])
        document.change([((row, 0), (row, 0), f"{indent}{text}\n\n")])

    def _target(self, specifier: str) -> str:
        return self.modules.resolve(self.document.path, specifier) or specifier.removeprefix(
            "node:"
        )

    def _is_own(self, specifier: str) -> bool:
        return is_relative(specifier) or bool(self.modules.resolve(self.document.path, specifier))


def is_used(document: Document, name: str) -> bool:
    """Whether a file needs one of its top-level names, if only for a type in a comment."""
    binding = top_binding(document, name)
    if binding and any(uses_of(document, binding)):
        return True
    if name in JSX_FACTORIES and (document.holds("</") or document.holds("/>")):
        return True
    if document.name.endswith(COMPONENTS):
        return len(document.rows_with(name, as_word=True)) > 1
    return any(map(is_in_type, occurrences(document, name)))


def add_typed(imports: Imports, text: str) -> bool:
    """Add the imports that a caller has written. Tell whether the file lacked any."""
    document = imports.document
    typed = document.with_lines([text])
    found = [each for each in statements(typed) if each.source]
    if typed.root.has_error or not found or len(found) != len(parts(typed.root)):
        hint = """give one such as `:Import import { a } from "./a"`"""
        raise EditFailed("bad_step", "that is no import", hint)
    before = document.lines
    for statement in found:
        form, specifier = statement.form, statement.specifier
        if not statement.names and not imports.of_module(specifier):
            imports.insert(form, specifier, imports.written(form, specifier, None))
        for name in sorted(statement.names, key=lambda each: each.original != "default"):
            if not _has(imports, statement, name):
                imports.add(form, specifier, name)
    return document.lines is not before


def _has(imports: Imports, wanted: Statement, name: Name) -> bool:
    """A name that was imported only as a type gives way to its value."""
    is_export, document = wanted.form == "export", imports.document
    same = (s for s in imports.of_module(wanted.specifier) if (s.form == "export") == is_export)
    if own := next((n for s in same for n in s.names if n[:2] == name[:2]), None):
        if name.is_type or not own.is_type:
            return True
        imports.remove(is_export, name.alias)
    elif not is_export and (binding := top_binding(document, name.alias)):
        message = f"{name.alias} is taken, at {document.name}:{binding.declarations[0].row + 1}"
        raise EditFailed("collision", message, "import it under another name")
    return False


def _item(form: Form, name: Name) -> str:
    if name.original == name.alias:
        return name.alias
    return f"{name.original}{':' if form == 'require' else ' as'} {name.alias}"


def _attributes(name: Name) -> str:
    """As in `with { type: "json" }`, from the statement that a name was read from."""
    own = (part for each in ancestors(name.node) for part in parts(each) if each.parent)
    return next((f" {text_of(each)}" for each in own if each.type == "import_attribute"), "")


def _leading(document: Document, own: list[Statement]) -> list[Statement]:
    """A `require` below other code comes too late for that code."""
    nodes = {each.node for each in own} | {each.node.parent for each in own}
    code = (e for e in parts(script_of(document).root) if e not in nodes and not is_directive(e))
    first = next(code, None)
    return [
        s for s in own if s.form == "import" or not first or s.node.end_byte <= first.start_byte
    ]
