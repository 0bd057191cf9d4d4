"""Judge what the driver saw of a step: a failure, warnings, or nothing to say."""

import re
from collections.abc import Iterator
from typing import Any

from neovain.edits.replay.instructions import without_checks
from neovain.edits.script.validate import LITERAL_TEXT_HINT, ProgramRefused
from neovain.edits.steps.ex import GLOBALS, SUBSTITUTES, ExCommand, parse_commands
from neovain.edits.steps.step import ExStep, KeyStep, Step
from neovain.edits.verbs import verb_modules
from neovain.messages.errors import EditFailed, NoMatch
from neovain.messages.wording import clip

Outcome = dict[str, Any]
"""See `neovain.Outcome` in driver.lua."""

MISS_IS_FINE = ":silent! before the command says that a miss is fine"
CONFINED_HINT = "neovain itself writes FILE, once every step has succeeded"

# Kind, message and hints for each fault that the driver reports.
_FAULTS = {
    "write": ("confined", "a step may not write a file", CONFINED_HINT),
    "left_buffer": ("left_buffer", "the step left the file's buffer", ":r PATH reads a file in"),
    "recording": ("bad_step", "macros cannot be recorded", "use :g/pat/normal KEYS, or :let @a="),
    "shell": ("shell", "the program failed (exit {0})"),
    "tag": ("bad_step", "{0} is a key here, not text", LITERAL_TEXT_HINT),
    "backwards": (
        "range",
        "backwards range: line {0} to line {1}",
        "after , an address counts from the cursor, after ; from the first address",
    ),
    "outside": ("range", "line {0} is outside the file (1-{1})"),
    "mode": (
        "unfinished",
        "step left editor in mode {0}",
        "end the selection with <Esc>; it is then :'<,'>",
    ),
    "prompt": (
        "prompt",
        "the step asked for input",
        "nobody can answer: drop the c flag or the call that asks",
    ),
    "unfinished": ("unfinished", "the keys of :normal end in the middle of a command"),
}
_WARNINGS = {
    "count": "a count reaches past the edge of the file, and stopped there",
    "phantom_line": "the empty file's placeholder line was kept as a blank line; :0a avoids it",
}
_EDITING = {*SUBSTITUTES, "delete", "move", "copy", "join", "sort", "retab", "normal", "<", ">"}
_EDITING |= {"put", "undo", "redo", "left", "right", "center"}
_PRINTING = ("print", "number", "list", "=", "z", "echo", "echon", "echomsg", "!", "lua")


def failures(step: Step, outcome: Outcome) -> Iterator[EditFailed]:
    """The first is the one to report."""
    if "fault" in outcome:
        name, *details = outcome["fault"]
        kind, message, *hints = _FAULTS[name]
        yield EditFailed(kind, message.format(*details), *hints)
    if "error" in outcome:
        yield vim_error(outcome["error"])
    if isinstance(step, KeyStep):
        yield from _key_failures(outcome)
    for command in step.all_commands():
        if command.name in GLOBALS and not command.tolerant:
            yield from _global_misses(command.pattern or "", outcome["messages"])
    # Under :g, Neovim does not mind an :s that never matches.
    for command in step.all_commands():
        is_inner = command.in_global and command.name in SUBSTITUTES
        if is_inner and not (outcome["changed"] or may_miss(command)):
            message = f"no line that :g chose matches {command.pattern}"
            yield NoMatch.of(message, command.pattern or "", MISS_IS_FINE)
    if any(not runs["finished"] for runs in _normal_runs(step, outcome)):
        message = f'the keys of :normal stopped at "{outcome["last_key"]}" on every line'
        yield EditFailed("stopped", message, MISS_IS_FINE)


def vim_error(raw: str) -> EditFailed:
    message = re.sub(r"^.*?Vim(?:\(\w+\))?:(?=E\d)|^Vim(?:\(\w+\))?:", "", raw.partition("\n")[0])
    message = without_checks(message.removeprefix("couldn't parse regex: "))
    if found := re.match(
        r"E(?:486: Pattern not found|38[45]: .*? without match for): (.*)", message
    ):
        return NoMatch.of(clip(message, 300), found[1])
    if message.startswith(("E142", "E382")):  # 'write' is off
        return EditFailed("confined", "a step may not write a file", CONFINED_HINT)
    if "no shell for steps" in message:
        return ProgramRefused("confined", "a step may not run a program")
    return EditFailed("vim_error", clip(message, 300))


