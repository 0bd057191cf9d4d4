"""How a caller wants a call to run, whichever entry point it came through."""

import os
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Self, TypedDict

from neovain.messages.errors import UsageError
from neovain.messages.wording import quote
from neovain.store.paths import Workspace
from neovain.system.deadline import Cancellation as Cancellation
from neovain.system.deadline import checkpoint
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
DiffMode = Literal["auto", "full", "summary"]


class Options(TypedDict, total=False):
    """The command line's options, and a few more; docs/api.md describes them."""

    dry_run: bool
    strict: bool
    force: bool
    safe: bool
    workspace: Path | Workspace | None
    expect: str | None
    encoding: str | None
    diff: DiffMode
    context: int | None
    shift_width: int | None
    timeout: float | None
    progress: Callable[[str, int, int], None] | None
    cancellation: Cancellation | None
    caller: str | None
    editor: str | None


class Settings(NamedTuple):
    """Options, checked, and joined with what the environment says. The engine reads no other."""

    workspace: Workspace
    cancellation: Cancellation
    caller: str | None
    """Whose edits a bare undo takes back. Without a name, a caller goes by its folder."""
    editor: str
    """The address of the Neovim that the call was made from; empty if there is none."""
    safe: bool
    ex_only: bool
    allow_shell: bool
    """Not an option: agents are often allowed `neovain *`, and that must not be a shell."""
    checks_names: bool
    encoding: str | None
    dry_run: bool = False
    strict: bool = False
    force: bool = False
    expect: str | None = None
    diff: DiffMode = "auto"
    context: int | None = None
    """To give it is to ask for a diff."""
    shift_width: int | None = None
    timeout: float | None = None
    progress: Callable[[str, int, int], None] | None = None

    @classmethod
    def of(cls, options: Options, folder: Path | None = None) -> Self:
        """Relative paths count from `folder`, by default the current one."""
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unknown option {min(unknown)!r}")
        workspace = options.get("workspace") or os.environ.get("NEOVAIN_WORKSPACE")
        if not isinstance(workspace, Workspace):
            workspace = Workspace(workspace, folder)
        safe = options.get("safe", False) or _switched_on("NEOVAIN_SAFE")
        encoding, editor = options.get("encoding"), options.get("editor")
        worked_out: dict[str, object] = {
            "workspace": workspace,
            "cancellation": options.get("cancellation") or Cancellation(),
            "caller": options.get("caller") or _agent(),
            "editor": os.environ.get("NVIM", "") if editor is None else editor,
            "safe": safe,
            "ex_only": _switched_on("NEOVAIN_EX_ONLY"),
            "allow_shell": _switched_on("NEOVAIN_ALLOW_SHELL")
            and not (safe or workspace.forbids_programs),
            "checks_names": os.environ.get("NEOVAIN_REFERENCES") != "0",
            "encoding": None if encoding is None else codec_name(encoding),
        }
        values = {**cls._field_defaults, **options, **worked_out}
        settings = cls._make(values[field] for field in cls._fields)
        settings._check_values()
        return settings

    def report_progress(self, what: str, done: int, total: int) -> None:
        """Wherever work can report, it can also stop."""
        if self.progress:
            self.progress(what, done, total)
        checkpoint()

    def _check_values(self) -> None:
        expect = self.expect
        for flag, value, valid in (
            ("--diff", self.diff, self.diff in ("auto", "full", "summary")),
            ("--context", self.context, self.context is None or self.context >= 0),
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
