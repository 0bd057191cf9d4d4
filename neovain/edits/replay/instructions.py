"""Turn a step into what the driver runs, with a check ahead of each command that needs one."""

import re
from collections.abc import Callable

from neovain.edits.steps.ex import GLOBALS, SUBSTITUTES, TEXT_COMMANDS, ExCommand, parse_commands
from neovain.edits.steps.keys import KeyCommand, Keys, actions, parse_keys
from neovain.edits.steps.step import ExStep, KeyStep, Step

Part = dict[str, object]
"""See `neovain.Part` in driver.lua."""

_MAY_START_AT_ZERO = ("", "append", "insert", "put", "read")
_TAKE_A_COUNT = ("delete", "yank", "join", "<", ">", "print", "number")
_NEVER_INDENT = {*GLOBALS, *SUBSTITUTES, *TEXT_COMMANDS, "", "delete", "move", "copy", "print"}
_COUNT_LINES = {*"DCSYJ", "gJ"}


def ex_instruction(step: ExStep, read: Callable[[str], list[str]]) -> tuple[str, list[Part]]:
    """The step's own text with calls to `Neovain.part` put in, and the parts that they name."""
    parts: list[Part] = []
    source, done = [], 0
    for command in step.commands:
        part = _replacement(command, str(len(parts)), read)
        count = _count(command)
        if not (part or count or command.range not in ("", "%")):
            continue
        limits = {"lowest": _lowest(command), "count": count, "tolerant": command.tolerant}
        parts.append({"range": command.range, **limits, **part})
        call = f"call v:lua.Neovain.part({len(parts)})" + ("" if part else "|")
        source += [step.source[done : command.start], call]
        done = command.end if part else command.start
    return "".join(source) + step.source[done:], parts


def without_checks(message: str) -> str:
    """Neovim quotes the command line in some errors."""
    return re.sub(r"\|?call v:lua\.Neovain\.part\(\d+\)\|?", "", message)


def key_pieces(keys: Keys, normal: list[KeyCommand]) -> list[str]:
    """Literal text and key notation by turns."""
    checks = {action.start: _lua(check) for action in normal if (check := _check(action))}
    pieces, done = [], 0
    for place in sorted({*checks, *keys.names}):
        pieces += [keys.chars[done:place], checks.get(place, "") + keys.names.get(place, "")]
        done = place + (place in keys.names)
    return [*pieces, keys.chars[done:]]


def may_indent(step: Step) -> bool:
    """Looking at a large file's indents takes time, and most steps have no use for them."""
    if isinstance(step, KeyStep):
        return not {*"<>=:@\t\x14\x04"}.isdisjoint(step.keys.chars)
    return any(command.name not in _NEVER_INDENT for command in step.all_commands())


def _replacement(command: ExCommand, label: str, read: Callable[[str], list[str]]) -> Part:
    """How the driver runs a command in Neovim's stead; empty for most."""
    head, argument = command.modifiers + command.range, command.argument.strip()
    if command.text is not None:
        return {"command": head + command.name, "text": command.text}
    if command.name == "read" and argument and not command.runs_program:
        return {"command": head + "append", "text": read(argument), "stay_on_first": True}
    if command.name in ("print", "number") and argument in ("", "#"):
        is_numbered = argument or command.name == "number"
        return {"command": head + ("NeovainPrint!" if is_numbered else "NeovainPrint")}
    if command.name == "normal" and command.argument:
        keys = parse_keys(command.argument)
        pieces = ["", _lua(f"normal_started('{label}')"), *key_pieces(keys, actions(keys))]
        return {"command": head + "normal! ", "keys": [*pieces, _lua(f"normal_ended('{label}')")]}
    return {}


def _lowest(command: ExCommand) -> int:
    return 0 if command.name in _MAY_START_AT_ZERO or command.range.startswith("0;") else 1


def _count(command: ExCommand) -> int:
    digits = command.argument.strip(' <>"_abcdefghijklmnopqrstuvwxyz')[:9]
    counted = command.name in _TAKE_A_COUNT and digits.isascii() and digits.isdigit()
    return int(digits) if counted else 0


def _check(action: KeyCommand) -> str | None:
    move = action.motion or action.name
    if action.name == ":":
        for command in parse_commands(action.typed)[:1]:
            if command.range and not command.range.strip("0123456789.$,;+-") and not action.times:
                return f"check_range('{command.range}', {_lowest(command)})"
    elif action.times and move in ("G", "gg"):
        return f"check_range('{action.times}', 1)"
    elif action.times and move in ("j", "+", "k", "-"):
        return f"reach({action.times if move in 'j+' else -action.times})"
    elif action.times and (
        move in _COUNT_LINES or action.motion in (action.name, action.name[1:] or "_")
    ):
        return f"reach({action.times - 1})"
    return None


def _lua(call: str) -> str:
    return f"<Cmd>lua Neovain.{call}<CR>"
