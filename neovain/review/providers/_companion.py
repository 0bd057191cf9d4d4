"""The IDE companion of Qwen Code and Gemini CLI: an MCP server that shows diffs and sends context.

The CLI calls `openDiff`, and gets the verdict later, as a notification. The protocol has no place
for comments or diagnostics and does not say when a file is written, so hooks supply those.
"""

import asyncio
import json
import os
import re
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import ClassVar

from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from neovain.edits.patches import Write
from neovain.hosts.formats import UnusableSettings, jsonc
from neovain.hosts.host import Json, hook_output
from neovain.messages.errors import NeovainError, UsageError
from neovain.review.context import as_text
from neovain.review.listeners import serve_http
from neovain.review.provider import Context, Mention, Proposal, Provider, Run
from neovain.review.providers._mcp import result_of

KEEP_ALIVE_SECONDS = 30.0  # after five silent minutes, the CLIs stop sending diffs
PROMPT_CLOSE_SECONDS = 0.5  # for the CLI to close its own prompt

_TOOLS = [{"name": name, "inputSchema": {"type": "object"}} for name in ("openDiff", "closeDiff")]


class CompanionProvider(Provider):
    """The base of the two providers. A subclass tells its CLI where the server is."""

    prompt_event: ClassVar[str]
    """The hook that runs before the model is sent a prompt."""
    written_event: ClassVar[str]
    """The hook that runs after a tool."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.connected = asyncio.Event()
        self.unwritten: dict[str, Proposal] = {}
        """By real path: each edit that the CLI may be about to write."""
        self.own_prompts = 0
        """How many of the CLI's questions may be open, for a CLI that asks several at once."""
        self._shown: dict[str, Proposal] = {}  # by the CLI's own spelling of the path
        self._streams: set[asyncio.Queue[str]] = set()
        self._feedback: list[str] = []
        self._diagnostics = ""

    async def listen(self) -> Json:
        """Start the server, and give what the CLI's discovery file must hold."""
        port = await serve_http(self.run, self._handle)
        self.run.spawn(self._send_contexts())
        return {
            "port": port,
            "workspacePath": str(self.run.folder),
            "authToken": self.run.token,
            "ideInfo": {"name": "neovim", "displayName": "Neovim"},
            "ppid": self.run.editor_pid,
        }

    async def mention(self, mention: Mention) -> None:
        name = re.sub(r"([\s,;!?()\[\]{}\\])", r"\\\1", mention.name)
        lines = "(lines {}-{}) ".format(*mention.lines) if mention.lines else ""
        self.run.paste(f"@{name} {lines}")

    async def on_hook(self, call: Json) -> Json | None:
        event, text = call["hook_event_name"], ""
        if event == self.prompt_event:
            self.own_prompts = 0
            self.unwritten = {k: v for k, v in self.unwritten.items() if v in self._shown.values()}
            text = "\n\n".join(filter(None, [self._take_feedback(), await self._new_diagnostics()]))
        elif event == self.written_event:
            proposal = self.unwritten.pop(self.real_path(call["tool_input"]["file_path"]), None)
            text = await proposal.written() if proposal else ""
        return hook_output(event, additionalContext=text) if text else None

    def real_path(self, path: str) -> str:
        return os.path.realpath(self.run.folder / path)

    async def _handle(self, request: Request) -> Response:
        if request.method == "GET":
            return StreamingResponse(self._stream(), media_type="text/event-stream")
        if request.method != "POST":
            return Response(status_code=405)
        try:
            message = await request.json()
            if "id" not in message:
                return Response(status_code=202)
            result = await result_of(message, _TOOLS, self._call)
        except (ValueError, LookupError, TypeError):
            return Response(status_code=400)
        if message["method"] == "initialize":
            self.connected.set()
        error = {"code": -32601, "message": f"no such method: {message['method']}"}
        answer = {"error": error} if result is None else {"result": result}
        return JSONResponse({"jsonrpc": "2.0", "id": message["id"], **answer})

    async def _call(self, tool: str, arguments: Json) -> list[str] | None:
        if tool == "openDiff":
            await self._open_diff(arguments["filePath"], arguments["newContent"])
            return []
        if tool == "closeDiff":
            return [json.dumps({"content": await self._close_diff(arguments["filePath"])})]
        return None

    async def _open_diff(self, path: str, content: str) -> None:
        await self._close_diff(path)
        try:
            proposal = await self.run.propose([Write(path, content)])
        except NeovainError as error:
            self.run.notify(f"{error}; answer in {self.title}'s own prompt")
            return
        self._shown[path] = self.unwritten[self.real_path(path)] = proposal
        self.run.spawn(self._report(path, content, proposal))

    async def _close_diff(self, path: str) -> str | None:
        """Give the text with the reviewer's changes, which the CLI writes if it was told to."""
        if not (proposal := self._shown.pop(path, None)):
            return None
        self.own_prompts -= 1
        texts = await proposal.current_texts()
        proposal.withdraw()
        return texts.get(self.real_path(path))

    async def _report(self, path: str, content: str, proposal: Proposal) -> None:
        verdict = await proposal.verdict()
        if self._shown.get(path) is not proposal:
            return
        del self._shown[path]
        self.own_prompts -= 1
        if verdict.is_accepted:
            if verdict.is_amended:
                content = verdict.texts[self.real_path(path)] or ""
            self._notify("ide/diffAccepted", {"filePath": path, "content": content})
            return
        self.unwritten.pop(self.real_path(path), None)
        self._notify("ide/diffRejected", {"filePath": path})
        if verdict.feedback:
            await self._send_feedback(verdict.feedback)

    async def _send_feedback(self, feedback: str) -> None:
        """A rejection ends the turn, so start another. Failing that, the next prompt carries it."""
        self._feedback.append(feedback)
        await asyncio.sleep(PROMPT_CLOSE_SECONDS)
        # Our Enter would answer a question that is open with yes.
        if self._feedback and self.own_prompts <= 0 and not self._shown:
            self.run.paste(self._take_feedback(), submit=True)

    def _take_feedback(self) -> str:
        feedback, self._feedback = self._feedback, []
        return "\n\n".join(feedback)

    async def _new_diagnostics(self) -> str:
        """Only when they change, as Qwen also runs the prompt's hook after every tool."""
        diagnostics = (await self.run.context()).diagnostics
        last, self._diagnostics = self._diagnostics, as_text(Context(diagnostics=diagnostics))
        return "" if self._diagnostics == last else self._diagnostics

    async def _send_contexts(self) -> None:
        async for context in self.run.contexts():
            self._notify("ide/contextUpdate", _workspace(context))

    def _notify(self, method: str, params: Json) -> None:
        for stream in self._streams:
            stream.put_nowait(_event(method, params))

    async def _stream(self) -> AsyncIterator[str]:
        events: asyncio.Queue[str] = asyncio.Queue()
        self._streams.add(events)
        try:
            yield _event("ide/contextUpdate", _workspace(await self.run.context()))
            while True:
                try:
                    yield await asyncio.wait_for(events.get(), KEEP_ALIVE_SECONDS)
                except TimeoutError:
                    yield ": alive\n\n"
        finally:
            self._streams.discard(events)


