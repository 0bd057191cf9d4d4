"""The OpenCode provider, against a stand-in for OpenCode's server."""

import asyncio
import base64
import json
import socket
import sys

import pytest
from fake_plugin import COMMENTS, NOTE, WatchedRun, play, until
from homes import home as home

from neovain.messages.errors import UsageError
from neovain.review.provider import Context, Mention
from neovain.review.providers.opencode import OpenCode

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs Unix sockets"),
    pytest.mark.usefixtures("home"),
]

EDIT = {"filePath": "a.txt", "oldString": "one", "newString": "1"}
PATCH = "*** Begin Patch\n*** Add File: b.txt\n+b\n*** Add File: c.txt\n+c\n*** End Patch"


class Server:
    def __init__(self, run: WatchedRun) -> None:
        self.run, self.provider = run, OpenCode(run)
        self.waiting, self.parts, self.streams, self.posts = [], [], [], asyncio.Queue()
        (run.folder / "a.txt").write_text("        one\n")

    async def start(self) -> "Server":
        command, self.environment = await self.provider.start()
        port = int(command[command.index("--port") + 1])
        server = await asyncio.start_server(
            lambda *streams: self.run.spawn(self._serve(*streams)), "127.0.0.1", port
        )
        self.run.cleanup.callback(server.close)
        await until(lambda: self.streams)
        return self

    async def _serve(self, reader, writer) -> None:
        try:
            first, *rest = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            (method, path, _), headers = first.split(), dict(each.split(": ") for each in rest)
            login = f"opencode:{self.environment['OPENCODE_SERVER_PASSWORD']}".encode()
            assert headers["Authorization"] == f"Basic {base64.b64encode(login).decode()}"
            writer.write(b"HTTP/1.0 200 OK\r\n\r\n")
            if method == "POST":
                body = await reader.readexactly(int(headers["Content-Length"]))
                self.posts.put_nowait((path, json.loads(body)))
            elif path == "/event":
                self.streams.append(writer)
                await reader.read()
            else:
                pages = {"/permission": self.waiting, "/session/s/message/m": {"parts": self.parts}}
                writer.write(json.dumps(pages.get(path)).encode())
        except (asyncio.IncompleteReadError, ConnectionError):
            pass  # the provider hung up as its run ended
        finally:
            writer.close()

    def send(self, kind: str, properties: dict) -> None:
        event = json.dumps({"type": kind, "properties": properties}, ensure_ascii=False)
        for stream in self.streams:
            stream.write(f"data: {event}\n\n".encode())

    def ask(self, permission: str, given: dict) -> None:
        self.parts = [{"type": "text"}, {"callID": "c", "state": {"input": given}}]
        request = {"id": "p", "sessionID": "s", "permission": permission, "metadata": given}
        self.waiting = [request | {"tool": {"messageID": "m", "callID": "c"}}]
        self.send("permission.asked", self.waiting[0])

    async def reply(self) -> dict:
        path, body = await self.posts.get()
        assert path == "/permission/p/reply"
        return body

    async def ask_as_plugin(self, question: dict) -> str:
        path = self.environment["NEOVAIN_OPENCODE_SOCKET"]
        reader, writer = await asyncio.open_unix_connection(path)
        writer.write(json.dumps(question).encode() + b"\n")
        answer = json.loads(await reader.read())
        writer.close()
        return answer


@pytest.mark.parametrize(
    ("given", "texts"),
    [
        (EDIT, ["        1\n"]),
        ({"filePath": "a.txt", "content": "a\u2028b\n"}, ["a\u2028b\n"]),
        ({"patchText": PATCH}, ["b\n", "c\n"]),
    ],
)
def test_an_edit_is_built_from_the_tools_input(tmp_path, given, texts):
    async def scenario(run):
        server = await Server(run).start()
        server.ask("edit", given)
        proposal = await run.questions.get()
        assert await run.proposed_texts() == texts
        await proposal.accept()
        assert await server.reply() == {"reply": "once"}

    play(tmp_path, scenario)


