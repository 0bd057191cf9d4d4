"""A node and a chat, which come and go together."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from neovain.errors import NeovainError
from neovain.request import Cancellation
from neovain.review.openclaw import identity
from neovain.review.openclaw.chat import Attachment, Chat
from neovain.review.openclaw.commands import NodeCommands
from neovain.review.openclaw.connection import Json
from neovain.review.openclaw.gateway import find
from neovain.review.openclaw.node import Node
from neovain.store.secrets import holds_secrets


@dataclass(frozen=True)
class NodeAndChat:
    node: Node
    chat: Chat
    commands: NodeCommands

    async def status(self) -> list[str]:
        await asyncio.gather(self.chat.connect_now(), self.node.connect_now())
        lines = []
        for name, state in (
            ("chat", self.chat.state),
            ("node", await self.node.approval_state(self.chat)),
        ):
            lines.append(f"{name}: {state.summary}")
            lines += [f"  next: {state.next_step}"] * bool(state.next_step)
        facts = {
            "gateway": self.node.url,
            "session": self.chat.session,
            "node id": self.node.device.id,
            "workspace": self.commands.folder,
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
async def connected(
    commands: NodeCommands,
    show: Callable[[str, list[str]], None],
    session: str = "",
    gateway: str | None = None,
    token: str | None = None,
) -> AsyncIterator[NodeAndChat]:
    """Keep both clients connected while the block runs. `show` and `session` are the chat's."""
    locate = partial(find, gateway, token)
    with identity.claimed() as keys:
        node, chat = Node(keys, locate, commands), Chat(keys, locate, show, session)
        tasks = [asyncio.create_task(client.run()) for client in (node, chat)]
        try:
            yield NodeAndChat(node, chat, commands)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
