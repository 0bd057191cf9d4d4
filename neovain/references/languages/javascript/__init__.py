"""JavaScript and TypeScript: scopes and imports are worked out here, and tsc explains members."""

from typing import TYPE_CHECKING

from neovain.references.languages.javascript.tsc import TSC
from neovain.references.occurrences import Changes, Occurrence
from neovain.references.resolver import Resolver
from neovain.references.uses import Uses
from neovain.syntax.document import Document

if TYPE_CHECKING:
    from neovain.references.findings import Finding, ProjectEdit
    from neovain.references.languages.javascript.modules import Modules


class JavascriptResolver(Resolver):
    """Each method imports what it needs, as most calls need little of it."""

    server_spec = TSC

    def modules(self) -> "Modules":
        from neovain.references.languages.javascript.modules import Modules

        return Modules(self.project)

    def declarations(self, document: Document, name: str) -> list[Occurrence]:
        from neovain.references.languages.javascript.uses import declarations

        return declarations(document, name)

    def uses(self, start: Occurrence) -> Uses:
        from neovain.references.languages.javascript.uses import sense_of, uses

        return uses(self, self.modules(), start, sense_of(start))

    def rename(self, uses: Uses, taken: list[Occurrence], new: str) -> Changes:
        from neovain.references.languages.javascript.rename import changes_for
        from neovain.references.languages.javascript.uses import LinkedUses

        assert isinstance(uses, LinkedUses)
        return changes_for(uses, taken, new)

    def check_renamed(self, uses: Uses, changes: Changes, new: str) -> None:
        from neovain.references.languages.javascript.rename import check_member
        from neovain.references.languages.javascript.uses import LinkedUses

        assert isinstance(uses, LinkedUses)
        check_member(self, uses, changes, new)

    def findings(self, edit: "ProjectEdit") -> "list[Finding]":
        from neovain.references.languages.javascript.check import findings

        return findings(self, edit)


RESOLVER = JavascriptResolver
