"""Run steps, each where it belongs: verbs in Python, the others in one confined Neovim."""

import signal
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from neovain.edits.replay import diagnose
from neovain.edits.replay.open_files import OpenFiles
from neovain.edits.replay.vim import Vim
from neovain.edits.request import Request
from neovain.edits.script import validate
from neovain.edits.script.lint import refuse_doubtful
from neovain.edits.steps.step import ExStep, FileStep, Step, VerbStep
from neovain.edits.verb import VerbContext
from neovain.edits.verbs import run_verb
from neovain.errors import EditFailed, Miss
from neovain.messages.wording import numbered
from neovain.nvim.channel import Channel, NvimError, NvimExited
from neovain.syntax.document import Document


class Session:
    def __init__(
        self, channel: Channel, request: Request, desk: OpenFiles, read: Callable[[str], list[str]]
    ) -> None:
        self.vim = Vim(channel, request, desk, read)
        self.cursor = 1
        self._channel = channel
        self._request = request
        self._desk = desk
        self._spread: defaultdict[str, list[Step]] = defaultdict(list)
        """The steps that ran while each folder was in play."""
        self.skipped_warnings: list[str] = []

    def run(self, step: Step) -> None:
        try:
            validate.check(step, self._request.allow_shell)
            if isinstance(step, FileStep):
                self._desk.run(step)
            elif isinstance(step, VerbStep):
                self._verb(step)
            else:
                self.vim.run(step)
            refuse_doubtful(step)
            self._note_cursor()
            for folder in self._desk.selected_folders():
                self._spread[folder].append(step)
        except NvimError as error:
            raise self._blame(step, diagnose.vim_error(str(error))) from None
        except EditFailed as failure:
            if failure.kind in ("timeout", "cancelled"):
                raise
            raise self._blame(step, failure) from None
        except NvimExited:
            if self._channel.timed_out:
                raise
            raise self._death().at(step.number, step.source) from None

    def finish(self) -> None:
        self.vim.buffers.fetch_all(self._desk.sheets.values())
        self._desk.finish()
        self.skipped_warnings = self._skipped_matches(self._spread, has_missed=False)

    def _skipped_matches(self, steps: dict[str, list[Step]], has_missed: bool) -> list[str]:
        """Tell of matches in what each folder passed over, for the steps that ran on it."""
        if not steps:
            return []
        from neovain.edits.replay.skipped import Sought, skipped_matches, sought_by
        from neovain.store.folders import Found

        wanted: dict[Found, set[Sought]] = {}
        for folder, its_steps in steps.items():
            if sought := {s for step in its_steps if (s := sought_by(step, has_missed=has_missed))}:
                wanted |= dict.fromkeys(self._desk.skipped_by(folder), sought)
        found = skipped_matches(wanted, partial(self._channel.driver, "matches_any"))
        return [found] if found else []

    def _verb(self, step: VerbStep) -> None:
        desk = self._desk
        self.vim.buffers.fetch_all(desk.selected)
        sheets = {sheet.document: sheet for sheet in desk.selected}

        def open_document(name: str) -> Document:
            sheet = desk.open(name)
            self.vim.buffers.fetch(sheet)
            sheets[sheet.document] = sheet
            return sheet.document

        def matching_rows(documents: list[Document], pattern: str) -> list[tuple[Document, int]]:
            found = self.vim.matches([sheets[document] for document in documents], pattern)
            return [(sheet.document, line - 1) for sheet, line in found]

        context = VerbContext([*sheets], desk.current.document, matching_rows, open_document)
        try:
            report = run_verb(context, step, len(self._request.steps) - step.number)
        except EditFailed as failure:
            if step.tolerant and failure.kind == "no_match":
                return
            raise
        desk.current = sheets[context.current]
        self.vim.warnings += [(step, doubt) for doubt in context.doubts]
        for document in [each for each in sheets if each.edits]:
            sheets[document].take_verb_edits()
        if step.inner:
            self.vim.run(ExStep(step.number, report))
        else:
            self.vim.printed += report.split("\n")

    def _note_cursor(self) -> None:
        if self._desk.selected:
            self.cursor = self._desk.current.document.cursor + 1

    def _blame(self, step: Step, failure: EditFailed) -> EditFailed:
        self._note_cursor()
        hints = list(diagnose.notation_hints(step))
        with suppress(NvimExited, NvimError):  # the failure stands without its hints
            if isinstance(failure, Miss):
                hints += self.vim.explain(failure.pattern)
            elif failure.kind == "stopped" and (
                lines := self.vim.buffers.fetch(self._desk.current)
            ):
                hints += numbered(lines, [self.cursor])
            if failure.kind == "no_match":
                folders = {folder: [step] for folder in self._desk.selected_folders()}
                failure.hints += self._skipped_matches(folders, has_missed=True)
        failure = EditFailed(failure.kind, failure.message, *hints, *failure.hints)
        if isinstance(step, (VerbStep, FileStep)) or not self._desk.selected:
            return failure.at(step.number, step.source)
        if len(self._desk.sheets) > 1:
            failure.hints.append(f"the current file was {self._desk.current.document.name}")
        return failure.at(step.number, step.source, self.cursor)

    def _death(self) -> EditFailed:
        status, stderr = self._channel.process.exit_details()
        if -status == getattr(signal, "SIGSYS", None):  # Windows lacks it
            message = "the step tried to write a file, run a program or quit"
            return EditFailed("confined", message, diagnose.CONFINED_HINT, validate.SHELL_HINT)
        if status < 0:
            exit_details = stderr.splitlines()[:3]
            return EditFailed("crashed", f"neovim was killed by signal {-status}", *exit_details)
        message = "neovim quit before writing its report (a step ran something like ':q' or 'ZZ')"
        return EditFailed("quit", message)
