"""A node and a chat, which come and go together."""

import asyncio
import os
from contextlib import ExitStack
from functools import partial

from neovain.messages.errors import NeovainError
from neovain.request import Cancellation
from neovain.review.openclaw.chat import Attachment, Chat, Show
from neovain.review.openclaw.gateway import find
from neovain.review.openclaw.identity import claimed
from neovain.review.openclaw.node import Node
from neovain.review.tasks import Tasks
from neovain.store.secrets import holds_secrets
from neovain.tools.tool import Call


class NodeAndChat:
    """The two clients of one editor, which stay connected until `close`."""

    def __init__(
        self, call: Call, show: Show, session: str = "", gateway: str = "", token: str = ""
    ) -> None:
        """`call` is for the node, and `show` and `session` for the chat."""
        self._identity = ExitStack()
        keys, locate = self._identity.enter_context(claimed()), partial(find, gateway, token)
        self.node, self.chat = Node(keys, locate, call), Chat(keys, locate, show, session)
        self._tasks = Tasks(self.chat.on_problem)
        for client in self.node, self.chat:
            self._tasks.spawn(client.run())

    async def status(self) -> list[str]:
        await asyncio.gather(self.chat.connect_now(), self.node.connect_now())
        states = {"chat": self.chat.state, "node": await self.node.approval_state(self.chat)}
        lines = []
        for name, state in states.items():
            lines.append(f"{name}: {state.summary}")
            if state.next_step:
                lines.append(f"  next: {state.next_step}")
        facts = {
            "gateway": self.node.url,
            "session": self.chat.session,
            "node id": self.node.device.id,
            "workspace": self.node.folder,
        }
        return lines + [f"{name}: {fact}" for name, fact in facts.items() if fact]

    async def attachment(self, what: str) -> Attachment | None:
        """Read as the node reads, so that the workspace bounds this too."""
        if what == "none":
            return None
        look = partial(self.node.run_command, cancellation=Cancellation())
        try:
            found = await look("nvim.buffer.current", {"include_content": what == "buffer"})
            if what == "selection":
                found |= await look("nvim.selection.get", {})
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

    async def close(self) -> None:
        await self._tasks.close()
        self._identity.close()
