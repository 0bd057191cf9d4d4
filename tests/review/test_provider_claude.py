"""The IDE channel and the hooks, as Claude Code uses them."""

import asyncio
import json
import sys
from itertools import count
from pathlib import Path

import pytest
from fake_plugin import COMMENTS, NOTE, Question, WatchedRun, call_hook, play, until
from homes import home as home
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from neovain.review.provider import Context, Diagnostic, Mention, Position, Selection
from neovain.review.providers.claude import Claude

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs Unix sockets"),
    pytest.mark.usefixtures("home"),
]

RANGE = {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 3}}


class Cli:
    def __init__(self, run: WatchedRun) -> None:
        self.run, self.provider, self.path = run, Claude(run), str(run.folder / "a.txt")
        self._numbers = count()

    async def start(self) -> None:
        _, environment = await self.provider.start()
        self.port = environment["CLAUDE_CODE_SSE_PORT"]
        self.socket = await self.connect(self.run.placed_json(f"ide/{self.port}.lock")["authToken"])
        self.run.cleanup.push_async_callback(self.socket.close)
        self.hooks = json.loads((self.run.scratch / "plugin/hooks/hooks.json").read_text())["hooks"]

    def connect(self, token: str, **options):
        headers = {"x-claude-code-ide-authorization": token}
        address = f"ws://127.0.0.1:{self.port}"
        return connect(address, additional_headers=headers, proxy=None, **options)

    async def send(self, **message) -> None:
        await self.socket.send(json.dumps(message))

    async def receive(self) -> dict:
        return json.loads(await self.socket.recv())

    async def call(self, tool: str, **arguments) -> int:
        number = next(self._numbers)
        await self.send(
            id=number, method="tools/call", params={"name": tool, "arguments": arguments}
        )
        return number

    async def answer(self, number: int = 0) -> list[str]:
        while (message := await self.receive()).get("id") != number:
            pass
        return [item["text"] for item in message["result"]["content"]]

    async def open_diff(self, tab: str = "tab") -> Question:
        await self.call(
            "openDiff", new_file_path=self.path, new_file_contents="new\n", tab_name=tab
        )
        return await self.run.questions.get()

    async def hook(self, event: str, tool: str = "Edit", **arguments) -> dict | None:
        call = {"hook_event_name": event, "tool_name": tool}
        call["tool_input"] = arguments or {"file_path": self.path}
        reply = await call_hook(self.hooks[event][0]["hooks"][0]["command"], call, {})
        return reply and reply["hookSpecificOutput"]


@pytest.fixture
def with_cli(tmp_path):
    """Decorates a scenario, which runs at once."""

    def run_scenario(scenario):
        async def started(run):
            cli = Cli(run)
            await cli.start()
            await scenario(cli)

        play(tmp_path, started)

    return run_scenario


def test_strangers_are_refused(with_cli):
    @with_cli
    async def _(cli):
        with pytest.raises(InvalidStatus, match="401"):
            await cli.connect("wrong")
        with pytest.raises(InvalidStatus, match="403"):
            await cli.connect(cli.run.token, origin="http://localhost")


def test_unknown_method_gets_an_error(with_cli):
    @with_cli
    async def _(cli):
        await cli.send(id="d", method="server/discover")
        assert (await cli.receive())["error"]["code"] == -32601


def test_only_edits_in_the_project_are_made_to_ask(with_cli):
    @with_cli
    async def _(cli):
        assert (await cli.hook("PreToolUse"))["permissionDecision"] == "ask"
        assert await cli.hook("PreToolUse", file_path=str(cli.run.scratch / "plan.md")) is None


@pytest.mark.parametrize("amended", [None, "mine\n", ""])
def test_accepted_text_goes_back_and_is_journalled(with_cli, amended):
    @with_cli
    async def _(cli):
        question = await cli.open_diff()
        await question.accept(amended)
        text = "new\n" if amended is None else amended
        assert await cli.answer() == ["FILE_SAVED", text]
        Path(cli.path).write_text(text)
        reply = await cli.hook("PostToolUse")
        assert cli.run.journalled() == [text.encode()]
        assert (reply and reply["additionalContext"]) == (None if amended is None else NOTE)


