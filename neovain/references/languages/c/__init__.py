"""C and C++, through clangd."""

from functools import cache

from neovain.messages.errors import EditFailed
from neovain.references.by_server import written_names
from neovain.references.findings import Finding, ProjectEdit
from neovain.references.languages.c.clangd import CLANGD
from neovain.references.languages.c.directives import macro_around, whole_names
from neovain.references.languages.c.renamed import (
    Errors,
    errors_in,
    refuse_collisions,
    refuse_new_errors,
)
from neovain.references.languages.c.sorting import CUses, find_uses
from neovain.references.languages.c.symbols import things_among
from neovain.references.occurrences import Changes, Occurrence, replacing
from neovain.references.project import Project
from neovain.references.resolver import Resolver
from neovain.references.uses import Uses
from neovain.syntax.document import Document
from neovain.syntax.language import Language


class CResolver(Resolver):
    """clangd's own rename needs an index of the whole project, and skips macros' bodies."""

    server_spec = CLANGD

    def __init__(self, project: Project, language: Language) -> None:
        super().__init__(project, language)
        self._errors: Errors = {}
        """Those from before the rename."""
        # A name with several meanings is looked up once for each, before the step edits anything.
        self._things_of = cache(lambda *found: things_among(self.server, [*found]))

    def declarations(self, document: Document, name: str) -> list[Occurrence]:
        found = whole_names([document], name)
        things = self._things_of(*found)
        places = {place for each in things for place in each.places}
        declared = [each for each in found if each.location in places or _is_in_macro_head(each)]
        return declared or super().declarations(document, name)

    def uses(self, start: Occurrence) -> CUses:
        return find_uses(self, start, self._things_of)

    def rename(self, uses: Uses, taken: list[Occurrence], new: str) -> Changes:
        assert isinstance(uses, CUses)
        if uses.name == "main" and uses.thing and uses.thing.global_keys == {"c:@F@main"}:
            hint = f"`:Rename! main {new}` changes the word in the FILEs all the same"
            raise EditFailed("foreign", "the program starts at main", hint)
        self._errors = errors_in(self.server, uses.documents)
        return replacing(taken, new)

    def check_renamed(self, uses: Uses, changes: Changes, new: str) -> None:
        assert isinstance(uses, CUses)
        refuse_collisions(self, uses, written_names(changes, new), new)
        refuse_new_errors(self.server, self._errors, uses.name, new)

    def findings(self, edit: ProjectEdit) -> list[Finding]:
        from neovain.references.languages.c.check import findings, undefined_functions
        from neovain.references.server_check import with_leftovers

        found = [*findings(self, edit), *undefined_functions(self, edit.refactored.deleted)]
        return with_leftovers(self, edit, found)


def _is_in_macro_head(occurrence: Occurrence) -> bool:
    macro = macro_around(occurrence)
    is_parameter = macro and occurrence.word in macro.parameters and macro.row == occurrence.row
    return bool(
        macro and (macro.is_named_by(occurrence) or (is_parameter and ")" not in occurrence.before))
    )


RESOLVER = CResolver
