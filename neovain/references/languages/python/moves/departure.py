"""Repair the file that code has left, and the files that got its names from there."""

import os
import re

from neovain.messages.wording import a_few
from neovain.references.languages.python.imports import imports
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.moves import listing
from neovain.references.languages.python.moves.accesses import Access, Accesses, is_init
from neovain.references.languages.python.moves.belongings import Code
from neovain.references.languages.python.moves.deferring import import_inside, is_in_def
from neovain.references.languages.python.moves.effects import registries
from neovain.references.languages.python.moves.examples import follow_names
from neovain.references.languages.python.moves.expected import follow_in_output
from neovain.references.languages.python.moves.followers import Followers
from neovain.references.languages.python.moves.importers import freely_bound
from neovain.references.languages.python.moves.layout.editor import ImportEditor
from neovain.references.languages.python.moves.layout.specs import Spec, spec_of
from neovain.references.languages.python.moves.load_order import LoadOrder
from neovain.references.languages.python.moves.lookups import (
    computed_lookups,
    is_read_whole,
    unresolved_lookups,
)
from neovain.references.languages.python.moves.reads import global_writes, paths_in, uses_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.timing import (
    is_at_load,
    load_places,
    top_statement,
)
from neovain.references.languages.python.moves.unused import bindings_of, drop_unused, is_exported
from neovain.references.languages.python.scopes import global_variable
from neovain.references.occurrences import Occurrence
from neovain.references.uses import place
from neovain.store.paths import is_under
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of
from neovain.text.lines import row_after


