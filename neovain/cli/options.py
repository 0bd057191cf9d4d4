"""The options of `neovain FILE STEP...`."""

import os
import re
from typing import Any

import click

from neovain import __version__
from neovain.cli import SUBCOMMANDS, shared
from neovain.cli.edit import edit
from neovain.messages.errors import UsageError

_COMMANDS = """\b
Files:   neovain outline, apply, undo, redo, log
Agents:  neovain install, guide, mcp, pause, resume, tell
Neovim:  neovain plugin (live editing, review of agents, OpenClaw chat)
Set-up:  neovain doctor, setup, help"""
_OF_SUBCOMMANDS = {"-d", "--depth"}
_STEP_HINT = "put -- before a step or a file that starts with a dash"


class _EditCommand(click.Command):
    """Keeps `--` among the words, where it parts the files from the steps."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        typed = ctx.meta[shared.ARGUMENTS] = args[:end]
        try:
            left = super().parse_args(ctx, args[:end])
        except click.NoSuchOption as error:
            name = error.option_name
            word = next((w for w in typed if w.startswith("-") and name.lstrip("-") in w), name)
            raise _unknown(name if name.startswith("--") else word) from None
        except click.BadOptionUsage as error:
            is_flag = error.option_name not in _options_with_values()
            problem = "takes no value" if is_flag else "needs a value"
            raise UsageError("usage", f"{error.option_name} {problem}") from None
        words = ctx.params.get("words") or ()
        if "-" in words and not ctx.resilient_parsing:
            raise _unknown("-")
        ctx.params["words"] = (*words, *args[end:])
        return left


def first_word(arguments: list[str]) -> int:
    """Where the options that come first end."""
    index, with_values = 0, _options_with_values() | _OF_SUBCOMMANDS
    while index < len(arguments) and arguments[index].startswith("-") and arguments[index] != "--":
        last = re.sub(r"^-[nhV]+(?=.$)", "-", arguments[index])  # as in `-nC 0`
        index += 2 if last in with_values else 1
    return index


def _options_with_values() -> set[str]:
    options = [p for p in command.params if isinstance(p, click.Option) and not p.is_flag]
    return {flag for option in options for flag in option.opts}


def _unknown(word: str) -> UsageError:
    hints = [] if word.startswith("--") else [_STEP_HINT]
    return UsageError("usage", f"unknown option {word}", *hints)


def _complete(ctx: click.Context, _: click.Parameter, typed: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    names = (
        [] if ctx.params.get("words") else [n for n in sorted(SUBCOMMANDS) if n.startswith(typed)]
    )
    if typed and names and not any(name.startswith(typed) for name in os.listdir()):
        return [CompletionItem(name) for name in names]
    return [CompletionItem(typed, type="file")]


@click.command(cls=_EditCommand, epilog=_COMMANDS)
@click.argument("words", nargs=-1, metavar="FILE... STEP...", shell_complete=_complete)
@shared.dry_run
@click.option("--script", type=click.Path(), metavar="PATH", help="Read steps from PATH.")
@shared.strict
@click.option("--force", is_flag=True, help="Write even a result that does not parse.")
@click.option("--expect", metavar="HASH", help="Fail unless FILE has this hash.")
@shared.report
@shared.value_option(
    "--sw", "shift_width", type=int, metavar="N", help="Shift width (the file's own)."
)
@shared.encoding
@shared.timeout
@shared.workspace
@click.option("--safe", is_flag=True, help="Plain ex commands only (NEOVAIN_SAFE=1).")
@click.version_option(
    __version__, "-V", "--version", message="neovain %(version)s", help="Show the version."
)
def command(words: tuple[str, ...], **options: Any) -> None:
    """Apply steps to files and folders: all of them, or none.

    \b
    @REGEX   go to the one matching line (@N@REGEX: the Nth)
    :CMD     ex command; the text of :a :i :c follows on later lines, up to "."
    :Verb    edit by name: :Delete, :Move, :Rename, :Replace... (see neovain guide)
    KEYS     Normal-mode keys, such as 'ciwnew<Esc>'

    \b
    With no STEP, steps are read from standard input, one a line.
    Exit: 0 done, 1 failed (file unchanged), 2 usage or set-up.
    """
    edit(list(words), **options)
