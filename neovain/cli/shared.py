"""What the Click commands share."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from neovain.messages.errors import UsageError
from neovain.messages.wording import quote

ARGUMENTS = "neovain.arguments"
"""Where a context may keep the words as they were typed."""


class ValueOption(click.Option):
    """Words a bad value as every other usage error is."""

    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        try:
            return super().type_cast_value(ctx, value)
        except click.BadParameter:
            typed = ctx.meta.get(ARGUMENTS, [])
            flags = [flag for flag in self.opts if any(word.startswith(flag) for word in typed)]
            message = f"bad value for {(flags or self.opts)[0]}: {quote(str(value))}"
            raise UsageError("usage", message) from None


value_option = partial(click.option, cls=ValueOption)

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
dry_run = click.option("-n", "--dry-run", is_flag=True, help="Report, but do not write.")
strict = click.option("--strict", is_flag=True, help="Fail on any warning.")
encoding = click.option("--encoding", metavar="NAME", help="For a file that is not UTF-8.")
timeout = value_option("--timeout", type=float, metavar="SECS", help="Give up after this long.")
workspace = click.option("--workspace", metavar="DIR", help="Stay inside DIR (NEOVAIN_WORKSPACE).")


def report(command: Callable[..., Any]) -> Callable[..., Any]:
    modes = click.Choice(["auto", "full", "summary"])
    diff = value_option(
        "--diff", type=modes, default="auto", metavar="MODE", help="auto, full or summary."
    )
    context = value_option(
        "-C", "-U", "--context", type=int, metavar="N", help="Diff with this context."
    )
    return as_json(diff(context(command)))


def run_click(command: click.Command, name: str, arguments: list[str]) -> int:
    """Run a command under our own errors and exit codes."""
    try:
        status = command.main(
            arguments, name, standalone_mode=False, help_option_names=["-h", "--help"]
        )
    except click.ClickException as error:
        raise UsageError("usage", error.format_message()) from None
    except click.Abort as abort:  # the interrupt itself may carry notes
        if isinstance(abort.__cause__, KeyboardInterrupt):
            raise abort.__cause__ from None
        raise KeyboardInterrupt from None
    except SystemExit as stop:
        status = stop.code
    return status if isinstance(status, int) else 0
