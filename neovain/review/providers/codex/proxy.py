"""Pass on every message between Codex's interface and its server, and join in the approvals.

Both the interface and the editor are asked. The server takes the first answer and announces it,
which closes the other prompt.
"""

import asyncio
import json
from itertools import count
from typing import Any

from websockets.asyncio.server import ServerConnection

from neovain.edits.patches import Operation, Write
from neovain.edits.patches.files import FilePatch
from neovain.edits.patches.source import PatchLines
from neovain.edits.patches.unified import read_file
from neovain.hosts.host import Json
from neovain.messages.errors import NeovainError
from neovain.review.context import as_text
from neovain.review.provider import Proposal, Run


class Proxy:
    """Stands between one interface and its server."""

    def __init__(
        self,
        run: Run,
        interface: ServerConnection,
        from_server: asyncio.StreamReader,
        to_server: asyncio.StreamWriter,
    ) -> None:
        self._run, self._interface = run, interface
        self._from_server, self._to_server = from_server, to_server
        self._changes: dict[str, list[Json]] = {}
        self._proposals: dict[str, Proposal] = {}
        self._questions: dict[int | str, asyncio.Task[object]] = {}
        self._replies: dict[str, asyncio.Future[Json]] = {}
        self._numbers = count()

    async def relay(self) -> None:
        """Until either side hangs up."""
        pumps = asyncio.create_task(self._pump_up()), asyncio.create_task(self._pump_down())
        try:
            await next(asyncio.as_completed(pumps))
        finally:
            for task in *pumps, *self._questions.values():
                task.cancel()

    async def _pump_up(self) -> None:
        async for frame in self._interface:
            message = json.loads(frame)
            if message.get("method") == "turn/start":
                await self._prepare(message["params"])
            elif "method" not in message:
                self._stop_asking(message.get("id"))
            self._send(message)

    async def _pump_down(self) -> None:
        async for line in self._from_server:
            message = json.loads(line)
            if "method" in message:
                await self._observe(message["method"], message.get("params"), message.get("id"))
            elif reply := self._replies.pop(message.get("id"), None):
                if not reply.cancelled():
                    reply.set_result(message)
                continue
            await self._interface.send(line.decode().rstrip("\n"))

    async def _prepare(self, turn: Json) -> None:
        if turn.get("outputSchema"):  # one of its own errands, such as naming the thread
            return
        # Under any other policy, an edit inside the project asks nobody.
        turn |= {"approvalPolicy": "untrusted", "approvalsReviewer": "user"}
        text = as_text(await self._run.context())
        ours = {"neovain": {"kind": "untrusted", "name": "neovim", "value": text}} if text else {}
        turn["additionalContext"] = (turn.get("additionalContext") or {}) | ours

    async def _observe(self, method: str, fields: Any, number: Any) -> None:
        match method, fields:
            case "item/started", {"item": {"type": "fileChange", "id": item, "changes": changes}}:
                self._changes[item] = changes
            case "item/fileChange/requestApproval", {"itemId": item}:
                # Before anyone can answer, so that the files are seen as they were.
                if proposal := await self._propose(item):
                    review = self._review(number, fields, proposal)
                    self._questions[number] = self._run.spawn(review)
            case "item/commandExecution/requestApproval", {"command": str()}:
                self._questions[number] = self._run.spawn(self._approve(number, fields))
            case "serverRequest/resolved", {"requestId": resolved}:
                self._stop_asking(resolved)
            case "item/completed", {"item": {"type": "fileChange", "id": item, "status": status}}:
                self._changes.pop(item, None)
                proposal = self._proposals.pop(item, None)
                if proposal and status == "completed" and (note := await proposal.written()):
                    self._run.spawn(self._tell(fields, note))

    async def _propose(self, item: str) -> Proposal | None:
        try:
            edit = [operation(change) for change in self._changes.get(item, [])]
            self._proposals[item] = await self._run.propose(edit)
        except NeovainError as error:
            self._run.notify(f"answer Codex in its own prompt: {error}")
        return self._proposals.get(item)

    async def _review(self, number: int | str, request: Json, proposal: Proposal) -> None:
        verdict = await proposal.verdict()
        if verdict.feedback:  # first, so that the model reads it together with the refusal
            await self._tell(request, verdict.feedback)
        if verdict.outcome != "withdrawn":
            self._decide(number, verdict.is_accepted)

    async def _approve(self, number: int | str, request: Json) -> None:
        detail = request.get("reason") or ""
        self._decide(number, await self._run.approve(request["command"], detail))

    def _decide(self, number: int | str, is_allowed: bool) -> None:
        self._send({"id": number, "result": {"decision": "accept" if is_allowed else "decline"}})

    def _stop_asking(self, number: Any) -> None:
        if question := self._questions.pop(number, None):
            question.cancel()

    async def _tell(self, turn: Json, text: str) -> None:
        """A decision has no room for words. They join the turn, or the history if it is over."""
        thread = {"threadId": turn["threadId"]}
        steer = {"expectedTurnId": turn["turnId"], "input": [{"type": "text", "text": text}]}
        if "error" in await self._ask("turn/steer", thread | steer):
            content = [{"type": "input_text", "text": text}]
            items = [{"type": "message", "role": "user", "content": content}]
            if "error" in await self._ask("thread/inject_items", thread | {"items": items}):
                self._run.notify(f"Codex could not be told: {text}")

    async def _ask(self, method: str, fields: Json) -> Json:
        number = f"neovain-{next(self._numbers)}"
        reply = self._replies[number] = asyncio.Future[Json]()
        self._send({"id": number, "method": method, "params": fields})
        return await reply

    def _send(self, message: Json) -> None:
        self._to_server.write(json.dumps(message).encode() + b"\n")


def operation(change: Json) -> Operation:
    """Read one of an item's `changes`. Its `diff` is bare hunks, or a new or deleted text."""
    path, kind, diff = change["path"], change["kind"], change["diff"]
    if kind["type"] == "add":
        return Write(path, diff)  # Codex overwrites a file that is there
    if kind["type"] == "delete":
        return FilePatch(path, None)
    target = kind.get("move_path") or path
    diff = diff.removesuffix(f"\n\nMoved to: {target}")
    hunks = read_file(PatchLines(f"--- a/f\n+++ b/f\n{diff}"))[0].hunks if diff else []
    return FilePatch(path, target, hunks)
