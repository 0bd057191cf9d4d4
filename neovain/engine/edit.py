"""The door for steps: select and vet, lock and load, replay, describe, commit."""

import os
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self, Unpack

from neovain.edits.plan import Selection, vet
from neovain.edits.replay import replay
from neovain.edits.replay.open_files import OpenFiles
from neovain.edits.request import Request
from neovain.edits.steps.step import AnchorStep, FileStep
from neovain.engine.result import Result
from neovain.engine.transaction import Transaction, transaction
from neovain.errors import EditFailed, UsageError
from neovain.nvim.pool import Confinement, NvimPool
from neovain.request import Options, Path
from neovain.text import Text, codec, short_hash
from neovain.text.drafts import Draft

Files = Path | Sequence[Path]


def edit(files: Files, steps: str | Sequence[str], **options: Unpack[Options]) -> Result:
    """Apply `steps`, a list or a script, to files and folders as one transaction.

    Raises `EditFailed` or `UsageError`; then nothing was written.
    """
    with Engine(NvimPool()) as engine:
        return engine.edit(files, steps, **options)


class Engine:
    """Keeps a spare Neovim started, so that an edit need not wait for one. Threads may share it."""

    def __init__(self, pool: NvimPool | None = None) -> None:
        self._pool = pool or NvimPool(keep_spare=True)

    def edit(self, files: Files, steps: str | Sequence[str], **options: Unpack[Options]) -> Result:
        """As `neovain.edit`."""
        request = Request(files, steps, **options)
        only_reads = all(step.only_reads() for step in request.steps)
        with transaction(request, only_reads=only_reads) as work:
            work.recover([*request.files, *(n for step in request.steps for n in step.paths())])
            selection = Selection(request)
            work.load(selection.paths)
            _check_hashes(request, work.drafts)
            groups = {
                name: [work.drafts[n] for n in names] for name, names in selection.groups.items()
            }
            return self._run(request, work, OpenFiles(groups, request.files, selection.skipped))

    def edit_text(
        self, name: str, data: bytes, steps: str | Sequence[str], **options: Unpack[Options]
    ) -> Result:
        """A dry run on `data`, as if the file `name` held it."""
        request = Request(name, steps, **options)
        vet(request)
        if any(step.paths() or isinstance(step, FileStep) for step in request.steps):
            raise UsageError("usage", "steps on one buffer cannot name, rename or remove files")
        with Transaction.in_memory(name, data, request) as work:
            return self._run(request, work, OpenFiles({name: [work.drafts[name]]}, [name]))

    def _run(self, request: Request, work: Transaction, desk: OpenFiles) -> Result:
        with self._pool.neovim(_confinement(request)) as channel:
            if not request.timeout:  # by default only the steps have a limit
                request.deadline.restart(work.default_seconds)
            with request.cancellation.stopping(channel.process.kill):
                replayed = replay(channel, request, desk, partial(_read, request, work))
            if not request.timeout:
                request.deadline.restart(None)
            channel.process.kill()
            work.notices += replayed.notices
            result = work.conclude(
                [step.source for step in request.steps],
                typed="".join(s.source for s in request.steps if not isinstance(s, AnchorStep)),
                warnings=replayed.warnings,
                check_layout=any(step.needs_layout_check() for step in request.steps),
                brief=all(step.prints_summary() for step in request.steps),
            )
        return result._replace(printed=replayed.printed, cursor=replayed.cursor)

    def close(self) -> None:
        self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Probe(NamedTuple):
    program: str
    version: str
    confined_by_kernel: bool


def probe(**options: Unpack[Options]) -> Probe:
    """Make a real edit, in memory, to see that everything an edit needs is there."""
    draft, request = Draft("-", b"a\nb\n"), Request("-", ["@b", "dd"], **options)
    with NvimPool().neovim(_confinement(request)) as channel:
        version = channel.call("nvim_get_api_info")[1]["version"]
        request.deadline.restart(request.seconds_for(size=0, files=1))
        replay(channel, request, OpenFiles({"-": [draft]}, ["-"]), lambda _: [])
    if draft.new != Text(["a"]):
        raise UsageError("nvim", f"{channel.process.program} got a test edit wrong")
    number = "{major}.{minor}.{patch}".format_map(version)
    return Probe(channel.process.program, number, channel.confined_by_kernel)


def _confinement(request: Request) -> Confinement:
    return Confinement(shell=request.allow_shell, reading=not request.workspace)


def _check_hashes(request: Request, drafts: dict[str, Draft]) -> None:
    hashes = request.expect.lower().split(",") if request.expect else []
    if hashes and (len(hashes) != len(request.files) or not drafts.keys() >= {*request.files}):
        raise UsageError(
            "usage", "--expect takes one hash for each FILE, joined by commas, and no folder"
        )
    for name, expected in zip(request.files, hashes, strict=False):
        data = drafts[name].before or b""
        if short_hash(data, len(expected)) != expected:
            message = f"{name} has hash {short_hash(data)}, not {expected}"
            raise EditFailed("stale", message, "it has changed since: look at it again")


def _read(request: Request, work: Transaction, argument: str) -> list[str]:
    """Serve `:read`, so that it has our decoding and stays inside the workspace."""
    name = os.path.expanduser(argument.replace("\\ ", " "))
    work.sources.append(name)
    try:
        return codec.decode(name, request.bounds.read(name), request.encoding).lines
    except UsageError as error:
        raise EditFailed(error.kind, error.message, *error.hints) from None
