"""The IDE companion and its hooks, as Qwen Code and Gemini CLI use them."""

import asyncio
import json
import sys
import tempfile
from pathlib import Path

import httpx
import pytest
from fake_plugin import COMMENTS, NOTE, Question, WatchedRun, call_hook, play, until
from homes import home as home

from neovain.messages.errors import UsageError
from neovain.review.provider import Context, Diagnostic, Mention, Position, Selection
from neovain.review.providers import _companion
from neovain.review.providers.gemini import Gemini
from neovain.review.providers.qwen import Qwen

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs Unix sockets"),
    pytest.mark.usefixtures("home"),
]
both = pytest.mark.parametrize("kind", [Qwen, Gemini])

EDIT = {"file_path": "a.txt", "old_string": "one", "new_string": "1"}


@pytest.fixture(autouse=True)
def settings(home, tmp_path, monkeypatch):
    monkeypatch.setenv("QWEN_HOME", str(tmp_path / ".qwen"))
    monkeypatch.setenv("QWEN_CODE_SYSTEM_DEFAULTS_PATH", str(tmp_path / "defaults.json"))
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(_companion, "PROMPT_CLOSE_SECONDS", 0)
    (tmp_path / ".gemini").mkdir()
    (tmp_path / "a.txt").write_text("one\n")


class Cli:
    def __init__(self, kind: type, run: WatchedRun) -> None:
        self.run, self.provider, self.path = run, kind(run), str(run.folder / "a.txt")

    async def start(self) -> "Cli":
        self.command, self.environment = await self.provider.start()
        if isinstance(self.provider, Qwen):
            found = self.run.placed_json(".qwen/ide/*.lock")
            self.settings = json.loads((self.run.scratch / "qwen.json").read_text())
        else:
            found = self.run.placed_json("gemini-ide-*/gemini-ide-server-*.json")
            self.settings = self.run.placed_json(".gemini/extensions/*/hooks/hooks.json")
        self.http = httpx.AsyncClient(
            base_url=f"http://127.0.0.1:{found['port']}",
            headers={"Authorization": f"Bearer {found['authToken']}"},
            trust_env=False,
            verify=False,
        )
        await self.run.cleanup.enter_async_context(self.http)
        stream = await self.run.cleanup.enter_async_context(self.http.stream("GET", "/mcp"))
        self.lines = stream.aiter_lines()
        assert (await self.notice())[0] == "ide/contextUpdate"
        return self

    async def request(self, method: str, **params: object) -> dict:
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return (await self.http.post("/mcp", json=message)).json()

    async def tool(self, name: str, **more: str) -> list:
        answer = await self.request(
            "tools/call", name=name, arguments={"filePath": self.path, **more}
        )
        return answer["result"]["content"]

    async def open_diff(self) -> Question:
        assert await self.tool("openDiff", newContent="1\n") == []
        return await self.run.questions.get()

    async def notice(self) -> tuple[str, dict]:
        while not (line := await anext(self.lines)).startswith("data:"):
            pass
        message = json.loads(line[5:])
        return message["method"], message["params"]

    def hook(self, event: str, tool: str = "edit", given: dict = EDIT) -> asyncio.Task:
        command = self.settings["hooks"][event][-1]["hooks"][0]["command"]
        payload = {"hook_event_name": event, "tool_name": tool, "tool_input": given}
        return asyncio.create_task(call_hook(command, payload, self.environment))

    async def added_at(self, event: str) -> str | None:
        reply = await self.hook(event)
        return reply and reply["hookSpecificOutput"]["additionalContext"]


def test_handshake_and_refusals(tmp_path):
    async def scenario(run):
        cli = await Cli(Qwen, run).start()
        hello = await cli.request("initialize", protocolVersion="2025-11-25")
        assert hello["result"]["protocolVersion"] == "2025-11-25"
        tools = (await cli.request("tools/list"))["result"]["tools"]
        assert [tool["name"] for tool in tools] == ["openDiff", "closeDiff"]
        assert (await cli.request("prompts/list"))["error"]["code"] == -32601
        for status, body, headers in [
            (202, '{"method": "notifications/initialized"}', {}),
            (400, "{", {}),
            (401, "{}", {"Authorization": "Bearer wrong"}),
            (403, "{}", {"Origin": "null"}),
        ]:
            assert (
                await cli.http.post("/mcp", content=body, headers=headers)
            ).status_code == status

    play(tmp_path, scenario)


@both
@pytest.mark.parametrize("amended", [None, "mine\n"])
def test_an_accepted_text_is_sent_and_then_journalled(tmp_path, kind, amended):
    async def scenario(run):
        cli = await Cli(kind, run).start()
        await (await cli.open_diff()).accept(amended)
        sent = {"filePath": cli.path, "content": amended or "1\n"}
        assert await cli.notice() == ("ide/diffAccepted", sent)
        Path(cli.path).write_text(sent["content"])
        assert await cli.added_at(kind.written_event) == (amended and NOTE)
        assert run.journalled() == [sent["content"].encode()]

    play(tmp_path, scenario)


def test_comments_start_a_new_turn(tmp_path):
    async def scenario(run):
        cli = await Cli(Gemini, run).start()
        await (await cli.open_diff()).comment()
        assert await cli.notice() == ("ide/diffRejected", {"filePath": cli.path})
        await until(lambda: run.typed)
        assert run.typed == [f"{COMMENTS}\r"]
        assert await cli.added_at("BeforeAgent") is None

    play(tmp_path, scenario)


