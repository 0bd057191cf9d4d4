"""Run one step at a time, each where it belongs, and say which step is to blame for a failure."""

import os
import signal
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from neovain.edits.replay.open_file import OpenFile
from neovain.edits.replay.open_files import OpenFiles
from neovain.edits.replay.output import StepOutput
from neovain.edits.replay.unfolding import run_verb
from neovain.edits.script import validate
from neovain.edits.script.lint import refuse_ambiguous
from neovain.edits.script.request import Request
from neovain.edits.script.validate import ProgramRefused
from neovain.edits.steps.step import ExStep, FileStep, Step
from neovain.edits.verb import VerbContext, VerbStep
from neovain.messages.diagnostics import Diagnostic
from neovain.messages.errors import EditFailed, NoMatch
from neovain.messages.wording import numbered
from neovain.nvim.rpc import NvimError, NvimExited
from neovain.syntax.document import Document
from neovain.text.diff import diff_lines
from neovain.text.lines import ForeseenEdit

if TYPE_CHECKING:
    from neovain.edits.replay.vim import Vim
    from neovain.nvim.channel import Channel
    from neovain.references.drafts import ProjectDrafts
    from neovain.references.project import Project


class StepRunner:
    """The steps of one call, on its files. Verbs see it as their `VerbFiles`."""

    def __init__(
        self,
        request: Request,
        files: OpenFiles,
        neovim: "Callable[[], Channel]",
        drafts: "Callable[[], ProjectDrafts]",
    ) -> None:
        self._drafts = drafts
        self._projects: dict[str, Project] = {}
        """By folder."""
        self._released: defaultdict[Document, set[str]] = defaultdict(set)
        self.output = StepOutput()
        self._request, self._files, self._neovim = request, files, neovim
        self._by_folder: defaultdict[str, list[Step]] = defaultdict(list)
        """The steps that ran while each folder was selected."""

    @cached_property
    def vim(self) -> "Vim":
        """The first use starts Neovim."""
        from neovain.edits.replay.vim import Vim

        return Vim(self._neovim(), self._request.settings, self._files, self.output)

    def run(self, step: Step) -> None:
        try:
            validate.check(step, self._request.settings.allow_shell)
            if isinstance(step, FileStep):
                self._files.select(step)
            elif isinstance(step, VerbStep):
                self._verb(step)
            else:
                self.vim.run(step)
            refuse_ambiguous(step)
            self._note_cursor()
            for folder in self._files.selected_folders():
                self._by_folder[folder].append(step)
        except NvimError as error:
            from neovain.edits.replay.diagnose import vim_error

            raise self._blame(step, vim_error(str(error))) from None
        except EditFailed as failure:
            if failure.kind in ("timeout", "cancelled"):
                raise
            raise self._blame(step, failure) from None
        except NvimExited:
            if self.vim.channel.timed_out:
                raise
            raise self._death().at(step.number, step.source) from None

    def finish(self) -> None:
        """Give the drafts their new text, and warn of matches in files that were passed over."""
        self._fetch([*self._files.by_draft.values()])
        self._drop_unused_imports()
        self._reflow()
        self._check_values()
        self._files.finish()
        found = self._skipped_matches(self._by_folder, has_missed=False)
        self.output.skipped = [Diagnostic("warning", "skipped_match", text) for text in found]

    def matching_rows(self, documents: list[Document], pattern: str) -> list[tuple[Document, int]]:
        found = self.vim.matches([*map(self._files.holding, documents)], pattern)
        return [(file.document, line - 1) for file, line in found]

    def open(self, name: str) -> Document:
        file = self._files.open(name)
        self._fetch([file])
        return file.document

    def remaining(self, names: list[str]) -> list[Document]:
        files = self._files.remaining(names)
        self._fetch(files)
        return [file.document for file in files]

    def resolve(self, name: str) -> str:
        return self._request.settings.workspace.resolve(name)

    def project_at(self, path: str) -> "Project":
        from neovain.edits.replay.project_files import OpenProjectFiles

        if (folder := os.path.dirname(path)) not in self._projects:
            self._projects[folder] = OpenProjectFiles(
                self._files, self._drafts(), self._fetch
            ).project_at(path)
        return self._projects[folder]

    def has_refactored(self) -> bool:
        return self.output.refactored.spans_files

    def remove(self, names: list[str]) -> list[Document]:
        return [file.document for file in self._files.remove(names) if file.history]

    def _verb(self, step: VerbStep) -> None:
        files = self._files
        self._fetch(files.selected)
        has_current = files.selected or not step.acts_on_files()  # else it need not have one
        current = files.current.document if has_current else Document("", [])
        context = VerbContext(self, [file.document for file in files.selected], current)
        try:
            self._run_verb(context, step)
        except EditFailed as failure:
            if failure.kind == "no_match" and context.scope:
                failure.hints.insert(0, f"it looked only in {context.scope.label}")
            if not (step.tolerant and failure.kind == "no_match"):
                raise

    def _run_verb(self, context: VerbContext, step: VerbStep) -> None:
        files, current = self._files, context.current
        summary = run_verb(context, step, len(self._request.steps) - step.number)
        if context.current is not current:
            files.current = files.holding(context.current)
        if summary:
            self.output.printed += summary.split("\n")
        self._take_results(context, step)
        for diagnostic in context.diagnostics:
            self.output.add(step, diagnostic)
        if context.command:
            self.vim.run(ExStep(step.number, context.command))

    def _take_results(self, context: VerbContext, step: VerbStep | None = None) -> None:
        """With a resolver, a verb may have edited any file."""
        files, verb = self._files, step and step.verb
        reflows = not step or (step.verb.reflows and not step.bang)
        edited = [file.document for file in files.by_draft.values()] if context.resolvers else []
        for document in [each for each in edited or context.documents if each.edits]:
            file = files.holding(document)
            if verb and verb.is_foreseen:
                document.foresee()
            by_block = verb and not (verb.edits_words or context.resolvers)
            file.changed_keys += context.changed_keys.get(document, []) if by_block else [()]
            file.take_verb_edits(reflows=reflows)
        for resolver in context.resolvers.values():
            self.output.printed += resolver.notes
            context.diagnostics += resolver.warnings
        for document, names in context.released.items():
            self._released[document] |= names
        self.output.refactored.update(context.refactored)

    def _drop_unused_imports(self) -> None:
        """Not before now, as a later step may have brought a new use."""
        if not self._released:
            return
        kept = [file.document for file in self._files.by_draft.values()]
        context = VerbContext(self, kept, Document("", []))
        context.unfold()
        for document in [each for each in kept if self._released.get(each)]:
            context.resolver(document).drop_unused_imports(document, self._released[document])
        self._take_results(context)

    def _reflow(self) -> None:
        files = [file for file in self._files.by_draft.values() if file.to_reflow]
        files = [f for f in files if f.document.language and f.document.language.formatter]
        if not files:
            return
        from neovain.edits.formatting import Changed, reflow

        changed = []
        for file in files:
            without = file.spelled_out()
            edits = diff_lines(without, file.document.lines).edits
            changed.append(Changed(file.document, file.original.lines, without, edits))
        reflow(changed, self._request.settings.workspace)
        for file in [each for each in files if each.document.edits]:
            if all(isinstance(edit, ForeseenEdit) for edit in file.history):
                file.document.foresee()
            file.take_verb_edits(reflows=False)

    def _check_values(self) -> None:
        for file in self._files.by_draft.values():
            language = file.history and () not in file.changed_keys and file.document.language
            if language and language.has_values:
                from neovain.edits.blocks.values import other_change

                if found := other_change(file.document, file.original.lines, file.changed_keys):
                    self.output.errors.append(found)

    def _fetch(self, files: list[OpenFile]) -> None:
        for file in [each for each in files if each.buffer_is_ahead]:
            self.vim.buffers.fetch(file)

    def _skipped_matches(self, steps: dict[str, list[Step]], has_missed: bool) -> list[str]:
        """Tell of matches in what each folder passed over, for the steps that ran on it."""
        if not steps:
            return []
        from neovain.edits.replay.skipped import Wanted, skipped_matches

        wanted: Wanted = {}
        for folder, its_steps in steps.items():
            if sought := {each for step in its_steps if (each := step.sought(has_missed))}:
                wanted |= dict.fromkeys(self._files.skipped_by(folder), sought)
        found = skipped_matches(wanted, lambda *each: self.vim.channel.driver("matches_any", *each))
        return [found] if found else []

    def _note_cursor(self) -> None:
        if self._files.selected:
            self.output.cursor = self._files.current.document.cursor + 1

    def _blame(self, step: Step, failure: EditFailed) -> EditFailed:
        from neovain.edits.replay.diagnose import notation_hints

        self._note_cursor()
        hints = list(notation_hints(step))
        if isinstance(failure, ProgramRefused):
            failure.hints.append(self._program_hint())
        with suppress(NvimExited, NvimError):  # the failure stands without its hints
            if isinstance(failure, NoMatch):
                hints += self.vim.explain(failure.pattern)
            elif failure.kind == "stopped" and (
                lines := self.vim.buffers.fetch(self._files.current)
            ):
                hints += numbered(lines, [self.output.cursor])
            if failure.kind == "no_match":
                folders = {folder: [step] for folder in self._files.selected_folders()}
                failure.hints += self._skipped_matches(folders, has_missed=True)
        failure = EditFailed(failure.kind, failure.message, *hints, *failure.hints)
        if isinstance(step, (VerbStep, FileStep)) or not self._files.selected:
            return failure.at(step.number, step.source)
        if len(self._files.by_draft) > 1:
            failure.hints.append(f"the current file was {self._files.current.document.name}")
        return failure.at(step.number, step.source, self.output.cursor)

    def _death(self) -> EditFailed:
        from neovain.edits.replay.diagnose import CONFINED_HINT

        status, stderr = self.vim.channel.process.exit_details()
        if -status == getattr(signal, "SIGSYS", None):  # Windows lacks it
            message = "the step tried to write a file, run a program or quit"
            return EditFailed("confined", message, CONFINED_HINT, self._program_hint())
        if status < 0:
            details = stderr.splitlines()[:3]
            return EditFailed("crashed", f"neovim was killed by signal {-status}", *details)
        message = "neovim quit before writing its report (a step ran something like ':q' or 'ZZ')"
        return EditFailed("quit", message)

    def _program_hint(self) -> str:
        if self._request.settings.workspace.forbids_programs:
            return "use a built-in such as :sort; this server runs no programs"
        return "use a built-in such as :sort, or set NEOVAIN_ALLOW_SHELL=1 to let filters run"
