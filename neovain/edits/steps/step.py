"""The kinds of step, and scripts of them."""

import re
from collections.abc import Iterator

from neovain.edits.steps.arguments import (
    TAKE_TEXT,
    USAGES,
    Target,
    destination_path,
    split_paths,
    take_target,
)
from neovain.edits.steps.ex import GLOBALS, Command, parse_commands, split_terminator, take_text
from neovain.edits.steps.keys import Action, Keys, actions, parse_keys

_FILE_COMMANDS = dict.fromkeys([":e", ":ed", ":edi", ":edit"], "edit")
_FILE_COMMANDS |= dict.fromkeys([":ar", ":arg", ":args"], "args")


class Step:
    terminator: str | None = None
    """What ends the text, if the step takes any."""

    def __init__(self, number: int, source: str) -> None:
        self.number = number
        self.source = source

    def all_commands(self) -> Iterator[Command]:
        """Ex commands, also those typed after a `:` key."""
        yield from ()

    def all_keys(self) -> Iterator[tuple[Keys, list[Action]]]:
        """Keys, also those given to `:normal`."""
        yield from ()

    def paths(self) -> list[str]:
        """The files that it names. They are locked with the FILEs, before any step runs."""
        return []

    def only_adds_text(self) -> bool:
        return False

    def only_reads(self) -> bool:
        """Whether it is sure to change no file."""
        return isinstance(self, AnchorStep)

    def needs_layout_check(self) -> bool:
        """Whether the caller, and not a parser, decides where its edit starts and ends."""
        return not isinstance(self, AnchorStep)

    def prints_summary(self) -> bool:
        """It edits no text, or prints a line about what it did."""
        return isinstance(self, (AnchorStep, FileStep))


class AnchorStep(Step):
    def __init__(self, number: int, source: str) -> None:
        super().__init__(number, source)
        digits, at, rest = source[1:].partition("@")
        counted = at and digits.isascii() and digits.isdigit() and len(digits) < 10
        self.nth = int(digits) if counted else None
        self.pattern = rest if counted else source[1:]


class ExStep(Step):
    def __init__(self, number: int, source: str) -> None:
        super().__init__(number, source)
        self.commands = parse_commands(source)
        if self.commands and self.commands[-1].text is not None:
            self.terminator = self.commands[-1].terminator

    def all_commands(self) -> Iterator[Command]:
        yield from self.commands
        for _, normal in self.all_keys():
            yield from _typed_commands(normal)

    def all_keys(self) -> Iterator[tuple[Keys, list[Action]]]:
        for command in self.commands:
            if command.name == "normal":
                keys = parse_keys(command.argument)
                yield keys, actions(keys)

    def only_adds_text(self) -> bool:
        adding = ("append", "insert", "put", "read")
        return bool(self.commands) and all(command.name in adding for command in self.commands)

    def only_reads(self) -> bool:
        reading = ("", "print", "number", "list", "=", *GLOBALS)
        return all(command.name in reading for command in self.commands)


class KeyStep(Step):
    def __init__(self, number: int, source: str) -> None:
        super().__init__(number, source)
        self.keys = parse_keys(source)
        self.actions = actions(self.keys)

    def all_commands(self) -> Iterator[Command]:
        return _typed_commands(self.actions)

    def all_keys(self) -> Iterator[tuple[Keys, list[Action]]]:
        yield self.keys, self.actions

    def only_adds_text(self) -> bool:
        # An unfinished insert is more likely a word meant as a subcommand than a new file's text.
        return bool(self.actions) and all(a.name in "aAiIoO" and a.typed for a in self.actions)


