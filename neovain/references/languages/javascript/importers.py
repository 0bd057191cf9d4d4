"""Point the importers of a module's exports at the module that has taken them over."""

from typing import NamedTuple

from neovain.references.languages.javascript.imports import Imports
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.namespaces import holders, members_read
from neovain.references.languages.javascript.nodes import COMPONENTS, parent_if, replaced
from neovain.references.languages.javascript.scopes import (
    binding_at,
    is_assigned,
    top_binding,
    variables,
)
from neovain.references.languages.javascript.specifiers import Specifier, specifiers
from neovain.references.languages.javascript.statements import Name, Statement, imported, statements
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of


class NewExport(NamedTuple):
    """What the destination calls an export."""

    name: str
    is_type: bool


class Importers:
    """Those of `source`. `moved` is by the names that it exported."""

    def __init__(
        self, modules: Modules, source: Document, destination: Document, moved: dict[str, NewExport]
    ) -> None:
        self.modules, self.source, self.destination, self.moved = (
            modules,
            source,
            destination,
            moved,
        )
        self.old_lines: dict[Document, list[str]] = {}
        self.left: dict[str, str] = {}
        """The exports that the source must still offer, each with a place that needs it."""

    def repoint(self) -> None:
        found = self.modules.importers([self.source.path]) if self.moved else ()
        for document in [*dict.fromkeys(each for each, _, _ in found)]:
            self.old_lines[document] = document.lines
            imports = Imports(self.modules, document, self.source)
            self._repoint_statements(imports)
            while any(self._repoint_whole(imports, each) for each in self._specifiers(document)):
                pass
            self._extend_star(imports)

    def _statements(self, document: Document) -> list[Statement]:
        own = (each for each in statements(document) if each.source)
        return [each for each in own if self._is_source(document, each.specifier)]

    def _specifiers(self, document: Document) -> list[Specifier]:
        return [each for each in specifiers(document) if self._is_source(document, each.text)]

    def _is_source(self, document: Document, specifier: str) -> bool:
        return self.modules.resolve(document.path, specifier) == self.source.path

    def _respelled(self, document: Document, old: str) -> str:
        return self.modules.respelled(old, self.source.path, document.path, self.destination.path)

    def _repoint_statements(self, imports: Imports) -> None:
        document = imports.document
        while found := [
            s for s in self._statements(document) if any(n.original in self.moved for n in s.names)
        ]:
            statement, new = found[0], self._respelled(document, found[0].specifier)
            names = [each for each in statement.names if each.original in self.moved]
            are_same = all(self.moved[each.original].name == each.original for each in names)
            is_whole = are_same and len(names) == len(statement.names)
            others = [each for each in imports.of_module(new) if each.form == statement.form]
            if document is not self.destination and is_whole and not others:
                own = next(each for each in specifiers(document) if each.node == statement.source)
                document.change([own.replaced(new)])
                continue
            for name in names:
                self._move_name(imports, statement, name, new)

    def _move_name(self, imports: Imports, statement: Statement, name: Name, new: str) -> None:
        """The new one is added first, so that it takes the place of the old."""
        name = name._replace(original=self.moved[name.original].name, node=None)
        if imports.document is not self.destination:
            imports.add(statement.form, new, name, beside=statement.specifier)
        imports.remove(statement.form == "export", name.alias, statement.specifier)
        if imports.document is self.destination and name.alias != name.original:
            padding = imports.habits.padding
            text = f"export {{{padding}{name.original} as {name.alias}{padding}}}"
            imports.insert("export", "", text + imports.habits.semicolon)

    def _repoint_whole(self, imports: Imports, specifier: Specifier) -> bool:
        """Mend one use of the module as an object. Tell whether anything changed."""
        document, new = imports.document, self._respelled(imports.document, specifier.text)
        place = f"{document.name}:{specifier.start[0] + 1}"
        if specifier.use == "comment":
            after = document.lines[specifier.start[0]]
            self.left |= {name: place for name in self.moved if name in after}
        for holder in holders(document, specifier):
            read = members_read(holder)
            names = [each for each in self.moved if read is None or each in read]
            are_same = all(self.moved[each].name == each for each in names)
            if names and read == names and are_same:
                if holder.type != "identifier" and document is not self.destination:
                    document.change([specifier.replaced(new)])
                    return True
                if self._name_directly(imports, holder, names[0], specifier.text):
                    return True
            self.left |= dict.fromkeys(names, place)
        return False

    def _name_directly(self, imports: Imports, holder: Node, name: str, old: str) -> bool:
        """`tools.load` becomes `load`, if no other variable has that name."""
        document, is_home = imports.document, imports.document is self.destination
        access = parent_if(holder, "member_expression nested_type_identifier")
        top = top_binding(document, name)
        is_ours = top and self.modules.origin(document, name) == (self.destination.path, name)
        if (
            not access
            or name == "default"
            or is_assigned(access)
            or document.name.endswith(COMPONENTS)
        ):
            return False
        if binding_at(document, holder, name) is not (top if is_ours else None):
            return False
        if not is_ours and variables(document, name):
            return False
        alias = text_of(holder)
        statement, whole = imported(document).get(alias) or (None, None)
        if not (statement and whole):
            return False
        document.change([replaced(document, access, name)])
        if not (is_ours or is_home):
            is_type = whole.is_type or (self.moved[name].is_type and imports.habits.marks_types)
            imports.add(
                statement.form, self._respelled(document, old), Name(name, name, is_type), old
            )
        imports.drop_unused([alias])
        return True

    def _extend_star(self, imports: Imports) -> None:
        """A file with `export *` of the source goes on offering what it did."""
        document = imports.document
        stars = [s for s in self._statements(document) if any(not n.alias for n in s.names)]
        if not stars or document is self.destination:
            return
        old, is_type = stars[0].specifier, stars[0].is_type
        for name, new in self.moved.items():
            exporter = self.modules.exporter(document, name)
            if name != "default" and not exporter:
                exported = Name(new.name, name, is_type or new.is_type)
                imports.add("export", self._respelled(document, old), exported, beside=old)
