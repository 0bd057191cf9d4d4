"""Replay steps on the drafts of a transaction."""

from collections.abc import Callable
from typing import NamedTuple

from neovain.edits.replay.open_files import OpenFiles
from neovain.edits.replay.session import Session
from neovain.edits.request import Request
from neovain.edits.steps.step import ExStep, KeyStep, Step
from neovain.errors import EditFailed, UsageError
from neovain.messages.wording import quote
from neovain.nvim.channel import Channel, NvimExited
from neovain.system.deadline import timed_out

_FEW = 100
_LONG_LINE = 100_000
_MOST_WARNINGS = 8
_MOST_PRINTED_LINES = 2000


class Replayed(NamedTuple):
    cursor: int
    warnings: list[str]
    notices: list[str]
    printed: str


def replay(
    channel: Channel,
    request: Request,
    desk: OpenFiles,
    read: Callable[[str], list[str]],
) -> Replayed:
    session = Session(channel, request, desk, read)
    step = None
    try:
        with channel.deadline(request.deadline.remaining):
            for step in request.steps:
                request.progress("steps", step.number - 1, len(request.steps))
                session.run(step)
            session.finish()
    except EditFailed as failure:
        if failure.kind == "timeout":
            raise _timed_out(request, step, desk, in_neovim=False) from None
        raise
    except NvimExited:
        if channel.timed_out:
            raise _timed_out(request, step, desk, in_neovim=True) from None
        status, stderr = channel.process.exit_details()
        raise UsageError("nvim", f"nvim produced no report (exit {status}):", stderr) from None

    warnings = [f"step {step.number}: {warning}" for step, warning in session.vim.warnings]
    idle = "had no effect (incomplete or invalid command?)"
    notices = [f"step {step.number} {quote(step.source)} {idle}" for step in session.vim.idle_steps]
    printed = _at_most(_MOST_PRINTED_LINES, session.vim.printed, "printed lines")
    return Replayed(
        session.cursor,
        _at_most(_MOST_WARNINGS, warnings, "warnings about steps") + session.skipped_warnings,
        _at_most(_MOST_WARNINGS, notices, "steps had no effect"),
        "".join(line + "\n" for line in printed),
    )


def _at_most(limit: int, rows: list[str], noun: str) -> list[str]:
    return rows if len(rows) <= limit + 1 else [*rows[:limit], f"{len(rows) - limit} more {noun}"]


def _timed_out(request: Request, step: Step | None, desk: OpenFiles, in_neovim: bool) -> EditFailed:
    longest = max((max(map(len, s.text.lines), default=0) for s in desk.selected), default=0)
    # Among many steps or files, the one that was running is unlikely to be stuck.
    is_small = len(request.steps) < _FEW and len(desk.selected) < _FEW
    way_out = "if it is only slow, raise --timeout"
    if not (in_neovim and is_small and isinstance(step, (ExStep, KeyStep))):
        cause, way_out = "", "raise --timeout, or split the call"
    elif longest < _LONG_LINE:
        cause = " (a step is probably waiting for input)"
    else:
        cause = f" (a step is slow on a line of {longest} characters)"
        way_out = (
            ":call setline('.', substitute(getline('.'), 'old', 'new', 'g')) is quicker than :s"
        )
    hints = [f"step {step.number} {quote(step.source)} was running; {way_out}"] if step else []
    return EditFailed("timeout", timed_out(request.deadline.seconds) + cause, *hints)
