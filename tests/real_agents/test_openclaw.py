"""The real gateway, a scripted model and an editor with the plugin, all in one box.

The gateway is slow to start, so one test goes through several stages.
"""

import json
import re
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from agent import sent
from agents import scripted
from agents.box import Box
from agents.programs import ROOT, executable
from agents.wires import Call
from editors import RUNTIME, User

from neovain.editor.connection import EditorError

EDITOR = f'"$NEOVAIN_NVIM" --clean -n --headless --listen /tmp/nvim --cmd "set rtp^={RUNTIME}"'
QUIET = "SKIP_CHANNELS DISABLE_BONJOUR NO_RESPAWN NO_AUTO_UPDATE"
ENV = {f"OPENCLAW_{name}": "1" for name in QUIET.split()} | {"OPENCLAW_EXEC_SHELL_SNAPSHOT": "0"}
MODEL = {"id": "m", "name": "m", "input": ["text"], "contextWindow": 200_000, "maxTokens": 4000}
PROVIDER = {"baseUrl": f"{scripted.URL}/v1", "apiKey": scripted.KEY, "api": "openai-completions"}
CONFIG = {
    "gateway": {
        "mode": "local",
        "bind": "loopback",
        "auth": {"mode": "token", "token": "a-made-up-gateway-token"},
    },
    "models": {
        "mode": "replace",
        "providers": {"mock": PROVIDER | {"models": [MODEL]}},
        "catalogRefresh": {"enabled": False},
    },
    "agents": {"defaults": {"model": {"primary": "mock/m"}, "heartbeat": {"every": "0m"}}},
    "update": {"checkOnStart": False},
    "discovery": {"mdns": {"mode": "off"}},
}


class Desk:
    """Every program is started by the editor, so that it runs inside the box."""

    def __init__(self, box, user):
        self.box, self.user = box, user

    def until(self, condition):
        deadline = time.monotonic() + 180
        while not (result := condition()):
            assert time.monotonic() < deadline, f"{self.status()}\n{self.chat()}"
            time.sleep(0.2)
        return result

    def run(self, *command):
        start = "DONE = nil; vim.system(..., {}, function(done) DONE = done end)"
        self.user.lua(start, command)
        done = self.until(lambda: self.user.lua("return DONE"))
        return done["stdout"] + done["stderr"]

    def start_gateway(self):
        (log := self.box.tmp / "gateway.log").write_text("")
        command = "exec openclaw gateway run >>/tmp/gateway.log 2>&1"
        self.user.lua("GATEWAY = vim.fn.jobstart({ 'sh', '-c', ... })", command)
        self.until(lambda: "[gateway] ready" in log.read_text())

    def stop_gateway(self):
        self.user.lua("vim.fn.jobstop(GATEWAY)")
        self.until(lambda: self.user.lua("return vim.fn.jobwait({ GATEWAY }, 0)[1] ~= -1"))

    def status(self):
        self.user.lua("SAID = nil; vim.notify = function(text) SAID = text end")
        self.user.ex("Neovain openclaw status")
        return self.until(lambda: self.user.lua("return SAID"))

    def wait_until_connected(self):
        self.until(lambda: "chat: connected\nnode: connected\n" in self.status())

    def reconnect(self, review):
        self.user.lua("require('neovain').setup({ openclaw_review = ... })", review)
        self.user.ex("Neovain openclaw connect")
        self.wait_until_connected()

    def node(self):
        return re.search(r"node id: (\w+)", self.status())[1]

    def approve(self):
        step = self.until(lambda: re.search(r"next: (openclaw nodes approve .*)", self.status()))
        self.run(*step[1].split())
        self.wait_until_connected()

    def invoke(self, command, *options, **params):
        options += "--node", self.node(), "--command", command, "--params", json.dumps(params)
        return self.run("openclaw", "nodes", "invoke", *options, "--json")

    def chat(self):
        return "\n".join(self.user.eval("getbufline('neovain://chat', 1, '$')"))

    def turn(self, question, *script):
        """Give all that the model was last sent."""
        self.box.play_next(script)
        self.user.type(f"<Esc>:Neovain openclaw chat<CR>{question}<CR>")
        self.until(lambda: script[-1] in self.chat())
        return sent(self.box.requests())[-1]

    def file(self):
        return self.user.eval("getbufline('app.py', 1, '$')")


def as_json5(config):
    """As OpenClaw's own docs write it."""
    text = re.sub(r'"(\w+)":', r"\1:", json.dumps(config, indent=2))
    return "// mine\n" + text.replace('"', "'")


def tool(name, **arguments):
    return Call("tool_call", {"id": name, "args": arguments})


def test_openclaw():
    # A socket's path must be short, and a test's folder is not.
    with tempfile.TemporaryDirectory(dir="/tmp") as root, ThreadPoolExecutor() as pool:
        box = Box(Path(root))
        box.write_home(".openclaw/openclaw.json", as_json5(CONFIG))
        (box.home / "bin/openclaw").symlink_to(executable("openclaw"))
        # Install scripts were skipped. It runs its own at first use, and so only in the box.
        first = box.run(["openclaw", "--version"], ENV, writable=ROOT / "openclaw")
        assert first.code == 0, first.stderr
        (box.project / "app.py").write_text("def load():\n    return 1\n")
        pool.submit(box.run, ["sh", "-c", f"{EDITOR} app.py"], ENV, (), 900)
        user = User(None, str(box.tmp / "nvim"))
        try:
            desk = Desk(box, user)
            for stage in STAGES:
                print(stage.__name__, flush=True)
                stage(desk)
        finally:
            with suppress(OSError):
                print((box.tmp / "gateway.log").read_text()[-4000:])
            with suppress(EditorError):
                user.type("<C-\\><C-n>:qall!<CR>")
            user.close()


