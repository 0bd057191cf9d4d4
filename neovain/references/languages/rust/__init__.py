"""Rust, through rust-analyzer."""

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.errors import EditFailed
from neovain.references.by_server import ServerResolver, ServerUses, covered, written_names
from neovain.references.cautious.renaming import spelled_out
from neovain.references.findings import Finding, ProjectEdit
from neovain.references.languages.rust import shapes
from neovain.references.languages.rust.analyzer import ANALYZER, WITHOUT_LIBRARY
from neovain.references.languages.rust.modules import declares_file, move_files
from neovain.references.languages.rust.renamed import refuse_collisions
from neovain.references.languages.rust.sorting import foreign_owner, is_member, sort_unsure
from neovain.references.occurrences import Changes, Occurrence, names, receiver_of
from neovain.references.project import Project
from neovain.references.resolver import Resolver
from neovain.references.servers.spec import ServerSpec
from neovain.references.uses import Uses
from neovain.syntax.document import Document
from neovain.syntax.language import Language


class RustResolver(ServerResolver):
    """The cautious rule stands in for what is declared under an inactive `cfg`."""

    server_spec: ServerSpec | None = ANALYZER

    def __init__(self, project: Project, language: Language) -> None:
        super().__init__(project, language)
        # Its makers take every project for trusted, so it needs the caller's sandbox.
        if project.files.workspace.forbids_programs:
            self.server_spec = None

    def is_available(self) -> bool:
        return bool(self.program)

    def declarations(self, document: Document, name: str) -> list[Occurrence]:
        found = {
            *super().declarations(document, name),
            *Resolver.declarations(self, document, name),
        }
        return sorted(found, key=lambda each: each.location)

    def uses(self, start: Occurrence) -> Uses:  # type: ignore[override]  # it may be cautious
        # Of several that `cfg` chooses between, the server knows only one.
        scope, documents = shapes.scope_of(start), self.spelling(start.word)
        found = names(documents, start.word)
        twins = [start, *(each for each in found if scope and shapes.scope_of(each) == scope)]
        answers = zip(twins, self.server.definitions(twins), strict=True)
        if not (active := next((each for each, places in answers if places), None)):
            return Resolver.uses(self, start)
        (places,) = self.server.locations("textDocument/declaration", [active])
        is_foreign = not all(self.project.document(place.path) for place in places)
        is_module = any(declares_file(each) for each in found if each.location in places)
        uses = self._by_definition(active) if is_foreign or is_module else super().uses(active)
        sort_unsure(uses, documents)
        return uses

    def rename(self, uses: Uses, taken: list[Occurrence], new: str) -> Changes:
        if owner := foreign_owner(uses):
            hint = f"`:Rename! {uses.name} {new}` changes the word in the FILEs all the same"
            raise EditFailed("foreign", f"{owner} fixes the name {uses.name}", hint)
        if isinstance(uses, ServerUses):
            changes = self._changes(uses, taken, new)
        else:
            changes = Resolver.rename(self, uses, taken, new)
        for each in uses.definitions:
            if mark := shapes.outside_mark(each):
                message = f"with {mark}, {uses.name} also changes outside the program"
                self.warnings.append(
                    Diagnostic("warning", "still_used", message, each.document.name)
                )
        for each in filter(declares_file, taken):
            move_files(self.project, each, new)
        return changes

    def check_renamed(self, uses: Uses, changes: Changes, new: str) -> None:
        if not isinstance(uses, ServerUses):
            Resolver.check_renamed(self, uses, changes, new)
        refuse_collisions(self.server, names(self.spelling(new), new), written_names(changes, new))

    def findings(self, edit: ProjectEdit) -> list[Finding]:
        from neovain.references.languages.rust.check import findings
        from neovain.references.server_check import with_leftovers

        self.server_spec = WITHOUT_LIBRARY
        found = findings(self, edit)
        return with_leftovers(self, edit, found) if edit.refactored.deleted else found

    def _by_definition(self, start: Occurrence) -> ServerUses:
        """The server's rename leaves a module's uses, and for a trait of std goes through std."""
        uses, found = ServerUses(start), names(self.spelling(start.word), start.word)
        own, *answers = self.server.definitions([start, *found])
        for each, places in zip(found, answers, strict=True):
            if places == own:
                uses.sure.append(each)
            elif not places:
                uses.unsure[receiver_of(each)].append(each)
        uses.definitions = [each for each in uses.sure if shapes.item_named(each)]
        return uses

    def _changes(self, uses: ServerUses, taken: list[Occurrence], new: str) -> Changes:
        """A shorthand that the server has left is spelled out."""
        left = {*taken} - {*covered(taken, uses.changes)}
        halves = {
            each: role
            for each in left
            for role in shapes.roles_of(each)
            if role.is_shorthand and (role.role == "key") == is_member(uses)
        }
        changes = super().rename(uses, [each for each in taken if each not in halves], new)
        for each, role in halves.items():
            changes.setdefault(each.document, []).append(spelled_out(role, new))
        return changes


RESOLVER = RustResolver
