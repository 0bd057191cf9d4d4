"""Python: scopes and imports are worked out here, and ty says what attributes mean."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING

from neovain.references.languages.python.ty import TY
from neovain.references.resolver import Move, Resolver

if TYPE_CHECKING:
    from neovain.references.findings import Finding, ProjectEdit
    from neovain.references.languages.python.modules import Modules
    from neovain.references.languages.python.origins import Origins
    from neovain.references.occurrences import Changes, Occurrence
    from neovain.references.signatures.reader import SignatureReader
    from neovain.references.uses import Uses
    from neovain.syntax.blocks import Block
    from neovain.syntax.document import Document


class PythonResolver(Resolver):
    """Each method imports what it needs, as most calls need little of it."""

    server_spec = TY
    adds_imports = True
    merges_declarations = True

    def is_available(self) -> bool:
        return True

    @cached_property
    def modules(self) -> "Modules":
        from neovain.references.languages.python.modules import Modules

        return Modules(self.project)

    @cached_property
    def origins(self) -> "Origins":
        from neovain.references.languages.python.origins import Origins

        return Origins(self.modules)

    def signatures(self) -> "SignatureReader":
        from neovain.references.languages.python.signatures import PythonSignatures

        return PythonSignatures(self)

    def findings(self, edit: "ProjectEdit") -> "list[Finding]":
        from neovain.references.languages.python.check import findings

        return findings(self, edit)

    def declarations(self, document: "Document", name: str) -> "list[Occurrence]":
        from neovain.references.languages.python.definitions import declarations

        return declarations(document, name)

    def uses(self, start: "Occurrence") -> "Uses":
        from neovain.references.languages.python.uses.search import Search
        from neovain.references.languages.python.uses.survey import uses

        return uses(Search(self, self.modules), start)

    def rename(self, uses: "Uses", taken: "list[Occurrence]", new: str) -> "Changes":
        from neovain.references.languages.python.uses.found import Found
        from neovain.references.languages.python.uses.renaming import rename, taken_along

        assert isinstance(uses, Found)
        self.notes += taken_along(uses, taken)
        return rename(uses, taken, new)

    def separate(self, document: "Document", name: str) -> None:
        from neovain.references.languages.python.moves.chains import separate

        separate(document, name)

    def move(
        self, blocks: "list[Block]", destination: "Document", *, keeps_original: bool, to_top: bool
    ) -> Move:
        from neovain.references.languages.python.moves.move import PythonMove

        if not to_top or any(block.body.owner and block.body.owner.name for block in blocks):
            super().move(blocks, destination, keeps_original=keeps_original, to_top=to_top)
        return PythonMove(self, blocks, destination, keeps_original=keeps_original, to_top=to_top)

    def rename_files(self, paths: dict[str, str]) -> Callable[[], None]:
        from neovain.references.languages.python.moves.files.rename import FileRename

        return FileRename(self, paths).finish

    def before_delete_file(self, document: "Document") -> None:
        from neovain.references.languages.python.moves.examples import note_module
        from neovain.references.languages.python.moves.repair import Repair

        note_module(Repair(self), document)

    def imports_used(self, blocks: "list[Block]") -> Collection[str]:
        from neovain.references.languages.python.moves.reads import paths_in

        return paths_in(blocks)

    def drop_unused_imports(self, document: "Document", imported: Collection[str]) -> None:
        from neovain.references.languages.python.moves.repair import Repair
        from neovain.references.languages.python.moves.unused import drop_unused

        drop_unused(Repair(self), document, imported)

    def add_import(self, document: "Document", statement: str) -> bool:
        from neovain.references.languages.python.moves.adding import add_import
        from neovain.references.languages.python.moves.repair import Repair

        return add_import(Repair(self), document, statement)


RESOLVER = PythonResolver
