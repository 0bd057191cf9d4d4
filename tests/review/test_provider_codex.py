"""The proxy, between a stand-in for Codex's interface and one for its server."""

import asyncio
import json
import sys

import pytest
from fake_plugin import COMMENTS, NOTE, Question, WatchedRun, play, until
from homes import home as home
from websockets.asyncio.client import unix_connect

import neovain
from neovain.review.provider import Context, Position, Selection
from neovain.review.providers.codex import Codex
from neovain.review.providers.codex.proxy import operation

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs Unix sockets"),
    pytest.mark.usefixtures("home"),
]

TURN = {"threadId": "thread", "turnId": "turn"}
HUNK = "@@ -1 +1 @@\n-one\n+1\n"
_SERVER = f"""#!{sys.executable} -IS
# Joins its standard streams to the test's socket.
import os, select, socket
test = socket.socket(socket.AF_UNIX)
test.connect(os.environ["TEST_SOCKET"])
other = {{0: test.fileno(), test.fileno(): 1}}
while data := os.read(ready := select.select(other, [], [])[0][0], 1 << 16):
    os.write(other[ready], data)
"""


class Ends:
    """Both ends of the proxy."""

    async def start(self, run: WatchedRun) -> None:
        self.run, path, connections = run, run.scratch / "test", asyncio.Queue()
        run.environment = {"TEST_SOCKET": str(path)}
        listener = await asyncio.start_unix_server(lambda *s: connections.put_nowait(s), path)
        command, _ = await Codex(run).start()
        self.interface = await unix_connect(command[2].removeprefix("unix://"))
        self._reader, self._writer = await connections.get()
        listener.close()

    async def stop(self) -> None:
        await self.interface.close()
        await self._reader.read()
        self._writer.close()

    async def up(self, **message) -> dict:
        await self.interface.send(json.dumps(message))
        return await self.at_server()

    async def at_server(self) -> dict:
        return json.loads(await self._reader.readline())

    def from_server(self, **message) -> None:
        self._writer.write(json.dumps(message).encode() + b"\n")

    async def down(self, **message) -> None:
        self.from_server(**message)
        assert json.loads(await self.interface.recv()) == message

    async def item(self, event: str, **fields) -> None:
        item = {"type": "fileChange", "id": "item", **fields}
        await self.down(method=f"item/{event}", params=TURN | {"item": item})

    async def ask_to_edit(self, diff: str = HUNK) -> None:
        change = {"path": "a.txt", "kind": {"type": "update"}, "diff": diff}
        await self.item("started", changes=[change])
        await self.down(
            id=0, method="item/fileChange/requestApproval", params=TURN | {"itemId": "item"}
        )

    async def edit(self) -> Question:
        await self.ask_to_edit()
        return await self.run.questions.get()


@pytest.fixture
def with_ends(tmp_path, monkeypatch):
    """Decorates a scenario, which runs at once."""
    (tmp_path / "a.txt").write_text("one\n")
    server = tmp_path / "server"
    server.write_text(_SERVER)
    server.chmod(0o700)
    monkeypatch.setattr(Codex, "program", str(server))

    def run_scenario(scenario):
        async def started(run):
            ends = Ends()
            await ends.start(run)
            try:
                await scenario(ends)
            finally:
                await ends.stop()

        play(tmp_path, started)

    return run_scenario


def test_other_messages_pass_unchanged(with_ends):
    @with_ends
    async def _(ends):
        errand = {"id": 1, "method": "turn/start", "params": {"outputSchema": {"type": "object"}}}
        for message in {"method": "initialized"}, errand:
            assert await ends.up(**message) == message
        await ends.down(id=1, result={"text": "x" * 100_000})
        await ends.down(id=0, method="item/tool/requestUserInput", params=TURN)


def test_turn_asks_and_carries_the_selection(with_ends):
    @with_ends
    async def _(ends):
        path = str(ends.run.folder / "a.txt")
        await ends.run.set_context(
            Context([path], path, Selection(Position(0, 0), Position(0, 3), "one"))
        )
        given = {"approvalPolicy": "never", "additionalContext": {"theirs": {}}}
        turn = (await ends.up(id=1, method="turn/start", params=given))["params"]
        assert turn["approvalPolicy"] == "untrusted"
        assert list(turn["additionalContext"]) == ["theirs", "neovain"]
        assert "one" in turn["additionalContext"]["neovain"]["value"]


def test_amended_edit_is_journalled_and_the_model_told(with_ends):
    @with_ends
    async def _(ends):
        question = await ends.edit()
        assert await ends.run.proposed_texts() == ["1\n"]
        await question.accept("mine\n")
        assert await ends.at_server() == {"id": 0, "result": {"decision": "accept"}}
        (ends.run.folder / "a.txt").write_text("1\n")
        await ends.item("completed", status="completed")
        assert ends.run.journalled() == [b"mine\n"]
        steer = await ends.at_server()
        assert steer["params"]["input"][0]["text"] == NOTE
        ends.from_server(id=steer["id"], error={"message": "no active turn"})
        assert (await ends.at_server())["method"] == "thread/inject_items"


def test_comments_come_before_the_refusal(with_ends):
    @with_ends
    async def _(ends):
        question = await ends.edit()
        await question.comment()
        steer = await ends.at_server()
        assert steer["params"]["input"] == [{"type": "text", "text": COMMENTS}]
        ends.from_server(id=steer["id"], result={})
        assert await ends.at_server() == {"id": 0, "result": {"decision": "decline"}}
        await ends.item("completed", status="declined")  # the interface saw no reply of ours
        with pytest.raises(neovain.EditFailed, match="nothing to undo"):
            ends.run.journalled()


def test_answer_in_the_interface_withdraws_the_review(with_ends):
    @with_ends
    async def _(ends):
        question = await ends.edit()
        await ends.up(id=0, result={"decision": "accept"})
        await until(lambda: question.is_closed)


def test_edit_that_cannot_be_shown_is_left_to_the_interface(with_ends):
    @with_ends
    async def _(ends):
        await ends.ask_to_edit(HUNK.replace("one", "absent"))
        assert ends.run.questions.empty()
        assert "a.txt" in ends.run.notices.pop()


@pytest.mark.parametrize(("is_allowed", "decision"), [(True, "accept"), (False, "decline")])
def test_command(with_ends, is_allowed, decision):
    @with_ends
    async def _(ends):
        method = "item/commandExecution/requestApproval"
        await ends.down(id=0, method=method, params=TURN | {"command": "make"})
        await (await ends.run.questions.get()).allow(is_allowed)
        assert await ends.at_server() == {"id": 0, "result": {"decision": decision}}

        await ends.down(id=1, method=method, params=TURN | {"command": "make"})
        question = await ends.run.questions.get()
        await ends.down(method="serverRequest/resolved", params={"requestId": 1})
        await until(lambda: question.is_closed)


@pytest.mark.parametrize(
    ("kind", "diff", "files"),
    [
        ({"type": "add"}, "+ @@\n", {"a": "+ @@\n"}),
        ({"type": "delete"}, "one\n", {}),
        ({"type": "update", "move_path": None}, HUNK, {"a": "1\n"}),
        ({"type": "update", "move_path": "b"}, f"{HUNK}\n\nMoved to: b", {"b": "1\n"}),
        ({"type": "update", "move_path": "b"}, "\n\nMoved to: b", {"b": "one\n"}),
    ],
)
def test_each_kind_of_change(tmp_path, monkeypatch, kind, diff, files):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text("one\n")
    neovain.apply([operation({"path": "a", "kind": kind, "diff": diff})])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
