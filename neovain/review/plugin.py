"""The helper's standard streams, which are a msgpack-RPC channel to the plugin's helper.lua."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from neovain.nvim.rpc import NvimExited, Response, RpcSession

_CALL = "local module, name, given = ...; return require('neovain.' .. module)[name](given)"


class PluginConnection:
    """Calls to the plugin in the editor that started us, and the events that it sends."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.WriteTransport) -> None:
        self.address = os.environ.get("NVIM", "")
        """Where the editor listens, for the calls of `neovain.editor`."""
        self._reader, self._writer = reader, writer
        self._rpc = RpcSession(self._write)
        self._awaited: dict[Response, asyncio.Event] = {}

    @classmethod
    async def open(cls) -> "PluginConnection":
        """Take the streams for our own, so that no stray print or child process can use them."""
        source, sink = open(os.dup(0), "rb", 0), open(os.dup(1), "wb", 0)  # noqa: SIM115
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(sys.stderr.fileno(), 1)
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()
        await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), source)
        writer, _ = await loop.connect_write_pipe(asyncio.Protocol, sink)
        return cls(reader, writer)

    def tell(self, function: str, **given: object) -> None:
        """Call a function of the plugin, such as `terminal.paste`."""
        self._rpc.notify("nvim_exec_lua", _CALL, [*function.split("."), given])

    async def ask(self, function: str, **given: object) -> Any:
        """As `tell`, and give the result; None if it failed."""
        response = self._rpc.request("nvim_exec_lua", _CALL, [*function.split("."), given])
        await self._awaited.setdefault(response, asyncio.Event()).wait()
        return response.result

    def notify(self, message: str) -> None:
        """Show the user a message."""
        self.tell("helper.notify", message=message)

    async def events(self) -> AsyncIterator[tuple[str, dict[str, Any]]]:
        """What the plugin sends, until the editor has gone."""
        with suppress(NvimExited):
            while True:
                for message in self._rpc.feed(await self._reader.read(1 << 20)):
                    if isinstance(message, Response):
                        self._awaited.pop(message).set()
                    elif message.method == "nvim_error_event":
                        self.notify(message.arguments[1])
                    else:
                        yield message.method, message.arguments[0] or {}

    def _write(self, data: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(data)
