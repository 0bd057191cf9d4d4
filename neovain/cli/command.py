"""Run a Click command under our own errors and exit codes."""

import click

from neovain.errors import UsageError


def run_click(command: click.Command, name: str, arguments: list[str]) -> int:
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
