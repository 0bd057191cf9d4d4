"""Run anchors, ex commands and keys on the sheets in play, which act as one text."""

from collections.abc import Callable
from contextlib import suppress

from neovain.edits.replay import diagnose
from neovain.edits.replay.buffers import Buffers
from neovain.edits.replay.instructions import ex_instruction, key_pieces, may_indent
from neovain.edits.replay.open_file import OpenFile
from neovain.edits.replay.open_files import OpenFiles
from neovain.edits.request import Request
from neovain.edits.script import validate
from neovain.edits.steps.ex import GLOBALS, SUBSTITUTES, Command
from neovain.edits.steps.patterns import plain_text, required_text, with_literal_bracket
from neovain.edits.steps.step import AnchorStep, ExStep, KeyStep, Step
from neovain.errors import EditFailed, Miss
from neovain.messages.wording import clip, numbered
from neovain.nvim.channel import Channel, NvimError

_MOST_LISTED = 10


class Vim:
    def __init__(
        self, channel: Channel, request: Request, desk: OpenFiles, read: Callable[[str], list[str]]
    ) -> None:
        """`read` gives the lines of a file that `:read` names."""
        self.buffers = Buffers(channel, request)
        self.warnings: list[tuple[Step, str]] = []
        self.idle_steps: list[Step] = []
        self.printed: list[str] = []
        self._channel = channel
        self._request = request
        self._desk = desk
        self._read = read
        self._may_ignore_case = False

    def run(self, step: Step) -> None:
        if isinstance(step, AnchorStep):
            return self._anchor(step)
        self._may_ignore_case |= any(
            c.name in ("set", "setlocal", "let") for c in step.all_commands()
        )
        spread = _spread_command(step) if len(self._desk.selected) > 1 else None
        outcomes = self._on_each(step, spread) if spread else [self._on(self._desk.current, step)]
        if all(diagnose.had_no_effect(step, outcome) for outcome in outcomes) and outcomes:
            self.idle_steps.append(step)
        return None

    def matches(
        self, sheets: list[OpenFile], pattern: str, limit: int = 2**31
    ) -> list[tuple[OpenFile, int]]:
        """Each line that a pattern matches, up to `limit` of them."""
        found: list[tuple[OpenFile, int]] = []
        for sheet in self._may_match(sheets, pattern) if len(sheets) > 1 else sheets:
            if len(found) < limit:
                lines = self.buffers.matching_lines(sheet, pattern, limit - len(found))
                found += [(sheet, line) for line in lines]
        return found

    def explain(self, pattern: str) -> list[str]:
        """Hints for a pattern that found nothing, from the file that is likeliest to be meant."""
        from neovain.edits.steps.hints import explain_miss

        def find(pattern: str) -> list[int]:
            with suppress(NvimError):
                return self.buffers.matching_lines(sheet, pattern, 3)
            return []

        sheet = self._likeliest(pattern)
        lines = self.buffers.fetch(sheet)
        if "\\r" in pattern and sheet.text.newline != "\n":
            return ["steps never see line endings; :set ff=unix converts them"]
        if elsewhere := find(pattern):
            where = "it matches outside the range, or behind the cursor (searches do not wrap):"
            hints = [where, *numbered(lines, elsewhere)]
        else:
            hints = explain_miss(pattern, lines, find) if lines else ["the file is empty"]
        return [f"in {sheet.document.name}:"] * bool(hints and len(self._desk.sheets) > 1) + hints

    def _likeliest(self, pattern: str) -> OpenFile:
        if len(self._desk.selected) == 1:
            return self._desk.current
        from neovain.edits.blocks.locations import nearest_locations

        sheets = {sheet.document: sheet for sheet in self._desk.selected}
        locations = nearest_locations([*sheets], plain_text(pattern))
        return sheets[locations[0][0]] if locations else self._desk.current

    def _may_match(self, sheets: list[OpenFile], pattern: str) -> list[OpenFile]:
        """Spares Neovim the files that cannot."""
        required = required_text(with_literal_bracket(pattern))
        self.buffers.fetch_all(sheets)
        return [sheet for sheet in sheets if not required or sheet.document.holds(required)]

    def _on_each(self, step: Step, command: Command) -> list[diagnose.Outcome]:
        pattern, sheets = command.pattern or "", self._desk.selected
        if not pattern:
            message = "with several files, an empty pattern could mean another in each"
            raise EditFailed("bad_step", message, "spell the pattern out")
        is_exact = not (self._may_ignore_case or "i" in (command.flags or ""))
        if (
            is_exact
            and command.name != "vglobal"
            and not command.bang
            and command.name != "snomagic"
        ):
            sheets = self._may_match(sheets, pattern)
        outcomes, missed = [], Miss.of(f"Pattern not found in any file: {pattern}", pattern)
        for done, sheet in enumerate(sheets):
            self._request.progress(f"step {step.number}", done, len(sheets))
            outcome = self._execute(sheet, step)
            failure = next(diagnose.failures(step, outcome), None)
            if failure and not outcome["changed"] and _is_plain_miss(step, failure):
                continue
            if failure:
                self._desk.current = sheet
                raise failure
            outcomes.append(self._note(sheet, step, outcome))
        if not outcomes and not diagnose.may_miss(command):
            raise missed
        return outcomes

    def _on(self, sheet: OpenFile, step: Step) -> diagnose.Outcome:
        outcome = self._execute(sheet, step)
        for failure in diagnose.failures(step, outcome):
            raise failure
        return self._note(sheet, step, outcome)

    def _execute(self, sheet: OpenFile, step: Step) -> diagnose.Outcome:
        request = self._request
        self.buffers.show(sheet)
        if not self._channel.confined_by_kernel:
            validate.check_by_name(step, request.allow_shell, allow_reading=not request.workspace)
        if may_indent(step):
            self.buffers.set_indent(sheet)
        sheet.buffer_is_ahead = True
        if isinstance(step, KeyStep):
            outcome = dict(self._channel.driver("keys", key_pieces(step.keys, step.actions)))
        else:
            assert isinstance(step, ExStep)
            outcome = dict(self._channel.driver("ex", *ex_instruction(step, self._read)))
        sheet.document.cursor = outcome["cursor"] - 1
        return outcome

    def _note(self, sheet: OpenFile, step: Step, outcome: diagnose.Outcome) -> diagnose.Outcome:
        where = f"{sheet.document.name}:" * (len(self._desk.selected) > 1)
        self.warnings += [
            (step, f"{where} {text}".lstrip()) for text in diagnose.warnings(step, outcome)
        ]
        if printed := diagnose.printed(step, outcome):
            self.printed += [where] * bool(where) + printed
        for option, value in outcome["options"].items():
            sheet.set_option(option, value)
        return outcome

    def _anchor(self, step: AnchorStep) -> None:
        pattern, wanted = with_literal_bracket(step.pattern), step.nth or 1
        found = self.matches(self._desk.selected, pattern, step.nth or 2**31)
        if len(found) != wanted:
            raise self._anchor_failure(step, pattern, found)
        sheet, line = found[-1]
        self.buffers.show(sheet)
        self._channel.driver("go_to_match", pattern, line)
        self._desk.current, sheet.document.cursor = sheet, line - 1

    def _anchor_failure(
        self, step: AnchorStep, pattern: str, found: list[tuple[OpenFile, int]]
    ) -> EditFailed:
        if not found:
            one_line = "\\n" in pattern.replace("\\\\", "") or "\n" in pattern
            hints = ["an anchor sees one line at a time, so a line break never matches"] * one_line
            return Miss.of(f"anchor matched 0 lines: {step.pattern}", pattern, *hints)
        several, listed = len(self._desk.selected) > 1, found[:_MOST_LISTED]
        rows = []
        for sheet, line in listed:
            name = f"{sheet.document.name}:" * several
            rows.append(f"  {name}{line}:{clip(self.buffers.fetch(sheet)[line - 1], 100)}")
        if step.nth:
            return EditFailed(
                "no_match", f"anchor asked for match {step.nth} of {len(found)}", *rows
            )
        numbers = "" if several else f" ({','.join(str(line) for _, line in listed)})"
        message = (
            f"anchor matched {len(found)} lines{numbers}: make the pattern more specific or use @N@"
        )
        return EditFailed("ambiguous", message, *rows)


def _covers_file(command: Command) -> bool:
    if command.name in GLOBALS:
        return command.range in ("", "%")
    return command.name in SUBSTITUTES and command.range == "%"


def _spread_command(step: Step) -> Command | None:
    """The `:%s`, `:g` or `:v` that makes a step run on each file."""
    commands = [c for c in step.commands if not c.in_global] if isinstance(step, ExStep) else []
    spread = list(filter(_covers_file, commands))
    if spread and len(commands) > 1:
        raise EditFailed("bad_step", "with several files, give :%s, :g or :v a step of its own")
    return spread[0] if spread else None


def _is_plain_miss(step: Step, failure: EditFailed) -> bool:
    """The step's own pattern is not in this file. A missed address is still a failure."""
    own = [command.pattern or "" for command in step.all_commands() if command.pattern is not None]
    return failure.pattern in own if isinstance(failure, Miss) else failure.kind == "no_match"
