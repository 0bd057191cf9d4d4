"""A node and a chat, which come and go together."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from neovain.editor.buffer_writer import BufferWriter, write
from neovain.engine.edit import Engine
from neovain.errors import NeovainError
from neovain.request import Cancellation
from neovain.review.openclaw import gateway, identity
from neovain.review.openclaw.chat import Attachment, Chat
from neovain.review.openclaw.client import Client
from neovain.review.openclaw.commands import Commands
from neovain.review.openclaw.node import Node
from neovain.review.openclaw.wire import Json
from neovain.store.secrets import holds_secrets


@dataclass(frozen=True)
class Options:
    folder: str
    gateway: str | None = None
    token: str | None = field(default=None, repr=False)
    session: str = ""


@dataclass(frozen=True)
class Presence:
    node: Node
    chat: Chat
    commands: Commands
    folder: str

    async def status(self) -> list[str]:
        await asyncio.gather(self.chat.hurry(), self.node.hurry())
        lines = []
        for name, state in ("chat", self.chat.state), ("node", await self.node.standing(self.chat)):
            lines.append(f"{name}: {state.summary}")
            lines += [f"  next: {state.next_step}"] * bool(state.next_step)
        facts = {
            "gateway": self.node.url,
            "session": self.chat.session,
            "node id": self.node.device.id,
            "workspace": self.folder,
        }
        return lines + [f"{name}: {fact}" for name, fact in facts.items() if fact]

    async def attachment(self, what: str) -> Attachment | None:
        """Read as the node reads, so that the workspace bounds this too."""
        if what == "none":
            return None
        try:
            found = await self._look("nvim.buffer.current", {"include_content": what == "buffer"})
            if what == "selection":
                found |= await self._look("nvim.selection.get", {})
        except NeovainError as error:
            if error.kind in ("buffer_not_found", "path_denied"):
                return None
            raise
        if not any(found["lines"]) or (what == "buffer" and holds_secrets(found["path"])):
            return None
        name = os.path.basename(found["path"]) or "unnamed"
        if what == "selection":
            name = f"lines {found['start']['line']}-{found['finish']['line']} of {name}"
        return Attachment(name, "\n".join(found["lines"]))

    async def _look(self, name: str, params: Json) -> Json:
        return await asyncio.to_thread(self.commands.run, name, params, Cancellation())


@asynccontextmanager
async def present(
    options: Options, show: Callable[[str, list[str]], None], writer: BufferWriter = write
) -> AsyncIterator[Presence]:
    locate = partial(gateway.find, options.gateway, options.token)
    async with AsyncExitStack() as stack:
        keys = stack.enter_context(identity.claimed())
        commands = Commands(stack.enter_context(Engine(keep_spare=False)), options.folder, writer)
        node, chat = Node(keys, locate, commands), Chat(keys, locate, show, options.session)
        for client in node, chat:
            await stack.enter_async_context(_running(client))
        yield Presence(node, chat, commands, options.folder)


@asynccontextmanager
async def _running(client: Client) -> AsyncIterator[None]:
    task = asyncio.create_task(client.run())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
