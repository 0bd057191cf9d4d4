"""The two ways to get a session: start a Neovim, or join one."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from subprocess import DEVNULL
from tempfile import TemporaryDirectory, TemporaryFile
from time import monotonic, sleep

from neovain.nvim.find import candidates
from neovain.nvim.process import SET_BY_NVIM, Process
from neovain.request import Path
from neovain.screen.connection import ScreenError, UiConnection
from neovain.screen.session import TIMEOUT, Session

MOST_ROWS, MOST_COLS = 500, 1000
_MINIMUM = (0, 10)
_POLL = 0.002


def launch(
    file: Path | None = None,
    *,
    rows: int = 24,
    cols: int = 80,
    clean: bool = False,
    init: Path | None = None,
    args: Sequence[str] = (),
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    program: str | None = None,
    timeout: float = TIMEOUT,
) -> Session:
    """Start a Neovim, unconfined, that ends with the session or with this process."""
    deadline = monotonic() + timeout
    if not (program := program or next(candidates(), None)):
        raise ScreenError("launch", "found no Neovim", "`neovain setup` fetches one")
    arguments = ["--clean"] if clean else []
    if init:
        arguments += ["-u", os.fspath(init)]
    arguments += args
    if file:
        arguments += ["--", os.fspath(file)]
    env = {k: v for k, v in os.environ.items() if k not in SET_BY_NVIM} | dict(env or {})
    with ExitStack() as stack:
        try:
            address = _address_in(stack.enter_context(TemporaryDirectory(prefix="neovain-")))
            log = stack.enter_context(TemporaryFile())  # a pipe that nobody reads would fill up
            options = {"cwd": cwd, "env": env, "stdout": DEVNULL, "stderr": log}
            process = Process(program, ["--listen", address, *arguments], **options)
        except (OSError, ValueError) as error:
            raise ScreenError("launch", f"cannot start {program}: {error}") from None
        stack.callback(process.close)
        stack.callback(process.quit)
        try:
            nvim = stack.enter_context(closing(_await_server(process, address, deadline)))
            return _open_session(nvim, process.pid, (rows, cols), deadline, stack)
        except ScreenError as error:
            log.seek(0)
            reason = log.read(2000).decode(errors="replace").strip() or error.message
            raise ScreenError("launch", f"{program} did not start: {reason}") from None


def attach(
    address: Path, *, rows: int | None = None, cols: int | None = None, timeout: float = TIMEOUT
) -> Session:
    """Join the Neovim at a socket, a pipe or `host:port`. The size counts only if it has no UI."""
    deadline, address = monotonic() + timeout, os.fspath(address)
    with ExitStack() as stack:
        try:
            nvim = stack.enter_context(closing(UiConnection(address, deadline)))
            if nvim.call(deadline, "nvim_get_mode")["blocking"]:
                raise ScreenError("attach", "it is waiting for a key")
            if nvim.call(deadline, "nvim_list_uis"):
                # The smallest UI sets the size, so ours must also leave the user's room to grow.
                size = MOST_ROWS, MOST_COLS
            else:
                lines, columns = nvim.call(deadline, "nvim_eval", "[&lines, &columns]")
                size = rows or lines, cols or columns
            return _open_session(nvim, None, size, deadline, stack)
        except ScreenError as error:
            raise ScreenError("attach", f"cannot attach to {address}: {error.message}") from None


def _address_in(folder: str) -> str:
    if sys.platform == "win32":
        return rf"\\.\pipe\{os.path.basename(folder)}"
    return os.path.join(folder, "s")


def _await_server(process: Process, address: str, deadline: float) -> UiConnection:
    while True:
        try:
            return UiConnection(address, deadline)
        except ScreenError:
            if not process.is_running() or monotonic() > deadline:
                raise
            sleep(_POLL)


def _open_session(
    nvim: UiConnection, pid: int | None, size: tuple[int, int], deadline: float, stack: ExitStack
) -> Session:
    """Become a UI. Once Neovim has started, give a session that owns what is on `stack`."""
    version = nvim.call(deadline, "nvim_get_api_info")[1]["version"]
    if (version["major"], version["minor"]) < _MINIMUM:
        raise ScreenError("launch", "reading the screen takes Neovim 0.10 or newer")
    rows, cols = size
    nvim.call(deadline, "nvim_ui_attach", cols, rows, {"ext_linegrid": True, "ext_hlstate": True})
    session = Session(nvim, pid)
    # Requests are also served before the config is read, and while it waits for something.
    while monotonic() < deadline:
        seen = session.observe()
        is_asking = seen.state == "blocked" or seen.mode.name.startswith("cmdline")
        if seen.rows and (is_asking or seen.facts.get("has_started")):
            session.resources.push(stack.pop_all())
            return session
        sleep(_POLL)
    raise ScreenError("timeout", "it drew no screen in time")
