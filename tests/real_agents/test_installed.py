"""What each real program does after `neovain install`."""

import pytest
from agent import RENAMED, SOURCE, Agent
from agents.box import PROJECT
from drivers import DRIVERS

from neovain.hosts.hooks.events import BRIEF
from neovain.hosts.host import packaged

GUIDE = packaged("guide.md").strip()
HOOKED = [host for host in DRIVERS if host != "deepseek"]  # its release lacks the bridge for hooks

with_hooks = pytest.mark.parametrize("host", HOOKED)


@pytest.fixture
def agent(host, tmp_path):
    return Agent(host, tmp_path)


@pytest.mark.parametrize("host", DRIVERS)
def test_model_is_briefed_and_edits_until_uninstalled(agent, host):
    agent.install()
    first, last = agent.play(agent.edit(), "Done.")
    assert GUIDE in first
    assert (BRIEF in first) == (host in HOOKED)
    assert agent.file.read_text() == RENAMED
    assert "renamed load -> fetch" in last

    agent.install("--uninstall")
    [only] = agent.play("Done.")
    assert "neovain" not in only


# Gemini sets no id, and DeepSeek's sandbox keeps no journal from one command to the next.
@pytest.mark.parametrize("host", [host for host in DRIVERS if host not in ("gemini", "deepseek")])
def test_an_agent_undoes_its_own_edit_and_not_a_later_one(agent, host):
    later = "env -i HOME=$HOME PATH=$PATH NEOVAIN_NVIM=$NEOVAIN_NVIM neovain user.txt ia'<Esc>'"
    commands = ["neovain app.py ':Rename load fetch'", later, "neovain undo"]
    options = "--allowedTools Bash" if host == "claude-code" else ""
    sent = agent.play(*map(agent.driver.shell, commands), "Done.", options=options)
    assert "renamed load -> fetch" in sent[1]
    assert (agent.file.read_text(), (agent.box.project / "user.txt").exists()) == (SOURCE, True)


@with_hooks
def test_pause_stops_every_way_to_edit(agent):
    agent.install()
    agent.neovain("pause", "lunch is ready")
    driver = agent.driver
    calls = agent.edit(), driver.shell("touch new.txt"), driver.write(f"{PROJECT}/new.txt", "a\n")
    sent = agent.play(*calls, "Waiting.")
    assert [text.count("lunch is ready") for text in sent] == [0, 1, 2, 3]
    assert agent.file.read_text() == SOURCE
    assert not (agent.box.project / "new.txt").exists()

    agent.neovain("resume")
    agent.play(agent.edit(), "Done.")
    assert agent.file.read_text() == RENAMED


@with_hooks
def test_nudge_comes_once(agent):
    agent.install()
    agent.neovain("tell", "add a docstring")
    script = agent.edit(":s/():/(:/", force=True), "Done.", "Noted.", "Never asked for."
    if agent.driver.terminal:
        assert len(agent.play("Done.", "Never asked for.")) == 1  # and the message must keep
        sent = agent.play_in_terminal(*script, until="Noted.")
    else:
        sent = agent.play(*script)
    for words in "add a docstring", "no longer parse after neovain edits":
        assert [words in text for text in sent] == [False, False, True]


@with_hooks
def test_project_install_works_alone(agent, host):
    agent.install("--project")
    if host == "kimi":  # only its TUI asks for trust, and a project holds no hooks
        first, _ = agent.play_in_terminal(agent.edit(), "Renamed.", until="Renamed.")
    else:
        first, _ = agent.play(agent.edit(), "Done.")
    assert GUIDE in first
    assert (BRIEF in first) == (host != "kimi")
    assert agent.file.read_text() == RENAMED


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md"])
@pytest.mark.parametrize("host", DRIVERS)
def test_no_install_hides_the_users_instructions(agent, host, name):
    (agent.box.project / name).write_text("Project rule.\n")
    rules = {"Project rule."}
    for file in ".claude/CLAUDE.md", ".agents/AGENTS.md", ".qwen/AGENTS.md":
        agent.box.write_home(file, f"Rule in {file}.\n")
        rules.add(f"Rule in {file}.")
    [before] = agent.play("Done.")
    agent.install()
    for each in "claude", "codex", "opencode", "qwen", "gemini", "kimi", "deepseek", "antigravity":
        agent.neovain("install", each, "--project")  # one host reads what another is given
    [after] = agent.play("Done.")
    assert GUIDE in after
    assert {rule for rule in rules if rule in before} <= {rule for rule in rules if rule in after}