def test_comments_are_not_typed_into_another_question(tmp_path):
    async def scenario(run):
        cli = await Cli(Qwen, run).start()
        for tool in "edit", "web_fetch":
            assert await cli.hook("PermissionRequest", tool) is None
        await (await cli.open_diff()).comment()
        assert await cli.added_at("UserPromptSubmit") == COMMENTS
        assert not run.typed

    play(tmp_path, scenario)


def test_its_own_prompt_closes_ours(tmp_path):
    async def scenario(run):
        cli = await Cli(Gemini, run).start()
        proposal = await cli.open_diff()
        [closed] = await cli.tool("closeDiff")
        assert json.loads(closed["text"]) == {"content": "1\n"}
        await until(lambda: proposal.is_closed)
        await run.set_context(Context([cli.path]))
        assert (await cli.notice())[0] == "ide/contextUpdate"  # and no verdict before it

    play(tmp_path, scenario)


def test_context_diagnostics_and_mentions(tmp_path):
    async def scenario(run):
        cli, start, end = await Cli(Qwen, run).start(), Position(0, 1), Position(0, 3)
        problem = Diagnostic(cli.path, start, end, "Error", "a typo", "spell")
        files = [cli.path, str(run.folder / "b.txt")]
        await run.set_context(Context(files, cli.path, Selection(start, end, "ne"), [problem]))
        active, other = (await cli.notice())[1]["workspaceState"]["openFiles"]
        assert (active["cursor"], active["selectedText"]) == ({"line": 1, "character": 2}, "ne")
        assert active["timestamp"] > other["timestamp"] and not other["isActive"]
        assert "a typo" in await cli.added_at("UserPromptSubmit")
        assert await cli.added_at("UserPromptSubmit") is None
        await cli.provider.mention(Mention(cli.path, "my notes.txt", (1, 2)))
        assert run.typed == ["@my\\ notes.txt (lines 1-2) "]

    play(tmp_path, scenario)


def test_a_quiet_stream_is_kept_alive(tmp_path, monkeypatch):
    monkeypatch.setattr(_companion, "KEEP_ALIVE_SECONDS", 0.01)

    async def scenario(run):
        cli = await Cli(Qwen, run).start()
        assert [await anext(cli.lines) for _ in range(2)] == ["", ": alive"]

    play(tmp_path, scenario)


@pytest.mark.parametrize(("answer", "behavior"), [(True, "allow"), (False, "deny")])
def test_qwen_asks_us_about_commands(tmp_path, answer, behavior):
    async def scenario(run):
        cli = await Cli(Qwen, run).start()
        reply = cli.hook("PermissionRequest", "run_shell_command", {"command": "make"})
        await (await run.questions.get()).allow(answer)
        assert (await reply)["hookSpecificOutput"]["decision"]["behavior"] == behavior

    play(tmp_path, scenario)


def test_qwen_has_each_edit_reviewed_once(tmp_path):
    async def scenario(run):
        cli = await Cli(Qwen, run).start()
        reply = cli.hook("PreToolUse")
        await (await run.questions.get()).comment()
        assert (await reply)["hookSpecificOutput"]["permissionDecisionReason"] == COMMENTS
        await (await cli.open_diff()).accept()
        assert await cli.hook("PreToolUse") is None

    play(tmp_path, scenario)


def test_qwen_keeps_the_administrators_defaults_and_the_users_mode(tmp_path):
    (tmp_path / "defaults.json").write_text('{"ui": {}, "hooks": {"PreToolUse": ["theirs"]}}')

    async def scenario(run):
        run.arguments = ["--approval-mode=plan"]
        cli = await Cli(Qwen, run).start()
        assert cli.command == ["qwen", "--approval-mode=plan"]
        assert "ui" in cli.settings and cli.settings["hooks"]["PreToolUse"][0] == "theirs"

    play(tmp_path, scenario)


def test_only_our_own_gemini_is_made_to_ask(tmp_path):
    async def scenario(run):
        cli = await Cli(Gemini, run).start()
        assert await cli.hook("BeforeTool") == {"decision": "ask"}
        cli.environment = {}
        assert await cli.hook("BeforeTool") is None

    play(tmp_path, scenario)


def test_gemini_settings_are_changed_only_until_it_connects(tmp_path):
    (path := tmp_path / ".gemini/settings.json").write_text(theirs := '// mine\n{"ui": {}}')

    async def scenario(run):
        cli = await Cli(Gemini, run).start()
        assert _companion.read_settings(path)[1] == {"ui": {}, "ide": {"enabled": True}}
        await cli.request("initialize", protocolVersion="2025-11-25")
        await until(lambda: path.read_text() == theirs)
        path.write_text("{}")

    play(tmp_path, scenario)
    assert path.read_text() == "{}"


@pytest.mark.parametrize("text", ["{", "[]", '{"ide": 1}'])
def test_broken_gemini_settings_are_named_and_left_alone(tmp_path, text):
    (path := tmp_path / ".gemini/settings.json").write_text(text)

    async def scenario(run):
        with pytest.raises(UsageError, match=r"settings\.json"):
            await Gemini(run).start()
        assert path.read_text() == text

    play(tmp_path, scenario)
