"""The one process behind the plugin. It starts on first use and ends with the editor."""

import asyncio
import signal
import sys
from collections.abc import Callable, Coroutine, Mapping
from contextlib import AsyncExitStack, suppress
from typing import Any, Protocol

from neovain.review import temp_files
from neovain.review.agents import Agents
from neovain.review.change_list import ChangeList
from neovain.review.prompts import PromptQueue
from neovain.review.tasks import Tasks
from neovain.review.wire import PluginConnection


class Service(Protocol):
    """`helper.send("NAME.EVENT", {...})` in Lua runs the coroutine `on_EVENT(**given)`."""

    async def close(self) -> None: ...


ServiceFactory = Callable[[PromptQueue, ChangeList], Service]
"""Makes a service from a row above, given `prompts` for review and `changes` to be listed there."""


class _Services(dict[str, Service]):
    """A guest is made at its first event."""

    def __init__(self, wire: PluginConnection, guests: Mapping[str, ServiceFactory]) -> None:
        prompts, changes = self._given = PromptQueue(wire), ChangeList(wire)
        super().__init__(prompts=prompts, changes=changes, agents=Agents(wire, prompts, changes))
        self._guests = guests

    def __missing__(self, name: str) -> Service:
        return self.setdefault(name, self._guests[name](*self._given))

    async def close(self) -> None:
        async with AsyncExitStack() as stack:
            for service in self.values():
                stack.push_async_callback(service.close)


async def serve(guests: Mapping[str, ServiceFactory]) -> None:
    wire = await PluginConnection.open()
    for note in temp_files.recover():
        wire.notify(note)
    async with AsyncExitStack() as stack:
        running, tasks = _Services(wire, guests), Tasks(wire.notify)
        stack.push_async_callback(running.close)
        stack.push_async_callback(tasks.close)
        listening = asyncio.create_task(_listen(wire, running, tasks))
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, listening.cancel)
        with suppress(asyncio.CancelledError, ConnectionError):
            await listening


async def _listen(wire: PluginConnection, running: dict[str, Service], tasks: Tasks) -> None:
    async for name, given in wire.events():
        service, _, event = name.partition(".")
        handle: Callable[..., Coroutine[Any, Any, None]] = getattr(running[service], f"on_{event}")
        tasks.spawn(handle(**given))
