"""Give moved code what it needs in its new file."""

import os
import re

from neovain.messages.wording import clip
from neovain.references.languages.python.identifiers import IMPORT_STATEMENTS, parts_of
from neovain.references.languages.python.imports import imports
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.moves.accesses import Accesses
from neovain.references.languages.python.moves.advice import Advice
from neovain.references.languages.python.moves.belongings import Code
from neovain.references.languages.python.moves.deferring import import_inside, is_in_def
from neovain.references.languages.python.moves.importers import Importer
from neovain.references.languages.python.moves.layout.editor import ImportEditor
from neovain.references.languages.python.moves.layout.specs import Spec, spec_of
from neovain.references.languages.python.moves.load_order import LoadOrder
from neovain.references.languages.python.moves.needs import Needs
from neovain.references.languages.python.moves.reads import path_from, reads_of, uses_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.timing import (
    is_at_load,
    is_evaluated,
    is_for_types,
    is_main_guard,
    is_type_checking,
    load_places,
    top_statement,
)
from neovain.references.languages.python.moves.unused import bindings_of, drop_unused, is_exported
from neovain.references.languages.python.scopes import BUILTINS, global_variable, look_up
from neovain.references.occurrences import Occurrence
from neovain.references.uses import listed, place
from neovain.syntax.blocks import Block, file_body
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of
from neovain.text.lines import row_after


