"""Calls to Neovim over its pipes, under a deadline."""

import codecs
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgpack

from neovain.nvim.process import Process

_REQUEST, _RESPONSE = 0, 1


def _keep_bytes(error: UnicodeError) -> tuple[str | bytes, int]:
    """Take back the surrogates that we sent, and any raw bytes that a step made."""
    assert isinstance(error, UnicodeDecodeError)
    try:
        return codecs.lookup_error("surrogatepass")(error)
    except UnicodeError:
        return codecs.lookup_error("surrogateescape")(error)


codecs.register_error("neovain", _keep_bytes)


class NvimExited(Exception):
    """Neovim exited, or was killed at the deadline."""


class NvimError(Exception):
    """Neovim answered with an error."""


class Channel:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.timed_out = False
        self.confined_by_kernel = False
        self._unanswered = 0
        # Bytes that are not UTF-8 travel as lone surrogates: Neovim would rewrite raw ones.
        self._packer = msgpack.Packer(unicode_errors="surrogatepass")
        self._unpacker = msgpack.Unpacker(unicode_errors="neovain", max_buffer_size=0)

    def send(self, method: str, *arguments: object) -> None:
        """Do not wait: the next `call` collects the answer."""
        unsent = memoryview(self._packer.pack([_REQUEST, 0, method, arguments]))
        try:
            while unsent:
                unsent = unsent[self.process.stdin.write(unsent) :]
        except OSError:
            raise NvimExited from None
        self._unanswered += 1

    def call(self, method: str, *arguments: object) -> Any:
        self.send(method, *arguments)
        while True:
            for kind, *rest in self._unpacker:
                if kind != _RESPONSE:
                    continue
                self._unanswered -= 1
                _, error, result = rest
                if error:
                    raise NvimError(error[1])
                if not self._unanswered:
                    return result
            if not (data := self.process.stdout.read(1 << 16)):
                raise NvimExited
            self._unpacker.feed(data)

    def driver(self, function: str, *arguments: object) -> Any:
        """Call a function of driver.lua."""
        return self.call("nvim_exec_lua", f"return Neovain.{function}(...)", arguments)

    @contextmanager
    def deadline(self, seconds: float) -> Iterator[None]:
        """Killing Neovim also ends whatever read or write is waiting on it."""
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
