"""Steps to offer where a move is refused. They are worked out from the text as it was."""

import os
import re
import sys
from collections.abc import Iterable

from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few
from neovain.references.languages.python.imports import Import, import_at
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.moves.belongings import Code, with_belongings
from neovain.references.languages.python.moves.layout.habits import is_dotted_name
from neovain.references.languages.python.moves.load_order import LoadOrder
from neovain.references.languages.python.moves.own_module import dependent_uses
from neovain.references.languages.python.moves.reads import global_writes, uses_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.timing import (
    function_around,
    is_evaluated,
    load_places,
)
from neovain.references.languages.python.moves.unused import bindings_of
from neovain.references.languages.python.scopes import global_variable
from neovain.references.occurrences import Occurrence
from neovain.syntax.blocks import Block, file_body
from neovain.syntax.definitions import definitions
from neovain.syntax.document import Document

_FEW = 5


class Advice:
    def __init__(
        self, repair: Repair, blocks: list[Block], destination: Document, verb: str
    ) -> None:
        self._repair, self._verb = repair, verb
        self._source, self._destination = blocks[0].document, destination
        self._rows = [block.start[0] for block in blocks]
        self._labels = [".".join(block.path) or _pattern(block) for block in blocks]

    def refusal(self, kind: str, problem: str, *hints: str) -> EditFailed:
        return EditFailed(
            kind, f"cannot {self._verb.lower()} {a_few(self._labels)}: {problem}", *hints
        )

    def as_text(self) -> str:
        return f"to take the text as it is: {self._step(self._labels, self._destination.name, '!')}"

    def unplaced(self) -> str:
        return f"leave the place open: {self._step(self._labels, self._destination.name)}"

    def along(self, uses: Iterable[Occurrence], *, whole: bool = False) -> str:
        """Offer to take the statements that hold some uses too. `whole` leaves no need behind."""
        code = self._code_at([*self._rows, *(each.row for each in uses)])
        code = self._closure(code, only_at_load=False) if whole else self._grown(code)
        path = self._destination.name if self._fits(code) else self._new_path()
        return f"take those along: {self._step(self._targets(code), path)}"

    def elsewhere(self) -> str:
        code = self._code_at(self._rows)
        is_used = any(code.other_uses(name) for name in code.names) and self._verb == "Move"
        targets = self._targets(self._grown(code)) if is_used else self._labels
        return f"use a new module: {self._step(targets, self._new_path())}"

    def without_cycle(self) -> list[str]:
        code = self._grown(self._code_at(self._rows))
        targets, hints = self._targets(code), []
        if len(targets) > len(self._labels) and self._fits(code):
            hints.append(f"take along what it needs: {self._step(targets, self._destination.name)}")
        if self._repair.before[self._destination]:
            step = self._step(targets, self._new_path())
            hints.append(f"{'or ' if hints else ''}use a new module: {step}")
        return hints or [self.as_text()]

    def needed_to_load(self, code: Code) -> Code:
        """With those of its module's definitions without which it cannot load."""
        return self._closure(code, only_at_load=True)

    @property
    def _old(self) -> Document:
        return self._repair.old_document(self._source.path) or self._source

    def _code_at(self, rows: list[int]) -> Code:
        body = file_body(self._old)
        blocks = {block.index: block for block in (body.block(body.index_at(row)) for row in rows)}
        return with_belongings([blocks[index] for index in sorted(blocks)])

    def _grown(self, code: Code) -> Code:
        """With all that it needs of its module; if that is much, with what it needs to load."""
        whole = self._closure(code, only_at_load=False)
        is_few = len(whole.blocks) <= len(code.blocks) + _FEW
        if is_few and not dependent_uses(whole, is_beside=True):
            return whole
        return self._closure(code, only_at_load=True)

    def _closure(self, code: Code, *, only_at_load: bool) -> Code:
        old = self._old
        while True:
            names = [n for n in code.needs if not only_at_load or self._cannot_wait(code, n)]
            names += code.names
            found = [each for name in names for each in global_variable(old, name).bindings]
            found = [each for each in found if each.node and not import_at(old, each.node)]
            for name in (*code.needs, *code.names):
                found += uses_of(old, name) if global_writes(old, name) else []
            rows = [each.row for each in found if each.row not in code.rows]
            if not rows:
                return code
            code = self._code_at([*(block.start[0] for block in code.blocks), *rows])

    def _cannot_wait(self, code: Code, name: str) -> bool:
        uses = [each for each in code.uses(name) if is_evaluated(each)]
        functions = (function_around(each.node) for each in uses if each.node)
        if any(each and each.type == "lambda" for each in functions):
            return True
        return any(map(code.holds, load_places(uses, [self._old])))

    def _fits(self, code: Code) -> bool:
        """Whether the destination can take that code, and then be imported by the source."""
        repair, destination = self._repair, self._destination
        old = repair.old_document(destination.path) or destination
        for variable in (global_variable(old, name) for name in code.names):
            if len(bindings_of(variable)) < len(variable.bindings):
                return False
        for name in code.needs:
            ours, theirs = (bindings_of(global_variable(each, name)) for each in (self._old, old))
            is_theirs = any(repair.origins.source_of(e) == module_of(old.path) for e in ours)
            is_same = {*map(self._meaning, ours)} & {*map(self._meaning, theirs)}
            if ours and global_variable(old, name).bindings and not (is_theirs or is_same):
                return False
        order, own = LoadOrder(repair.modules, repair.old_document), module_of(destination.path)
        steps = order.steps(module_of(self._source.path))
        needed = {e.submodule or e.source for e in steps if e.item.bound in code.needs} - {own}
        kept = [e.submodule or e.source for e in order.steps(own) if e.item.name not in code.names]
        return own not in order.reached(needed) and module_of(
            self._source.path
        ) not in order.reached(kept)

    def _meaning(self, item: Import) -> object:
        return self._repair.origins.source_of(item) or item.module, item.name

    def _targets(self, code: Code) -> list[str]:
        named = [block for block in code.blocks if block.name]
        covered = with_belongings(named).rows if named else set()
        blocks = [b for b in code.blocks if b.name or b.start[0] not in covered]
        return [*dict.fromkeys(block.name or _bound(block) or _pattern(block) for block in blocks)]

    def _new_path(self) -> str:
        words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z][a-z0-9]*", self._labels[0])
        stem, folder = "_".join(words).lower() or "moved", os.path.dirname(self._source.path)
        init = self._repair.project.document(os.path.join(folder, "__init__.py"))
        while (
            stem in self._labels
            or not is_dotted_name(stem)
            or self._repair.modules.exists(module_of(os.path.join(folder, stem)))
            or (init and init.rows_with(stem, as_word=True))
            or (not init and stem in sys.stdlib_module_names)
        ):
            stem = f"_{stem}"
        return self._repair.project.name_of(os.path.join(folder, f"{stem}.py"))

    def _step(self, targets: list[str], path: str, bang: str = "") -> str:
        prefix = "" if " " in self._source.name else f"{self._source.name}:"
        named = " ".join(each if each[0] == "/" else prefix + each for each in targets)
        return f"`:{self._verb}{bang} {named} to {path.replace(' ', chr(92) + ' ')}`"


def _bound(block: Block) -> str | None:
    """A name that an `if` or a `try` defines, which takes the whole statement along."""
    is_choice = block.node.type in ("if_statement", "try_statement")
    inside = (e for e in definitions(block.document) if block.start < e.start < block.end)
    return next((each.name for each in inside if len(each.path) == 1), None) if is_choice else None


def _pattern(block: Block) -> str:
    """A target for a statement that has no name."""
    text = re.sub(r"([\\/])", r"\\\1", block.document.lines[block.start[0]])
    return rf"/\V\^{text}\$/"
