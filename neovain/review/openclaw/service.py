"""The helper's service behind `:Neovain openclaw`. The plugin's openclaw/init.lua is its end."""

import asyncio
from pathlib import Path

from neovain.messages.errors import NeovainError, UsageError
from neovain.request import Cancellation
from neovain.review.change_list import ChangeList
from neovain.review.openclaw.node_and_chat import NodeAndChat
from neovain.review.openclaw.node_edits import BufferSnapshot, NodeWriter
from neovain.review.prompts import PromptQueue
from neovain.tools.sandbox import Sandbox, default_folders
from neovain.tools.tool import Call

_STOPPED = "not connected"
_START = ":Neovain openclaw connect"


class OpenClaw:
    """Connects and disconnects, and passes the chat window's events on."""

    def __init__(self, prompts: PromptQueue, changes: ChangeList) -> None:
        self._prompts, self._changes, self._plugin = prompts, changes, prompts.plugin
        self._clients: NodeAndChat | None = None
        self._turn = asyncio.Lock()  # so that events take effect in the order they were sent
        self._option = self._session = ""  # a switch outlasts a pause, but not a new option

    async def on_connect(
        self, folder: str, review: bool, session: str = "", **gateway: str
    ) -> None:
        async with self._turn:
            await self.close()
            folder, editor = _workspace(folder), self._plugin.address
            snapshot = self._changes.snapshots.get("openclaw")
            if not (isinstance(snapshot, BufferSnapshot) and snapshot.folder == Path(folder)):
                snapshot = BufferSnapshot(Path(folder), editor)
                self._changes.snapshots["openclaw"] = snapshot
            writer = NodeWriter(self._prompts, snapshot, reviews=review)
            if session != self._option:
                self._option = self._session = session
            call = Call(Sandbox([folder]), Cancellation(), editor, writer.write)
            self._clients = NodeAndChat(call, self._show, self._session, **gateway)

    async def on_disconnect(self) -> None:
        async with self._turn:
            await self.close()

    async def on_status(self) -> None:
        try:
            lines = await (await self._connected()).status()
        except UsageError:
            lines = [f"chat: {_STOPPED}", f"node: {_STOPPED}", f"  next: {_START}"]
        self._plugin.tell("openclaw.report", lines=lines)

    async def on_send(self, id: int, text: str, attach: str) -> None:
        """The plugin holds the text until it hears how this ended."""
        problem = "internal error"
        try:
            clients = await self._connected()
            await clients.chat.send(text, await clients.attachment(attach))
            problem = ""
        except NeovainError as error:
            problem = str(error)
        finally:
            self._plugin.tell("openclaw.finish_send", id=id, problem=problem)

    async def on_cancel(self) -> None:
        await (await self._connected()).chat.cancel()

    async def on_sessions(self) -> None:
        self._plugin.tell("openclaw.choose", keys=await (await self._connected()).chat.sessions())

    async def on_switch(self, session: str) -> None:
        await (await self._connected()).chat.switch(session)
        self._session = session

    async def close(self) -> None:
        if clients := self._clients:
            self._clients = None
            await clients.close()

    async def _connected(self) -> NodeAndChat:
        async with self._turn:
            if not self._clients:
                raise UsageError("offline", f"OpenClaw is {_STOPPED}", _START)
            return self._clients

    def _show(self, session: str, lines: list[str]) -> None:
        self._plugin.tell("openclaw.show", session=session, lines=lines)


def _workspace(folder: str) -> str:
    try:
        return str(Path(default_folders([], folder)[0]).resolve())
    except UsageError:
        message = f"{folder} is not a project's folder"
        hint = f":cd to one or set workspace_root, then {_START}"
        raise UsageError("workspace", message, hint) from None
