"""Neovim's msgpack-RPC (`:help rpc`), with no I/O: each transport moves the bytes its own way."""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

import msgpack

_REQUEST, _RESPONSE, _NOTIFICATION = range(3)
_MOST_ITEMS = 1 << 28  # lines in the largest file; msgpack allocates whatever an array claims


class NvimExited(Exception):
    """The connection is lost: Neovim exited, was killed, or sent what is not msgpack-RPC."""


class NvimError(Exception):
    """Neovim answered with an error."""


class Response:
    """The answer to one request, which is filled in when it comes."""

    has_come = False
    error: str | None = None
    result: Any = None


class Notification(NamedTuple):
    """An event from Neovim, which takes no answer."""

    method: str
    arguments: list[Any]


class RpcSession:
    """Our side of one connection. It gives its bytes to `write`, and is fed Neovim's.

    `encoding` and `decoding` name the error handlers for text that is not UTF-8.
    """

    def __init__(
        self,
        write: Callable[[bytes], object],
        encoding: str = "surrogateescape",
        decoding: str = "surrogateescape",
    ) -> None:
        self._write = write
        self._pack = msgpack.Packer(unicode_errors=encoding).pack
        self._unpacker = msgpack.Unpacker(
            unicode_errors=decoding, max_buffer_size=0, max_array_len=_MOST_ITEMS
        )
        self._numbers = count()
        self._awaited: dict[int, Response] = {}

    def request(self, method: str, *arguments: object) -> Response:
        """Send a request. A later `feed` fills in the response."""
        number = next(self._numbers)
        self._write(self._pack([_REQUEST, number, method, arguments]))
        return self._awaited.setdefault(number, Response())

    def notify(self, method: str, *arguments: object) -> None:
        """Send a call that gets no response. If it fails, Neovim sends `nvim_error_event`."""
        self._write(self._pack([_NOTIFICATION, method, arguments]))

    def feed(self, data: bytes) -> list[Response | Notification]:
        """Give the messages that `data` completes. No data means the end, and raises NvimExited."""
        if not data:
            raise NvimExited("it closed the connection")
        try:
            self._unpacker.feed(data)
            return [message for fields in self._unpacker if (message := self._receive(fields))]
        except (ValueError, msgpack.UnpackException):
            raise NvimExited("what it sent is not msgpack-RPC") from None

    def _receive(self, fields: object) -> Response | Notification | None:
        match fields:
            case [0, int(number), str(), list()]:  # left unanswered, it would hang Neovim
                self._write(self._pack([_RESPONSE, number, "this client serves no requests", None]))
                return None
            case [1, int(number), (None as error) | [int(), str(error)], result]:
                if response := self._awaited.pop(number, None):
                    response.error, response.result, response.has_come = error, result, True
                return response
            case [2, str(method), list(arguments)]:
                return Notification(method, arguments)
        raise ValueError


def tcp_address(address: str) -> tuple[str, int] | None:
    """The host and port of a `--listen` address, or None if it names a socket or a pipe."""
    host, _, port = address.rpartition(":")
    if host and "/" not in host and "\\" not in host and port.isdecimal() and int(port) < 1 << 16:
        return host.strip("[]"), int(port)
    return None
