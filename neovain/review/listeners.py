"""Servers for providers. Each ends with its run, and is on a private socket or guarded loopback."""

import asyncio
import hmac
import json
import shlex
import socket
import sys
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING, Any

from neovain.messages.errors import UsageError
from neovain.review.provider import Run

if TYPE_CHECKING:
    from starlette.requests import Request
    from starlette.responses import Response
    from websockets.asyncio.server import ServerConnection

LOOPBACK = "127.0.0.1"
_MAX_BYTES = 1 << 28
_RELAY = Path(__file__).with_name("relay.py")


def refusal(headers: Mapping[str, str], header: str, token: str | None) -> HTTPStatus | None:
    """Why a request is turned away. Browsers send an origin, and agents do not."""
    if "origin" in headers:
        return HTTPStatus.FORBIDDEN
    given = headers.get(header, "").removeprefix("Bearer ").encode(errors="replace")
    if token is not None and not hmac.compare_digest(given, token.encode()):
        return HTTPStatus.UNAUTHORIZED
    return None


async def serve_websocket(
    run: Run,
    handler: Callable[["ServerConnection"], Awaitable[None]],
    *,
    header: str = "authorization",
    subprotocols: Sequence[str] = (),
    path: Path | None = None,
) -> int:
    """Give the port, on which `header` must hold `run.token`, bare or as a bearer token.

    With a `path` in `run.scratch`, listen on that socket instead, ask for no token, and give 0.
    """
    from websockets.asyncio.server import serve
    from websockets.exceptions import ConnectionClosed

    def check(connection: "ServerConnection", request: Any) -> Any:
        headers = {name.lower(): value for name, value in request.headers.raw_items()}
        status = refusal(headers, header, None if path else run.token)
        return connection.respond(status, status.phrase) if status else None

    async def talk(connection: "ServerConnection") -> None:
        with suppress(ConnectionClosed):
            await handler(connection)

    listener = _private_socket(path) if path else socket.create_server((LOOPBACK, 0))
    server = await serve(
        talk,
        sock=listener,
        process_request=check,
        select_subprotocol=lambda _, offers: next((p for p in offers if p in subprotocols), None),
        compression=None,
        max_size=_MAX_BYTES,
        ping_interval=None,  # a suspended agent must not lose its channel
        close_timeout=1,
    )
    run.cleanup.callback(server.close)
    return 0 if path else int(listener.getsockname()[1])


async def serve_http(
    run: Run,
    handler: Callable[["Request"], Awaitable["Response"]],
    *,
    header: str = "authorization",
) -> int:
    """Give the port, on which `header` must hold `run.token`. Requests are Starlette's."""
    import uvicorn
    from starlette.requests import Request
    from starlette.responses import Response

    async def application(scope: Any, receive: Any, send: Any) -> None:
        request = Request(scope, receive)
        status = refusal(request.headers, header, run.token)
        response = Response(status.phrase, status) if status else await handler(request)
        await response(scope, receive, send)

    async def close() -> None:
        server.force_exit = True
        for connection in [*server.server_state.connections]:
            connection.transport.abort()
        await server.shutdown()

    listener = socket.create_server((LOOPBACK, 0))
    config = uvicorn.Config(
        application, lifespan="off", ws="none", log_config=None, timeout_keep_alive=24 * 3600
    )
    config.load()
    server = uvicorn.Server(config)  # its serve() would take over the helper's signals
    server.lifespan = config.lifespan_class(config)
    await server.startup([listener])
    run.cleanup.push_async_callback(close)
    return int(listener.getsockname()[1])


async def serve_hook(
    run: Run, handler: Callable[[Any], Awaitable[object]], *, fallback: object = None
) -> str:
    """Give a shell command for a host's hook, which prints what `handler` makes of its JSON input.

    None prints nothing. `fallback` is printed if the handler fails or the helper has gone, so it
    must not allow anything. The handler is cancelled if the host kills the command.
    """
    path = run.scratch / f"hook-{token_hex(3)}"
    await serve_lines(run, path, handler)
    return shlex.join([sys.executable, "-IS", str(_RELAY), str(path), json.dumps(fallback)])


async def serve_lines(run: Run, path: Path, handler: Callable[[Any], Awaitable[object]]) -> None:
    """On a private socket, answer one line of JSON with another, unless the caller hangs up."""

    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            if not (line := await reader.readline()):
                return
            answer = asyncio.ensure_future(handler(json.loads(line)))
            hangup = asyncio.ensure_future(reader.read())
            try:
                await asyncio.wait([answer, hangup], return_when=asyncio.FIRST_COMPLETED)
            finally:
                answer.cancel()
                hangup.cancel()
            if answer.done():
                writer.write(json.dumps(answer.result()).encode() + b"\n")
        finally:
            writer.close()

    def accept(*streams: Any) -> None:
        run.spawn(talk(*streams))

    server = await asyncio.start_server(accept, sock=_private_socket(path), limit=_MAX_BYTES)
    run.cleanup.callback(server.close)


def _private_socket(path: Path) -> socket.socket:
    if sys.platform == "win32":
        raise UsageError("unsupported", "hosting an agent needs Unix sockets")
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(path))
    return listener
