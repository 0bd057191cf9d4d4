"""The kinds of step. Verbs have theirs in verb.py."""

from collections.abc import Iterator

from neovain.edits.plan import Plan
from neovain.edits.sought import SearchTerms, sought_pattern
from neovain.edits.steps.arguments import split_paths
from neovain.edits.steps.ex import GLOBALS, ExCommand, parse_commands
from neovain.edits.steps.keys import KeyCommand, Keys, actions, parse_keys


class Step:
    """One line of a script, with any text that belongs to it."""

    terminator: str | None = None
    """What ends the text, if the step takes any."""

    def __init__(self, number: int, source: str) -> None:
        self.number = number
        self.source = source

    def all_commands(self) -> Iterator[ExCommand]:
        """Ex commands, also those typed after a `:` key."""
        yield from ()

    def all_keys(self) -> Iterator[tuple[Keys, list[KeyCommand]]]:
        """Keys, also those given to `:normal`."""
        yield from ()

    def plan(self, plan: Plan) -> None:
        """Add the files that it needs beside the FILEs."""

    def sought(self, has_missed: bool) -> SearchTerms | None:
        """What it looks for in every file. If it wants a single match, only when it has none."""
        return None

    def acts_on_files(self) -> bool:
        """Whether it picks, renames or removes files, and edits no text."""
        return False

    def needs_neovim(self) -> bool:
        """Whether it is sure to. Another may still turn out to."""
        return True

    def may_ask_server(self) -> bool:
        return False

    def only_adds_text(self) -> bool:
        return False

    def only_reads(self) -> bool:
        """Whether it is sure to change no file."""
        return isinstance(self, AnchorStep)

    def needs_layout_check(self) -> bool:
        """Whether the caller, and not a parser, decides where its edit starts and ends."""
        return not isinstance(self, AnchorStep)

    def is_verb(self) -> bool:
        return False


class AnchorStep(Step):
    """`@regex`: goes to the one line that matches."""

    def __init__(self, number: int, source: str) -> None:
        super().__init__(number, source)
        digits, at, rest = source[1:].partition("@")
        counted = at and digits.isascii() and digits.isdigit() and len(digits) < 10
        self.nth = int(digits) if counted else None
        self.pattern = rest if counted else source[1:]

    def sought(self, has_missed: bool) -> SearchTerms | None:
        return sought_pattern(self.pattern) if has_missed else None


class ExStep(Step):
    """One ex command, or several joined by `|`."""

    def __init__(self, number: int, source: str) -> None:
        super().__init__(number, source)
        self.commands = parse_commands(source)
        if self.commands and self.commands[-1].text is not None:
            self.terminator = self.commands[-1].terminator

    def all_commands(self) -> Iterator[ExCommand]:
        yield from self.commands
        for _, normal in self.all_keys():
            yield from _typed_commands(normal)

    def all_keys(self) -> Iterator[tuple[Keys, list[KeyCommand]]]:
        for command in self.commands:
            if command.name == "normal":
                keys = parse_keys(command.argument)
                yield keys, actions(keys)

    def sought(self, has_missed: bool) -> SearchTerms | None:
        if not self.commands:
            return None
        first = self.commands[0]
        is_inverted = first.name == "vglobal" or first.bang
        if not first.pattern or is_inverted or not first.covers_file:
            return None
        return sought_pattern(first.pattern + ("\\c" if "i" in (first.flags or "") else ""))

    def only_adds_text(self) -> bool:
        adding = ("append", "insert", "put", "read")
        return bool(self.commands) and all(command.name in adding for command in self.commands)

    def only_reads(self) -> bool:
        reading = ("", "print", "number", "list", "=", *GLOBALS)
        return all(command.name in reading for command in self.commands)


class KeyStep(Step):
    """Normal-mode keys."""

    def __init__(self, number: int, source: str) -> None:
        super().__init__(number, source)
        self.keys = parse_keys(source)
        self.actions = actions(self.keys)

    def all_commands(self) -> Iterator[ExCommand]:
        return _typed_commands(self.actions)

    def all_keys(self) -> Iterator[tuple[Keys, list[KeyCommand]]]:
        yield self.keys, self.actions

    def only_adds_text(self) -> bool:
        # An unfinished insert is more likely a word meant as a subcommand than a new file's text.
        return bool(self.actions) and all(a.name in "aAiIoO" and a.typed for a in self.actions)


class FileStep(Step):
    """`:edit` or `:args`: picks the files for later steps."""

    def __init__(self, number: int, source: str, command: str, argument: str) -> None:
        super().__init__(number, source)
        self.name, self.argument = command, argument
        self.paths = [] if "\n" in argument.strip() else split_paths(argument)

    def plan(self, plan: Plan) -> None:
        for name in self.paths:
            plan.add(name, may_be_folder=self.name == "args")

    def acts_on_files(self) -> bool:
        return True

    def needs_neovim(self) -> bool:
        return False

    def only_reads(self) -> bool:
        return self.name == "args"

    def needs_layout_check(self) -> bool:
        return False


def _typed_commands(normal: list[KeyCommand]) -> Iterator[ExCommand]:
    for action in normal:
        if action.name == ":":
            yield from parse_commands(action.typed)
