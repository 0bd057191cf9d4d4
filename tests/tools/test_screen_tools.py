"""The `screen` group, through a real MCP client and server."""

import base64
import json
import os
import signal
from contextlib import suppress
from pathlib import Path

import pytest
from conftest import COMMAND
from mcp import Client, MCPError, StdioServerParameters
from test_screen import ENDLESS, is_running, needs_a_screen, on_linux, until

from neovain.screen import launch
from neovain.tools.toolbox import Toolbox

pytestmark = [needs_a_screen, pytest.mark.anyio]


@pytest.fixture
def anyio_backend():
    return "asyncio"


def connect(folder):
    arguments = ["mcp", "--tools", "screen", "--workspace", str(folder)]
    server = StdioServerParameters(
        command=COMMAND, args=arguments, cwd=folder.parent, env={**os.environ}
    )
    return Client(server)


async def call(client, tool, session="nvim-1", **arguments):
    """The fields of the answer, with `screen`, `images` and `error` if it has them."""
    named = {} if tool in ("launch", "attach") else {"sessionId": session}
    result = await client.call_tool(f"nvim_{tool}", named | arguments)
    text, *images = result.content
    if result.is_error:
        return {"error": text.text}
    screen, _, fields = text.text.rpartition("\n\n")
    return json.loads(fields) | {k: v for k, v in [("screen", screen), ("images", images)] if v}


async def test_a_session_from_launch_to_close(tmp_path):
    (tmp_path / "f.txt").write_text("apple apricot\n")
    async with connect(tmp_path) as client:
        assert len((await client.list_tools()).tools) == 8
        opened = await call(client, "launch", clean=True, file="f.txt")
        assert opened.pop("pid")
        assert opened == {"sessionId": "nvim-1", "mode": "test", "rows": 24, "cols": 80}

        seen = await call(client, "input", keys="oap<C-n>")
        assert seen["screen"].startswith("apple apricot\napple\n")
        assert (seen["cursor"], seen["mode"]["name"]) == ({"row": 1, "col": 5}, "insert")
        assert (seen["menu"]["items"], seen["floats"]) == (["apple", "apricot"], [])
        assert "waitedMs" in await call(client, "wait", condition="screen-change")
        diff = await call(client, "observe_diff")
        assert diff["rowChanges"][0] == {"row": 1, "before": "~", "after": "apple"}
        diff = await call(client, "input", keys="<Esc>", diff=True)
        assert (diff["mode"]["after"]["name"], diff["menu"]) == ("normal", None)

        assert (await call(client, "command", command="echo 6*7"))["output"] == "42"
        await call(client, "command", command='execute "file \\xe9"')
        assert (await call(client, "observe"))["buffer"]["name"].endswith("\udce9")
        long = await call(client, "command", command="echo repeat('x', 20005)")
        assert long["output"].endswith("x\n[5 more characters]")
        await call(client, "command", command="match Todo /apricot/")
        seen = await call(client, "observe", highlights=True, screenshot=True)
        assert seen["highlights"]["Todo"] == [[0, 6, 7, "apricot"]]
        assert base64.b64decode(seen["images"][0].data).startswith(b"\x89PNG")

        await call(client, "input", keys=':echo "a\\nb"<CR>')
        assert (await call(client, "observe"))["state"] == "blocked"
        assert "waiting for a key" in (await call(client, "command", command="q!"))["error"]
        assert (await call(client, "close"))["closed"]
        assert "no such session" in (await call(client, "observe"))["error"]

        await call(client, "launch", clean=True)
        assert "has exited" in (await call(client, "command", "nvim-2", command="q!"))["error"]
        assert "open: none" in (await call(client, "observe", "nvim-2"))["error"]


@on_linux
@pytest.mark.parametrize("is_killed", [False, True], ids=["input closed", "killed"])
async def test_launched_editors_end_with_the_server_and_attached_ones_do_not(tmp_path, is_killed):
    with launch(clean=True) as user:
        async with connect(tmp_path) as client:
            pid = (await call(client, "launch", clean=True))["pid"]
            assert (
                "busy" in (await call(client, "command", command=ENDLESS, timeoutMs=100))["error"]
            )
            await call(client, "attach", address=user.address)
            await call(client, "input", "nvim-2", keys="iunsaved")
            assert "not ours to close" in (await call(client, "close", "nvim-2"))["error"]
            assert (await call(client, "close", "nvim-2", release=True))["closed"]
            await call(client, "attach", address=user.address)
            if is_killed:
                server = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[1]
                os.kill(int(server), signal.SIGKILL)
                with suppress(MCPError):
                    await call(client, "observe")
        until(lambda: not is_running(pid))
        assert user.observe().lines[0] == "unsaved"


def test_a_read_only_host_can_look_but_not_act(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = {"sessionId": "nvim-1"}
    with Toolbox(["screen"]) as tools:
        tools.call("nvim_launch", {"clean": True})
        for name, arguments in [
            ("nvim_launch", {"clean": True}),
            ("nvim_input", session | {"keys": "x"}),
            ("nvim_command", session | {"command": "w f"}),
        ]:
            assert "read-only mode" in tools.call(name, arguments, read_only=True).text
        assert not tools.call("nvim_observe", session, read_only=True).is_error
