"""Replay steps on the drafts of a transaction: verbs in Python, the others in Neovim."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from neovain.edits.replay.open_files import OpenFiles
from neovain.edits.replay.output import StepOutput
from neovain.edits.replay.runner import StepRunner
from neovain.edits.script.request import Request
from neovain.edits.steps.step import ExStep, KeyStep, Step
from neovain.messages.errors import EditFailed, UsageError
from neovain.messages.wording import quote
from neovain.nvim.rpc import NvimExited
from neovain.system.deadline import Deadline, timed_out

if TYPE_CHECKING:
    from neovain.nvim.channel import Channel
    from neovain.references.drafts import ProjectDrafts

_FEW = 100
_LONG_LINE = 100_000


def replay(
    request: Request,
    files: OpenFiles,
    deadline: Deadline,
    neovim: "Callable[[], Channel]",
    drafts: "Callable[[], ProjectDrafts]",
) -> StepOutput:
    """`neovim` is called once, when a step first needs one."""

    def start() -> "Channel":
        channel = neovim()
        limits.callback(channel.process.kill)
        limits.enter_context(deadline.cancellation.stopping(channel.process.kill))
        limits.enter_context(channel.deadline(deadline.remaining))
        return channel

    runner, step = StepRunner(request, files, start, drafts), None
    with ExitStack() as limits:
        try:
            for step in request.steps:
                request.settings.report_progress("steps", step.number - 1, len(request.steps))
                runner.run(step)
            runner.finish()
        except EditFailed as failure:
            if failure.kind == "timeout":
                raise _timed_out(request, step, files, deadline, in_neovim=False) from None
            raise
        except NvimExited:
            channel = runner.vim.channel
            if channel.timed_out:
                raise _timed_out(request, step, files, deadline, in_neovim=True) from None
            status, stderr = channel.process.exit_details()
            raise UsageError("nvim", f"nvim produced no report (exit {status}):", stderr) from None
    return runner.output


def _timed_out(
    request: Request, step: Step | None, files: OpenFiles, deadline: Deadline, in_neovim: bool
) -> EditFailed:
    longest = max((max(map(len, f.text.lines), default=0) for f in files.selected), default=0)
    # Among many steps or files, the one that was running is unlikely to be stuck.
    is_small = len(request.steps) < _FEW and len(files.selected) < _FEW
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
    return EditFailed("timeout", timed_out(deadline.seconds) + cause, *hints)
