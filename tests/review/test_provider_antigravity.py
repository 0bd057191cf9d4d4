"""The Antigravity provider, against the payloads that its documentation describes."""

import asyncio
import shutil
import sys

import pytest
from fake_plugin import COMMENTS, NOTE, WatchedRun, call_hook, play
from homes import home as home

from neovain.review.provider import Context
from neovain.review.providers.antigravity import Antigravity

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs Unix sockets"),
    pytest.mark.usefixtures("home"),
]

EDIT = {"Path": "a.txt", "Target": "two", "Replacement": "2"}


class Agy:
    @classmethod
    async def start(cls, run: WatchedRun) -> "Agy":
        (run.folder / "a.txt").write_bytes(b"one\r\ntwo\r\none\r\n")
        self = cls()
        self.environment = dict((await Antigravity(run).start()).environment)
        name = run.placed_json("plugins/*/plugin.json")["name"]
        self.hooks = run.placed_json(f"plugins/{name}/hooks.json")[name]
        return self

    def hook(self, event: str, **payload: object) -> asyncio.Task:
        [entry] = self.hooks[event]
        [handler] = [entry] if event == "PreInvocation" else entry["hooks"]
        return asyncio.create_task(call_hook(handler["command"], payload, self.environment))

    def call(self, args: dict, name: str = "edit_file", event: str = "PreToolUse") -> asyncio.Task:
        return self.hook(event, toolCall={"name": name, "args": args})


def chunk(old: str, new: str, first: int = 1, last: int = 3, **more: object) -> dict:
    lines = {"StartLine": first, "EndLine": last}
    return {"TargetContent": old, "ReplacementContent": new, **lines, **more}


def chunks(*each: dict) -> dict:
    return {"TargetFile": "a.txt", "ReplacementChunks": each}


@pytest.mark.parametrize(
    ("args", "text"),
    [
        (EDIT, "one 2 one"),
        ({"Path": "a.txt", "Content": "new\n"}, "new"),
        ({"Path": "a.txt", "Content": "end\n", "Append": True}, "one two one end"),
        ({"TargetFile": "a.txt", "CodeContent": "new\n"}, "new"),
        ({"TargetFile": "a.txt", **chunk("one", "3", 2)}, "one two 3"),
        ({"TargetFile": "a.txt", **chunk("one", "1", AllowMultiple=True)}, "1 two 1"),
        (chunks(chunk("one", "3", 3), chunk("one\r\ntwo", "1\n1\n2", 1, 2)), "1 1 2 3"),
    ],
)
def test_each_tool_is_previewed_with_the_files_own_endings(tmp_path, args, text):
    async def scenario(run):
        reply = (await Agy.start(run)).call(args)
        proposal = await run.questions.get()
        assert await run.proposed_texts() == [text.replace(" ", "\r\n") + "\r\n"]
        await proposal.accept()
        assert await reply == {"decision": "allow", "permissionOverrides": ["write_file(a.txt)"]}

    play(tmp_path, scenario)


@pytest.mark.parametrize(
    ("args", "decision", "reason"),
    [
        (EDIT | {"Target": "six"}, "deny", "not found"),
        (chunks(chunk("two", "2", 3)), "deny", "not in the given lines"),
        (chunks(chunk("one", "1")), "deny", "matches 2 times"),
        (chunks(chunk("two", "2"), chunk("wo", "")), "deny", "overlap"),
        ({"Path": "a.txt", "Novel": 1}, "force_ask", "cannot show"),
    ],
)
def test_what_cannot_be_previewed_is_not_allowed(tmp_path, args, decision, reason):
    async def scenario(run):
        reply = await (await Agy.start(run)).call(args)
        assert reply["decision"] == decision and reason in reply["reason"]

    play(tmp_path, scenario)


def test_comments_and_amendments_reach_the_model(tmp_path):
    async def scenario(run):
        agy = await Agy.start(run)
        reply = agy.call(EDIT)
        await (await run.questions.get()).comment()
        assert await reply == {"decision": "deny", "reason": COMMENTS}

        reply = agy.call(EDIT)
        await (await run.questions.get()).accept("mine\n")
        await reply
        (run.folder / "a.txt").write_bytes(b"one\r\n2\r\none\r\n")
        assert await agy.call(EDIT, event="PostToolUse") == {}
        steps = (await agy.hook("PreInvocation", invocationNum=1))["injectSteps"]
        assert steps == [{"systemMessage": {"systemMessage": NOTE}}]
        assert (run.folder / "a.txt").read_bytes() == b"mine\r\n"

    play(tmp_path, scenario)


@pytest.mark.parametrize(("answer", "decision"), [(True, "allow"), (False, "deny")])
def test_a_command_needs_approval(tmp_path, answer, decision):
    async def scenario(run):
        reply = (await Agy.start(run)).call({"CommandLine": "make"}, "run_command")
        question = await run.questions.get()
        await question.allow(answer)
        assert (question.command, (await reply)["decision"]) == ("make", decision)

    play(tmp_path, scenario)


def test_context_is_given_once_a_turn(tmp_path):
    async def scenario(run):
        agy, path = await Agy.start(run), str(run.folder / "a.txt")
        await run.set_context(Context([path], path))
        assert "a.txt" in str(await agy.hook("PreInvocation", invocationNum=0))
        assert await agy.hook("PreInvocation", invocationNum=1) == {}

    play(tmp_path, scenario)


def test_without_the_helper_our_agent_is_denied_and_others_are_left_alone(tmp_path):
    async def scenario(run):
        agy = await Agy.start(run)
        shutil.rmtree(run.scratch)
        assert (await agy.call(EDIT))["decision"] == "deny"
        agy.environment = {}
        assert await agy.call(EDIT) is None

    play(tmp_path, scenario)
