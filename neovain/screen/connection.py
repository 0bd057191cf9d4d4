"""Requests that do not block, so that no state of Neovim can hang the caller."""

import asyncio
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from time import monotonic
from typing import Any

from neovain.messages.errors import NeovainError
from neovain.nvim.rpc import Notification, NvimExited, Response, RpcSession, tcp_address
from neovain.screen.grid import Grid
from neovain.screen.snapshot import Snapshot


class ScreenError(NeovainError):
    """Its `kind` is launch, attach, attached, blocked, command, exited, no_pillow or timeout."""


class UiConnection(asyncio.Protocol):
    """A connection whose own thread keeps `grid` up to date between calls. Raises ScreenError."""

    def __init__(self, address: str, deadline: float) -> None:
        self.address, self.grid = address, Grid()
        self._changed, self._ended = threading.Condition(), asyncio.Event()
        self._why_ended = "Neovim has exited, or the session was closed"
        self._unsent = bytearray()
        self._rpc = RpcSession(self._unsent.extend)
        self._connected: Future[None] = Future()
        threading.Thread(target=asyncio.run, args=[self._run(deadline)], daemon=True).start()
        self._connected.result()

    def send(self, method: str, *arguments: object) -> Response:
        """Queue a request. The next `wait` writes all that are queued in one go."""
        with self._changed:
            return self._rpc.request(method, *arguments)

    def wait(self, is_done: Callable[[], bool], until: float) -> bool:
        """Tell whether `is_done` came true in time. It is tried whenever Neovim sends something."""
        with self._changed:
            self._flush()
            self._changed.wait_for(lambda: is_done() or self._ended.is_set(), until - monotonic())
            if self._ended.is_set() and not is_done():
                raise ScreenError("exited", self._why_ended)
            return is_done()

    def call(self, deadline: float, method: str, *arguments: object) -> Any:
        """Send a request, and wait for its result."""
        if monotonic() < deadline:
            response = self.send(method, *arguments)
            if self.wait(lambda: response.has_come, deadline):
                if response.error:
                    raise ScreenError("command", response.error)
                return response.result
        hint = "what was sent may still take effect; <C-c> may interrupt it"
        raise self.error("timeout", "timed out: Neovim is busy", hint)

    def error(self, kind: str, message: str, *hints: str) -> ScreenError:
        """Make an error that also shows the screen."""
        screen = Snapshot(self.grid.frame, "busy").text.rstrip()
        return ScreenError(kind, message, *hints, "the screen:", screen)

    def close(self) -> None:
        with self._changed:
            if not self._ended.is_set():
                self._loop.call_soon_threadsafe(self._transport.abort)
                self._changed.wait_for(self._ended.is_set)

    def connection_made(self, transport: Any) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        with self._changed:
            try:
                for message in self._rpc.feed(data):
                    if isinstance(message, Notification) and message.method == "redraw":
                        self.grid.feed(message.arguments)
            except NvimExited as error:
                self._why_ended = str(error)
                self._transport.abort()
            self._flush()
            self._changed.notify_all()

    def connection_lost(self, error: Exception | None) -> None:
        with self._changed:
            self._ended.set()
            self._changed.notify_all()

    def _flush(self) -> None:
        if self._unsent and not self._ended.is_set():
            self._loop.call_soon_threadsafe(self._transport.write, bytes(self._unsent))
        self._unsent.clear()

    async def _run(self, deadline: float) -> None:
        self._loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(deadline - monotonic()):
                if host_and_port := tcp_address(self.address):
                    await self._loop.create_connection(lambda: self, *host_and_port)
                elif sys.platform == "win32":
                    await self._loop.create_pipe_connection(lambda: self, self.address)  # type: ignore[attr-defined]
                else:
                    await self._loop.create_unix_connection(lambda: self, self.address)
        except Exception as error:
            reason = getattr(error, "strerror", None) or str(error) or "no answer"
            self._connected.set_exception(ScreenError("attach", reason))
        else:
            self._connected.set_result(None)
            await self._ended.wait()
