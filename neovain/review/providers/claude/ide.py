"""The IDE channel: MCP over a WebSocket, with Claude Code as the client."""

import asyncio
import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from neovain.hosts.host import Json
from neovain.review.provider import Context, Diagnostic, Mention, Run, Selection
from neovain.review.providers._mcp import result_of
from neovain.review.providers.claude.edits import EditReviews
from neovain.review.tasks import Tasks

# The model is shown this one. Claude Code calls the others without looking them up.
_DIAGNOSTICS = {
    "name": "getDiagnostics",
    "description": "Get the editor's diagnostics, for one file or for all that are open.",
    "inputSchema": {"type": "object", "properties": {"uri": {"type": "string"}}},
}
_NO_SUCH_METHOD = {"code": -32601, "message": "Method not found"}


class IdeChannel:
    """Answers Claude Code's calls, and sends it selections and mentions."""

    def __init__(self, run: Run, edits: EditReviews) -> None:
        self._run, self._edits = run, edits
        self._clients: list[ServerConnection] = []
        self._tabs: dict[str, asyncio.Event] = {}

    async def serve(self, client: ServerConnection) -> None:
        tasks = Tasks(self._run.notify)
        self._clients.append(client)
        try:
            async for frame in client:
                tasks.spawn(self._handle(client, json.loads(frame)))
        finally:
            self._clients.remove(client)
            await tasks.close()

    async def mention(self, mention: Mention) -> bool:
        """False if Claude Code is not connected."""
        fields: Json = {"filePath": mention.path}
        if mention.lines:
            fields |= {"lineStart": mention.lines[0] - 1, "lineEnd": mention.lines[1] - 1}
        if self._clients:
            await _send(self._clients[0], method="at_mentioned", params=fields)
        return bool(self._clients)

    async def _handle(self, client: ServerConnection, message: Json) -> None:
        method = message.get("method")
        if method == "ide_connected":
            await self._push_selections(client)
        elif method and "id" in message:
            result = await result_of(message, [_DIAGNOSTICS], self._call)
            answer = {"error": _NO_SUCH_METHOD} if result is None else {"result": result}
            await _send(client, id=message["id"], **answer)

    async def _call(self, tool: str, arguments: Json) -> list[str] | None:
        match tool:
            case "openDiff":
                return await self._open_diff(arguments)
            case "close_tab":
                if tab := self._tabs.get(arguments["tab_name"]):
                    tab.set()
                return []
            case "closeAllDiffTabs":
                for tab in self._tabs.values():
                    tab.set()
                return []
            case "getDiagnostics":
                return [json.dumps(_diagnostics(await self._run.context(), arguments.get("uri")))]
        return None

    async def _open_diff(self, arguments: Json) -> list[str]:
        """A closed tab is answered as rejected, since TAB_CLOSED would accept the edit."""
        closed = self._tabs[arguments["tab_name"]] = asyncio.Event()
        answer = ["DIFF_REJECTED"]

        async def review() -> None:
            nonlocal answer
            path, content = arguments["new_file_path"], arguments["new_file_contents"]
            if texts := await self._edits.review(path, content):
                answer = texts
                closed.set()

        reviewing = self._run.spawn(review())
        try:
            await closed.wait()
        finally:
            reviewing.cancel()
            self._tabs.pop(arguments["tab_name"], None)
        return answer

    async def _push_selections(self, client: ServerConnection) -> None:
        told = None
        async for context in self._run.contexts():
            path, selection = context.active, context.selection
            if path and selection and (path, selection) != told:
                told = path, selection
                fields = {"filePath": path, "text": selection.text, "selection": _range(selection)}
                await _send(client, method="selection_changed", params=fields)


def _diagnostics(context: Context, wanted: str | None) -> list[Json]:
    """Claude Code's URIs are not percent-encoded, though the model's may be."""
    files: dict[str, list[Json]] = defaultdict(list, {wanted: []} if wanted else {})
    for each in context.diagnostics:
        uri = f"file://{each.path}"
        if wanted in (None, uri, Path(each.path).as_uri()):
            fields = {"message": each.message, "severity": each.severity, "source": each.source}
            files[wanted or uri].append(fields | {"range": _range(each)})
    return [{"uri": uri, "diagnostics": found} for uri, found in files.items()]


def _range(span: Selection | Diagnostic) -> Json:
    return {"start": span.start._asdict(), "end": span.end._asdict()}


async def _send(client: ServerConnection, **message: object) -> None:
    with suppress(ConnectionClosed):
        await client.send(json.dumps({"jsonrpc": "2.0", **message}))
