"""Codex. Its interface talks to its own app server through us, by way of `--remote`."""

import asyncio
import os
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

from websockets.asyncio.server import ServerConnection

from neovain.review.listeners import serve_websocket
from neovain.review.provider import Launch, Mention, Provider
from neovain.review.providers.codex.proxy import Proxy

_LONGEST_LINE = 1 << 28
_SECONDS_TO_QUIT = 2


class Codex(Provider):
    """Starts an app server for the interface, with a `Proxy` between them."""

    title = "Codex"
    program = "codex"

    async def start(self) -> Launch:
        path = self.run.scratch / "codex"
        await serve_websocket(self.run, self._serve, path=path)
        return Launch([self.program, "--remote", f"unix://{path}", *self.run.arguments])

    async def mention(self, mention: Mention) -> None:
        """Its `@` only opens a picker, which leaves a bare path behind."""
        name = f'"{mention.name}"' if " " in mention.name else mention.name
        lines = ":{}-{}".format(*mention.lines) if mention.lines else ""
        self.run.paste(f"{name}{lines} ")

    async def _serve(self, interface: ServerConnection) -> None:
        """A server on standard input has one client, so each connection gets its own."""
        log = self.run.scratch / "codex.log"
        with log.open("wb") as errors:
            server = await asyncio.create_subprocess_exec(
                self.program,
                "app-server",
                stdin=PIPE,
                stdout=PIPE,
                stderr=errors,
                cwd=self.run.folder,
                env={**os.environ, **self.run.environment},
                limit=_LONGEST_LINE,
            )
        self.run.cleanup.push_async_callback(_stop, server)
        assert server.stdin and server.stdout
        try:
            await Proxy(self.run, interface, server.stdout, server.stdin).relay()
        finally:
            await _stop(server)
        if (server.returncode or 0) > 0:
            exit_details = log.read_text("utf-8", "replace").strip()[-500:]
            self.run.notify(f"codex app-server failed: {exit_details}")


async def _stop(server: Process) -> None:
    """It ends with its input, and so also if the helper is killed."""
    assert server.stdin
    server.stdin.close()
    with suppress(TimeoutError):
        await asyncio.wait_for(server.wait(), _SECONDS_TO_QUIT)
    if server.returncode is None:
        server.terminate()


PROVIDER = Codex