def pairs(desk):
    """By the steps in docs/openclaw.md."""
    assert "left for you to do" in desk.run("neovain", "install", "openclaw")
    assert ".openclaw: ok" in desk.run("neovain", "doctor")
    desk.start_gateway()
    desk.user.ex("Neovain openclaw connect")
    desk.approve()


def refuses(desk):
    assert "tier_denied" in desk.invoke("nvim.buffer.write", path="app.py", content="x")
    assert "path_denied" in desk.invoke("nvim.buffer.read", path="../etc/passwd")
    assert desk.file() == ["def load():", "    return 1"]


def edits_from_the_chat(desk):
    desk.user.ex("Neovain tier privileged")
    told = desk.turn("Rename it", tool("nvim_edit", steps=[":Rename load fetch"]), "It is renamed.")
    assert desk.file() == ["def fetch():", "    return 1"], told[-2000:]
    first = sent(desk.box.requests())[0]
    assert "def load():" in first  # the attachment
    assert f"Neovim, node {desk.node()[:32]}" in first


def applies_a_key_once(desk):
    insert = {"path": "app.py", "start": 0, "end": 0, "lines": ["# new"]}
    for _ in range(2):
        reply = desk.invoke("nvim.buffer.replace_lines", "--idempotency-key", "k", **insert)
        assert "changedtick" in reply
    assert desk.file() == ["# new", "def fetch():", "    return 1"]


def drops_what_is_cancelled(desk):
    """Stopping the reply cancels its invoke, long before that would time out."""
    before, user = desk.file(), desk.user
    desk.reconnect(review=True)
    desk.box.play_next([tool("nvim_buffer_write", path="app.py", content="late")])
    user.type("<Esc>:Neovain openclaw chat<CR>Overwrite it<CR>")
    desk.until(lambda: user.lines() == ["late"])
    start = time.monotonic()
    user.lua("require('neovain.helper').send('openclaw.cancel')")
    desk.until(lambda: user.lines() != ["late"] and "cancelled:" in desk.chat())
    assert time.monotonic() - start < 20
    late = desk.invoke("nvim.buffer.write", "--invoke-timeout", "500", path="app.py", content="x")
    assert "TIMEOUT" in late
    desk.until(lambda: user.eval("tabpagenr('$')") == 1)
    assert desk.file() == before
    desk.reconnect(review=False)


def serves_two_editors(desk):
    command = f"exec {EDITOR.replace('/tmp/nvim', '/tmp/second')} app.py"
    desk.user.lua("SECOND = vim.fn.jobstart({ 'sh', '-c', ... })", command)
    with closing(User(None, str(desk.box.tmp / "second"))) as user:
        second = Desk(desk.box, user)
        second.until(lambda: user.eval("v:vim_did_enter"))
        user.ex("Neovain tier privileged")
        user.ex("Neovain openclaw connect")
        second.approve()
        desk.invoke("nvim.buffer.write", path="app.py", content="first")
        name = re.sub(r"^(?=\d)", "node_", second.node())[:32] + "_nvim_buffer_write"
        told = desk.turn("Write there", tool(name, path="app.py", content="second"), "Written.")
        assert (desk.file(), second.file()) == (["first"], ["second"]), told[-2000:]
    desk.user.lua("vim.fn.jobstop(SECOND)")


def writes_a_megabyte(desk):
    """As an operator: the gateway refuses so long a tool call from a model."""
    lines = [f"# {number:0>97}" for number in range(10_500)]
    (desk.box.tmp / "params").write_text(json.dumps({"path": "app.py", "lines": lines}))
    shutil.copy(Path(__file__).with_name("openclaw_operator.py"), desk.box.tmp / "invoke.py")
    call = desk.node(), "nvim.buffer.write", "/tmp/params"
    assert '"line_count": 10500' in desk.run(sys.executable, "/tmp/invoke.py", *call)
    assert desk.file() == lines


def survives(desk):
    """A restart, with a new token and a certificate that the gateway makes for itself."""
    desk.stop_gateway()
    desk.until(lambda: "node: connected" not in desk.status())
    config = desk.box.home / ".openclaw/openclaw.json"
    text = config.read_text().replace("a-made-up-gateway-token", "another-made-up-token")
    config.write_text(text.replace("bind:", "tls: { enabled: true }, bind:"))
    desk.start_gateway()
    desk.wait_until_connected()
    assert "gateway: wss://" in desk.status()
    assert "changedtick" in desk.invoke("nvim.buffer.write", path="app.py", content="again\n")
    assert desk.file() == ["again"]


def switches_sessions(desk):
    desk.user.ex("Neovain openclaw session agent:main:other")
    desk.until(lambda: desk.chat() == "> ")
    desk.turn("Hello", "Hello from the other.")
    desk.user.lua("vim.ui.select = function(keys, _, choose) choose(keys[2]) end")
    desk.user.ex("Neovain openclaw session")
    desk.until(lambda: "you:\n  Rename it\n\nagent:\n  It is renamed." in desk.chat())
    assert "the other" not in desk.chat()


def has_the_skill(desk):
    assert "Read and edit the buffers of the user" in sent(desk.box.requests())[0]


STAGES = (
    pairs,
    refuses,
    edits_from_the_chat,
    applies_a_key_once,
    drops_what_is_cancelled,
    serves_two_editors,
    writes_a_megabyte,
    survives,
    switches_sessions,
    has_the_skill,
)
