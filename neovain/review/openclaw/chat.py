"""The operator's socket: one session's conversation."""

import asyncio
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from uuid import uuid4

from neovain.messages.errors import NeovainError
from neovain.review.openclaw.client import CONNECTED, Client, wait_for
from neovain.review.openclaw.connection import Json, Role
from neovain.review.openclaw.gateway import Gateway
from neovain.review.openclaw.identity import Identity

_HISTORY = 100
_HISTORY_SECONDS = 5
_WAITING = "..."
_SPEAKERS = {"user": "you", "assistant": "agent"}

Show = Callable[[str, list[str]], None]
"""Is given the session, if connected, and its lines."""


@dataclass
class _Message:
    speaker: str
    text: str


class Attachment(NamedTuple):
    """Text from the editor that goes with a message."""

    name: str
    text: str


class Chat(Client):
    """The client that sends the user's messages and shows the replies."""

    role = Role("operator", "cli", "cli", scopes=("operator.read", "operator.write"))

    def __init__(
        self, identity: Identity, locate: Callable[[], Gateway], show: Show, session: str
    ) -> None:
        """An empty `session` is the main one."""
        super().__init__(identity, locate)
        self.session = session
        self._show = show
        self._origin = f"Neovim, node {identity.devices['node'].id[:32]}"  # at most 64 characters
        """Tells the agent which of several editors is asking."""
        self._messages: list[_Message] = []
        self._replies: dict[str, _Message] = {}
        """Of the runs in progress, by id."""
        self._sent: set[str] = set()
        self._is_ready = asyncio.Event()

    async def send(self, text: str, attachment: Attachment | None = None) -> None:
        await self._wait_until_ready()
        run, question, reply = uuid4().hex, _Message("you", text), _Message("agent", _WAITING)
        self._sent.add(run)
        self._replies[run] = reply
        self._messages += [question, reply]
        self._draw()
        try:
            # No timeoutMs: here it would limit the agent's whole run.
            await self.request(
                "chat.send",
                sessionKey=self.session,
                message=text,
                idempotencyKey=run,
                workContext={"page": self._origin},
                attachments=[_as_file(attachment)] if attachment else [],
            )
        except NeovainError:
            self._sent.discard(run)
            self._replies.pop(run, None)
            self._messages = [e for e in self._messages if e is not question and e is not reply]
            self._draw()
            raise

    async def cancel(self) -> None:
        for run in [*self._replies]:
            await self.request("chat.abort", sessionKey=self.session, runId=run)

    async def sessions(self) -> list[str]:
        await self._wait_until_ready()
        listed = (await self.request("sessions.list", limit=_HISTORY))["sessions"]
        return [*dict.fromkeys([self.session, *(row["key"] for row in listed)])]

    async def switch(self, session: str) -> None:
        """A session that is not there is made by its first message."""
        await self._wait_until_ready()
        self._load(session, await self._history(session))

    async def on_connect(self, hello: Json) -> None:
        self.session = self.session or hello["snapshot"]["sessionDefaults"]["mainSessionKey"]
        await self._catch_up()
        self._is_ready.set()

    def on_event(self, name: str, payload: Json) -> None:
        if name != "chat" or payload.get("sessionKey") != self.session:
            return  # an operator hears every session
        run, state = payload["runId"], payload["state"]
        if run not in self._replies:
            if state not in ("delta", "final"):
                return
            self._replies[run] = _Message("agent", _WAITING)
            self._messages.append(self._replies[run])
        reply = self._replies[run]
        reply.text = _text_of(payload.get("message") or {}) or reply.text
        if state in ("final", "aborted", "error"):
            self._finish(run, payload)
        self._draw()

    def on_problem(self, message: str) -> None:
        self._messages.append(_Message("error", message))
        self._draw()

    def on_disconnect(self) -> None:
        self._is_ready.clear()
        if self._replies:
            self._replies = {}
            self.on_problem("the connection ended during the reply")
        self._draw()

    async def _wait_until_ready(self) -> None:
        """If it is not, the request that follows says what is wrong."""
        await self.connect_now()
        if self.state == CONNECTED:
            await wait_for(self._is_ready, _HISTORY_SECONDS)

    def _finish(self, run: str, payload: Json) -> None:
        reply = self._replies.pop(run)
        if reply.text == _WAITING:
            self._messages = [each for each in self._messages if each is not reply]
        if payload["state"] == "aborted":
            self._messages.append(_Message("cancelled", ""))
        elif payload["state"] == "error":
            self._messages.append(_Message("error", payload.get("errorMessage", "")))
        elif run not in self._sent:  # asked elsewhere, and events do not carry the question
            self.spawn(self._catch_up())
        self._sent.discard(run)

    async def _catch_up(self) -> None:
        session = self.session
        history = await self._history(session)
        if session == self.session and not self._replies:
            self._load(session, history)

    async def _history(self, session: str) -> Json:
        return await self.request("chat.history", sessionKey=session, limit=_HISTORY)

    def _load(self, session: str, history: Json) -> None:
        # The gateway's events use the full key, even if it was given a short one.
        self.session = history.get("sessionInfo", {}).get("key") or session
        self._messages, self._replies = _from_history(history["messages"]), {}
        self._draw()

    def _draw(self) -> None:
        self._show(self.session if self.state == CONNECTED else "", _as_lines(self._messages))


def _as_file(attachment: Attachment) -> Json:
    content = b64encode(attachment.text.encode(errors="replace")).decode()
    return {
        "type": "file",
        "mimeType": "text/plain",
        "fileName": attachment.name,
        "content": content,
    }


def _text_of(message: Json) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if part.get("type") == "text")


def _from_history(messages: list[Json]) -> list[_Message]:
    return [
        _Message(_SPEAKERS[message["role"]], text)
        for message in messages
        if message.get("role") in _SPEAKERS and (text := _text_of(message))
    ]


def _as_lines(messages: list[_Message]) -> list[str]:
    """Text is indented, so that none of it can pass for a speaker or for the prompt."""
    return [
        line
        for each in messages
        for line in (f"{each.speaker}:", *(f"  {row}" for row in each.text.splitlines()), "")
    ]