def notation_hints(step: Step) -> Iterator[str]:
    """For a failed step that looks like another kind of step."""
    if isinstance(step, ExStep) and re.search("<(?:CR|Esc)>$", step.source):
        if all(command.name != "normal" for command in step.commands):
            yield "an ex step takes no key notation and needs no <CR>"
    elif isinstance(step, ExStep):
        if (word := step.source[1:].partition(" ")[0].capitalize()) in verb_modules():
            yield f"verbs are capitalised: :{word}"
        if any(re.match(r"[^|]*[/#]", command.flags or "") for command in step.commands):
            yield "escape the delimiter inside :s, or pick another, as in :s#a/b#c#"
    elif isinstance(step, KeyStep) and step.source[:1] not in "/?":
        if step.source.lstrip()[:1] in (":", "@"):
            yield "a step that starts with a space is keys; remove the space"
        for command in parse_commands(step.source)[:1]:
            has_pattern = command.pattern is not None and command.argument[:1] in tuple("/#")
            if has_pattern or (command.name in _EDITING and re.match(r"[%\d.]", command.range)):
                yield "an ex command starts with a colon: :" + clip(step.source, 60)


def warnings(step: Step, outcome: Outcome) -> Iterator[tuple[str, str]]:
    """Each is a code and a message."""
    yield from ((code, _WARNINGS[code]) for code in sorted(outcome["warnings"]))
    for runs in _normal_runs(step, outcome):
        if stopped := runs["started"] - runs["finished"]:
            lines = f"{stopped} of {runs['started']} lines"
            yield "stopped_early", f"the keys of :normal stopped early on {lines}"


def had_no_effect(step: Step, outcome: Outcome) -> bool:
    if outcome["changed"] or outcome.get("yanked") or outcome["options"]:
        return False
    if isinstance(step, KeyStep):
        return not outcome["moved"] and all(
            action.name not in ("m", ":") for action in step.actions
        )
    return any(
        command.name in _EDITING
        and not (command.name == "normal" and outcome["moved"])
        and not may_miss(command)
        for command in step.all_commands()
    )


def printed(step: Step, outcome: Outcome) -> list[str]:
    """What the step asked to see, without Neovim's own chatter."""
    commands = list(step.all_commands())
    asks = any(c.name in _PRINTING or not {*"np#l"}.isdisjoint(c.flags or "") for c in commands)
    asks |= bool(commands) and commands[-1].name in GLOBALS
    messages = outcome["messages"].strip("\n").split("\n") if asks else []
    return [*outcome["printed"], *(line for line in messages if line)]


def _key_failures(outcome: Outcome) -> Iterator[EditFailed]:
    ended = outcome.get("ended")
    if not ended and outcome.get("last_key") in ("u", "U", "<C-R>", "."):
        yield EditFailed("stopped", f'"{outcome["last_key"]}" has nothing to undo, redo or repeat')
    if not ended:
        message = f'the keys stopped at "{outcome.get("last_key")}": a motion or object missed'
        yield EditFailed("stopped", message + ", or a command was left unfinished")
        return
    left = f"step left editor in mode {ended['mode']}"
    if ended["mode"].startswith(("i", "R", "ni")):
        yield EditFailed("unfinished", left, "close the insert with <Esc>")
    elif ended["mode"].startswith("c"):
        yield EditFailed("unfinished", left, "end the search or command with <CR>")
    elif ended["mode"].startswith("no"):
        yield EditFailed("unfinished", left, "the last operator needs a motion, as in dw or dd")
    elif ended["mode"] not in ("n", "v", "V", "\x16"):
        yield EditFailed(*_FAULTS["prompt"])
    elif ended["pending"]:
        yield EditFailed("unfinished", "the keys end with a count or register and no command")


def _global_misses(pattern: str, messages: str) -> Iterator[EditFailed]:
    for line in messages.split("\n"):
        problem, _, named = line.partition(": ")
        if problem == "Pattern not found" and pattern in ("", named):
            yield NoMatch.of(clip(line, 300), named, MISS_IS_FINE)
        elif problem == "Pattern found in every line" and pattern in ("", named):
            yield EditFailed("no_match", clip(line, 300), MISS_IS_FINE)


def may_miss(command: ExCommand) -> bool:
    return command.tolerant or not {"e", "n"}.isdisjoint(command.flags or "")


def _normal_runs(step: Step, outcome: Outcome) -> list[dict[str, int]]:
    tolerant = any(command.tolerant for command in step.all_commands())
    return [] if tolerant else [runs for _, runs in sorted(outcome["normal"].items())]
