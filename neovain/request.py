"""What a caller asks for, whichever door it came through."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal, TypedDict, Unpack

from neovain.errors import UsageError
from neovain.messages.wording import quote
from neovain.store.paths import Workspace
from neovain.system.deadline import Cancellation as Cancellation
from neovain.system.deadline import Deadline
from neovain.text import codec_name

# What hosts set for their agents' commands. An agent that another one started has those of both.
CALLER_VARIABLES = (
    "NEOVAIN_CALLER",
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_THREAD_ID",
    "DSH_SESSION_ID",
    "KIMI_CODE_SESSION_ID",
    "OPENCODE_PID",
    "QWEN_CODE_AGENT_ID",
    "QWEN_CODE_SESSION_ID",
)

Path = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The command line's options; docs/command.md describes them."""

    dry_run: bool
    strict: bool
    safe: bool
    workspace: Path | Workspace | None
    expect: str | None
    encoding: str | None
    diff: Literal["auto", "full", "summary"]
    context: int
    shift_width: int | None
    timeout: float | None
    progress: Callable[[str, int, int], None] | None
    cancellation: Cancellation | None
    caller: str | None


class Settings:
    """Options, checked, and joined with the environment's restrictions."""

    def __init__(self, **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unknown option {min(unknown)!r}")
        self.cancellation = options.get("cancellation") or Cancellation()
        self._progress = options.get("progress")
        self.dry_run = options.get("dry_run", False)
        self.strict = options.get("strict", False)
        self.diff = options.get("diff", "auto")
        self.context = options.get("context", 2)
        self.shift_width = options.get("shift_width")
        self.timeout = options.get("timeout")
        self.expect = options.get("expect")
        encoding = options.get("encoding")
        self.encoding = None if encoding is None else codec_name(encoding)

        workspace = options.get("workspace") or os.environ.get("NEOVAIN_WORKSPACE")
        if isinstance(workspace, Workspace):
            self.bounds, workspace = workspace, workspace.root
        self.workspace = os.fspath(workspace) if workspace else None
        self.safe = options.get("safe", False) or _switched_on("NEOVAIN_SAFE")
        self.ex_only = _switched_on("NEOVAIN_EX_ONLY")
        self._check_values()
        self.caller = options.get("caller") or _agent()
        """Whose edits a bare undo takes back. Without a name, a caller goes by its folder."""
        self.deadline = Deadline(self.timeout, self.cancellation)

    @cached_property
    def bounds(self) -> Workspace:
        return Workspace(self.workspace)

    @cached_property
    def allow_shell(self) -> bool:
        """Not an option: agents are often allowed `neovain *`, and that must not be a shell."""
        is_forbidden = self.safe or self.bounds.forbids_programs
        return _switched_on("NEOVAIN_ALLOW_SHELL") and not is_forbidden

    def progress(self, what: str, done: int, total: int) -> None:
        """Wherever work can report, it can also stop."""
        if self._progress:
            self._progress(what, done, total)
        self.deadline.check()

    def seconds_for(self, size: int, files: int) -> float:
        """The time that steps or a report get by default, for an input of `size` bytes."""
        return 10 + size // 1_000_000 + files // 100

    def _check_values(self) -> None:
        expect = self.expect
        for flag, value, valid in (
            ("--diff", self.diff, self.diff in ("auto", "full", "summary")),
            ("--context", self.context, self.context >= 0),
            ("--sw", self.shift_width, self.shift_width is None or 0 < self.shift_width <= 256),
            ("--timeout", self.timeout, self.timeout is None or 0 < self.timeout < float("inf")),
            (
                "--expect",
                expect,
                expect is None or all(len(h) >= 8 and h.isalnum() for h in expect.split(",")),
            ),
        ):
            if not valid:
                shown = f"{value:g}" if isinstance(value, float) else str(value)
                raise UsageError("usage", f"bad value for {flag}: {quote(shown)}")


def names_of(files: Path | Sequence[Path]) -> list[str]:
    several = [files] if isinstance(files, (str, os.PathLike)) else files
    return [os.fspath(file) for file in several]


def _agent() -> str | None:
    return " ".join(filter(None, map(os.environ.get, CALLER_VARIABLES))) or None


def _switched_on(variable: str) -> bool:
    return os.environ.get(variable) == "1"
