"""The command line: the only place that prints and picks exit codes."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from neovain.cli.output import show_error
from neovain.messages.errors import EditFailed, NeovainError
from neovain.system import prepare_streams

_LONG_LIVED = ("helper", "mcp")
# The module of each, and the command's name in it.
SUBCOMMANDS = {
    **{name: f"{name}.command" for name in ("apply", "doctor", "install", "outline", "setup")},
    **{name: f"{name}.command" for name in _LONG_LIVED},
    **{name: f"history.{name}" for name in ("log", "redo", "undo")},
    **{name: f"info.{name}" for name in ("guide", "help", "plugin")},
    **{name: f"steering.{name}" for name in ("pause", "resume", "tell")},
}
_TAKE_TEXT = ("pause", "tell")  # which may look like a step


def run(arguments: list[str]) -> int:
    """Run the command, flush its output and give its exit code."""
    prepare_streams()
    try:
        return _dispatch(arguments)
    except NeovainError as error:
        options = arguments[: arguments.index("--")] if "--" in arguments else arguments
        show_error(error, as_json="--json" in options)
        return 1 if isinstance(error, EditFailed) else 2
    except OSError as error:  # such as a working folder that is gone
        print(f"neovain: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("neovain: out of memory; name fewer or smaller files", file=sys.stderr)
        return 2
    finally:
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, AttributeError):
                stream.flush()


def subcommand(name: str) -> Any:
    """Give its Click command."""
    module, _, command = SUBCOMMANDS[name].partition(".")
    return getattr(import_module(f"{__name__}.{module}"), command)


def _dispatch(arguments: list[str]) -> int:
    start = 0
    if arguments and arguments[0].startswith("-") and not {*SUBCOMMANDS}.isdisjoint(arguments):
        from neovain.cli.options import first_word

        start = first_word(arguments)
    first, second, *_ = *arguments[start:], "", ""
    others = arguments[:start] + arguments[start + 1 :]
    is_file_name = second.startswith(("@", ":")) and first not in _TAKE_TEXT
    if first == "hook" and not is_file_name:
        from neovain.cli import hook

        return hook.run(others)
    if first in SUBCOMMANDS and not is_file_name:
        from neovain.cli.shared import run_click

        if first in _LONG_LIVED:
            gc.enable()
        return run_click(subcommand(first), f"neovain {first}", others)
    return _edit(arguments)


def _edit(arguments: list[str]) -> int:
    if "_NEOVAIN_COMPLETE" in os.environ or any(word[:1] == "-" for word in arguments):
        from neovain.cli.options import command
        from neovain.cli.shared import run_click

        return run_click(command, "neovain", arguments)
    from neovain.cli.edit import edit

    edit(arguments)  # with no options to parse, Click need not be imported
    return 0
