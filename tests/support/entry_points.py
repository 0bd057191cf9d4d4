"""The command, the API and MCP behind one face. Each call gives the report, or fails the test."""

import json
import os
import subprocess
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from conftest import COMMAND
from mcp import Client, StdioServerParameters

import neovain


class Command:
    def edit(self, files, steps):
        return self._run(*files, stdin="\n".join(steps) + "\n")

    def apply(self, patch):
        return self._run("apply", stdin=patch)

    def undo(self):
        return self._run("undo", stdin="")

    def _run(self, *arguments, stdin):
        done = subprocess.run([COMMAND, *arguments], input=stdin, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout


class Api:
    def edit(self, files, steps):
        return str(neovain.edit(files, steps))

    def apply(self, patch):
        return str(neovain.apply(patch))

    def undo(self):
        return str(neovain.undo())


class Mcp:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def edit(self, files, steps):
        return self.call("edit", files=files, steps=steps)

    def apply(self, patch):
        return self.call("apply", patch=patch)

    def undo(self):
        return self.call("undo")

    def call(self, tool, fails=False, **arguments):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        assert result.is_error == fails, json.dumps(result.content[0].text)
        return result.content[0].text


NAMES = ("command", "api", "mcp")


@contextmanager
def entry_point(name, prefix=()):
    """It works in the current folder. `prefix` is a command that starts the server."""
    if name != "mcp":
        yield Command() if name == "command" else Api()
        return
    program, *arguments = *prefix, COMMAND, "mcp"
    server = StdioServerParameters(
        command=program, args=arguments, cwd=os.getcwd(), env=dict(os.environ)
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        yield Mcp(portal, client)
