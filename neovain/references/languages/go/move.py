"""`:Move` and `:Copy` of top-level declarations to another file."""

import os
from contextlib import suppress
from itertools import groupby
from typing import TYPE_CHECKING

from neovain.messages.errors import EditFailed
from neovain.references.languages.go import constraints, imports, source
from neovain.references.languages.go.availability import refuse_other_builds
from neovain.references.languages.go.check import CompileErrors
from neovain.references.languages.go.constraints import both, can_hold, constraint_of, implies
from neovain.references.languages.go.formatting import format_again, formatted
from neovain.references.languages.go.needs import completed, label, with_needs
from neovain.references.languages.go.obstacles import refuse_obstacles
from neovain.references.languages.go.relocation import Declarations, Relocation, package_for
from neovain.references.languages.go.source import Import
from neovain.references.resolver import Move
from neovain.syntax.blocks import Block, top_level
from neovain.syntax.definitions import block_at
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of
from neovain.syntax.points import TextEdit, shifted
from neovain.text.lines import row_after

if TYPE_CHECKING:
    from neovain.references.languages.go import GoResolver

_MOST_SUGGESTED = 20


def is_declaration(block: Block) -> bool:
    owner = block.body.owner
    if owner:
        return block.node.type in source.SPECS[:-1] and not owner.body.owner
    return block.node.type in ("function_declaration", "method_declaration", *source.GROUPS)


