"""`neovain mcp`, through the SDK's client over real pipes, in both eras of the protocol."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest
from conftest import COMMAND
from mcp import Client, MCPError, StdioServerParameters, types

from neovain import system
from neovain.tools.mcp import _result
from neovain.tools.tool import Reply

pytestmark = pytest.mark.anyio
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
both_eras = pytest.mark.parametrize("era", ["legacy", "2026-07-28"])

SWAP = {"files": ["f.txt"], "script": ":%s/a/x/"}
ENDLESS = {"files": ["f.txt"], "steps": [":%s/a/x/", ":while 1 | endwhile"]}
PATCH = "--- f.txt\n+++ f.txt\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n"


@pytest.fixture
def anyio_backend():
    return "asyncio"


@asynccontextmanager
async def connect(folder, *arguments, era="legacy", roots=None, env=None):
    async def list_roots(_):
        if roots == "broken":
            return types.ErrorData(code=types.INTERNAL_ERROR, message="no")
        return types.ListRootsResult(roots=[types.Root(uri=root.as_uri()) for root in roots])

    server = StdioServerParameters(
        command=COMMAND, args=["mcp", *arguments], cwd=folder, env=os.environ | (env or {})
    )
    callback = None if roots is None else list_roots
    mode = "legacy" if era == "legacy" else "auto"
    async with Client(server, mode=mode, list_roots_callback=callback) as client:
        assert (client.protocol_version == "2026-07-28") == (era != "legacy")
        yield client


async def call(client, tool, arguments, fails=False, **options):
    result = await client.call_tool(tool, arguments, **options)
    (content,) = result.content
    assert (result.is_error, result.structured_content) == (fails, None), content.text
    return content.text


def children(pid):
    found = []
    for task in Path(f"/proc/{pid}/task").iterdir():
        with suppress(OSError):
            found += map(int, (task / "children").read_text().split())
    return found


def server_in(folder):
    pids = filter(is_running, children(os.getpid()))
    return next(pid for pid in pids if Path(f"/proc/{pid}/cwd").resolve() == folder)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def working_neovim(server):
    """The one that has used more of the processor than a start takes."""
    for pid in children(server):
        with suppress(OSError):
            ticks = int(Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[11])
            if ticks > 10:
                return pid
    return None


async def until(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        await asyncio.sleep(0.01)
    return found


@both_eras
async def test_tool_list(tmp_path, era):
    async with connect(tmp_path, era=era) as client:
        listing, instructions = await client.list_tools(), client.instructions
    tools = {tool.name: tool for tool in listing.tools}
    assert len(listing.model_dump_json(by_alias=True, exclude_none=True)) < 5000
    assert [*tools] == ["edit", "outline", "apply", "undo"]
    assert instructions == tools["edit"].description
    assert ":Move Pricing to pricing.py" in instructions and "`script`" in instructions
    assert not re.search(r"heredoc|<<|`neovain |`-|```sh", instructions)
    for name, tool in tools.items():
        hints = tool.annotations
        assert hints.read_only_hint == (not hints.destructive_hint) == (name == "outline")
        assert hints.open_world_hint is False
        assert tool.meta == {"anthropic/alwaysLoad": True}
        assert "anyOf" not in json.dumps(tool.input_schema)


@both_eras
async def test_results_are_the_commands_own(tmp_path, file, run, era):
    async with connect(tmp_path, era=era) as client:
        for steps in ([":%s/a/x/"], ["@missing"], [":w"], ["dd", "zz"], ["@a"]):
            done = run("f.txt", "-n", *steps)
            arguments = {"files": ["f.txt"], "steps": steps, "dry_run": True}
            assert await call(client, "edit", arguments, done.returncode > 0) == done.err + done.out
        outline = await call(client, "outline", {"files": "f.txt", "depth": None})
        assert outline == run("outline", "f.txt").out
        assert "has hash" in await call(client, "edit", SWAP | {"expect": "0" * 8}, fails=True)
        assert (await call(client, "apply", {"patch": PATCH})).startswith(
            "f.txt: +1 -1 lines at 2\n"
        )
        await call(client, "edit", SWAP)
        assert file.read_text() == "x\nc\n"
        await call(client, "undo", {})
        assert file.read_text() == "a\nc\n"
        file.write_bytes(b"a\nt\xe9\n")
        assert " t\\xe9\n" in await call(client, "edit", SWAP)
        assert file.read_bytes() == b"x\nt\xe9\n"


@both_eras
async def test_bad_arguments_are_tool_errors(tmp_path, file, era):
    async with connect(tmp_path, era=era) as client:
        for tool, arguments, expected in [
            ("edit", {}, "files: Field required"),
            ("edit", SWAP | {"file": "f.txt"}, "edit takes: files, script, steps"),
            ("edit", SWAP | {"files": ["a\0b"]}, "not a path"),
            ("edit", SWAP | {"steps": ["dd"]}, "either script or steps"),
            ("edit", {"files": ["f.txt"]}, "either script or steps"),
            ("outline", {"files": ["f.txt"], "depth": 0}, "depth"),
            ("redo", {}, "tools: edit outline apply undo"),
        ]:
            assert expected in await call(client, tool, arguments, fails=True)


@both_eras
async def test_roots_are_the_workspace(tmp_path, file, era):
    roots = [tmp_path / "my one", tmp_path / "two"]
    for root in roots:
        root.mkdir()
        (root / "f.txt").write_text("a\n")
    async with connect(tmp_path, era=era, roots=roots) as client:
        await call(client, "edit", SWAP)
        await call(client, "edit", SWAP | {"files": ["../two/f.txt"]})
        assert "outside" in await call(client, "edit", SWAP | {"files": [str(file)]}, fails=True)
        await call(client, "undo", {})
    assert [(root / "f.txt").read_text() for root in roots] == ["x\n", "a\n"]


@pytest.mark.filterwarnings("ignore::mcp.shared.exceptions.MCPDeprecationWarning")
async def test_roots_can_change(tmp_path, file):
    roots = [tmp_path / "other"]
    roots[0].mkdir()
    async with connect(tmp_path, roots=roots) as client:
        assert "no such file" in await call(client, "edit", SWAP, fails=True)
        roots[0] = tmp_path
        await client.send_roots_list_changed()
        await call(client, "edit", SWAP)
    assert file.read_text() == "x\nb\n"


@pytest.mark.parametrize("roots", [[], "broken"])
async def test_without_roots_the_start_folder_serves(tmp_path, file, roots):
    async with connect(tmp_path, roots=roots) as client:
        assert "+x" in await call(client, "edit", SWAP)


async def test_workspace_option_outranks_roots(tmp_path, file):
    (inner := tmp_path / "inner").mkdir()
    (inner / "f.txt").write_text("a\n")
    async with connect(tmp_path, "--workspace", "inner", roots=[tmp_path]) as client:
        await call(client, "edit", SWAP)
    assert (file.read_text(), (inner / "f.txt").read_text()) == ("a\nb\n", "x\n")


@both_eras
async def test_codex_read_only_mode(tmp_path, file, era):
    def mode(name):
        return {"meta": {"x-codex-turn-metadata": {"sandbox_mode": name}}}

    async with connect(tmp_path, era=era) as client:
        await call(client, "apply", {"patch": PATCH}, **mode("workspace-write"))
        for tool, arguments in [("edit", SWAP), ("undo", {})]:
            assert "read-only mode" in await call(
                client, tool, arguments, True, **mode("read-only")
            )
            await call(client, tool, arguments | {"dry_run": True}, **mode("read-only"))
    assert file.read_text() == "a\nc\n"


async def test_parallel_calls_are_all_written(tmp_path, file):
    async with connect(tmp_path) as client:
        edits = [{"files": ["f.txt"], "script": f":$a\n{n}\n."} for n in range(20)]
        await asyncio.gather(*(call(client, "edit", edit) for edit in edits))
    assert sorted(map(int, file.read_text().split()[2:])) == [*range(20)]


@on_linux
@both_eras
async def test_cancelling_stops_neovim(tmp_path, file, era):
    async with connect(tmp_path, era=era) as client:
        server = server_in(tmp_path)
        task = asyncio.create_task(client.call_tool("edit", ENDLESS))
        neovim = await until(lambda: working_neovim(server))
        task.cancel()
        await until(lambda: not is_running(neovim))
        await call(client, "apply", {"patch": PATCH})
    assert file.read_text() == "a\nc\n"


async def test_call_given_up_behind_a_lock_is_never_written(tmp_path, file):
    async with connect(tmp_path) as client:
        descriptor = system.open_path(str(file), os.O_RDONLY)
        assert system.try_lock(descriptor)
        with pytest.raises(MCPError):
            await client.call_tool("edit", SWAP, read_timeout_seconds=0.5)
        await client.list_tools()  # by now the server has read the cancellation
        system.release(descriptor)
        await call(client, "apply", {"patch": PATCH})
    assert file.read_text() == "a\nc\n"


@on_linux
async def test_dead_spare_is_replaced(tmp_path, file):
    async with connect(tmp_path) as client:
        (spare,) = await until(lambda: children(server_in(tmp_path)))
        os.kill(spare, signal.SIGKILL)
        await until(lambda: not is_running(spare))
        assert "+x" in await call(client, "edit", SWAP)


async def test_without_neovim_only_edit_fails(tmp_path, file):
    async with connect(tmp_path, env={"NEOVAIN_NVIM": str(tmp_path / "none")}) as client:
        assert "is Neovim installed?" in await call(client, "edit", SWAP, fails=True)
        await call(client, "apply", {"patch": PATCH})
    assert file.read_text() == "a\nc\n"


@on_linux
@pytest.mark.parametrize(("ending", "status"), [("close", 0), ("terminate", 130), ("kill", -9)])
async def test_ending_leaves_nothing_behind(tmp_path, file, ending, status):
    """Without the SDK's client, which would clear up after the server."""
    about = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([COMMAND, "mcp"], cwd=tmp_path, text=True, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        send(id=1, method="initialize", params=hello)
        server.stdout.readline()
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params={"name": "edit", "arguments": ENDLESS})
        neovim = await until(lambda: working_neovim(server.pid))
        getattr(server.stdin if ending == "close" else server, ending)()
        assert server.wait(30) == status
        assert "Traceback" not in server.stderr.read()
    await until(lambda: not is_running(neovim))
    assert (os.listdir(tmp_path), file.read_text()) == (["f.txt"], "a\nb\n")


def test_bad_options_stop_the_server(run):
    assert "groups: edit" in run("mcp", "--tools", "edit,nope").err
    assert run("mcp", "--workspace", "missing").returncode == 2


def test_only_the_server_imports_the_sdk():
    code = "import sys, neovain.cli.mcp, neovain.tools.edit, neovain.tools.toolbox\n"
    subprocess.run([sys.executable, "-c", code + "assert 'mcp' not in sys.modules"], check=True)


def test_images_follow_the_text():
    text, image = _result(Reply("look", [b"png"])).content
    assert (text.text, image.data, image.mime_type) == ("look", "cG5n", "image/png")