def test_an_amendment_is_written_and_told_of(tmp_path):
    async def scenario(run):
        server = await Server(run).start()
        server.ask("edit", EDIT)
        await (await run.questions.get()).accept("mine\n")
        assert await server.reply() == {"reply": "once"}
        (run.folder / "a.txt").write_text("        1\n")
        assert await server.ask_as_plugin({"callID": "c"}) == NOTE
        assert (run.folder / "a.txt").read_text() == "mine\n"

    play(tmp_path, scenario)


@pytest.mark.parametrize("comments", [{}, {"message": COMMENTS}])
def test_a_rejection_carries_the_comments(tmp_path, comments):
    async def scenario(run):
        server = await Server(run).start()
        server.ask("edit", EDIT)
        question = await run.questions.get()
        await (question.comment() if comments else question.reject())
        assert await server.reply() == {"reply": "reject", **comments}

    play(tmp_path, scenario)


def test_an_edit_that_does_not_apply_is_rejected_with_the_reason(tmp_path):
    async def scenario(run):
        server = await Server(run).start()
        server.ask("edit", EDIT | {"oldString": "six"})
        reply = await server.reply()
        assert reply["reply"] == "reject" and "not found" in reply["message"]

    play(tmp_path, scenario)


@pytest.mark.parametrize(("answer", "reply"), [(True, "once"), (False, "reject")])
def test_a_command_that_was_waiting_before_we_connected_is_asked_about(tmp_path, answer, reply):
    async def scenario(run):
        server = Server(run)
        server.ask("bash", {"command": "make > log"})
        await server.start()
        question = await run.questions.get()
        await question.allow(answer)
        assert (question.command, await server.reply()) == ("make > log", {"reply": reply})

    play(tmp_path, scenario)


@pytest.mark.parametrize("is_heard", [True, False])
def test_its_own_prompt_closes_ours(tmp_path, is_heard):
    async def scenario(run):
        server = await Server(run).start()
        server.ask("edit", EDIT)
        proposal = await run.questions.get()
        server.waiting = []
        if is_heard:
            server.send("permission.replied", {"requestID": "p", "reply": "once"})
        else:
            server.streams.pop().close()
        await until(lambda: proposal.is_closed)
        assert server.posts.empty()

    play(tmp_path, scenario)


def test_context_and_mentions(tmp_path):
    async def scenario(run):
        server, path = await Server(run).start(), str(run.folder / "a.txt")
        await run.set_context(Context([path], path))
        assert "a.txt" in await server.ask_as_plugin({})
        await server.provider.mention(Mention(path, "a.txt", (1, 2)))
        assert await server.posts.get() == ("/tui/append-prompt", {"text": "@a.txt#1-2 "})

    play(tmp_path, scenario)


def test_the_users_own_launch_settings_are_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENCODE_CONFIG_CONTENT", '{"model": "m", "plugin": ["theirs"]}')

    async def scenario(run):
        config = json.loads((await Server(run).start()).environment["OPENCODE_CONFIG_CONTENT"])
        assert (config["model"], config["plugin"][:-1]) == ("m", ["theirs"])

    play(tmp_path, scenario)


def test_launch_settings_that_are_not_an_object_are_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENCODE_CONFIG_CONTENT", "[]")
    with pytest.raises(UsageError, match="OPENCODE_CONFIG_CONTENT: its top level is not an object"):
        play(tmp_path, lambda run: OpenCode(run).start())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems may refuse in other ways")
def test_the_port_is_held_until_opencode_binds_it(tmp_path):
    async def scenario(run):
        command, _ = await OpenCode(run).start()
        address = "127.0.0.1", int(command[command.index("--port") + 1])
        with socket.socket() as other, pytest.raises(OSError, match="in use"):
            other.bind(address)
        socket.create_server(address).close()

    play(tmp_path, scenario)