class GoMove(Move):
    def __init__(
        self, resolver: "GoResolver", blocks: list[Block], destination: Document, is_copy: bool
    ) -> None:
        super().__init__(blocks, destination)
        self._resolver, self._is_copy, packages = resolver, is_copy, resolver.packages
        server, origin = resolver.server, packages.package_of(self.source)
        if not destination.lines:
            self._target = package_for(resolver, destination.path, origin)
            self._tags = self._inherited_tags()
        elif source.package_clause(destination):
            self._target, self._tags = packages.package_of(destination), ""
        else:
            raise EditFailed("bad_target", f"{destination.name} has no package clause")
        try:
            self.blocks, self._relocation = self._planned(blocks)
        except EditFailed as failure:
            failure.hints += self._other_steps(blocks)
            raise
        self._note_others(blocks)
        self._relocation.warn_of_expected()

        repairs = self._repairs = self._relocation.repairs()
        self.arriving = _arriving(self.blocks, repairs.qualifiers)
        for document, changes in repairs.qualifiers.items():
            changes[:] = [each for each in changes if not self._is_inside(document, each)]
        self._before = {each: (each.lines, len(each.edits)) for each in repairs.qualifiers}
        self._import_for_directives()
        touched = [*self._relocation.moved, destination, *repairs.documents]
        self._formatted = formatted(server, touched)
        if self.source not in self._formatted:  # gofmt would rewrite the text that arrives
            self._formatted = [each for each in self._formatted if each is not destination]
        elif not destination.lines:
            self._formatted.append(destination)
        self._errors = None
        if self._relocation.leaves_package:
            self._errors = CompileErrors(resolver, [*touched, *packages.files(origin)])

    def opening(self) -> list[str]:
        tags = [f"//go:build {self._tags}", ""] if self._tags else []
        return [*tags, f"package {self._target.name}"]

    def finish(self) -> None:
        for document, changes in self._repairs.qualifiers.items():
            changes[:] = [self._followed(document, each) for each in changes]
        self._repairs.make(self._resolver)
        if self._errors:
            self._errors.refuse_new(f"in package {self._target.name}")
        format_again(self._resolver.server, self._formatted)

    def _note_others(self, blocks: list[Block]) -> None:
        asked = {name for each in blocks for name in label(each)}
        for document, own in groupby(self.blocks, lambda each: each.document):
            if others := [name for each in own for name in label(each) if name not in asked]:
                self._resolver.notes.append(f"along with {', '.join(others)} of {document.name}")

    def _planned(self, blocks: list[Block]) -> tuple[list[Block], Relocation]:
        """Raises EditFailed."""
        resolver, destination = self._resolver, self.destination
        blocks = completed(resolver.packages, blocks, self._target)
        moved: Declarations = {}
        for block in blocks:
            moved.setdefault(block.document, []).extend(part.node for part in block.parts())
        relocation = Relocation(resolver, moved, self._target, destination, is_copy=self._is_copy)
        self._refuse_tied(blocks, relocation)
        constraint = both(self._tags, constraint_of(destination))
        refuse_obstacles(relocation, constraint)
        refuse_other_builds(relocation, destination.name, constraint)
        return blocks, relocation

    def _inherited_tags(self) -> str:
        """What a new file needs, to be in the same builds as the source."""
        old = constraints.without_test(constraint_of(self.source))
        named = constraints.of_name(self.destination.path)
        return old if can_hold(both(old, named)) and not implies(named, old) else ""

    def _refuse_tied(self, blocks: list[Block], relocation: Relocation) -> None:
        for block in blocks:
            document, names = block.document, ", ".join(label(block))
            text = "\n".join(document.lines[block.first : block.last + 1])
            is_far = os.path.dirname(document.path) != self._target.folder
            if is_far and imports.DIRECTIVES["embed"] in text:
                raise EditFailed("bad_target", f"{names} embeds files from its own folder")
            if is_far and block.is_function and block.role == "function" and not block.bodies:
                raise EditFailed("bad_target", f"{names} has its body in its own folder's assembly")
            is_leaving = self._resolver.packages.package_of(document) != self._target
            if is_leaving and names in ("init", "main"):
                raise EditFailed("bad_target", f"Go runs {names} as a part of its own package")
        if cgo := next((each for each in relocation.inner if each.path == "C"), None):
            message = f"C.{cgo.name} comes from the C code in {cgo.document.name}"
            raise EditFailed("bad_target", message, "move that too, by :Move! and :Replace")

    def _other_steps(self, blocks: list[Block]) -> list[str]:
        """A move that does work: with what the blocks need, or else to a file beside them."""
        verb, destination = ":Copy" if self._is_copy else ":Move", self.destination.name
        packages = self._resolver.packages
        for takes_exported in (False, True):
            more = with_needs(packages, blocks, self._target, _MOST_SUGGESTED, takes_exported)
            with suppress(EditFailed):
                if len(more) > len(blocks) and self._planned(more):
                    return [f"`{verb} {_targets(more)} to {destination}` takes what it needs along"]
        if self._is_copy or source.uses_cgo(self.source):
            return []
        stem = label(blocks[0])[0].replace(".", "").replace("_", "").lower() or "more"
        suffix = "_test.go" if self.source.path.endswith("_test.go") else ".go"
        path = os.path.join(os.path.dirname(self.source.path), stem + suffix)
        project = self._resolver.project
        if project.exists(path) or len({each.document for each in blocks}) > 1:
            return []
        step = f"{verb} {_targets(blocks)} to {project.name_of(path)}"
        return [f"`{step}` keeps it in its package and its builds"]

    def _import_for_directives(self) -> None:
        text = "\n".join(
            line for e in self.blocks for line in e.document.lines[e.first : e.last + 1]
        )
        new = self._repairs.imports[self.destination]
        present = {each.path for each in [*source.imports(self.destination).values(), *new]}
        for path, directive in imports.DIRECTIVES.items():
            if directive in text and path not in present:
                new.append(Import(path, "_"))

    def _is_inside(self, document: Document, change: TextEdit) -> bool:
        own = (each for each in self.blocks if each.document is document)
        return any(each.start <= change[0] < each.end for each in own)

    def _followed(self, document: Document, change: TextEdit) -> TextEdit:
        """Where it belongs, now that blocks have come or gone."""
        (lines, done), ((row, start), (last, end), text) = self._before[document], change
        new = row_after(document.edits[done:], row)
        if document.lines[new : new + 1] != [lines[row]]:
            message = f"line {row + 1} of {document.name} holds several declarations"
            raise EditFailed("bad_target", message, "give each a line of its own first")
        return (new, start), (new + last - row, end), text


def _targets(blocks: list[Block]) -> str:
    return " ".join(f"{each.document.name}:{label(each)[0]}" for each in blocks)


def _arriving(blocks: list[Block], changes: dict[Document, list[TextEdit]]) -> list[Block]:
    """The blocks with their new qualifiers. A member of a group gets the group's keyword."""
    copies: dict[Document, Document] = {}
    arriving: list[Block] = []
    for block in blocks:
        document, edits = block.document, changes.get(block.document, [])
        if document not in copies:
            copies[document] = document.with_lines(document.lines)
            copies[document].change(edits)
        copy, owner = copies[document], block.body.owner
        if not (owner or block.is_inline):
            arriving += filter(None, [block_at(copy, block.start[0])])
            continue
        start, end = shifted([block.start, block.code_end], edits)
        top, bottom = (start, end) if block.is_inline else ((block.first, 0), (block.last + 1, 0))
        keyword = f"{text_of(owner.node.children[0])} " if owner else ""
        text = copy.text(top, start) + keyword + copy.text(start, bottom)
        arriving += top_level(copy.with_lines(text.removesuffix("\n").split("\n"))).blocks()
    return arriving