class Departure:
    """It is made before any text has moved."""

    def __init__(
        self,
        repair: Repair,
        code: Code,
        destination: Document,
        names: list[str],
        *,
        stays: str | None,
    ) -> None:
        """`stays` is a reason why the module must go on loading the code."""
        self._repair, self._names = repair, names
        self._document, self._destination = code.document, destination
        self._accesses = Accesses(repair, module_of(code.document.path))
        self._released = paths_in(code.blocks)
        self._exported = [name for name in names if is_exported(code.document, name)]
        self._computed = [each for each in computed_lookups(self._accesses) if not code.holds(each)]
        self._kept = {
            name: reason for name in names if (reason := stays or self._reason_to_keep(name))
        }
        self._called_inside = [name for name in names if any(map(is_in_def, code.uses(name)))]
        text = "\n".join(code.document.lines[row] for row in code.rows)
        self._defined = re.findall(r"(?m)^\s*(?:async )?(?:def|class) (?!__)(\w+)", text)
        """The names that a repr or a traceback shows together with their module."""
        self._row, self._done = code.blocks[-1].first, len(code.document.edits)
        self._registers = any(
            holder is None or not any(map(code.holds, holder.bindings))
            for block in code.blocks
            for holder in registries(repair.origins, code.document, block.node)
        )
        self._is_in_place = False
        self._handed_over: list[str] = []
        """The imports that only the code used, whose patches follow it."""
        self.patched: dict[str, Occurrence] = {}
        """The other names that it needs and that something replaces, each with such a place."""
        for name in code.needs:
            variable = global_variable(code.document, name)
            if bindings_of(variable) and not code.other_uses(name):
                self._handed_over.append(name)
            elif variable.bindings and not all(map(is_at_load, code.uses(name))):
                patches = [each.name for each in self._accesses.to(name) if each.is_write]
                patches += global_writes(code.document, name)
                if patches:
                    self.patched[name] = patches[0]

    def relist(self) -> None:
        """Keep `__all__` right on both sides."""
        document = self._document
        for name in self._names:
            if listing.is_listed(document, name):
                listing.add_to_list(self._destination, name)
                if name not in self._kept:
                    listing.unlist(document, name)

    def leave(self) -> None:
        document, repair = self._document, self._repair
        fetched = self._repoint_others()
        editor = repair.editor(document)
        for name in self._names:
            self._import(editor, name, fetched.get(name))
        editor.apply()
        for reason in dict.fromkeys(self._kept.values()):
            names = [name for name in self._kept if self._kept[name] == reason]
            repair.note(f"{document.name} still offers {a_few(names)}, as {reason}")
        # These bear on the order of loading. The others are dropped after the last step.
        own = {each.bound for each in imports(document) if repair.origins.source_of(each)}
        drop_unused(repair, document, {e for e in self._released if e.partition(".")[0] in own})

    def keep_registering(self) -> bool:
        """Have code that registers itself loaded where it was. Tell whether that took an import."""
        document, repair, target = self._document, self._repair, module_of(self._destination.path)
        order = LoadOrder(repair.modules, repair.project.document)
        if not self._registers or target in order.reached([module_of(document.path)]):
            return False
        editor = repair.editor(document)
        spec = freely_bound(document, editor.habits.module_spec(target))
        editor.add_at([spec], self._old_place(), is_used=False)
        editor.apply()
        repair.note(f"{document.name} imports {self._destination.name}, which registers things")
        return True

    def import_in_place(self) -> bool:
        """Move the new imports down to where the code stood. Tell whether there were any."""
        document, repair = self._document, self._repair
        variables = (global_variable(document, name) for name in self._names)
        items = [item for variable in variables for item in bindings_of(variable)]
        if not items or self._is_in_place:
            return False
        uses = [use for item in items for use in uses_of(document, item.bound)]
        rows = [each.row for each in load_places(uses, [document])]
        editor, names = repair.editor(document), [item.bound for item in items]
        for item in items:
            editor.remove(item)
        is_used = all(uses_of(document, e) or listing.is_listed(document, e) for e in names)
        editor.add_at([*map(spec_of, items)], min([self._old_place(), *rows]), is_used=is_used)
        editor.apply()
        self._is_in_place = True
        repair.pinned |= {(document, name) for name in names}
        order = f"each imports the other, so {document.name} has to load first"
        repair.note(f"{document.name} imports {a_few(names)} in mid-file: {order}")
        return True

    def _old_place(self) -> int:
        return row_after(self._document.edits[self._done :], self._row)

    def follow_in_text(self) -> None:
        modules = self._repair.modules
        old, new = (modules.name_of(module_of(e.path)) for e in (self._document, self._destination))
        if names := [e for e in self._names if (self._document, e) not in self._repair.pinned]:
            follow_names(self._repair, old, new, names)
        if self._defined:
            follow_in_output(self._repair, old, new, self._defined)

    def _repoint_others(self) -> dict[str, Access]:
        """Give the names that this file has to fetch at each use, each with a patch of it."""
        document, fetched = self._document, {}
        followers = Followers(self._repair, self._destination)
        for name in self._names:
            accesses, uses = self._accesses.to(name), uses_of(document, name)
            patch = next((each for each in accesses if each.is_write), None)
            if patch and name in self._called_inside and name not in self._kept:
                fetched[name] = patch
            elif patch and (uses or name in self._kept):  # the patch is for this file's users
                self._repair.pinned.add((document, name))
                accesses = [each for each in accesses if each.kind == "import"]
            followers.take(accesses)
            if name in self._exported and name not in self._kept:
                followers.take_stars(self._accesses, name, {document})
        for name in self._handed_over:
            followers.take([e for e in self._accesses.to(name) if e.is_write or e.kind == "string"])
        followers.apply()
        return fetched

    def _import(self, editor: ImportEditor, name: str, patch: Access | None) -> None:
        document, repair = self._document, self._repair
        uses, reason = uses_of(document, name), self._kept.get(name)
        if not uses and not reason:
            return
        spec = Spec(editor.habits.source(module_of(self._destination.path)), name)
        repair.written.add((document, spec))
        if patch and any(map(is_in_def, uses)):
            where = import_inside(editor, spec, uses)
            repair.note(
                f"{document.name} imports {name} {where}, as {place(patch.name)} replaces it"
            )
            uses = [each for each in uses if not is_in_def(each)]
        if reason:
            repair.pinned.add((document, name))
        if uses or reason:
            comment = "" if uses or listing.is_listed(document, name) else "  # noqa: F401"
            editor.add(spec, min((e.row for e in uses if is_at_load(e)), default=None), comment)

    def _reason_to_keep(self, name: str) -> str | None:
        """Why the module has to go on offering a name."""
        document = self._document
        if listing.is_listed(document, name):
            is_fixed = is_init(document) or not listing.can_unlist(document, name)
            if is_fixed or self._accesses.to("__all__") or is_read_whole(self._accesses):
                return "its __all__ lists it"
        if self._computed:
            return f"{place(self._computed[0])} looks names up there at run time"
        if lookup := next(unresolved_lookups(self._accesses, name), None):
            return f"{place(lookup)} may look for it there"
        if is_fixture(document, name) and not _is_conftest_over(self._destination, document):
            return "pytest finds a fixture by its module"
        return None


def is_fixture(document: Document, name: str) -> bool:
    nodes = (top_statement(e.node) for e in global_variable(document, name).bindings if e.node)
    return any(
        re.match(r"(?s)@[\w.]*fixture|@(?:(?!\ndef ).)*\n@[\w.]*fixture", text_of(each))
        for each in nodes
    )


def _is_conftest_over(conftest: Document, other: Document) -> bool:
    folder, name = os.path.split(conftest.path)
    return name == "conftest.py" and is_under(other.path, folder)
