"""Real agents that have neovain installed and run inside Neovim: their own edits, and a crash."""

import time
from dataclasses import replace

import pytest
import test_hosted_claude
import test_hosted_codex
from agent import RENAMED, SOURCE, Agent
from editor_rig import APPROVAL, REVIEW, hosted

_CLAUDE, _CODEX = test_hosted_claude.TestClaude.row, test_hosted_codex.TestCodex.row
_ROWS = [
    replace(_CLAUDE, arguments=f"{_CLAUDE.arguments} mcp__neovain"),
    # By default, its sandbox forbids a command the socket that leads to the review.
    replace(_CODEX, arguments="--sandbox danger-full-access"),
]
_BY_SHELL = "neovain app.py ':Rename load fetch'"
_HELPER = "jobpid(filter(nvim_list_chans(), {_, c -> c.stream == 'job' && c.mode == 'rpc'})[0].id)"


def install(agent: Agent) -> None:
    agent.install()
    (agent.box.home / ".codex/hooks.json").unlink(missing_ok=True)  # they need a dialog of trust


@pytest.fixture(scope="module", params=_ROWS, ids=lambda row: row.provider)
def launched(request):
    with hosted(request.param, install) as rig:
        yield rig


@pytest.fixture
def rig(launched):
    launched.agent.file.write_text(SOURCE)
    return launched


def propose(rig, way: str) -> None:
    if way == "shell":
        rig.prompt(rig.driver.shell(_BY_SHELL))
        rig.see(APPROVAL)
        rig.nvim.input("a")
    elif way == "mcp":
        rig.prompt(rig.agent.edit())
    else:
        rig.prompt(rig.write(rig.box.project / "new.py", "a = 1\n"))
    rig.see(REVIEW)
    assert rig.agent.file.read_text() == SOURCE


@pytest.mark.parametrize("way", ["mcp", "shell"])
def test_own_edit_is_rejected_with_comments_then_amended(rig, way):
    propose(rig, way)
    rig.nvim.input("c")
    rig.nvim.input(f"not by {way}<CR>")
    rig.nvim.input("R")
    assert f"not by {way}" in rig.finish()
    assert rig.agent.file.read_text() == SOURCE

    propose(rig, way)
    rig.nvim.input(f":s/fetch/by_{way}/<CR>a")
    assert f"def by_{way}():" in rig.finish()
    assert rig.agent.file.read_text() == SOURCE.replace("load", f"by_{way}")


@pytest.mark.parametrize("way", ["its own tool", "mcp", "shell"])
def test_killing_the_helper_accepts_nothing(rig, way):
    propose(rig, way)
    rig.nvim.command(f"call system(['sh', '-c', 'kill -9 ' .. {_HELPER}])")
    rig.see("the helper has ended")
    assert REVIEW not in rig.nvim.observe()
    rig.until(
        lambda: not [*rig.box.tmp.glob("neovain-*/nvim"), *rig.box.home.glob(".claude/ide/*")]
    )
    time.sleep(1)  # for a write that must not come
    assert rig.agent.file.read_text() == SOURCE
    assert not (rig.box.project / "new.py").exists()

    rig.nvim.command(f"Neovain open {rig.row.provider} {rig.row.arguments}")
    rig.see(rig.row.ready)


def test_a_command_in_codexs_sandbox_is_not_reviewed_but_can_be_reverted():
    with hosted(_CODEX) as rig:
        rig.prompt(rig.driver.shell(_BY_SHELL))
        rig.see(APPROVAL)
        rig.nvim.input("a")
        rig.finish()
        assert rig.agent.file.read_text() == RENAMED
        rig.nvim.command("Neovain changes")
        rig.see("changed app.py")
        rig.nvim.input("X")
        rig.until(lambda: rig.agent.file.read_text() == SOURCE)
