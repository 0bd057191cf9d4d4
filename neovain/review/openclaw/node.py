"""Serve the editor tools as a node's commands, with nvimclaw's names and shapes of result.

Each invoke runs once, and never after its caller has given up.
"""

import asyncio
import json
from collections.abc import Callable
from hashlib import sha256

from neovain.editor.connection import EditorError
from neovain.messages.errors import NeovainError
from neovain.messages.wording import counted
from neovain.request import Cancellation
from neovain.review.openclaw.client import CONNECTED, Client, ClientState
from neovain.review.openclaw.connection import Json, Role
from neovain.review.openclaw.gateway import Gateway
from neovain.review.openclaw.identity import Identity
from neovain.tools.editor import NVIMCLAW_TOOLS
from neovain.tools.sandbox import Sandbox
from neovain.tools.tool import BadArguments, Call

_REMEMBERED = 1000
# These fail the invoke. Any other error is a payload, as the gateway's errors can hold no fields.
_REFUSALS = ("tier_denied", "unknown_command", "cancelled")
# A request's id is shown only with the right to approve it, which the chat's key must not gain.
_APPROVER = Role("operator", "cli", "cli", scopes=("operator.read", "operator.pairing"))
_FIND_REQUEST = "openclaw nodes status, then the approval that it names"


class Node(Client):
    """The client that the gateway sends commands to."""

    role = Role("node", "node-host", "node", caps=("nvim",), commands=tuple(NVIMCLAW_TOOLS))

    def __init__(self, identity: Identity, locate: Callable[[], Gateway], call: Call) -> None:
        """Each command's call has the workspace, the editor and the writer of `call`."""
        super().__init__(identity, locate)
        self.folder = call.workspace.folder
        self._call = call._replace(is_nvimclaw=True)
        self._running: dict[str, Cancellation] = {}
        self._replies: dict[bytes, Json] = {}
        self._one_change = asyncio.Lock()

    async def on_connect(self, hello: Json) -> None:
        await self._publish()

    def on_event(self, name: str, payload: Json) -> None:
        if name == "node.invoke.request":
            cancellation = self._running[payload["id"]] = Cancellation()
            self.spawn(self._answer(payload, cancellation))
        elif name == "node.invoke.cancel" and payload["invokeId"] in self._running:
            self._running[payload["invokeId"]].cancel()
        elif name == "node.pair.resolved":  # tools count only for commands that are approved
            self.spawn(self._publish())

    def on_problem(self, message: str) -> None:
        """An answer that cannot be sent has nobody waiting for it."""

    def on_disconnect(self) -> None:
        for cancellation in self._running.values():
            cancellation.cancel()

    async def approval_state(self, operator: Client) -> ClientState:
        """Only an operator is told whether a node's commands are allowed and approved."""
        if self.state != CONNECTED:
            return self.state
        try:
            row = self._row(await operator.request("node.list"))
        except NeovainError:
            return ClientState("connected; its approval is unknown", _FIND_REQUEST)
        if row.get("approvalState", "").startswith("pending"):
            row = self._row(await operator.request_as(_APPROVER, "node.list"))
            id = row.get("pendingRequestId")
            step = f"openclaw nodes approve {id}" if id else _FIND_REQUEST
            return ClientState("waiting for its commands to be approved", step)
        if missing := {*NVIMCLAW_TOOLS} - {*row.get("commands", ())}:
            step = "neovain install openclaw, then :Neovain openclaw connect"
            return ClientState(f"connected, without {counted(len(missing), 'command')}", step)
        return CONNECTED

    async def run_command(self, name: str, params: object, cancellation: Cancellation) -> Json:
        """Give a command's result. Raises a NeovainError."""
        if not (tool := NVIMCLAW_TOOLS.get(name)):
            raise EditorError("unknown_command", f"no such command: {name}")
        if not isinstance(params, dict):
            raise BadArguments("params", "the parameters must be an object")
        call = self._call._replace(workspace=Sandbox([self.folder]), cancellation=cancellation)
        reply = await asyncio.to_thread(tool.run, tool.parse(params), call)
        return (reply.data or {}) | ({"report": reply.text} if reply.text else {})

    def _row(self, listed: Json) -> Json:
        return next((row for row in listed.get("nodes", ()) if row["nodeId"] == self.device.id), {})

    async def _publish(self) -> None:
        await self.request("node.pluginTools.update", tools=_as_agent_tools())

    async def _answer(self, invoke: Json, cancellation: Cancellation) -> None:
        if milliseconds := invoke.get("timeoutMs"):  # the gateway's own cancel may come late
            asyncio.get_running_loop().call_later(milliseconds / 1000, cancellation.cancel)
        tool = NVIMCLAW_TOOLS.get(invoke["command"])
        run = self._run_once if tool and not tool.read_only else self._run
        try:
            reply = await run(invoke, cancellation)
        finally:
            del self._running[invoke["id"]]
        whose = {"id": invoke["id"], "nodeId": invoke["nodeId"]}
        try:
            await self.request("node.invoke.result", **whose, **reply)
        except NeovainError as error:
            if error.kind == "too_large":
                await self.request("node.invoke.result", **whose, **_failure(error))

    async def _run_once(self, invoke: Json, cancellation: Cancellation) -> Json:
        """The gateway passes a repeated key on. Models reuse keys, so the call is compared too."""
        fields = "idempotencyKey", "sessionKey", "command", "paramsJSON"
        key = sha256(json.dumps([invoke.get(name) for name in fields]).encode()).digest()
        async with self._one_change:
            reply = self._replies.get(key) or await self._run(invoke, cancellation)
            if reply["ok"] and invoke.get("idempotencyKey"):
                self._replies[key] = reply
                if len(self._replies) > _REMEMBERED:
                    del self._replies[next(iter(self._replies))]
            return reply

    async def _run(self, invoke: Json, cancellation: Cancellation) -> Json:
        name = invoke["command"]
        try:
            params = json.loads(invoke.get("paramsJSON") or "{}")
            result = await self.run_command(name, params, cancellation)
        except NeovainError as error:
            return _failure(error)
        except Exception as error:
            return _failure(NeovainError("internal_error", repr(error)))
        if name == "nvim.describe":
            result |= {"node_id": self.device.id, "gateway": self.url}
        return {"ok": True, "payload": {"ok": True, "result": result}}


def _as_agent_tools() -> list[Json]:
    """The commands, as the gateway offers them to a model."""
    return [
        {
            "pluginId": "neovain",
            "name": name.replace(".", "_"),
            "description": f"In the user's Neovim: {tool.description}",
            "parameters": tool.schema(),
            "command": name,
        }
        for name, tool in NVIMCLAW_TOOLS.items()
    ]


def _failure(error: NeovainError) -> Json:
    fields = {"code": error.kind, "message": str(error)}
    if error.kind in _REFUSALS:
        return {"ok": False, "error": fields}
    facts = error.facts if isinstance(error, EditorError | BadArguments) else {}
    return {"ok": True, "payload": {"ok": False, "error": fields | facts}}