def hook_groups(command: str, timeout: int, matchers: dict[str, str]) -> Json:
    """Settings that run one command at each event, for the tools that its matcher names."""
    handler = {"type": "command", "name": "neovain review", "command": command, "timeout": timeout}
    return {event: [{"matcher": tools, "hooks": [handler]}] for event, tools in matchers.items()}


def read_settings(path: Path) -> tuple[str, Json]:
    """The text and the data. A file that is missing is empty."""
    try:
        text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        return text, jsonc.parse_object(text)
    except (OSError, UnicodeError, UnusableSettings) as error:
        raise UsageError("config", f"{path}: {error}") from None


def _event(method: str, params: Json) -> str:
    return f"data: {json.dumps({'jsonrpc': '2.0', 'method': method, 'params': params})}\n\n"


def _workspace(context: Context) -> Json:
    """The CLIs take the newest file for the active one, and count from 1."""
    now = int(time.time() * 1000)
    files: list[Json] = [
        {"path": path, "timestamp": now - age, "isActive": path == context.active}
        for age, path in enumerate(context.files)
    ]
    if context.active and (selection := context.selection):
        line, character = selection.start
        files[0]["cursor"] = {"line": line + 1, "character": character + 1}
        files[0]["selectedText"] = selection.text
    return {"workspaceState": {"openFiles": files}}
