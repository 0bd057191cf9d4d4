"""JavaScript and TypeScript: scopes and imports are worked out here, and tsc explains members."""

import re
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from neovain.references.languages.javascript.tsc import TSC
from neovain.references.occurrences import Changes, Occurrence
from neovain.references.resolver import Move, Resolver
from neovain.references.uses import Uses
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document

if TYPE_CHECKING:
    from neovain.references.findings import Finding, ProjectEdit
    from neovain.references.languages.javascript.modules import Modules
    from neovain.references.signatures.reader import SignatureReader


class JavascriptResolver(Resolver):
    """Each method imports what it needs, as most calls need little of it."""

    server_spec = TSC
    adds_imports = True
    merges_declarations = imports_any_file = True

    def modules(self) -> "Modules":
        from neovain.references.languages.javascript.modules import Modules

        return Modules(self.project)

    def spelling(self, text: str) -> list[Document]:
        modules = self.modules()
        return [each for each in super().spelling(text) if not modules.is_built(each)]

    def declarations(self, document: Document, name: str) -> list[Occurrence]:
        from neovain.references.languages.javascript.uses import declarations

        return declarations(document, name)

    def uses(self, start: Occurrence) -> Uses:
        from neovain.references.languages.javascript.uses import uses

        return uses(self, self.modules(), start)

    def rename(self, uses: Uses, taken: list[Occurrence], new: str) -> Changes:
        from neovain.references.languages.javascript.linked_uses import LinkedUses
        from neovain.references.languages.javascript.rename import changes_for

        assert isinstance(uses, LinkedUses)
        if owners := dict.fromkeys(uses.namesakes[e] for e in taken if e in uses.namesakes):
            self.notes.append(f"also renamed that of {', '.join(owners)}")
        return changes_for(uses, taken, new)

    def check_renamed(self, uses: Uses, changes: Changes, new: str) -> None:
        from neovain.references.languages.javascript.linked_uses import LinkedUses
        from neovain.references.languages.javascript.rename import check_member

        assert isinstance(uses, LinkedUses)
        check_member(self, uses, changes, new)

    def separate(self, document: Document, name: str) -> None:
        from neovain.references.languages.javascript.declarators import separate

        separate(document, name)

    def move(
        self, blocks: list[Block], destination: Document, *, keeps_original: bool, to_top: bool
    ) -> Move:
        from neovain.references.languages.javascript.habits import Habits
        from neovain.references.languages.javascript.move import ModuleMove

        modules = self.modules()
        if not Habits(modules, blocks[0].document, destination).form:  # scripts share their names
            return super().move(blocks, destination, keeps_original=keeps_original, to_top=to_top)
        return ModuleMove(
            modules, blocks, destination, self.notes, keeps_original=keeps_original, to_top=to_top
        )

    def rename_files(self, paths: dict[str, str]) -> Callable[[], None]:
        from neovain.references.languages.javascript.files import rename_files

        return rename_files(self.project, paths, self.broken_paths)

    def imports_used(self, blocks: list[Block]) -> Collection[str]:
        lines = blocks[0].document.lines
        text = "\n".join(line for each in blocks for line in lines[each.first : each.last + 1])
        return set(re.findall(r"[\w$]+", text))

    def drop_unused_imports(self, document: Document, imported: Collection[str]) -> None:
        from neovain.references.languages.javascript.imports import Imports

        Imports(self.modules(), document).drop_unused(imported)

    def add_import(self, document: Document, statement: str) -> bool:
        from neovain.references.languages.javascript.imports import Imports, add_typed

        return add_typed(Imports(self.modules(), document), statement)

    def signatures(self) -> "SignatureReader":
        from neovain.references.languages.javascript.signatures import JavascriptSignatures

        return JavascriptSignatures(self)

    def findings(self, edit: "ProjectEdit") -> "list[Finding]":
        from neovain.references.languages.javascript.check import findings

        return findings(self, edit)


RESOLVER = JavascriptResolver