class Arrival:
    """It is made before any text has moved."""

    def __init__(
        self,
        repair: Repair,
        advice: Advice,
        code: Code,
        document: Document,
        names: list[str],
        patched: dict[str, Occurrence],
    ) -> None:
        """`names` are those that the code is to bind. `patched` are those that it needs, and that
        something replaces in its old module, so that it has to fetch them from there each time."""
        self._repair, self._advice, self._document = repair, advice, document
        self._names, self._patched, self._source = names, patched, code.document
        self._done = len(document.edits)
        self._is_placed = False
        """Whether `first_user` chose its place, rather than the caller."""
        self._conditions = _type_conditions(document)
        uses = {name: code.uses(name) for name in code.needs}
        for name, patch in patched.items():
            uses[name] = [each for each in uses[name] if not is_in_def(each)]
            if late := [e for e in uses[name] if is_evaluated(e) and not is_at_load(e)]:
                problem = f"{place(patch)} replaces {name}, and the moved code would miss that"
                hint = advice.along(global_variable(code.document, name).bindings)
                raise advice.refusal("shared_state", problem, *listed(late), hint)
        self._needs = Needs(repair, advice, code, document, uses)
        self._inner = {
            spec_of(item): self._needs.respelled(item)
            for item in imports(code.document)
            if item.level and item.node.start_point[0] in code.rows
        }

    def first_user(self) -> Block | None:
        """The first statement that may use the names as the file loads, or else the main guard."""
        self._is_placed = True
        document, body = self._document, file_body(self._document)
        accesses = Accesses(self._repair, module_of(self._source.path))
        aliases = [each.alias for each in imports(document) if each.name in self._names]
        uses = [
            use
            for name in filter(None, (*self._names, *aliases))
            for use in uses_of(document, name)
        ]
        for name in self._names:
            uses += [e.name for e in accesses.in_file(document, name) if e.kind == "attribute"]
        rows = [each.row for each in load_places(uses, [document])]
        rows += [node.start_point[0] for node in parts_of(document.root) if is_main_guard(node)]
        needed = (global_variable(document, name) for name in self._needs.local)
        floor = max((binding.row for each in needed for binding in each.bindings), default=-1)
        rows += [row for row in self._calls_into_project() if row > floor][:1]
        return body.block(body.index_at(min(rows))) if rows else None

    def _calls_into_project(self) -> list[int]:
        """The rows that call the project's code as the file loads. They may reach what moves."""
        document, repair = self._document, self._repair
        names = [each.bound for each in imports(document) if repair.origins.source_of(each)]
        names += re.findall(r"(?m)^(?:def|class) (\w+)", "\n".join(document.lines))
        called = [name for name in dict.fromkeys(names) if name not in self._names]
        uses = (use for name in called for use in uses_of(document, name))
        calls = [e for e in uses if re.match(r"[\w.]*\(", e.after) and is_at_load(e)]
        statements = [top_statement(each.node) for each in calls if each.node]
        rows = sorted(e.start_point[0] for e in statements if e.type == "expression_statement")
        heads = [each for each in parts_of(document.root) if each.type in IMPORT_STATEMENTS]
        if not rows or any(each.start_point[0] > rows[0] for each in heads):
            return []
        reached = LoadOrder(repair.modules, repair.old_document).reached([module_of(document.path)])
        return rows if module_of(self._source.path) in reached else []

    def supply(self) -> None:
        """Call this once the text has landed."""
        document, needs, landed = self._document, self._needs, self._landed()
        editor = self._repair.editor(document)
        self._respell(editor, landed)
        for name in self._names:
            for item in bindings_of(global_variable(document, name)):
                if item.node.start_point[0] not in landed:
                    editor.remove(item)
        for spec in needs.specs:
            for item in bindings_of(global_variable(document, spec.bound)):
                if is_for_types(item.node) and (spec.name or spec_of(item) == spec):
                    editor.remove(item)
            editor.add(spec, min(landed, default=None), needs.comments.get(spec, ""))
            self._repair.written.add((document, spec))
        for spec in needs.for_types:
            editor.add_for_types(spec)
        for statement in needs.statements:
            editor.add_below(statement)
        for spec in needs.inside:
            where = import_inside(editor, spec, self._uses_in(landed, spec.bound))
            self._repair.written.add((document, spec))
            self._repair.note(f"{document.name} imports {spec.bound} {where}, as it may be missing")
        for name, patch in self._patched.items():
            spec = Spec(editor.habits.source(module_of(self._source.path)), name)
            where = import_inside(editor, spec, self._uses_in(landed, name))
            self._repair.written.add((document, spec))
            self._repair.note(
                f"{document.name} imports {name} {where}, as {place(patch)} replaces it"
            )
        editor.apply()
        self._drop_self_imports()

    def check(self) -> None:
        """Refuse a place that is too high or too low, and a name that a star import passes on."""
        document = self._document
        for name in dict.fromkeys([*self._names, *self._needs.local]):
            bindings = global_variable(document, name).bindings
            early = [e for e in reads_of(document, name) if bindings and e.row < bindings[0].row]
            if name not in BUILTINS and (early := [*filter(is_at_load, early)]):
                problem = f"{document.name} would use {name} above its definition"
                hint = self._advice.elsewhere() if self._is_placed else self._advice.unplaced()
                line = document.lines[early[0].row].strip()
                raise self._advice.refusal("load_order", problem, f"  {clip(line, 100)}", hint)
        names = [*self._names, *(spec.bound for spec in self._needs.specs)]
        if self._repair.before[document]:
            self._check_star_imports([name for name in names if is_exported(document, name)])

    def tidy(self) -> None:
        """An `if TYPE_CHECKING:` may have gone with its last import."""
        drop_unused(
            self._repair, self._document, self._conditions - _type_conditions(self._document)
        )

    def _check_star_imports(self, names: list[str]) -> None:
        origins = self._repair.origins
        for star in Accesses(self._repair, module_of(self._document.path)).star_imports():
            other, row = star.document, star.node.start_point[0]
            for name in filter(other.holds, names):
                variable = global_variable(other, name)
                if any(each.row > row for each in variable.bindings):
                    continue
                ours = origins.of(global_variable(self._document, name))
                is_builtin = name in BUILTINS and not variable.bindings and name not in self._names
                is_hidden = is_builtin or any(each not in ours for each in origins.of(variable))
                if is_hidden and (uses := variable.bindings or uses_of(other, name)):
                    problem = f"the star import in {other.name} would replace its {name}"
                    raise self._advice.refusal(
                        "collision", problem, *listed(uses[:1]), self._advice.elsewhere()
                    )

    def _landed(self) -> set[int]:
        """The rows that the verb has written."""
        edits = self._document.edits[self._done :]
        return {
            row_after(edits[index + 1 :], row)
            for index, (start, _, lines) in enumerate(edits)
            for row in range(start, start + len(lines))
        }

    def _uses_in(self, rows: set[int], name: str) -> list[Occurrence]:
        return [each for each in uses_of(self._document, name) if each.row in rows]

    def _respell(self, editor: ImportEditor, landed: set[int]) -> None:
        """The code's own relative imports, and its aliases for the names of its new module."""
        document = self._document
        for alias, name in self._needs.renamed.items():
            uses = self._uses_in(landed, alias)
            if not all(e.node and look_up(document, e.node, name).is_global for e in uses):
                problem = f"{alias} is called {name} in {document.name}, which a local name hides"
                raise self._advice.refusal("collision", problem, self._advice.elsewhere())
            editor.changes += [each.replaced(name) for each in uses]
        changed = {old: new for old, new in self._inner.items() if old != new}
        items = [each for each in imports(document) if each.node.start_point[0] in landed]
        editor.replace(
            {each: [changed[spec_of(each)]] for each in items if spec_of(each) in changed}
        )

    def _drop_self_imports(self) -> None:
        """What was `module.name` elsewhere is `name` here."""
        document, own = self._document, module_of(self._document.path)
        word = os.path.basename(own.path)
        specs = [*self._needs.specs, *self._needs.for_types]
        specs = [each for each in specs if word in (each.name, each.source.rpartition(".")[2])]
        uses = [use for spec in specs for use in uses_of(document, spec.bound)]
        accesses, importer = Accesses(self._repair, own), Importer(self._repair, document, own)
        for name in sorted({each.word for use in uses for each in path_from(use)[1:]}):
            if global_variable(document, name).bindings:
                for access in accesses.in_file(document, name):
                    importer.shorten(access)
        importer.apply()


def _type_conditions(document: Document) -> set[str]:
    """The names that those statements read."""
    statements = filter(is_type_checking, parts_of(document.root))
    conditions = (each.child_by_field_name("condition") for each in statements)
    return {text_of(each).partition(".")[0] for each in conditions}
