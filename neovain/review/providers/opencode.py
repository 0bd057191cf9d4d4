"""OpenCode. Its interface also serves HTTP: we follow the events there, and answer permissions."""

import asyncio
import json
import os
import socket
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

import httpx

from neovain.edits.patches import Replacement, Write
from neovain.hosts.formats import UnusableSettings, jsonc
from neovain.hosts.host import Json
from neovain.messages.errors import NeovainError, UsageError
from neovain.review.context import as_text
from neovain.review.listeners import LOOPBACK, serve_lines
from neovain.review.provider import Edit, Launch, Mention, Proposal, Provider, Run

_PLUGIN = Path(__file__).with_suffix(".js")
_RETRY_SECONDS = 0.2
_INPUT_TRIES = 10


class OpenCode(Provider):
    """Asks the user about each permission that OpenCode's server announces."""

    title = "OpenCode"
    program = "opencode"

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._port = _free_port()
        self._server = httpx.AsyncClient(
            base_url=f"http://{LOOPBACK}:{self._port}",
            auth=("opencode", run.token),
            trust_env=False,  # a proxy must not see the password
            verify=False,  # there is no TLS, and loading certificates is slow
            timeout=30,
        )
        self._questions: dict[str, asyncio.Task[object]] = {}  # by request, until it is answered
        self._unwritten: dict[str, Proposal] = {}  # by tool call

    async def start(self) -> Launch:
        await self.run.cleanup.enter_async_context(self._server)
        channel = self.run.scratch / "opencode"
        await serve_lines(self.run, channel, self._answer_plugin)
        environment = {
            "OPENCODE_SERVER_USERNAME": "opencode",
            "OPENCODE_SERVER_PASSWORD": self.run.token,
            "OPENCODE_CONFIG_CONTENT": _with_plugin(os.getenv("OPENCODE_CONFIG_CONTENT", "")),
            "NEOVAIN_OPENCODE_SOCKET": str(channel),
        }
        self.run.spawn(self._follow())
        address = ["--hostname", LOOPBACK, "--port", str(self._port)]
        return Launch([self.program, *address, *self.run.arguments], environment)

    async def mention(self, mention: Mention) -> None:
        lines = "#{}-{}".format(*mention.lines) if mention.lines else ""
        try:
            await self._server.post("/tui/append-prompt", json={"text": f"@{mention.name}{lines} "})
        except httpx.TransportError:
            self.run.notify("OpenCode is not ready yet")

    async def _answer_plugin(self, question: Json) -> str:
        """What to add to a prompt, or to a tool's result."""
        if "callID" not in question:
            return as_text(await self.run.context())
        proposal = self._unwritten.pop(question["callID"], None)
        return await proposal.written() if proposal else ""

    async def _follow(self) -> None:
        """The server is not up at first, and ends the stream whenever it reloads its settings."""
        while True:
            with suppress(httpx.HTTPError):
                # While it starts, it accepts requests that it never answers.
                await self._server.get("/global/health", timeout=1)
                async with self._server.stream("GET", "/event") as events:
                    events.raise_for_status()
                    await self._catch_up()
                    async for line in _lines(events):
                        if line.startswith(b"data:"):
                            self._on_event(json.loads(line[5:]))
            await asyncio.sleep(_RETRY_SECONDS)

    async def _catch_up(self) -> None:
        waiting = (await self._server.get("/permission")).raise_for_status().json()
        for gone in self._questions.keys() - {request["id"] for request in waiting}:
            self._questions.pop(gone).cancel()
        for request in waiting:
            self._on_request(request)

    def _on_event(self, event: Json) -> None:
        match event:
            case {"type": "permission.asked", "properties": request}:
                self._on_request(request)
            case {"type": "permission.replied", "properties": {"requestID": name}}:
                if question := self._questions.pop(name, None):
                    question.cancel()

    def _on_request(self, request: Json) -> None:
        """OpenCode asks in its own interface too, and the first answer counts."""
        if request["permission"] in ("edit", "bash") and request["id"] not in self._questions:
            self._questions[request["id"]] = self.run.spawn(self._reply(request))

    async def _reply(self, request: Json) -> None:
        with suppress(httpx.HTTPError):  # its own prompt is still there
            if request["permission"] == "edit":
                is_allowed, message = await self._review(request)
            else:
                is_allowed, message = await self.run.approve(request["metadata"]["command"]), ""
            # Never "always", after which it would stop asking about more than was approved.
            reply = {"reply": "once" if is_allowed else "reject"}
            if message and not is_allowed:
                reply["message"] = message
            await self._server.post(f"/permission/{request['id']}/reply", json=reply)

    async def _review(self, request: Json) -> tuple[bool, str]:
        try:
            proposal = await self.run.propose(_edit_of(await self._input_of(request)))
        except NeovainError as error:
            return False, str(error)
        self._unwritten[request["tool"]["callID"]] = proposal
        verdict = await proposal.verdict()
        if not verdict.is_accepted:
            self._unwritten.pop(request["tool"]["callID"], None)
        return verdict.is_accepted, verdict.feedback

    async def _input_of(self, request: Json) -> Json:
        """The request's own diff has lost its indentation. The input may be stored just after."""
        tool = request["tool"]
        for _ in range(_INPUT_TRIES):
            url = f"/session/{request['sessionID']}/message/{tool['messageID']}"
            for part in (await self._server.get(url)).raise_for_status().json()["parts"]:
                if part.get("callID") == tool["callID"] and part["state"].get("input"):
                    return dict(part["state"]["input"])
            await asyncio.sleep(_RETRY_SECONDS)
        return {}


def _edit_of(arguments: Json) -> Edit:
    match arguments:
        case {"patchText": str(patch)}:
            return patch
        case {"filePath": path, "oldString": old, "newString": new}:
            return [Replacement(path, old, new, bool(arguments.get("replaceAll")))]
        case {"filePath": path, "content": content}:
            return [Write(path, content)]
    raise UsageError("unsupported", "the editor cannot show this edit; use edit or write")


async def _lines(response: httpx.Response) -> AsyncIterator[bytes]:
    """httpx's own would also split at a U+2028 inside a JSON string."""
    rest = b""
    async for chunk in response.aiter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            yield line


def _with_plugin(settings: str) -> str:
    try:
        config = jsonc.parse_object(settings)
    except UnusableSettings as error:
        raise UsageError("config", f"OPENCODE_CONFIG_CONTENT: {error}") from None
    return json.dumps(config | {"plugin": [*config.get("plugin", []), _PLUGIN.as_uri()]})


def _free_port() -> int:
    """With port 0, OpenCode's interface does not say which it took.

    A connection that we hang up on leaves the port in TIME_WAIT. For a while the system then gives
    it to nobody else, yet a server that names it can have it.
    """
    with socket.create_server((LOOPBACK, 0)) as server:
        address = server.getsockname()
        with socket.create_connection(address):
            server.accept()[0].close()
    return int(address[1])


PROVIDER = OpenCode
