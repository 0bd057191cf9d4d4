"""The few MCP requests that an agent makes of its IDE.

The MCP SDK's server cannot send these dialects' notifications, or leave a call to be overtaken.
"""

from collections.abc import Awaitable, Callable

from neovain import __version__
from neovain.hosts.host import Json

CallTool = Callable[[str, Json], Awaitable[list[str] | None]]
"""Gives the texts of a tool's result, or None if there is no such tool."""


async def result_of(request: Json, tools: list[Json], call: CallTool) -> Json | None:
    """None if there is no such method."""
    match request["method"], request.get("params") or {}:
        case "initialize", {"protocolVersion": version}:
            server = {"name": "neovain", "version": __version__}
            return {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": server}
        case "ping", _:
            return {}
        case "tools/list", _:
            return {"tools": tools}
        case "tools/call", {"name": name} as params:
            if (texts := await call(name, params.get("arguments") or {})) is not None:
                return {"content": [{"type": "text", "text": text} for text in texts]}
    return None
