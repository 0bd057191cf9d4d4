"""Follow a name through imports, star imports and re-exports to where it comes from."""

from collections.abc import Iterator
from typing import NamedTuple

from neovain.references.languages.python.identifiers import dotted
from neovain.references.languages.python.imports import Import, exports, import_at, star_imports
from neovain.references.languages.python.modules import Module, Modules, module_of
from neovain.references.languages.python.scopes import (
    BUILTINS,
    Variable,
    global_variable,
    variable_of,
)
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of


class Outside(NamedTuple):
    """Something from outside the project."""

    name: str
    """Dotted, as in `os.path.join` and `builtins.len`."""


Origin = Variable | Module | Outside


class Origins:
    """A name has several origins where it is bound in several ways, and none if it is undefined."""

    def __init__(self, modules: Modules, *, guess: bool = False) -> None:
        self.modules, self._guess = modules, guess

    def of(self, variable: Variable) -> list[Origin]:
        """It is its own origin if anything but an import binds it."""
        return self._followed([variable])

    def of_import(self, item: Import) -> list[Origin]:
        return self._followed(self.imported_by(item))

    def of_member(self, module: Module, name: str) -> list[Origin]:
        return self._followed(self.members(module, name))

    def of_expression(self, document: Document, node: Node | None) -> list[Origin]:
        """Of a name, or of a dotted one that leads through modules. Nothing for anything else."""
        path = dotted(node)
        if not path:
            return []
        return self.along(self.of(variable_of(document, path[0])), [*map(text_of, path[1:])])

    def along(self, found: list[Origin], names: list[str]) -> list[Origin]:
        """Take one attribute after another. Those of a variable are not known."""
        for name in names:
            owners, found = found, []
            for owner in owners:
                if isinstance(owner, Module):
                    found += self.of_member(owner, name)
                elif isinstance(owner, Outside):
                    found.append(Outside(f"{owner.name}.{name}"))
        return found

    def source_of(self, item: Import) -> Module | None:
        """The module that an import names. None if it is outside the project."""
        return self._find(item, item.module)

    def imported_by(self, item: Import) -> list[Origin]:
        """One step: what an import binds its name to, which may itself be imported."""
        name = item.module if item.name or item.alias else item.bound
        module = self._find(item, name)
        if not module:
            return [Outside("." * item.level + ".".join(filter(None, [name, item.name])))]
        if not item.name:
            return [module]
        submodule = self.modules.submodule(module, item.name)
        if submodule and module == module_of(item.document.path):
            return [submodule]
        return self.members(module, item.name)

    def members(self, module: Module, name: str) -> list[Origin]:
        """One step: a module's variable in its source and its stub, or else its submodule."""
        found: list[Origin] = [
            global_variable(document, name)
            for document in self.modules.documents(module)
            if self.defines(document, name)
        ]
        submodule = None if found else self.modules.submodule(module, name)
        return [submodule] if submodule else found

    def defines(self, document: Document, name: str) -> bool:
        """Whether a module binds a name, or gets it by a star import from the project."""
        return _binds(document, name) or bool(self.starred(document, name))

    def starred(self, document: Document, name: str) -> list[Origin]:
        """One step: what a file's star imports of the project's modules bind a name to."""
        return [
            origin
            for item in star_imports(document)
            if (module := self.source_of(item))
            for origin in self._exported(module, name, {module_of(document.path)})
        ]

    def sources_of(self, variable: Variable) -> Iterator[Origin]:
        """One step: what the imports that bind a variable bind it to."""
        for each in variable.bindings:
            if each.node and (item := import_at(variable.document, each.node)):
                yield from self.imported_by(item)
        if variable.is_global and not variable.bindings:
            starred = self.starred(variable.document, variable.name)
            # Importing a submodule makes it a name of its package's `__init__`.
            own = self.modules.submodule(module_of(variable.document.path), variable.name)
            yield from starred or ([own] if own and variable.name not in BUILTINS else [])

    def _exported(self, module: Module, name: str, seen: set[Module]) -> list[Origin]:
        if module in seen:
            return []
        seen.add(module)
        found: list[Origin] = []
        for document in self.modules.documents(module):
            if not (document.holds(name) or star_imports(document)):
                continue
            listed = exports(document)
            is_listed = bool(listed and name in listed.names)
            if not is_listed and (name.startswith("_") or (listed and listed.is_literal)):
                continue
            sources = filter(None, map(self.source_of, star_imports(document)))
            if _binds(document, name) or any(self._exported(m, name, seen) for m in sources):
                found.append(global_variable(document, name))
            elif is_listed and (submodule := self.modules.submodule(module, name)):
                found.append(submodule)
        return found

    def _find(self, item: Import, name: str) -> Module | None:
        module = self.modules.find(item.document.path, name, item.level)
        if module or item.level or not self._guess:
            return module
        guesses = self.modules.guesses(item.document.path, name)
        return next((each for each in guesses if self.modules.is_likely(each, name)), None)

    def _followed(self, pending: list[Origin]) -> list[Origin]:
        found: list[Origin] = []
        seen = set(pending)
        for each in pending:
            if not isinstance(each, Variable):
                found.append(each)
                continue
            sources = [*self.sources_of(each)]
            if any(b.node and not import_at(each.document, b.node) for b in each.bindings):
                found.append(each)
            elif not sources and not each.bindings and each.name in BUILTINS:
                found.append(Outside(f"builtins.{each.name}"))
            pending += [source for source in dict.fromkeys(sources) if source not in seen]
            seen.update(sources)
        return found


def _binds(document: Document, name: str) -> bool:
    return document.holds(name) and bool(global_variable(document, name).bindings)