def test_plain_rejection(with_cli):
    @with_cli
    async def _(cli):
        await (await cli.open_diff()).reject()
        assert await cli.answer() == ["DIFF_REJECTED"]


def test_comments_go_through_the_hook_even_if_it_comes_late(with_cli):
    @with_cli
    async def _(cli):
        await (await cli.open_diff()).comment()
        reply = await cli.hook("PermissionRequest")
        assert reply["decision"] == {"behavior": "deny", "message": COMMENTS}


def test_closing_a_tab_withdraws_only_that_review(with_cli):
    @with_cli
    async def _(cli):
        first = await cli.open_diff("first")
        second = asyncio.create_task(cli.open_diff("second"))  # it is shown in its turn
        for _ in range(2):
            await cli.call("close_tab", tab_name="first")
        assert await cli.answer() == ["DIFF_REJECTED"]
        second = await second
        assert first.is_closed and not second.is_closed
        await cli.socket.close()
        await until(lambda: second.is_closed)


def test_edit_that_cannot_be_shown_is_left_to_the_terminal(with_cli):
    @with_cli
    async def _(cli):
        Path(cli.path).mkdir()
        await cli.call("openDiff", new_file_path=cli.path, new_file_contents="", tab_name="tab")
        await until(lambda: cli.run.notices)
        await cli.send(id="ping", method="ping")
        assert (await cli.receive())["id"] == "ping"
        assert "a.txt" in cli.run.notices.pop()


@pytest.mark.parametrize(("is_allowed", "behavior"), [(True, "allow"), (False, "deny")])
def test_command(with_cli, is_allowed, behavior):
    @with_cli
    async def _(cli):
        reply = asyncio.create_task(cli.hook("PermissionRequest", "Bash", command="make"))
        question = await cli.run.questions.get()
        assert question.command == "make"
        await question.allow(is_allowed)
        assert (await reply)["decision"]["behavior"] == behavior


@pytest.mark.parametrize("event", ["PostToolUse", "PostToolUseFailure", "Stop"])
def test_later_event_closes_an_approval(with_cli, event):
    @with_cli
    async def _(cli):
        reply = asyncio.create_task(cli.hook("PermissionRequest", "Bash", command="make"))
        question = await cli.run.questions.get()
        await cli.hook(event, "Bash", command="make")
        assert await reply is None
        await until(lambda: question.is_closed)


def test_selection_and_diagnostics(with_cli):
    @with_cli
    async def _(cli):
        cli.path = str(cli.run.folder / "a b.txt")
        span = Position(0, 0), Position(0, 3)
        problem = Diagnostic(cli.path, *span, "Error", "unknown name", "lint")
        await cli.run.set_context(Context([cli.path], cli.path, Selection(*span, "one"), [problem]))
        await cli.send(method="ide_connected")
        pushed = (await cli.receive())["params"]
        assert pushed == {"filePath": cli.path, "text": "one", "selection": RANGE}

        uri = f"file://{cli.path}"
        found = {"message": "unknown name", "severity": "Error", "source": "lint", "range": RANGE}
        for wanted, expected in (uri, [found]), (None, [found]), (f"{uri}x", []):
            [text] = await cli.answer(await cli.call("getDiagnostics", uri=wanted))
            assert json.loads(text) == [{"uri": wanted or uri, "diagnostics": expected}]


def test_mention_is_typed_if_there_is_no_connection(with_cli):
    @with_cli
    async def _(cli):
        mention = Mention(cli.path, "a.txt", (2, 3))
        await cli.provider.mention(mention)
        assert (await cli.receive())["params"] == {
            "filePath": cli.path,
            "lineStart": 1,
            "lineEnd": 2,
        }
        await Claude(cli.run).mention(mention)
        assert cli.run.typed == ["@a.txt#L2-3 "]
