"""Calls to a running editor, each under a deadline."""

import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from neovain.messages.errors import NeovainError
from neovain.nvim.rpc import NvimExited, RpcSession, tcp_address
from neovain.request import Cancellation

BUSY_SECONDS = 2.0
"""How long an editor may take to become free."""
CALL_SECONDS = 10.0
_GRACE_SECONDS = 1.0  # for the answer to a call that began just in time
_REMOTE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "remote")
_DISPATCH = "return assert(loadfile(... .. '/dispatch.lua'))(...)"


class EditorError(NeovainError):
    """The editor refused a call, is busy or has gone. `facts` help a program to try again."""

    def __init__(self, kind: str, message: str, *hints: str, **facts: object) -> None:
        super().__init__(kind, message, *hints)
        self.facts = facts


class EditorConnection:
    """One connection, for one thread. Raises OSError if nothing can be reached at `address`."""

    def __init__(self, address: str, cancellation: Cancellation) -> None:
        self.cancellation = cancellation
        self._socket = connect(address)
        self._rpc = RpcSession(self._socket.sendall)

    def call(self, function: str, seconds: float = CALL_SECONDS, **given: object) -> Any:
        """Run a function of remote/, such as `look.lines`."""
        self._wait_until_free()
        arguments = [_REMOTE, *function.split("."), given, time.time() + seconds]
        try:
            ok, result = self._ask(seconds + _GRACE_SECONDS, "nvim_exec_lua", _DISPATCH, arguments)
        except TimeoutError:
            message = f"the editor did not answer within {seconds:g}s"
            hint = "what it has begun may still finish; the rest is dropped"
            raise EditorError("editor_busy", message, hint) from None
        if not ok:
            raise EditorError(result["code"], result["message"])
        return result

    def close(self) -> None:
        self._socket.close()

    def _wait_until_free(self) -> None:
        """At a prompt or a half-typed key, Neovim answers this request and queues the others."""
        deadline, state = time.monotonic() + BUSY_SECONDS, "busy or suspended"
        try:
            while _is_waiting(self._ask(deadline - time.monotonic(), "nvim_get_mode")):
                state = "waiting for a key, at a prompt or in a half-typed command"
                time.sleep(0.005)
        except TimeoutError:
            hint = "try again, or ask the user to look at it"
            raise EditorError("editor_busy", f"the editor is {state}", hint) from None

    def _ask(self, seconds: float, method: str, *arguments: object) -> Any:
        self.cancellation.check()
        deadline = time.monotonic() + seconds
        try:
            self._limit(deadline)
            response = self._rpc.request(method, *arguments)
            while not response.has_come:
                self._limit(deadline)
                self._rpc.feed(self._socket.recv(1 << 20))
        except (ConnectionError, NvimExited):
            raise EditorError("editor_gone", "the editor quit during the call") from None
        if response.error is not None:
            raise EditorError("internal_error", response.error)
        return response.result

    def _limit(self, deadline: float) -> None:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        self._socket.settimeout(left)


def connections(addresses: list[str], cancellation: Cancellation) -> Iterator[EditorConnection]:
    """Connect to each in turn. The caller closes those that it takes."""
    for address in addresses:
        with suppress(OSError):  # it has quit, or we are in a sandbox
            yield EditorConnection(address, cancellation)


def _is_waiting(state: dict[str, Any]) -> bool:
    """A question such as that of `:s///c` does not block us, but its command is half done."""
    return bool(state["blocking"] or state["mode"].startswith("r"))


def connect(address: str) -> socket.socket:
    """Open a socket to a path or to `host:port`. Raises OSError."""
    if host_and_port := tcp_address(address):
        return socket.create_connection(host_and_port, BUSY_SECONDS)
    if sys.platform == "win32":
        raise OSError("named pipes are not supported")
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(BUSY_SECONDS)
        connection.connect(address)
    except OSError:
        connection.close()
        raise
    return connection
