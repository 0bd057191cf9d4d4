"""What the verbs and the check ask about names. A language overrides what it can do better."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.errors import EditFailed
from neovain.references.occurrences import Changes, Occurrence
from neovain.references.project import Project
from neovain.references.uses import Uses
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document
from neovain.syntax.language import Language

if TYPE_CHECKING:
    from neovain.references.findings import Finding, ProjectEdit
    from neovain.references.servers.connection import Message
    from neovain.references.servers.server import Server
    from neovain.references.servers.spec import ServerSpec
    from neovain.references.signatures.reader import SignatureReader


class Move:
    """Blocks on their way from one file to another. It is made before any text has moved.

    The verb then takes the blocks out, asks `above`, puts them in and calls `finish`.
    """

    repairs_names = True
    """If not, what it leaves dangling only draws a warning."""

    def __init__(self, blocks: list[Block], destination: Document) -> None:
        self.blocks = blocks
        """In order, from one body or more. A language may add those that have to go along."""
        self.arriving: list[Block] = []
        """What is put in, if that is not their text as it stands."""
        self.source, self.destination = blocks[0].document, destination

    def opening(self) -> list[str] | None:
        """The first lines of a destination that is empty; None for the usual ones."""
        return None

    def above(self) -> Block | None:
        """The destination's block that they must precede; None for its end."""
        return None

    def finish(self) -> None:
        """Repair the imports, here and in every other file. Raises EditFailed."""


class TextMove(Move):
    repairs_names = False


class Resolver:
    """The names of one family of languages in one project, for one step.

    By itself it has only the grammar, and follows the cautious rule.
    """

    server_spec: "ServerSpec | None" = None
    adds_imports = False
    """It has an `add_import` that follows the file's habits."""
    imports_any_file = False
    """Its code also imports styles, data and pictures."""
    merges_declarations = False
    """A file's declarations of one name are one thing, and a move of the first takes them all."""
    moves_at_once = False
    """`move` takes the blocks of several files together."""

    def __init__(self, project: Project, language: Language) -> None:
        self.project, self.language = project, language
        self.notes: list[str] = []
        """Lines for the report, on what the caller could not foresee."""
        self.warnings: list[Diagnostic] = []
        self.broken_paths: list[Diagnostic] = []
        """Places that may find a renamed file by its old path, and that cannot be repaired."""
        self.missing_server: ServerSpec | None = None
        """That of the resolver for which this one stands in."""

    def is_available(self) -> bool:
        """Whether its server is installed. If not, the cautious rule stands in."""
        return not self.server_spec or bool(self.program)

    @property
    def server(self) -> "Server":
        """The first use starts it, and does not wait for it."""
        assert self.server_spec
        if not self.program:
            message = f"{self.server_spec.name} is not installed"
            raise EditFailed("server", message, self.server_spec.how_to_get)
        return self.project.files.drafts.servers.server(
            self.server_spec, self.program, self.project
        )

    @cached_property
    def program(self) -> str | None:
        return self.server_spec.program(self.project.root) if self.server_spec else None

    def spelling(self, text: str) -> list[Document]:
        """The files of the family that hold a text."""
        return self.project.spelling(text, self.project.sources(self.language))

    def declarations(self, document: Document, name: str) -> list[Occurrence]:
        """Where a file declares the name, as a parameter, a variable or a member too."""
        from neovain.references.cautious.sorting import declarations

        return declarations(self.project, document, name)

    def uses(self, start: Occurrence) -> Uses:
        """Sort every occurrence of a name by whether it means what it does at `start`."""
        from neovain.references.cautious.lookup import Lookup
        from neovain.references.cautious.sorting import uses_at

        found = uses_at(Lookup(self.project, self.language), start)
        if spec := self.missing_server:
            found.advice = f"{spec.name} could tell; {spec.how_to_get}"
        return found

    def rename(self, uses: Uses, taken: list[Occurrence], new: str) -> Changes:
        """The changes for the occurrences that were taken. Raises EditFailed, as on a collision."""
        from neovain.references.cautious.renaming import changes_for

        return changes_for(uses, taken, new)

    def check_renamed(self, uses: Uses, changes: Changes, new: str) -> None:
        """Look at the result, for what could not be told before. Raises EditFailed."""
        from neovain.references.cautious.renaming import finish

        self.notes += finish(self.project, uses, changes, new)

    def separate(self, document: Document, name: str) -> None:
        """Make a block of a name that shares its statement, so that it can move by itself."""

    def move(
        self, blocks: list[Block], destination: Document, *, keeps_original: bool, to_top: bool
    ) -> Move:
        """`to_top` says that they land at the top level, and not in a block. Raises EditFailed."""
        from neovain.references.cautious.leftovers import after_move

        for message in after_move(self.project, blocks, destination, keeps_original=keeps_original):
            self.warnings.append(
                Diagnostic("warning", "still_used", message, blocks[0].document.name)
            )
        return TextMove(blocks, destination)

    def rename_files(self, paths: dict[str, str]) -> Callable[[], None]:
        """Look at files before they get new paths. The result repairs the imports afterwards."""
        return lambda: None

    def before_delete_file(self, document: Document) -> None:
        """Note where text names a file that is about to go. The check finds the imports."""

    def before_delete(self, blocks: list[Block]) -> None:
        """Refuse to delete blocks of one file that others lean on without naming them."""

    def imports_used(self, blocks: list[Block]) -> Collection[str]:
        """The names in some blocks that may be imported. Like `before_delete`, it runs for every
        `:Delete`, while other rows may be folded. So it should look at the blocks alone."""
        return ()

    def drop_unused_imports(self, document: Document, imported: Collection[str]) -> None:
        """Drop those of these imports that nothing needs. It is called after the last step."""

    def add_import(self, document: Document, statement: str) -> bool:
        """Tell whether the file lacked it. Raises EditFailed."""
        message = f"cannot place an import in {document.name}"
        raise EditFailed("bad_step", message, "add it with :After or :Replace")

    def signatures(self) -> "SignatureReader | None":
        """What reads its functions and calls, if parameters can be added and deleted."""
        return None

    def findings(self, edit: "ProjectEdit") -> "list[Finding]":
        """What an edit has newly made wrong. The resolver's project is `edit.after`."""
        if not (edit.refactored.deleted or edit.refactored.has_renamed_files):
            return []
        from neovain.references.cautious.leftovers import after_edit

        return [*after_edit(edit, self.language)]

    def diagnostics(self, documents: list[Document]) -> "list[list[Message]]":
        """Its server's, for the check."""
        return self.server.diagnostics(documents)
