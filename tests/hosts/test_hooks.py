"""The brief, the gate and the nudge, and the commands with which the user drives them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from homes import home as home
from homes import parsed, write

from neovain.hosts import NAMES
from neovain.hosts.hooks.events import BRIEF

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture
def hook(run, tmp_path):
    def hook(event, host="opencode", env=None, **payload):
        sent = json.dumps({"cwd": str(tmp_path), "session_id": "one"} | payload)
        done = run("hook", event, "--host", host, stdin=sent, env=env)
        assert (done.returncode, done.err) == (0, "")
        reply = json.loads(done.out) if done.out else None
        return reply["text"] if reply and host == "opencode" else reply

    return hook


@pytest.fixture
def app(tmp_path):
    return write(tmp_path / "app.py", "def f():\n    return 1\n")


def break_app(run, **options):
    assert run("--force", "app.py", ":%s/f()/f(/", **options).returncode == 0


def specific(event, **fields):
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


@pytest.mark.parametrize("host", [name for name in NAMES if name not in ("opencode", "openclaw")])
def test_each_host_is_answered_in_its_own_shape(run, hook, host):
    assert hook("brief", host) == (
        {"injectSteps": [{"systemMessage": {"systemMessage": BRIEF}}]}
        if host == "antigravity"
        else specific("SessionStart", additionalContext=BRIEF)
    )
    assert hook("gate", host) is hook("nudge", host) is None

    run("tell", "hi")
    text = "A message from the user, sent with `neovain tell`:\nhi"
    assert hook("nudge", host) == {
        "kimi": specific("Stop", permissionDecision="deny", permissionDecisionReason=text),
        "antigravity": {"decision": "continue", "reason": text},
    }.get(host, {"decision": "block", "reason": text})

    run("pause")
    text = hook("gate")
    assert hook("gate", host) == (
        {"decision": "deny", "reason": text}
        if host in ("gemini", "antigravity")
        else specific("PreToolUse", permissionDecision="deny", permissionDecisionReason=text)
    )


def test_a_pause_holds_for_the_project_and_its_subfolders(run, hook, tmp_path):
    run("pause", "first")
    run("pause", "wait", "for me")
    assert hook("gate", cwd=str(tmp_path / "a/b")) == (
        "The user has paused work in this project. Call no more tools; end your turn.\n"
        "Their reason: wait for me"
    )
    assert hook("gate", cwd="/", workspacePaths=[str(tmp_path)])
    assert hook("gate", "claude", cwd="/", env={"CLAUDE_PROJECT_DIR": str(tmp_path)})
    assert hook("gate", cwd=f"{tmp_path}-other") is None
    assert os.listdir(tmp_path) == []
    assert run("resume").out == f"resumed {tmp_path}\n"
    assert (hook("gate"), run("resume").out) == (None, "not paused\n")


def test_a_pause_from_a_subfolder_holds_for_the_repository(run, hook, tmp_path):
    for name in (".git", "src"):
        (tmp_path / name).mkdir()
    run("pause", prefix=["sh", "-c", 'cd src && exec "$@"', "sh"])
    assert "paused" in hook("gate")


@pytest.mark.parametrize("text", ["@bob look", ":wq", "- the tests", '"$(x)" `y` {z}\né \\n'])
def test_the_users_text_stays_text(run, hook, text):
    assert run("tell", text).returncode == 0
    assert hook("nudge").endswith(f"\n{text}")
    assert run("pause", text).returncode == 0
    assert hook("gate").endswith(f": {text}")


@pytest.mark.parametrize("words", [[], [" "], ["x" * 8001]], ids=["none", "blank", "long"])
def test_a_message_that_is_of_no_use_is_refused(run, hook, words):
    assert (run("tell", *words).returncode, hook("nudge")) == (2, None)


def test_messages_wait_out_a_pause_and_come_once_in_order(run, hook):
    for words in (["tell", "first"], ["tell", "second"], ["pause"]):
        run(*words)
    assert hook("nudge") is None
    run("resume")
    assert hook("nudge", "antigravity", terminationReason="USER_CANCELED") is None
    assert hook("nudge", cwd="/") is None
    assert hook("nudge").splitlines()[1::3] == ["first", "second"]
    assert hook("nudge") is None


def test_notes_never_go_where_a_sandbox_could_write(run, hook, app):
    done = run("tell", "forged", env={"XDG_STATE_HOME": str(app)})
    assert done.returncode == 2 and "sandbox" in done.err
    assert hook("nudge") is None


def test_a_folder_that_others_can_write_is_not_believed(run):
    run("tell", "forged")
    Path(os.environ["XDG_STATE_HOME"], "neovain/hosts").chmod(0o777)
    done = run("hook", "nudge", "--host", "claude")
    assert (done.returncode, done.out) == (0, "") and "not private" in done.err


def test_a_broken_file_is_told_of_once(run, hook, app):
    hook("brief")
    break_app(run)
    hook("brief")  # as after compaction
    assert hook("nudge", cwd=f"{app.parent}-other", session_id="other") is None
    assert "app.py: syntax error at line 1" in hook("nudge")
    assert hook("nudge") is None
    assert run("app.py", ":%s/1/2/").returncode == 0  # an attempt that does not mend it
    assert hook("nudge") is None


def test_an_edit_from_a_sandbox_is_seen(run, hook, app):
    break_app(run, env={"XDG_STATE_HOME": str(app)})
    assert "app.py" in hook("nudge")


def test_nothing_is_said_of_a_file_that_was_mended(run, hook, app):
    break_app(run)
    write(app, "x = 1\n")
    assert hook("nudge") is None


def test_nothing_is_said_of_errors_that_the_sessions_edits_did_not_make(run, hook, app):
    break_app(run)
    hook("brief")
    assert run("app.py", ":RenameFile app.py b.py").returncode == 0
    assert run("b.py", ":edit c.py", ":Append\nx = 1\n.").returncode == 0
    write(app.with_name("c.py"), "x = (\n")
    assert hook("nudge") is None


@pytest.mark.parametrize(
    "words", [[], ["gate"], ["gate", "--host"], ["x", "--host", "claude"], ["gate", "--host=x"]]
)
def test_misuse_never_blocks(run, words):
    done = run("hook", *words)
    assert (done.returncode, done.out) == (0, "") and done.err.startswith("Usage")


@pytest.mark.parametrize("stdin", [b"", b"\xff{", b"[1]", b'{"cwd": 3, "workspacePaths": 4}'])
def test_a_pause_holds_whatever_the_host_sends(run, stdin):
    run("pause")
    assert "deny" in run("hook", "gate", "--host=claude", stdin=stdin).out


@pytest.mark.parametrize("event", ["brief", "gate", "nudge"])
def test_a_hook_loads_neither_click_nor_the_engine(run, event):
    done = run("hook", event, "--host", "codex", prefix=[sys.executable, "-X", "importtime"])
    loaded = {row.rpartition("|")[2].strip() for row in done.err.splitlines()}
    assert "neovain.hosts.hooks.events" in loaded
    assert not loaded & {"click", "subprocess", "neovain.engine", "neovain.syntax"}


def test_antigravity_is_not_blocked_by_a_program_that_is_gone(run, home):
    run("install", "antigravity")
    hooks = parsed(home / ".gemini/config/hooks.json")["neovain"]
    line = "/gone" + hooks["PreToolUse"][0]["hooks"][0]["command"]
    done = subprocess.run(["sh", "-c", line], capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


PLAY_OPENCODE = """
import { Neovain } from "./plugin.mjs"
const seen = { system: [], prompts: [] }, sessionID = "one"
const client = { session: { promptAsync: async (prompt) => seen.prompts.push(prompt) } }
const hooks = await Neovain({ client, directory: process.cwd() })
await hooks["chat.message"]({ sessionID, agent: "plan" })
await hooks["experimental.chat.system.transform"]({ sessionID }, seen)
await hooks["tool.execute.before"]({ sessionID }).catch((error) => (seen.denied = error.message))
await hooks.event({ event: { type: "session.idle", properties: { sessionID } } })
console.log(JSON.stringify(seen))
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_opencode_plugin_relays_all_three(run, home, tmp_path):
    def play():
        command = ["node", "--input-type=module", "-e", PLAY_OPENCODE]
        return json.loads(subprocess.check_output(command, cwd=tmp_path))

    run("install", "opencode")
    shutil.copy(home / ".config/opencode/plugins/neovain.js", tmp_path / "plugin.mjs")
    run("tell", "hi")
    seen = play()
    [prompt] = seen.pop("prompts")
    assert prompt["body"]["agent"] == "plan" and prompt["body"]["parts"][0]["text"].endswith("hi")
    assert seen == {"system": [BRIEF]}
    run("pause", "lunch")
    assert play()["denied"].endswith("lunch")
