"""Move blocks to another module, with the imports and exports that this takes."""

import os

from neovain.messages.errors import EditFailed
from neovain.references.languages.javascript.built_paths import built_paths
from neovain.references.languages.javascript.cycles import as_it_was, new_early_use
from neovain.references.languages.javascript.exporting import drop_default, export, unexport
from neovain.references.languages.javascript.importers import Importers, NewExport
from neovain.references.languages.javascript.imports import Imports, is_used
from neovain.references.languages.javascript.loading import Loading
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.moved import Moved
from neovain.references.languages.javascript.nodes import parts, statement_of
from neovain.references.languages.javascript.obstacles import refuse_move
from neovain.references.languages.javascript.offers import refusal
from neovain.references.languages.javascript.scopes import binding_at, top_binding, variables
from neovain.references.languages.javascript.specifiers import (
    declarations_beside,
    is_relative,
    specifiers,
)
from neovain.references.languages.javascript.statements import (
    Export,
    Form,
    Name,
    exports,
    form_of,
    imported,
    is_directive,
    statements,
)
from neovain.references.languages.javascript.typedefs import share_typedefs
from neovain.references.resolver import Move
from neovain.syntax.blocks import Block, top_level
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of
from neovain.text.lines import LineEdit


class ModuleMove(Move):
    """`moved` and `_old` speak of the source as it was."""

    def __init__(
        self,
        modules: Modules,
        blocks: list[Block],
        destination: Document,
        notes: list[str],
        *,
        keeps_original: bool,
        to_top: bool,
    ) -> None:
        super().__init__(blocks, destination)
        source = self.source
        self.modules, self.notes, self.keeps_original = modules, notes, keeps_original
        self._old_lines = {source: source.lines, destination: destination.lines}
        self._old = Document(source.name, source.lines, source.path)
        moved = Moved(blocks).with_attached() if to_top else Moved(blocks)
        self._here, self._there = (
            Imports(modules, source, self._old),
            Imports(modules, destination, self._old),
        )
        self.form: Form = self._here.habits.form or "import"
        if to_top and not keeps_original:
            moved = _with_helpers(modules, moved, self.form)
        self.blocks, self.names = moved.blocks, moved.names if to_top else []
        if along := [each for each in moved.blocks if each not in blocks]:
            labels = [each.name or f"line {each.start[0] + 1}" for each in along]
            notes.append(f"took along what belongs to it: {', '.join(labels)}")
        self.needs, self._rows = moved.needs, moved.rows
        self._exports = (
            [each for each in exports(self._old).values() if self._leaves(each)] if to_top else []
        )
        self._relative = {
            e.text for e in specifiers(source) if e.start[0] in moved.rows and e.use != "other"
        }
        self._early = _needed_at_load(modules, moved)
        self._has_default = "default" in exports(destination)
        refuse_move(
            modules, moved, destination, self.form, keeps_original=keeps_original, to_top=to_top
        )

    def opening(self) -> list[str] | None:
        own = parts(self._old.root)[:2]
        return [text_of(e) for e in own if is_directive(e) and e.type != "hash_bang_line"]

    def above(self) -> Block | None:
        """The first that uses them, below all that they need as they load."""
        document = self.destination
        early = [*self._early, *(name for name in self.needs if name in imported(document))]
        needed = (top_binding(document, name) for name in early)
        floor = max((each.declarations[-1].row for each in needed if each), default=-1)
        skipped = {statement_of(each.node) for each in statements(document)}
        rows = {each.row for name in self.names for each in variables(document, name)}
        if self.form == "require":
            rows |= {each.statement.start_point[0] for each in exports(document).values()}
        for block in top_level(document).blocks() if rows else ():
            is_user = not rows.isdisjoint(range(block.start[0], block.last + 1))
            if is_user and block.start[0] > floor and block.node not in skipped:
                return block
        return None

    def finish(self) -> None:
        self._respell_inside()
        self._drop_own_imports()
        if self._has_default:
            for name in self.names:
                drop_default(self.destination, name)
        if not self.keeps_original:
            self._repoint()
        for name in self.needs:
            self._bring(name)
        if any(map(self._old.holds, ("@typedef", "@callback", "@import"))):
            share_typedefs(self._old, self._here, self._there, self._respelled)
        self._keep_a_module()
        self._refuse_early_use()
        described = declarations_beside(self.source.path)
        if self._exports and not self.keeps_original and self.modules.project.exists(described):
            self.notes.append(f"{self.modules.project.name_of(described)} is as it was")

    def _keep_a_module(self) -> None:
        """A file with no import and no export is a script, whose names are global."""
        source = self.source
        has_code = any(not is_directive(each) for each in parts(source.root))
        if self.form != "require" and form_of(self._old) and has_code and not form_of(source):
            end = len(source.lines)
            line = "export {};" if self._here.habits.semicolon else "export {}"
            source.edit([LineEdit(end, end, ["", line])])

    def _leaves(self, export: Export) -> bool:
        if export.local:
            return export.local in self.names
        return export.statement.start_point[0] in self._rows

    def _respell_inside(self) -> None:
        """The `require` and `import()` in the moved code."""
        document, old = self.destination, self._old_lines[self.destination]
        pairs = enumerate(zip(old, document.lines, strict=False))
        first = next((row for row, (was, now) in pairs if was != now), len(old))
        rows = range(first, first + len(document.lines) - len(old))
        own = [e for e in specifiers(document) if e.start[0] in rows and e.text in self._relative]
        document.change([each.replaced(self._respelled(each.text)) for each in own])

    def _respelled(self, specifier: str) -> str:
        source, destination = self.source.path, self.destination.path
        if not is_relative(specifier) or os.path.dirname(source) == os.path.dirname(destination):
            return specifier
        target = self.modules.resolve(source, specifier)
        target = target or next(self.modules.places(source, specifier))
        return self.modules.respelled(specifier, target, destination, target)

    def _drop_own_imports(self) -> None:
        """The destination may have imported what it now declares, under another name too."""
        document = self.destination
        for alias, (statement, name) in imported(document).items():
            if alias in self.names:
                self._there.remove(False, alias)
            elif (
                not self.keeps_original
                and self.modules.module(document, statement.specifier) is self.source
            ):
                local = next((e.local for e in self._exports if e.name == name.original), "")
                if local:
                    raise self._aliased(alias, local)

    def _aliased(self, alias: str, name: str) -> EditFailed:
        message = f"{self.destination.name} imports {name} as {alias}"
        step = f":Rename {self.destination.name}:{alias} {name}"
        return EditFailed("collision", message, f"put `{step}` before this step")

    def _repoint(self) -> None:
        source, destination, modules = self.source, self.destination, self.modules
        moved = {}
        for each in self._exports:
            is_inline = each.statement.start_point[0] in self._rows
            is_gone = is_inline or unexport(self._here, exports(source)[each.name])
            if is_gone:
                name = export(self._there, each.local) if each.local else each.name
                moved[each.name] = NewExport(name, self._is_type(each.local))
        importers = Importers(modules, source, destination, moved)
        importers.repoint()
        self._old_lines = importers.old_lines | self._old_lines
        if modules.is_entry(source.path):
            importers.left = dict.fromkeys(moved, "package.json")
        for place in built_paths(modules, source.path)[:1]:
            importers.left = dict.fromkeys(moved, place) | importers.left
        specifier = self._here.habits.specifier_for(destination.path)
        is_required = self.form == "require"
        for name in self.names:
            if _is_needed(source, name) or (is_required and name in importers.left):
                original = export(self._there, name)
                is_type = self._is_type(name) and self._here.habits.marks_types
                self._here.add(self.form, specifier, Name(original, name, is_type))
        for name, place in importers.left.items():
            self.notes.append(f"{source.name} still exports {name}, for {place}")
            if is_required:
                export(self._here, name)
            else:
                self._here.add(
                    "export", specifier, Name(moved[name].name, name, moved[name].is_type)
                )
        self._here.drop_unused(self.needs)  # now, as they may be part of a cycle

    def _bring(self, name: str) -> None:
        if top_binding(self.destination, name):
            return
        if name in imported(self._old):
            statement, own = imported(self._old)[name]
            self._there.add(statement.form, self._respelled(statement.specifier), own)
            return
        is_type = self._is_type(name) and self._there.habits.marks_types
        specifier = self._there.habits.specifier_for(self.source.path)
        self._there.add(self.form, specifier, Name(export(self._here, name), name, is_type))

    def _is_type(self, name: str) -> bool:
        binding = top_binding(self._old, name) if name else None
        return bool(binding and binding.meaning == "type")

    def _refuse_early_use(self) -> None:
        before = as_it_was(self.modules.project, self._old_lines)
        if not (use := new_early_use(self.modules, before, self.source, self.destination)):
            return
        user = self.modules.project.name_of(use.user)
        cause = f"{user} would use {use.origin.name} before it is set"
        if use.user != use.origin.path:
            cause += ", in an import cycle"
        raise self._refusal(cause)

    def _refusal(self, cause: str) -> EditFailed:
        blocks = [each for each in top_level(self._old).blocks() if each.start[0] in self._rows]
        if self.keeps_original or not blocks:
            return EditFailed(
                "import_cycle", cause, "take along what it needs, or pick another file"
            )
        before = as_it_was(self.modules.project, self._old_lines)
        return refusal(cause, before, Moved(blocks), self.destination)


def _needed_at_load(modules: Modules, moved: Moved) -> set[str]:
    loading = Loading(modules)
    return {e.name for node in moved.nodes for e in loading.needed_by(moved.document, node, set())}


def _with_helpers(modules: Modules, moved: Moved, form: Form) -> Moved:
    """With what only the blocks use, if leaving that would make a cycle that cannot load."""
    own = {name for name in moved.needs if name not in imported(moved.document)}
    is_early = form == "require" or not own.isdisjoint(_needed_at_load(modules, moved))
    if not (own and is_early and any(map(moved.is_used_outside, moved.names))):
        return moved
    wider = moved.widened(with_needs=True)
    exported = {each.local for each in exports(moved.document).values()}
    helpers = set(wider.names) - set(moved.names)
    return moved if helpers & exported or any(map(wider.is_used_outside, helpers)) else wider


def _is_needed(source: Document, name: str) -> bool:
    """Whether the rest of a file uses a name that has left it."""
    is_free = any(e.node and not binding_at(source, e.node) for e in variables(source, name))
    return is_free or is_used(source, name)
