"""What a verb is, and what it is given. Each has a module in verbs/, which holds its record."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from neovain.edits.plan import Plan
from neovain.edits.sought import SearchTerms, sought_target
from neovain.edits.steps.arguments import Target, take_target
from neovain.edits.steps.ex import ExCommand, split_terminator, take_text
from neovain.edits.steps.keys import KeyCommand, Keys
from neovain.edits.steps.step import ExStep, Step
from neovain.messages.diagnostics import Diagnostic
from neovain.messages.errors import EditFailed
from neovain.references.refactored import Refactored
from neovain.syntax.document import Document
from neovain.syntax.language import Language

if TYPE_CHECKING:
    from neovain.references.project import Project
    from neovain.references.resolver import Resolver
    from neovain.syntax.blocks import Block


class Verb(NamedTuple):
    """All that the rest of neovain knows of a verb."""

    usage: str
    """What follows its name."""
    run: "Callable[[VerbContext, VerbStep], str]"
    """Makes the edit, and says what was done. Raises EditFailed."""
    takes: Literal["line", "text", "command", "paths"] = "line"
    """Text follows on later lines. A command follows its target."""
    is_whole: Callable[[str], bool] | None = None
    """Whether an argument says it all, so that no text follows."""
    plan: "Callable[[Plan, VerbStep], list[str]] | None" = None
    """Finds the files that it needs beside the FILEs. It only reads, before any file is locked."""
    sought: "Callable[[VerbStep, bool], SearchTerms | None] | None" = None
    """What it looks for in every file, given whether it has missed. By default its target."""
    only_reads: bool = False
    is_foreseen: bool = False
    """Its line tells of all its edits. Else the report lists those that it does not `foresee`."""
    reflows: bool = False
    """Without `!`, the lines that it changes are laid out as the project's formatter would."""
    edits_words: bool = False
    """It knows nothing of blocks, and so cannot say which values it is `changing`."""
    needs_layout_check: bool = False
    """The caller, and not a parser, decides where its edit starts and ends."""
    can_create: bool = False
    """With no argument it only adds text, so its FILE may be missing."""
    may_ask_server: bool = False
    """It gets more time by default."""


class VerbStep(Step):
    """One use of a verb."""

    def __init__(
        self, number: int, source: str, name: str, verb: Verb, tail: str, *, tolerant: bool
    ) -> None:
        """`tail` is all that follows the verb's name."""
        super().__init__(number, source)
        self.name, self.verb, self.tolerant = name, verb, tolerant
        self.bang = tail.startswith("!")
        self.argument, _, self.rest = tail.removeprefix("!").partition("\n")
        self.argument = self.argument.strip(" \t")
        self.text: list[str] | None = None
        self.files: list[str] = []
        """What its verb's plan found."""
        self.every: Target | None = None
        """The pattern of `:g/PAT/Delete`."""
        self.scopes: list[Target] = []
        """Those of the `:In T` before it, the outermost first."""
        self.inner: ExStep | None = None
        """The command, for a verb that takes one."""
        argument, terminator = split_terminator(self.argument)
        if verb.takes == "command":
            command = take_target(self.argument)[1].removeprefix(":").removeprefix("%")
            self.inner = ExStep(number, f":{command}\n{self.rest}".removesuffix("\n"))
            self.rest, self.terminator = "", self.inner.terminator
        elif verb.takes == "text" and not (verb.is_whole and verb.is_whole(argument)):
            self.argument, self.terminator = argument, terminator
            self.text, length = take_text(self.rest, terminator)
            self.rest = self.rest[length:]

    def misuse(self, problem: str = "wrong arguments") -> EditFailed:
        return EditFailed("bad_step", problem, f"usage: :{self.name} {self.verb.usage}")

    def halves(self) -> tuple[list[str], list[str]]:
        """Its text above and below the line `:With`."""
        text = self.text or []
        dividers = [row for row, line in enumerate(text) if line.rstrip() == ":With"]
        if len(dividers) != 1:
            raise self.misuse(f"needs one line holding only :With, found {len(dividers)}")
        old, new = text[: dividers[0]], text[dividers[0] + 1 :]
        if old in ([], [""]):
            raise self.misuse("the old text is empty")
        return old, new

    def all_commands(self) -> Iterator[ExCommand]:
        yield from self.inner.all_commands() if self.inner else ()

    def all_keys(self) -> Iterator[tuple[Keys, list[KeyCommand]]]:
        yield from self.inner.all_keys() if self.inner else ()

    def plan(self, plan: Plan) -> None:
        if self.verb.plan:
            self.files = self.verb.plan(plan, self)
        for name in self.files:
            plan.add(name)

    def sought(self, has_missed: bool) -> SearchTerms | None:
        if self.scopes:
            return sought_target(self.scopes[0], has_missed)
        if self.verb.sought:
            return self.verb.sought(self, has_missed)
        if self.acts_on_files():
            return None
        return sought_target(self.every or take_target(self.argument)[0], has_missed)

    def acts_on_files(self) -> bool:
        return self.verb.takes == "paths"

    def needs_neovim(self) -> bool:
        is_by_pattern = self.argument.startswith("/") and not self.acts_on_files()
        return bool(self.inner or self.every or is_by_pattern)

    def only_adds_text(self) -> bool:
        return self.verb.can_create and not (self.argument or self.scopes)

    def only_reads(self) -> bool:
        return self.inner.only_reads() if self.inner else self.verb.only_reads

    def may_ask_server(self) -> bool:
        return self.verb.may_ask_server and not self.bang

    def needs_layout_check(self) -> bool:
        return self.verb.needs_layout_check

    def is_verb(self) -> bool:
        return True


