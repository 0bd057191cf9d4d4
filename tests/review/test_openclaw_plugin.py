"""`:Neovain openclaw` in a real editor, with its helper and a stand-in for the gateway."""

import time
from base64 import b64decode
from contextlib import contextmanager

import pytest
from conftest import COMMAND
from editors import editor, has_plugin, until
from gateway import MAIN
from gateway import config as config
from gateway import gateway as gateway
from homes import home as home

pytestmark = pytest.mark.skipif(not has_plugin(), reason="needs Neovim 0.10")

UNREADABLE = """
local read = vim.api.nvim_buf_get_lines
vim.api.nvim_buf_get_lines = function(buffer, ...)
  assert(buffer ~= 1, "unreadable")
  return read(buffer, ...)
end
"""


@pytest.fixture
def connected(gateway, file):
    @contextmanager
    def connected(**options):
        options |= {"gateway": gateway.url, "token": gateway.token}
        options = {f"openclaw_{name}": value for name, value in options.items()}
        options |= {"command": [COMMAND], "openclaw": True, "tier": "privileged"}
        others = len(gateway.sockets)
        with editor(file.parent) as user:
            user.open(file)
            user.lua("vim.notify = function(text) SAID = text end")
            user.lua("require('neovain').setup(...)", options)
            until(lambda: len(gateway.sockets) == others + 2)
            yield user
            assert user.lua("return require('neovain.helper').log") == ""

    return connected


def sees(user, text):
    until(lambda: text in "\n".join(user.lines()))


def send(user, gateway, keys):
    before = len(gateway.asked("chat.send"))
    user.type(f"{keys}<CR>")
    return until(lambda: gateway.asked("chat.send")[before:])[0]


def attached(message):
    return [(each["fileName"], b64decode(each["content"])) for each in message["attachments"]]


def test_a_conversation(connected, gateway):
    gateway.histories = {
        MAIN: [{"role": "user", "content": "earlier"}],
        "agent:main:other": [{"role": "assistant", "content": [{"type": "text", "text": "there"}]}],
    }
    with connected(side="left", width=0.25) as user:
        message = send(user, gateway, " ochello")
        assert user.eval("[winnr(), winwidth(0)]") == [1, 20]
        assert (message["message"], attached(message)) == ("hello", [("f.txt", b"a\nb")])
        assert gateway.invoke("nvim.buffer.current")["result"]["path"] == "f.txt"

        run = message["idempotencyKey"]
        user.type("half")
        gateway.chat(run, "status")
        gateway.chat("foreign", "delta", "not ours", session="agent:main:other")
        gateway.chat(run, "delta", "> One")
        sees(user, "One")
        gateway.chat(run, "final", "> One\nTwo")
        sees(user, "Two")
        transcript = "you:\n  earlier\n\nyou:\n  hello\n\nagent:\n  > One\n  Two\n\n> half"
        assert "\n".join(user.lines()) == transcript
        assert user.eval("synIDattr(synID(1, 1, 0), 'name')") == "Title"

        message = send(user, gateway, " more")
        assert message["message"] == "half more"
        user.type("<C-c>")
        [abort] = until(lambda: gateway.asked("chat.abort"))
        assert abort["runId"] == message["idempotencyKey"]
        gateway.chat(abort["runId"], "aborted")
        sees(user, "cancelled")

        user.lua("vim.ui.select = function(keys, _, choose) choose(keys[2]) end")
        user.ex("Neovain openclaw session")
        until(lambda: user.lines() == ["agent:", "  there", "", "> "])
        user.lua("require('neovain').setup({ openclaw_attach = 'selection' })")
        message = send(user, gateway, "<Esc><C-w>pjV ocwhy")
        assert message["sessionKey"] == "agent:main:other"
        assert attached(message) == [("lines 2-2 of f.txt", b"b")]


def test_a_message_that_is_not_sent_comes_back_to_the_prompt(connected, gateway):
    def comes_back(why):
        until(lambda: user.lines()[-2:] == ["> one", "two"] and why in "".join(user.lines()))

    with connected() as user:
        gateway.refused = {"chat.send"}
        send(user, gateway, " ocone<C-j>two")
        comes_back("not sent:  no")

        gateway.refused, gateway.ignored = set(), {"chat.send"}
        for end in gateway.hang_up, lambda: user.ex("Neovain openclaw connect"):
            send(user, gateway, "")
            end()
            comes_back("the gateway has gone")
        send(user, gateway, "")
        [helper] = [channel["id"] for channel in user.api("list_chans") if "argv" in channel]
        user.eval(f"jobstop({helper})")
        comes_back("the helper has ended")

        user.lua("require('neovain').setup({ workspace_root = '/' })")
        user.type("<CR>")
        comes_back("not connected")
        user.ex("bdelete")
        user.ex("Neovain openclaw chat")
        comes_back("")


