"""Go: scopes, packages and imports are worked out here, and gopls says what members mean.

gopls's own rename sees one platform, stops at a package with errors, and misses methods that only
a type assertion binds.
"""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING

from neovain.references.languages.go.gopls import GOPLS
from neovain.references.occurrences import Changes, Occurrence
from neovain.references.resolver import Move, Resolver
from neovain.references.uses import Uses
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document

if TYPE_CHECKING:
    from neovain.references.findings import Finding, ProjectEdit
    from neovain.references.languages.go.builds import Builds
    from neovain.references.languages.go.packages import Packages
    from neovain.references.servers.connection import Message
    from neovain.references.signatures.reader import SignatureReader


class GoResolver(Resolver):
    """Each method imports what it needs, as most calls need little of it."""

    server_spec = GOPLS
    adds_imports = True
    moves_at_once = True

    @cached_property
    def packages(self) -> "Packages":
        from neovain.references.languages.go.packages import Packages

        return Packages(self.project)

    @property
    def builds(self) -> "Builds":
        from neovain.references.languages.go.builds import Builds

        return Builds(self.server, self.packages)

    @property
    def plain_builds(self) -> "Builds":
        """Faster, for a second opinion."""
        from neovain.references.languages.go.builds import Builds

        return Builds(self.server, self.packages, sets_tags=False)

    def forget(self) -> None:
        """Say that an edit has changed what names mean."""
        vars(self).pop("packages", None)

    def spelling(self, text: str) -> list[Document]:
        return self.packages.spelling(text)

    def declarations(self, document: Document, name: str) -> list[Occurrence]:
        from neovain.references.languages.go.uses import declarations

        return declarations(document, name)

    def uses(self, start: Occurrence) -> Uses:
        from neovain.references.languages.go.uses import find_uses

        return find_uses(self, start)

    def rename(self, uses: Uses, taken: list[Occurrence], new: str) -> Changes:
        from neovain.references.languages.go.members import GoUses
        from neovain.references.languages.go.rename import Rename

        assert isinstance(uses, GoUses)
        self._rename = Rename(self, uses, taken, new)
        return self._rename.changes

    def check_renamed(self, uses: Uses, changes: Changes, new: str) -> None:
        self._rename.finish()

    def separate(self, document: Document, name: str) -> None:
        from neovain.references.languages.go.constants import separate

        separate(document, name)
        self.forget()

    def move(
        self, blocks: list[Block], destination: Document, *, keeps_original: bool, to_top: bool
    ) -> Move:
        from neovain.references.languages.go.move import GoMove, is_declaration

        if to_top and all(map(is_declaration, blocks)):
            return GoMove(self, blocks, destination, keeps_original)
        if not keeps_original:
            self.before_delete(blocks)
        return super().move(blocks, destination, keeps_original=keeps_original, to_top=to_top)

    def rename_files(self, paths: dict[str, str]) -> Callable[[], None]:
        from neovain.references.languages.go.rename_files import FileRenames

        return FileRenames(self, paths).finish

    def before_delete(self, blocks: list[Block]) -> None:
        from neovain.references.languages.go.constants import refuse_changing_values

        refuse_changing_values(blocks)

    def imports_used(self, blocks: list[Block]) -> Collection[str]:
        from neovain.references.languages.go.imports import possible_imports

        return possible_imports(blocks)

    def drop_unused_imports(self, document: Document, imported: Collection[str]) -> None:
        from neovain.references.languages.go.imports import drop_unused

        drop_unused(self.packages, document, imported)

    def add_import(self, document: Document, statement: str) -> bool:
        from neovain.references.languages.go.imports import add_typed

        return add_typed(self.packages, document, statement)

    def signatures(self) -> "SignatureReader":
        from neovain.references.languages.go.signatures import GoSignatures

        return GoSignatures(self)

    def findings(self, edit: "ProjectEdit") -> "list[Finding]":
        from neovain.references.server_check import server_findings

        return server_findings(self, edit)

    def diagnostics(self, documents: list[Document]) -> "list[list[Message]]":
        from neovain.references.languages.go.check import true_diagnostics

        return true_diagnostics(self, documents)


RESOLVER = GoResolver
