"""Check the text that a step brings: it must end where its author meant it to."""

import re
from collections.abc import Iterator
from itertools import pairwise

from neovain.edits.script import parse_step
from neovain.edits.script.policy import WRITE_OR_QUIT
from neovain.edits.steps.ex import GLOBALS, SUBSTITUTES, TEXT_COMMANDS, ExCommand
from neovain.edits.steps.step import ExStep, FileStep
from neovain.messages.errors import EditFailed
from neovain.messages.wording import clip

_BARE_COMMANDS = (
    f"delete yank put join sort print number retab < > undo redo {WRITE_OR_QUIT}".split()
)
_ARGUMENT_COMMANDS = ("move", "copy", "normal", "read", "set", "let", "call", "execute")
# An anchor that no decorator or CSS rule looks like, and keys that close an insert.
_ANCHOR_OR_KEYS = r"@\d+@|@\^|@.*\\[<>sw+(]|@(?:def|class|function|func|fn) \w"
_ANCHOR_OR_KEYS += r"|\S.*<Esc>$|(?:gg|\d*G)?\d*d[dG]$"
_FEW_KEYS = r"\d*[cdgjkyxpDGJP<>=~][\w$^<>{}%]{0,3}"


def text_faults(
    name: str, text: list[str], terminator: str, ending: str | None
) -> Iterator[EditFailed]:
    """`ending` is what follows the terminator in the step; None if no line is the terminator."""
    another = f"pick another terminator: {name} <<END"
    if any(line.endswith("\r") for line in text):
        hint = "end lines with LF alone; they get the file's own ending"
        yield EditFailed("bad_text", "the text has CRLF line endings", hint)
    if ending and ending.strip():
        following = clip(ending.strip().partition("\n")[0], 40)
        message = f'a line holding only "{terminator}" ends the text before "{following}"'
        yield EditFailed("bad_text", message, f"start a new step there, or {another}")
    if ending is None and (terminator != "." or "." in map(str.strip, text)):
        message = f'no line holds only "{terminator}", so the text has no end'
        yield EditFailed("bad_text", message, "add one, with no space around it")
    if terminator != ".":
        return
    for line, following in pairwise([*text, ""]):
        if _is_step(line, following) if ending is None else _is_later_step(line, name[1].isupper()):
            message = f'the text runs into "{clip(line, 40)}": end it with a line holding only .'
            yield EditFailed("bad_text", message, f"if that is text, {another}")


def _is_later_step(line: str, in_verb: bool) -> bool:
    """With its own . forgotten, a text runs on to that of the next step that takes one."""
    step = parse_step(0, line) if line.startswith(":") else None
    if isinstance(step, ExStep):
        return any(c.name in TEXT_COMMANDS and not c.argument.strip() for c in step.commands[:1])
    if isinstance(step, FileStep):
        return False
    return bool(step and (in_verb or step.terminator))


def _is_step(line: str, following: str) -> bool:
    """Prose such as `:param x:` and CSS such as `:root {` is none."""
    if not line.startswith(":"):
        leads_to_keys = line.startswith("@") and re.fullmatch(_FEW_KEYS, following)
        return bool(leads_to_keys or re.match(_ANCHOR_OR_KEYS, line))
    step = parse_step(0, line)
    if isinstance(step, ExStep):
        return any(map(_is_command, step.commands[:1]))
    return True


def _is_command(command: ExCommand) -> bool:
    argument = command.argument.strip()
    if re.search(r"[\d$%/']", command.range):
        return True
    if command.name in TEXT_COMMANDS:
        return not argument
    if command.name in SUBSTITUTES:
        return command.flags is not None or argument.startswith(("/", "#"))
    if command.name in GLOBALS:
        return bool(command.pattern) and argument[:1] not in ":,-="
    if command.name in _ARGUMENT_COMMANDS:
        return bool(re.match(r"[^\s:=,]", argument))
    return command.name in _BARE_COMMANDS and bool(re.fullmatch(r"[\w<> ]{0,3}", argument))
