"""Serve a toolbox over MCP on standard input and output. Only this package imports the SDK."""

import asyncio
import base64
import gc
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from neovain import __version__
from neovain.request import Cancellation
from neovain.tools.mcp.roots import Roots
from neovain.tools.tool import Reply, Tool
from neovain.tools.toolbox import Toolbox

Context = ServerRequestContext[Any]


def serve(toolbox: Toolbox) -> None:
    """Return when the client closes its end. A signal's KeyboardInterrupt passes through."""
    gc.freeze()  # what the imports made would only slow each collection
    ended = Future[None]()

    def run() -> None:
        try:
            ended.set_result(asyncio.run(_run(_server(toolbox))))
        except BaseException as error:
            ended.set_exception(error)

    # Not in this thread: the SDK's read of standard input cannot be interrupted.
    threading.Thread(target=run, name="neovain mcp", daemon=True).start()
    while not ended.done():
        with suppress(TimeoutError):  # Windows looks for signals only between waits
            ended.exception(timeout=1)
    ended.result()


async def _run(server: Server[Any]) -> None:
    try:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
    except* BrokenPipeError:
        pass  # the client has gone


def _server(toolbox: Toolbox) -> Server[Any]:
    roots = Roots(wanted=not toolbox.workspace)
    tools = [_listed(tool) for tool in toolbox.tools.values()]

    async def list_tools(context: Context, _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        context: Context, request: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        folders = await roots.folders(context, request)
        if isinstance(folders, types.InputRequiredResult):
            return folders
        cancellation = Cancellation()
        try:
            reply = await asyncio.to_thread(
                toolbox.call,
                request.name,
                request.arguments or {},
                roots=folders,
                read_only=_is_read_only(context),
                cancellation=cancellation,
            )
        except asyncio.CancelledError:
            cancellation.cancel()
            raise
        return _result(reply)

    server = Server(
        "neovain",
        version=__version__,
        instructions=toolbox.instructions or None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    server.add_notification_handler(
        "notifications/roots/list_changed", types.NotificationParams, roots.forget
    )
    server.middleware.clear()  # tracing, which nobody collects
    return server


def _listed(tool: Tool[Any]) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.schema(),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.read_only,
            destructive_hint=tool.destructive,
            open_world_hint=tool.open_world,
        ),
        _meta={"anthropic/alwaysLoad": True},  # else Claude Code withholds the description
    )


def _is_read_only(context: Context) -> bool:
    """Codex says with each call how it would sandbox a command."""
    turn = dict(context.meta or {}).get("x-codex-turn-metadata")
    return isinstance(turn, dict) and turn.get("sandbox_mode") == "read-only"


def _result(reply: Reply) -> types.CallToolResult:
    images = [
        types.ImageContent(data=base64.b64encode(image).decode(), mime_type="image/png")
        for image in reply.images
    ]
    return types.CallToolResult(
        content=[types.TextContent(text=reply.text), *images], is_error=reply.is_error
    )
