"""What the tools may touch. They run in this process, as no protocol has a part in that."""

import os

import pytest
from conftest import tree

import neovain
from neovain.engine.files import LoadedFiles
from neovain.hosts import NAMES, host_named
from neovain.request import Cancellation
from neovain.store.entry import Caller, Entry, FileChange
from neovain.store.journal import PendingEntry
from neovain.tools import sandbox
from neovain.tools.sandbox import Sandbox
from neovain.tools.toolbox import Toolbox

SET_UP = """.git/hooks/pre-commit .GIT/config sub/.git .claude/settings.json .Claude/skills/x/a.json
    .claude.json .mcp.json .codex/hooks.json .agents/hooks.json .gemini/settings.json
    .qwen/settings.json .opencode/plugins/a.js opencode.json sub/opencode.jsonc
    .config/opencode/a.js .dsh/cordis.patch.yml .kimi-code/mcp.json .openclaw/openclaw.json
    .claude./settings.json .claude/worktrees/w/.claude/settings.json"""


@pytest.fixture
def project(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    write(tmp_path / "secret.txt", "a secret\n")
    write(tmp_path / "project/f.txt")
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


@pytest.fixture
def toolbox(project):
    with Toolbox(["edit"]) as toolbox:
        yield toolbox


@pytest.fixture
def refused(toolbox, tmp_path):
    def refused(tool, read_only=False, **arguments):
        before = tree(tmp_path)
        reply = toolbox.call(tool, arguments, read_only=read_only)
        assert reply.is_error and "a secret" not in reply.text, reply.text
        assert "internal error" not in reply.text
        assert tree(tmp_path) == before
        return reply.text

    return refused


def write(path, text="a\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def creating(name):
    return f"*** Begin Patch\n*** Add File: {name}\n+x\n*** End Patch\n"


def interrupt(*paths):
    """Leave the journal as a kill would after the first of the files was written."""
    files = [FileChange(str(p), "changed", 1, 1, 0o644, None, None, b"a\n", b"x\n") for p in paths]
    for path in paths:
        write(path, "x\n" if path == paths[0] else "a\n")
    pending = PendingEntry.write(Entry.new("edit", Caller(None, os.getcwd()), files))
    pending.begin({file.path: None for file in files})
    pending.release()


def test_nothing_outside_is_read_or_written(project, refused):
    (project / "link.txt").symlink_to("../secret.txt")
    for name in ("../secret.txt", "link.txt", str(project.parent / "secret.txt")):
        assert "outside" in refused("edit", files=[name], steps=["dd"])
        assert "outside" in refused("outline", files=[name])
        assert "outside" in refused("apply", patch=creating(name))
        for step in (":r {}", ":edit {}", ":Copy /a/ to {}", ":RenameFile f.txt {}"):
            assert "outside" in refused("edit", files=["f.txt"], steps=[step.format(name)])
        refused("edit", files=["f.txt"], steps=[f":put =readfile('{name}')"])


def test_set_up_files_are_not_written(refused):
    for name in SET_UP.split():
        assert "belongs to git" in refused("edit", files=[name], script=":a\nx\n.")
        assert "belongs to git" in refused("edit", files=["f.txt"], steps=[f":RenameFile {name}"])
        assert "belongs to git" in refused("apply", patch=creating(name))


def test_set_up_files_are_known_under_other_names(project, refused, monkeypatch):
    names = "alias.toml dotfiles/claude/a hooks.json check.sh sub/.qwen/a gemini/a kimi/a"
    targets = ".codex/config.toml dotfiles/claude/a hooks.json check.sh qwen/a gemini/a"
    for name in targets.split():
        write(project / name)
    for link, target in {
        "alias.toml": ".codex/config.toml",
        ".claude": "dotfiles/claude",
        ".codex/hooks.json": "../hooks.json",
        ".git/hooks/pre-commit": "../../check.sh",
        "sub/.qwen": "../qwen",
        "../home/.gemini": "../project/gemini",
    }.items():
        (project / link).parent.mkdir(parents=True, exist_ok=True)
        (project / link).symlink_to(target)
    monkeypatch.setenv("KIMI_CODE_HOME", str(project / "kimi"))
    for name in names.split():
        assert "set-up" in refused("edit", files=[name], script=":a\nx\n.")
    assert "set-up" in refused("edit", files=["f.txt"], steps=[":DeleteFile .codex/config.toml"])
    os.link(project.parent / "secret.txt", project / "twin.txt")
    assert "hard links" in refused("edit", files=["twin.txt"], steps=["dd"])


@pytest.mark.parametrize("name", [name for name in NAMES if host_named(name).variables])
def test_every_variable_that_moves_a_host_is_followed(project, monkeypatch, name):
    host = host_named(name)
    for variable in host.variables:
        with monkeypatch.context() as patch:
            patch.setenv(variable, str(project / "moved"))
            settings = host.place("neovain").folder / "settings.json"
            assert not Sandbox([str(project)]).may_write(str(settings)), variable


def test_folder_passes_over_set_up_files(project, toolbox):
    names = [".claude/settings.json", ".mcp.json", ".github/a.yml", ".claude/worktrees/w/a"]
    paths = [write(project / name) for name in names]
    assert not toolbox.call("edit", {"files": ["."], "script": ":%s/a/x/"}).is_error
    assert [path.read_text() for path in paths] == ["a\n", "a\n", "x\n", "x\n"]


@pytest.mark.parametrize("name", ["../other.txt", ".claude/settings.json", ".git/config"])
def test_journal_does_not_lead_further(project, refused, name):
    path = write((project / name).resolve())
    edit = neovain.edit([path, "f.txt"], [":%s/a/x/"])
    refused("undo")
    refused("undo", id=edit.id)
    interrupt(path, project / "f.txt")
    refused("edit", files=["f.txt"], steps=["dd"])
    refused("undo")


def test_recovery_waits_for_a_mode_that_may_write(project, toolbox, refused):
    interrupt(project / "g.txt", project / "f.txt")
    assert "read-only mode" in refused("edit", read_only=True, files=["f.txt"], steps=["dd"])
    assert "half written" in toolbox.call("outline", {"files": ["f.txt"]}, read_only=True).text
    reply = toolbox.call("edit", {"files": ["f.txt"], "steps": ["dd"]})
    assert reply.text.startswith("warning: rolled back")
    assert (project / "g.txt").read_text() == "a\n"


def test_a_timeout_names_no_option_of_the_command(refused, monkeypatch):
    monkeypatch.setattr(LoadedFiles, "default_seconds", 0.3)
    text = refused("edit", files=["f.txt"], steps=[":while 1 | endwhile"])
    assert "split the call" in text and "--timeout" not in text


def test_no_program_runs(refused, monkeypatch):
    monkeypatch.setenv("NEOVAIN_ALLOW_SHELL", "1")
    for step in (":!touch x", ":%!sort", ":call system('touch x')"):
        assert "ALLOW_SHELL" not in refused("edit", files=["f.txt"], steps=[step])


def test_without_the_kernel_steps_keep_to_an_allow_list(toolbox, refused, monkeypatch):
    monkeypatch.setattr("neovain.nvim.pool.seccomp_filter", lambda **_: None)
    monkeypatch.setattr(
        sandbox, "_is_confined_by_kernel", sandbox._is_confined_by_kernel.__wrapped__
    )
    for step in ("dd", ":s/a/\\=1/", ":let x = 1", ":put +", ":g/a/y *"):
        assert "does not confine" in refused("edit", files=["f.txt"], steps=[step])
    assert "+x" in toolbox.call("edit", {"files": ["f.txt"], "steps": ["@a", ":s/a/x/"]}).text


@pytest.mark.parametrize("name", ["home", ".", "/", "home/.gemini/config/plugins/neovain"])
def test_some_folders_are_no_default_workspace(project, monkeypatch, name):
    (folder := (project.parent / name).resolve()).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(folder)
    arguments = {"files": [str(project / "f.txt")]}
    with Toolbox(["edit"]) as toolbox:
        assert "no workspace" in toolbox.call("outline", arguments).text
        assert "no workspace" in toolbox.call("outline", arguments, roots=[str(folder)]).text
        assert not toolbox.call("outline", arguments, roots=[str(project)]).is_error


@pytest.mark.parametrize("stage", ["reading", "steps", "writing"])
def test_cancelling_at_any_stage_writes_nothing(project, stage):
    cancellation, before = Cancellation(), tree(project)

    def progress(what, *_):
        if what == stage:
            cancellation.cancel()

    with pytest.raises(neovain.EditFailed, match="cancelled"):
        neovain.edit("f.txt", ["dd"], progress=progress, cancellation=cancellation)
    assert tree(project) == before