def test_a_message_comes_back_if_its_attachment_cannot_be_read(connected, gateway):
    with connected() as user:
        user.type(" oc")
        sees(user, ">")
        user.lua(UNREADABLE)
        user.type("mine<CR>")
        sees(user, "not sent")
        assert (user.lines()[-1], gateway.asked("chat.send")) == ("> mine", [])


def test_typing_is_never_drawn_over(connected, gateway):
    gateway.histories = {MAIN: [{"role": "user", "content": "earlier"}]}
    with connected() as user:
        user.type(" oc")
        sees(user, "earlier")
        user.type("<Esc>ccno prompt")
        gateway.chat("other", "delta", "News")
        sees(user, "News")
        assert send(user, gateway, " here")["message"] == "no prompt here"
        user.type("<Esc>gg")
        until(lambda: not user.eval("&modifiable"))
        assert send(user, gateway, "giagain")["message"] == "again"


def test_health_shows_the_state_and_the_next_step(connected, gateway):
    gateway.pending = {"node": "n1"}
    with connected() as user:
        user.ex("checkhealth neovain")
        report = "\n".join(user.lines())
        assert "OK chat: connected" in report and "WARNING node: waiting" in report
        assert "- openclaw nodes approve n1" in report and gateway.token not in report
        user.ex("Neovain openclaw disconnect")
        user.ex("checkhealth neovain")
        sees(user, "not connected; see")


def test_two_editors_are_two_nodes_and_one_can_pause(connected, gateway):
    with connected() as first, connected(keys=False) as second:
        for node in 0, 1:
            gateway.invoke("nvim.buffer.write", node=node, path="f.txt", content=f"{node}")
        assert (first.lines(), second.lines()) == (["0"], ["1"])
        assert second.eval("maparg(' oc')") == ""
        first.type(" op")
        until(lambda: len(gateway.sockets) == 2)
        first.type(" ot os")
        said = until(lambda: "node:" in (text := first.lua("return SAID")) and text)
        assert "node: not connected" in said and "tier: safe" in said


def test_an_edit_of_an_empty_unnamed_buffer_is_reviewed(connected, gateway):
    with connected(review=True) as user:
        user.ex("enew")
        buffer = user.eval("bufnr()")
        id = gateway.begin("nvim.buffer.write", buffer_id=buffer, lines=["new"])
        until(lambda: user.lines() == ["new"])
        assert user.lines(buffer) == [""]
        user.type("A!<Esc>a")
        assert gateway.result(id)["ok"]
        assert user.lines(buffer) == ["new!"]


def test_the_first_review_waits_for_a_pause_in_typing(connected, gateway):
    with connected(review=True) as user:
        user.ex("new")
        user.type("i")
        gateway.begin("nvim.buffer.replace_lines", path="f.txt", start=1, end=2, lines=["new"])
        for _ in range(20):
            user.type("x")
            time.sleep(0.05)
        assert user.lines() == ["x" * 20]
        until(lambda: user.lines() == ["a", "new"])


def test_edits_are_reviewed_listed_and_reverted(connected, gateway, file):
    def propose(keys):
        id = gateway.begin("nvim.buffer.replace_lines", path="f.txt", start=1, end=2, lines=["new"])
        until(lambda: user.lines() == ["a", "new"])
        assert user.lines(1) == ["a", "b"]
        user.type(keys)
        return id

    with connected(review=True) as user:
        assert gateway.result(propose("r"))["error"]["code"] == "declined"
        late = propose("")
        gateway.emit(gateway.devices("node")[0], "node.invoke.cancel", invokeId=late)
        assert gateway.result(late)["code"] == "cancelled"
        until(lambda: user.lines() == ["a", "b"])
        assert "user changed" in gateway.result(propose(":%s/new/mine/<CR>a"))["result"]["note"]
        assert user.lines(1) == ["a", "mine"]

        user.ex("Neovain changes")
        sees(user, "f.txt  +1 -1")
        user.lua("vim.fn.confirm = function() return 1 end")
        user.type("GX")
        sees(user, "OpenClaw: no changes")
        assert (user.lines(1), file.read_text()) == (["a", "b"], "a\nb\n")
