"""The command line: the only place that prints and picks exit codes."""

import os
import sys
from contextlib import suppress
from importlib import import_module

from neovain.cli.output import show_error
from neovain.errors import EditFailed, NeovainError
from neovain.system import prepare_streams

SUBCOMMANDS = (
    "apply",
    "doctor",
    "guide",
    "help",
    "helper",
    "install",
    "log",
    "mcp",
    "outline",
    "pause",
    "plugin",
    "redo",
    "resume",
    "setup",
    "tell",
    "undo",
)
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
        from neovain.cli.command import run_click

        command = import_module(f"neovain.cli.{first}").command
        return run_click(command, f"neovain {first}", others)
    return _edit(arguments)


def _edit(arguments: list[str]) -> int:
    if "_NEOVAIN_COMPLETE" in os.environ or any(word[:1] == "-" for word in arguments):
        from neovain.cli.command import run_click
        from neovain.cli.options import command

        return run_click(command, "neovain", arguments)
    from neovain.cli.edit import edit

    edit(arguments)  # with no options to parse, Click need not be imported
    return 0
