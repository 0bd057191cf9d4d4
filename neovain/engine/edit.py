"""The entry point for steps."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Self, Unpack

from neovain.edits.plan import Plan
from neovain.edits.replay import replay
from neovain.edits.replay.open_files import OpenFiles
from neovain.edits.script.request import Request
from neovain.edits.steps.step import AnchorStep
from neovain.engine.check import Checks
from neovain.engine.files import LoadedFiles
from neovain.engine.result import Result
from neovain.engine.transaction import EditOutcome, Transaction, transaction
from neovain.messages.errors import EditFailed, UsageError
from neovain.request import Options, Path, Settings
from neovain.text import short_hash

if TYPE_CHECKING:
    from neovain.nvim.channel import Channel
    from neovain.nvim.pool import NvimPool
    from neovain.nvim.process import Process

Files = Path | Sequence[Path]
Steps = str | Sequence[str]

_SERVER_SECONDS = 120


def edit(
    files: Files, steps: Steps, folder: Path | None = None, **options: Unpack[Options]
) -> Result:
    """Apply `steps`, a list or a script, to files and folders as one transaction.

    Paths count from `folder`, by default the current one.
    Raises `EditFailed` or `UsageError`; then nothing was written.
    """
    with Engine(keep_spare=False) as engine:
        return engine.edit(files, steps, folder, **options)


class NvimProbe(NamedTuple):
    """The Neovim that steps get."""

    program: str
    version: str
    confined_by_kernel: bool


class Engine:
    """Keeps a spare Neovim and warm language servers for its edits. Threads may share it."""

    def __init__(self, *, keep_spare: bool = True, started: "Process | None" = None) -> None:
        """`started` is a Neovim for the first edit that needs one."""
        self._pool, self._servers = None, ExitStack()
        if keep_spare:
            from neovain.references.servers.pool import POOL

            self._servers.enter_context(POOL.keeping_warm())
        if keep_spare or started:
            from neovain.nvim.pool import NvimPool

            self._pool = NvimPool(keep_spare=keep_spare, started=started)

    def edit(
        self, files: Files, steps: Steps, folder: Path | None = None, **options: Unpack[Options]
    ) -> Result:
        """As `neovain.edit`."""
        return self.run(Request.of(files, steps, Settings.of(options, folder)))

    def run(self, request: Request) -> Result:
        only_reads = all(step.only_reads() for step in request.steps)
        with transaction(request.settings, only_reads=only_reads) as work:
            work.recover(request.files)
            result = self._run(request, work, request.plan)
        return result._replace(only_reads=only_reads and any(s.is_verb() for s in request.steps))

    def edit_text(self, name: str, data: bytes, steps: Steps, **options: Unpack[Options]) -> Result:
        """A dry run on `data`, as if the file `name` held it."""
        request = Request.of(name, steps, Settings.of(options)._replace(dry_run=True))
        with transaction(request.settings) as work:
            return self._run(request, work, partial(request.plan_in_memory, data))

    def close(self) -> None:
        self._servers.close()
        if self._pool:
            self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, request: Request, work: Transaction, plan: Callable[[], Plan]) -> Result:
        return work.run(plan, partial(_replay, request, work, partial(_neovim, self._pool, work)))


def probe(**options: Unpack[Options]) -> NvimProbe:
    """Make a real edit, in memory, to see that everything a Vim step needs is there."""
    request = Request.of("-", ["@b", ":d"], Settings.of(options)._replace(dry_run=True))
    with transaction(request.settings) as work:
        channel = _neovim(None, work)
        version = channel.call("nvim_get_api_info")[1]["version"]
        plan = partial(request.plan_in_memory, b"a\nb\n")
        result = work.run(plan, partial(_replay, request, work, lambda: channel))
    if result.files[0].after != b"a\n":
        raise UsageError("nvim", f"{channel.process.program} got a test edit wrong")
    number = "{major}.{minor}.{patch}".format_map(version)
    return NvimProbe(channel.process.program, number, channel.confined_by_kernel)


def _replay(
    request: Request, work: Transaction, neovim: "Callable[[], Channel]", files: LoadedFiles
) -> EditOutcome:
    steps, settings = request.steps, request.settings
    _check_hashes(request, files)
    if not settings.timeout:  # by default only the steps have a limit
        for_servers = _SERVER_SECONDS if any(step.may_ask_server() for step in steps) else 0
        work.deadline.restart(files.default_seconds + len(steps) // 50 + for_servers)
    for draft in files.paths:
        draft.open_cells()
    opened = OpenFiles(files.plan, files.drafts, request.files)
    output = replay(request, opened, work.deadline, neovim, files.project_drafts)
    if not settings.timeout:
        work.deadline.restart(None)
    has_verbs = any(step.is_verb() for step in steps)
    return EditOutcome(
        [step.source for step in steps],
        Checks("error", layout=any(step.needs_layout_check() for step in steps), names=True),
        typed="".join(step.source for step in steps if not isinstance(step, AnchorStep)),
        diagnostics=output.diagnostics(),
        printed=output.text(),
        foreseen=(lambda draft: opened.by_draft[draft].foreseen()) if has_verbs else None,
        cursor=output.cursor,
        sources=output.files_read,
        refactored=output.refactored,
        documents=[file.document for file in opened.by_draft.values()],
    )


def _neovim(pool: "NvimPool | None", work: Transaction) -> "Channel":
    """It is cleared away when the call ends, so that the commit does not wait for that."""
    from neovain.nvim.pool import Confinement, NvimPool

    settings = work.settings
    confinement = Confinement(shell=settings.allow_shell, reading=not settings.workspace.root)
    return work.cleanup.enter_context((pool or NvimPool()).neovim(confinement))


def _check_hashes(request: Request, files: LoadedFiles) -> None:
    expect = request.settings.expect
    hashes = expect.lower().split(",") if expect else []
    has_folder = any(name not in files.drafts for name in request.files)
    if hashes and (len(hashes) != len(request.files) or has_folder):
        message = "--expect takes one hash for each FILE, joined by commas, and no folder"
        raise UsageError("usage", message)
    for name, expected in zip(request.files, hashes, strict=False):
        data = files.drafts[name].before or b""
        if short_hash(data, len(expected)) != expected:
            message = f"{name} has hash {short_hash(data)}, not {expected}"
            raise EditFailed("stale", message, "it has changed since: look at it again")