class VerbFiles(Protocol):
    """The transaction's files, as a verb may use them. By name, it has only what was planned."""

    def matching_rows(self, documents: list[Document], pattern: str) -> list[tuple[Document, int]]:
        """Run a Vim regex."""

    def open(self, name: str) -> Document:
        """Give a file's document, creating the file if it is missing."""

    def remaining(self, names: list[str]) -> list[Document]:
        """Give the documents of those files that earlier steps have not removed."""

    def resolve(self, name: str) -> str:
        """Give a real path, which is inside the workspace."""

    def project_at(self, path: str) -> "Project":
        """Give the project that holds a real path. Any file of that can be read and changed."""

    def has_refactored(self) -> bool:
        """Whether an earlier step has followed names through a project."""

    def remove(self, names: list[str]) -> list[Document]:
        """Without `names`, remove the current file. Give those that earlier steps had edited."""


class Scope(NamedTuple):
    """The rows of one document that a step is confined to."""

    document: Document
    rows: Collection[int]
    block: "Block | None"
    """None for a whole file."""
    label: str


class VerbContext:
    """What a verb may see and change."""

    def __init__(self, files: VerbFiles, documents: list[Document], current: Document) -> None:
        self.files = files
        self.documents = documents
        """They act as one text."""
        self.current = current
        self.scope: Scope | None = None
        self.diagnostics: list[Diagnostic] = []
        self.command: str | None = None
        """An ex command to run on the current document once the verb is done."""
        self.refactored = Refactored()
        self.resolvers: dict[tuple[str, str], Resolver] = {}
        """Those that the verb has used, by project and family."""
        self.released: dict[Document, set[str]] = {}
        """Imports to drop after the last step, if nothing needs them then."""
        self.changed_keys: dict[Document, list[tuple[str, ...]]] = {}
        """In data, the paths of the blocks whose values the verb means to change."""
        self._start = current, current.cursor

    def only(self, *documents: Document) -> "VerbContext":
        """The same, for finding targets in fewer documents."""
        narrowed = VerbContext(self.files, [*documents], (*documents, self.current)[0])
        narrowed.resolvers, narrowed.scope = self.resolvers, self.scope
        return narrowed

    def unfold(self) -> None:
        """Call this before following references: a verb cannot start again once it has."""
        for document in self.documents:
            if document.folds:
                document.stop_folding()

    def resolver(self, document: Document) -> "Resolver":
        from neovain.references.languages import resolver_for

        language, project = document.language or Language(), self.files.project_at(document.path)
        key = project.root, language.family[0]
        self.resolvers[key] = self.resolvers.get(key) or resolver_for(project, language)
        return self.resolvers[key]

    def has_resolver(self, document: Document) -> bool:
        """Whether it is a file in a language whose imports are understood."""
        from neovain.references.languages import has_resolver

        return bool(document.path and document.language and has_resolver(document.language))

    def are_related(self, one: Document, other: Document) -> bool:
        """Whether both are code, in languages that use each other's names."""
        if not (one.language and other.language and one.path) or one.language.is_data:
            return False
        return one.language.family == other.language.family

    def keep_working(self, blocks: "list[Block]") -> None:
        """Answer for every name that some blocks define or use."""
        self.refactored.spans_files = True
        for block in blocks:
            self.refactored.names.update(
                re.findall(f"{block.language.letter}+", block.document.text(block.start, block.end))
            )

    def release_imports(self, blocks: "list[Block]") -> None:
        """Say that blocks are leaving their file, which may then need fewer imports."""
        document = blocks[0].document
        imported = self.resolver(document).imports_used(blocks)
        self.released.setdefault(document, set()).update(imported)

    def open(self, name: str) -> Document:
        """Select a file by its path, for later steps too, creating it if it is missing."""
        document = self.files.open(name)
        if document not in self.documents:
            self.documents.append(document)
        return document

    def found(self, step: VerbStep) -> list[Document]:
        """Bring in what the verb's plan found, as earlier steps left it, for this step alone."""
        found = self.files.remaining(step.files)
        self.documents = [*dict.fromkeys(self.documents + found)]
        return found

    def holding(self, text: str) -> list[Document]:
        """The documents that have some text on one of their lines."""
        return [document for document in self.in_scope() if document.holds(text)]

    def in_scope(self) -> list[Document]:
        return [each for each in self.documents if not self.scope or each is self.scope.document]

    def is_in_scope(self, document: Document, row: int) -> bool:
        return not self.scope or (document.whole is self.scope.document and row in self.scope.rows)

    def changing(self, block: "Block") -> None:
        """Say that what a block holds is to change."""
        if block.language.is_data:
            self.changed_keys.setdefault(block.document.whole, []).append(block.path)

    def warn(self, code: str, message: str, document: Document, row: int) -> None:
        self.diagnostics.append(Diagnostic("warning", code, message, document.name, row + 1))

    def take_back(self) -> None:
        """Undo what the verb has done so far, so that it can start again."""
        for document in self.documents:
            document.take_back()
        self.current, self.diagnostics = self._start[0], []
        self.scope = None
        self.resolvers.clear()
        self.current.cursor = self._start[1]

    def place(self, document: Document, rows: str | int) -> str:
        """Line numbers for a message, with the file's name if there are several files."""
        return f"{document.name}:{rows}" if len(self.documents) > 1 else str(rows)

    def go(self, document: Document, row: int) -> None:
        """Put the cursor where later steps start from."""
        self.current = document.whole
        self.current.cursor = max(min(row, len(document.lines) - 1), 0)