class VerbStep(Step):
    def __init__(
        self, number: int, source: str, verb: str, tail: str, *, tolerant: bool, bang: bool = False
    ) -> None:
        """`tail` is all that follows the verb."""
        super().__init__(number, source)
        self.tolerant, self.verb, self.bang = tolerant, verb, bang
        self.argument, _, self.rest = tail.partition("\n")
        self.argument = self.argument.strip(" \t")
        self.text: list[str] | None = None
        self.every: Target | None = None
        """The pattern of `:g/PAT/Delete`."""
        self.inner: ExStep | None = None
        """The command of `:In`."""
        if self.verb == "In":
            command = take_target(self.argument)[1].removeprefix(":").removeprefix("%")
            self.inner, self.rest = (
                ExStep(number, f":{command}\n{self.rest}".removesuffix("\n")),
                "",
            )
            self.terminator = self.inner.terminator
            return
        argument, terminator = split_terminator(self.argument)
        if self.verb in TAKE_TEXT or (self.verb == "Wrap" and not take_target(argument)[1]):
            self.argument, self.terminator = argument, terminator
            self.text, length = take_text(self.rest, terminator)
            self.rest = self.rest[length:]

    def all_commands(self) -> Iterator[Command]:
        yield from self.inner.all_commands() if self.inner else ()

    def all_keys(self) -> Iterator[tuple[Keys, list[Action]]]:
        yield from self.inner.all_keys() if self.inner else ()

    def only_adds_text(self) -> bool:
        return self.verb == "Append" and not self.argument

    def only_reads(self) -> bool:
        return self.inner.only_reads() if self.inner else self.verb == "Show"

    def paths(self) -> list[str]:
        path = destination_path(self.argument) if self.verb in ("Move", "Copy") else None
        return [path] if path else []

    def needs_layout_check(self) -> bool:
        return self.verb in ("Replace", "In")

    def prints_summary(self) -> bool:
        return not self.inner


class FileStep(Step):
    """Picks the files for later steps, or renames or removes one."""

    def __init__(self, number: int, source: str, verb: str, argument: str) -> None:
        super().__init__(number, source)
        self.verb = verb
        self.argument = argument

    def paths(self) -> list[str]:
        return [] if "\n" in self.argument.strip() else split_paths(self.argument)

    def only_reads(self) -> bool:
        return self.verb == "args"

    def needs_layout_check(self) -> bool:
        return False


def parse_step(number: int, source: str) -> Step:
    """Never fails: a step that cannot run is refused when its turn comes."""
    if source.startswith(":") and not source.partition("\n")[0].islower():
        head = re.match(r":[ \t]*(sil(?:ent)?![ \t]*)?([A-Z][A-Za-z]*)(!?)(?!\S)", source)
        if head and head[2] in ("RenameFile", "DeleteFile"):
            return FileStep(number, source, head[2], source[head.end() :])
        if head and head[2] in USAGES:
            tail, tolerant, bang = source[head.end() :], bool(head[1]), bool(head[3])
            return VerbStep(number, source, head[2], tail, tolerant=tolerant, bang=bang)
    word, _, argument = source.partition(" ")
    if verb := _FILE_COMMANDS.get(word.removesuffix("!")):
        return FileStep(number, source, verb, argument)
    if source.endswith("Delete") and (every := _every_delete(number, source)):
        return every
    return {"@": AnchorStep, ":": ExStep}.get(source[:1], KeyStep)(number, source)


def _every_delete(number: int, source: str) -> VerbStep | None:
    """`:g/PAT/Delete` is one verb with many targets, as Neovim cannot run verbs."""
    commands = parse_commands(source) if source.startswith(":") else []
    if [c.name for c in commands] != ["global", "Delete"]:
        return None
    if not (pattern := commands[0].pattern) or any(c.range or c.bang for c in commands):
        return None
    step = VerbStep(number, source, "Delete", "", tolerant=commands[0].tolerant)
    step.every = Target("lines", pattern, f"/{pattern}/")
    return step


def split_script(lines: list[str]) -> list[str]:
    """One step a line, but a command that takes text keeps it, through its terminator."""
    steps: list[str] = []
    remaining = iter(lines)
    for line in remaining:
        if not line.strip():
            continue
        if line == "." and steps and steps[-1].endswith("\n."):
            steps[-1] += "\n."  # more likely the text's last line than the repeat key: refuse it
            continue
        step = [line]
        if line.startswith(":") and (terminator := parse_step(0, line).terminator):
            for text in remaining:
                step.append(text)
                if text == terminator:
                    break
            else:
                step.append("")
        steps.append("\n".join(step))
    return steps


def _typed_commands(normal: list[Action]) -> Iterator[Command]:
    for action in normal:
        if action.name == ":":
            yield from parse_commands(action.typed)
