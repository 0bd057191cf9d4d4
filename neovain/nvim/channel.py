"""Calls to Neovim over its pipes, under a deadline."""

import codecs
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from neovain.nvim.process import Process
from neovain.nvim.rpc import NvimError, Response, RpcSession


def _keep_bytes(error: UnicodeError) -> tuple[str | bytes, int]:
    """Take back the surrogates that we sent, and any raw bytes that a step made."""
    assert isinstance(error, UnicodeDecodeError)
    try:
        return codecs.lookup_error("surrogatepass")(error)
    except UnicodeError:
        return codecs.lookup_error("surrogateescape")(error)


codecs.register_error("neovain", _keep_bytes)


class Channel:
    """Calls to the Neovim that runs steps. They raise NvimError, or NvimExited once it is gone."""

    def __init__(self, process: Process) -> None:
        self.process = process
        self.timed_out = False
        self.confined_by_kernel = False
        # Bytes that are not UTF-8 travel as lone surrogates: Neovim would rewrite raw ones.
        self._rpc = RpcSession(process.write, encoding="surrogatepass", decoding="neovain")
        self._unchecked: list[Response] = []

    def send(self, method: str, *arguments: object) -> None:
        """Send a request, and do not wait: if it fails, the next `call` raises its error."""
        self._unchecked.append(self._rpc.request(method, *arguments))

    def call(self, method: str, *arguments: object) -> Any:
        """Send a request, and wait for its result."""
        self.send(method, *arguments)
        while self._unchecked:
            response = self._unchecked.pop(0)
            while not response.has_come:
                self._rpc.feed(self.process.read())
            if response.error is not None:
                raise NvimError(response.error)
        return response.result

    def driver(self, function: str, *arguments: object) -> Any:
        """Call a function of driver.lua."""
        return self.call("nvim_exec_lua", f"return Neovain.{function}(...)", arguments)

    @contextmanager
    def deadline(self, seconds: float) -> Iterator[None]:
        """Kill Neovim after `seconds`, which also ends any read or write that waits on it."""
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self._expire)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def _expire(self) -> None:
        self.timed_out = True
        self.process.kill()
