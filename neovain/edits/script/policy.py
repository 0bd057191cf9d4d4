"""Which steps may run at all. These checks come before the first step does."""

import os
import re
from collections.abc import Iterator

from neovain.edits.steps.ex import GLOBALS, SUBSTITUTES, ExCommand, skip_range
from neovain.edits.steps.step import FileStep, KeyStep, Step
from neovain.messages.errors import EditFailed, UsageError
from neovain.messages.wording import quote
from neovain.request import Settings

WRITE_OR_QUIT = """write wall wq wqall xit xall exit quit qall quitall close cquit suspend stop"""
_FOREIGN_CODE = """lua luado luafile python pyfile pydo perl perlfile perldo ruby rubyfile rubydo
    source runtime earlier later terminal"""
_SAFE = """a append c change co copy d delete g global i insert j join m move pu put retab s sort
    substitute t u undo v vglobal y yank < >"""
_SAFE_MODIFIERS = "silent silent! keepalt keepjumps keeppatterns lockmarks noautocmd"


def check(steps: list[Step], settings: Settings) -> None:
    """Raise for the first step that the settings do not allow."""
    if settings.safe and not settings.workspace.root:
        advice = "pass --workspace DIR or set NEOVAIN_WORKSPACE"
        raise UsageError("workspace", f"the safe profile needs a workspace root: {advice}")
    rules = [_refuse_write_or_quit]
    if settings.safe:
        rules.append(_refuse_unsafe)
    if "MSYSTEM" in os.environ:
        rules.append(_refuse_msys_mangled)
    if settings.ex_only:
        rules.append(_refuse_beyond_ex)
    for refuse in rules:
        for step in steps:
            refuse(step)


def _refuse_write_or_quit(step: Step) -> None:
    keys = [action.name for _, actions in step.all_keys() for action in actions]
    names = {*keys, *(command.name for command in step.all_commands())}
    if not names.isdisjoint([*WRITE_OR_QUIT.split(), "ZZ", "ZQ"]):
        why = "a step may not write the file or quit Neovim; neovain writes it itself, "
        raise _rejected("write_or_quit", step, why + "after every step has succeeded")


def _refuse_unsafe(step: Step) -> None:
    if isinstance(step, KeyStep):
        raise _rejected("unsafe", step, "the safe profile allows only @anchor and :ex steps")
    if isinstance(step, FileStep):
        raise _rejected("unsafe", step, f"the safe profile does not allow :{step.name}; name FILEs")
    for command in step.all_commands():
        if what := next(_unsafe_parts(command), None):
            raise _rejected("unsafe", step, f"the safe profile does not allow {what}")


def _refuse_msys_mangled(step: Step) -> None:
    if "/Git/" in step.source and re.search("[A-Za-z]:/", step.source):
        problem = "looks mangled by MSYS path conversion; rerun with MSYS_NO_PATHCONV=1"
        raise UsageError("msys", f"step {quote(step.source)} {problem}")


def _refuse_beyond_ex(step: Step) -> None:
    if why := next(_beyond_ex(step), None):
        raise EditFailed("ex_only", why).at(step.number, step.source)


def _beyond_ex(step: Step) -> Iterator[str]:
    if isinstance(step, KeyStep):
        yield "normal-mode keys are disabled (NEOVAIN_EX_ONLY); use @anchor and :ex steps"
    for command in step.all_commands():
        if command.name in ("normal", "execute"):
            yield ":normal/:execute are disabled (NEOVAIN_EX_ONLY)"
        elif command.runs_program:
            yield ":! runs a shell command; ex-only steps stay in the buffer (NEOVAIN_EX_ONLY)"
        elif command.name in _FOREIGN_CODE.split():
            yield "commands that run code outside the buffer are disabled (NEOVAIN_EX_ONLY)"


def _unsafe_parts(command: ExCommand) -> Iterator[str]:
    argument = command.argument.strip()
    if command.chained:
        yield "a | chain; send each command as its own step"
    if not set(command.modifiers.split()) <= set(_SAFE_MODIFIERS.split()):
        yield f"{command.modifiers.strip()}; its modifiers are: {_SAFE_MODIFIERS}"
    if command.spelling not in _SAFE.split() and (command.name or argument):
        yield f":{command.spelling or argument}; its commands are: {' '.join(_SAFE.split())}"
    if command.name in SUBSTITUTES:
        if command.flags is None:
            yield ":s with a missing delimiter"
        elif not re.fullmatch("[A-Za-z]*", command.flags.rstrip()):
            yield "anything but letters after the last delimiter of :s"
        elif "\\=" in (command.replacement or ""):
            yield "\\= in a replacement"
    elif command.name == "put" and "=" in argument:
        yield "the expression register"
    elif command.name in ("move", "copy") and skip_range(argument, 0) < len(argument):
        yield f"anything but an address after :{command.spelling}"
    elif command.name not in (*GLOBALS, "sort") and "\\|" in argument:
        yield "a | chain; send each command as its own step"
    if command.name in ("delete", "yank", "put") and {*command.argument} & {*"+*"}:
        yield "the clipboard"  # Neovim reaches it by running a program


def _rejected(kind: str, step: Step, why: str) -> UsageError:
    return UsageError(kind, f"step {step.number} {quote(step.source)}: {why}")
