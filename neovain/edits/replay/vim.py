"""Run anchors, ex commands and keys on the selected files, which act as one text."""

import os
from contextlib import suppress

from neovain.edits.replay import diagnose
from neovain.edits.replay.buffers import Buffers
from neovain.edits.replay.instructions import ex_instruction, key_pieces, may_indent
from neovain.edits.replay.open_file import OpenFile
from neovain.edits.replay.open_files import OpenFiles
from neovain.edits.replay.output import StepOutput
from neovain.edits.script import validate
from neovain.edits.steps.ex import ExCommand
from neovain.edits.steps.patterns import plain_text, required_text, with_literal_bracket
from neovain.edits.steps.step import AnchorStep, ExStep, KeyStep, Step
from neovain.messages.diagnostics import Diagnostic
from neovain.messages.errors import EditFailed, NoMatch, UsageError
from neovain.messages.wording import clip, numbered
from neovain.nvim.channel import Channel
from neovain.nvim.rpc import NvimError
from neovain.request import Settings
from neovain.text import codec

_MOST_LISTED = 10


class Vim:
    """One confined Neovim, and the steps that run in it."""

    def __init__(
        self, channel: Channel, settings: Settings, files: OpenFiles, output: StepOutput
    ) -> None:
        self.channel, self.buffers = channel, Buffers(channel, settings)
        self._settings, self._files, self._output = settings, files, output
        self._may_ignore_case = False

    def run(self, step: Step) -> None:
        if isinstance(step, AnchorStep):
            return self._anchor(step)
        self._may_ignore_case |= any(
            c.name in ("set", "setlocal", "let") for c in step.all_commands()
        )
        spread = _spread_command(step) if len(self._files.selected) > 1 else None
        outcomes = self._on_each(step, spread) if spread else [self._on(self._files.current, step)]
        if all(diagnose.had_no_effect(step, outcome) for outcome in outcomes) and outcomes:
            self._output.add_idle(step)
        return None

    def matches(
        self, files: list[OpenFile], pattern: str, limit: int = 2**31
    ) -> list[tuple[OpenFile, int]]:
        """Each line that a pattern matches, up to `limit` of them."""
        found: list[tuple[OpenFile, int]] = []
        for file in self._may_match(files, pattern) if len(files) > 1 else files:
            if len(found) < limit:
                lines = self.buffers.matching_lines(file, pattern, limit - len(found))
                found += [(file, line) for line in lines]
        return found

    def explain(self, pattern: str) -> list[str]:
        """Hints for a pattern that found nothing, from the file that is likeliest to be meant."""
        from neovain.edits.steps.hints import explain_miss

        def find(pattern: str) -> list[int]:
            with suppress(NvimError):
                return self.buffers.matching_lines(file, pattern, 3)
            return []

        file = self._likeliest(pattern)
        lines = self.buffers.fetch(file)
        if "\\r" in pattern and file.text.newline != "\n":
            return ["steps never see line endings; :set ff=unix converts them"]
        if elsewhere := find(pattern):
            where = "it matches outside the range, or behind the cursor (searches do not wrap):"
            hints = [where, *numbered(lines, elsewhere)]
        else:
            hints = explain_miss(pattern, lines, find) if lines else ["the file is empty"]
        if hints and len(self._files.by_draft) > 1:
            hints.insert(0, f"in {file.document.name}:")
        return hints

    def _likeliest(self, pattern: str) -> OpenFile:
        if len(self._files.selected) == 1:
            return self._files.current
        from neovain.edits.blocks.locations import nearest_locations

        documents = [file.document for file in self._files.selected]
        locations = nearest_locations(documents, plain_text(pattern))
        return self._files.holding(locations[0][0]) if locations else self._files.current

    def _may_match(self, files: list[OpenFile], pattern: str) -> list[OpenFile]:
        """Spares Neovim the files that cannot."""
        required = required_text(with_literal_bracket(pattern))
        for file in files:
            self.buffers.fetch(file)
        return [file for file in files if not required or file.document.holds(required)]

    def _on_each(self, step: Step, command: ExCommand) -> list[diagnose.Outcome]:
        pattern, files = command.pattern or "", self._files.selected
        if not pattern:
            message = "with several files, an empty pattern could mean another in each"
            raise EditFailed("bad_step", message, "spell the pattern out")
        is_exact = not (self._may_ignore_case or "i" in (command.flags or ""))
        if is_exact and not command.bang and command.name not in ("vglobal", "snomagic"):
            files = self._may_match(files, pattern)
        outcomes, missed = [], NoMatch.of(f"Pattern not found in any file: {pattern}", pattern)
        for done, file in enumerate(files):
            self._settings.report_progress(f"step {step.number}", done, len(files))
            outcome = self._execute(file, step)
            failure = next(diagnose.failures(step, outcome), None)
            if failure and not outcome["changed"] and _is_plain_miss(step, failure):
                continue
            if failure:
                self._files.current = file
                raise failure
            outcomes.append(self._note(file, step, outcome))
        if not outcomes and not diagnose.may_miss(command):
            raise missed
        return outcomes

    def _on(self, file: OpenFile, step: Step) -> diagnose.Outcome:
        outcome = self._execute(file, step)
        if failure := next(diagnose.failures(step, outcome), None):
            raise failure
        return self._note(file, step, outcome)

    def _execute(self, file: OpenFile, step: Step) -> diagnose.Outcome:
        settings = self._settings
        self.buffers.show(file)
        if not self.channel.confined_by_kernel:
            validate.check_by_name(
                step, settings.allow_shell, allow_reading=not settings.workspace.root
            )
        if may_indent(step):
            self.buffers.set_indent(file)
        file.buffer_is_ahead = True
        if isinstance(step, KeyStep):
            outcome = dict(self.channel.driver("keys", key_pieces(step.keys, step.actions)))
        else:
            assert isinstance(step, ExStep)
            outcome = dict(self.channel.driver("ex", *ex_instruction(step, self._read)))
        file.document.cursor = outcome["cursor"] - 1
        return outcome

    def _read(self, argument: str) -> list[str]:
        """Serve `:read`, so that it has our decoding and stays inside the workspace."""
        name, settings = os.path.expanduser(argument.replace("\\ ", " ")), self._settings
        self._output.files_read.append(name)
        try:
            return codec.decode(name, settings.workspace.read(name), settings.encoding).lines
        except UsageError as error:
            raise EditFailed(error.kind, error.message, *error.hints) from None

    def _note(self, file: OpenFile, step: Step, outcome: diagnose.Outcome) -> diagnose.Outcome:
        name = file.document.name
        for code, text in diagnose.warnings(step, outcome):
            self._output.add(step, Diagnostic("warning", code, text, name, outcome["cursor"]))
        if printed := diagnose.printed(step, outcome):
            if len(self._files.selected) > 1:
                self._output.printed.append(f"{name}:")
            self._output.printed += printed
        for option, value in outcome["options"].items():
            file.set_option(option, value)
        return outcome

    def _anchor(self, step: AnchorStep) -> None:
        pattern, wanted = with_literal_bracket(step.pattern), step.nth or 1
        found = self.matches(self._files.selected, pattern, step.nth or 2**31)
        if len(found) != wanted:
            raise self._anchor_failure(step, pattern, found)
        file, line = found[-1]
        self.buffers.show(file)
        self.channel.driver("go_to_match", pattern, line)
        self._files.current, file.document.cursor = file, line - 1

    def _anchor_failure(
        self, step: AnchorStep, pattern: str, found: list[tuple[OpenFile, int]]
    ) -> EditFailed:
        if not found:
            miss = NoMatch.of(f"anchor matched 0 lines: {step.pattern}", pattern)
            if "\\n" in pattern.replace("\\\\", "") or "\n" in pattern:
                miss.hints.append(
                    "an anchor sees one line at a time, so a line break never matches"
                )
            return miss
        several, listed = len(self._files.selected) > 1, found[:_MOST_LISTED]
        rows = []
        for file, line in listed:
            name = f"{file.document.name}:" if several else ""
            rows.append(f"  {name}{line}:{clip(self.buffers.fetch(file)[line - 1], 100)}")
        if step.nth:
            return EditFailed(
                "no_match", f"anchor asked for match {step.nth} of {len(found)}", *rows
            )
        numbers = "" if several else f" ({','.join(str(line) for _, line in listed)})"
        message = (
            f"anchor matched {len(found)} lines{numbers}: make the pattern more specific or use @N@"
        )
        return EditFailed("ambiguous", message, *rows)


def _spread_command(step: Step) -> ExCommand | None:
    """The `:%s`, `:g` or `:v` that makes a step run on each file."""
    commands = [c for c in step.commands if not c.in_global] if isinstance(step, ExStep) else []
    spread = [command for command in commands if command.covers_file]
    if spread and len(commands) > 1:
        raise EditFailed("bad_step", "with several files, give :%s, :g or :v a step of its own")
    return spread[0] if spread else None


def _is_plain_miss(step: Step, failure: EditFailed) -> bool:
    """The step's own pattern is not in this file. A missed address is still a failure."""
    own = [command.pattern or "" for command in step.all_commands() if command.pattern is not None]
    return failure.pattern in own if isinstance(failure, NoMatch) else failure.kind == "no_match"
