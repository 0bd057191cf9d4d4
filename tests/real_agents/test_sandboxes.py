"""neovain under the hosts' own sandboxes."""

import json
import re

import pytest
from agent import RENAMED, SOURCE, Agent

_CLAUDE_SANDBOX = {
    "enabled": True,
    "autoAllowBashIfSandboxed": True,
    "enableWeakerNestedSandbox": True,  # its mode for containers: a box allows no second /proc
}


@pytest.fixture(params=["codex", "claude-code"])
def sandboxed(request, tmp_path):
    agent = Agent(request.param, tmp_path)
    if request.param == "claude-code":  # Codex's is always on
        agent.box.write_home(".claude/settings.json", json.dumps({"sandbox": _CLAUDE_SANDBOX}))
    agent.install()
    return agent


def test_command_edits_and_undoes_in_the_sandbox(sandboxed):
    commands = [
        "touch /home/agent/outside",
        "neovain app.py <<'E'\n:Rename load fetch\nE",
        "cp app.py edited.py",
        "neovain undo",
    ]
    sent = sandboxed.play(*map(sandboxed.driver.shell, commands), "Done.")
    assert "Read-only file system" in sent[1]
    assert (sandboxed.box.project / "edited.py").read_text() == RENAMED
    assert sandboxed.file.read_text() == SOURCE


def test_what_is_done_in_the_sandbox_is_seen_outside(sandboxed):
    breaking = sandboxed.driver.shell("neovain --force app.py ':s/():/(:/'")
    sent = sandboxed.play(breaking, "Done.", "Noted.")
    assert "no longer parse after neovain edits" in sent[2]
    id = re.findall(r"\(undo id (\w+)", sent[1])[-1]
    sandboxed.play(sandboxed.driver.mcp("undo", {"id": id}), "Undone.")
    assert sandboxed.file.read_text() == SOURCE


def test_server_honours_read_only_mode_of_codex(tmp_path):
    agent = Agent("codex", tmp_path)
    agent.install()
    sent = agent.play(
        agent.edit(), agent.edit(dry_run=True), "Done.", options="--sandbox read-only"
    )
    assert "cannot be written while the host is in read-only mode" in sent[1]
    assert "+def fetch():" in sent[2]
    assert agent.file.read_text() == SOURCE
