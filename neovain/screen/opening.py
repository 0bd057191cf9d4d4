"""The two ways to get a session: start a Neovim, or join one."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from time import monotonic, sleep
from typing import Any

from neovain.nvim.find import candidates
from neovain.request import Path
from neovain.screen.connection import Connection
from neovain.screen.errors import ScreenError
from neovain.screen.grid import Grid
from neovain.screen.process import Process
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
    arguments = [
        *(["--clean"] if clean else []),
        *(["-u", os.fspath(init)] if init else []),
        *args,
        *(["--", os.fspath(file)] if file else []),
    ]
    with ExitStack() as undo:
        try:
            process = Process(program, arguments, cwd, env or {})
        except (OSError, ValueError) as error:
            raise ScreenError("launch", f"cannot start {program}: {error}") from None
        undo.callback(process.close)
        try:
            grid = Grid()
            connection = _connect_when_listening(process, grid, deadline)
            undo.callback(connection.close)
            _check_version(connection, deadline)
            _attach_ui(connection, rows, cols, deadline)
            session = Session(process.address, connection, grid, process)
            _await_start(session, deadline)
        except (OSError, ScreenError) as error:
            reason = process.exit_details() or error
            raise ScreenError("launch", f"{program} did not start: {reason}") from None
        undo.pop_all()
    return session


def attach(
    address: Path, *, rows: int | None = None, cols: int | None = None, timeout: float = TIMEOUT
) -> Session:
    """Join the Neovim at a socket, a pipe or `host:port`. The size counts only if it has no UI."""
    deadline, address, grid = monotonic() + timeout, os.fspath(address), Grid()
    with ExitStack() as undo:
        try:
            connection = Connection(address, grid.feed, deadline)
            undo.callback(connection.close)
            if _ask(connection, deadline, "nvim_get_mode")["blocking"]:
                raise ScreenError("attach", "it is waiting for a key")
            _check_version(connection, deadline)
            if _ask(connection, deadline, "nvim_list_uis"):
                # The smallest UI sets the size, so ours must also leave the user's room to grow.
                size = MOST_ROWS, MOST_COLS
            else:
                lines, columns = _ask(connection, deadline, "nvim_eval", "[&lines, &columns]")
                size = rows or lines, cols or columns
            _attach_ui(connection, *size, deadline)
            session = Session(address, connection, grid, None)
            _await_start(session, deadline)
        except (OSError, ScreenError) as error:
            raise ScreenError("attach", f"cannot attach to {address}: {error}") from None
        undo.pop_all()
    return session


def _connect_when_listening(process: Process, grid: Grid, deadline: float) -> Connection:
    while True:
        try:
            return Connection(process.address, grid.feed, deadline)
        except OSError:
            if not process.is_running() or monotonic() > deadline:
                raise
            sleep(_POLL)


def _check_version(connection: Connection, deadline: float) -> None:
    version = _ask(connection, deadline, "nvim_get_api_info")[1]["version"]
    if (version["major"], version["minor"]) < _MINIMUM:
        raise ScreenError("launch", "reading the screen takes Neovim 0.10 or newer")


def _attach_ui(connection: Connection, rows: int, cols: int, deadline: float) -> None:
    options = {"ext_linegrid": True, "ext_hlstate": True}
    _ask(connection, deadline, "nvim_ui_attach", cols, rows, options)


def _await_start(session: Session, deadline: float) -> None:
    """Requests are also served before the config is read, and while it waits for something."""
    while monotonic() < deadline:
        seen = session.observe()
        is_asking = seen.state == "blocked" or seen.mode.name.startswith("cmdline")
        if seen.rows and (is_asking or seen.facts.get("has_started")):
            return
        sleep(_POLL)
    raise ScreenError("timeout", "it drew no screen in time")


def _ask(connection: Connection, deadline: float, *request: object) -> Any:
    answer = connection.call(deadline, *request)
    if not answer.has_come or answer.error:
        raise ScreenError("timeout", answer.error or "it does not answer")
    return answer.value
