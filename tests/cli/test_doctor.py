"""`neovain doctor` says whether edits work, and what to do when they do not."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

from conftest import REFERENCES_ON
from editors import editor, has_plugin
from homes import copy_of_program
from homes import home as home

from neovain import __version__
from neovain.nvim.installed import first_usable


def doctor(**variables: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "neovain", "doctor"]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_a_working_machine_shows_its_versions() -> None:
    done = doctor()
    lines = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (0, "")
    assert lines[0] == f"neovain {__version__} on Python {platform.python_version()}"
    assert str(first_usable()) in lines
    assert lines[-5:] == [
        "edits work",
        f"plugin: this Neovim is {'new enough' if has_plugin() else 'too old; it needs 0.10'}",
        f"undo: the journal in {os.environ['XDG_STATE_HOME']}/neovain/journal is writable",
        "editor: none in reach of this folder; open one here with the plugin",
        "hosts: none installed; `neovain install` lists them",
    ]


def test_servers_are_listed_with_their_versions(tmp_path: Path, monkeypatch) -> None:
    monkeypatch.chdir(tmp_path)  # a server that lies inside the current project is never started
    listed = re.search("(?m)^language servers: (.*)", doctor(**REFERENCES_ON).stdout)[1]
    assert re.fullmatch(r"clangd [\d.]+, gopls( 0.*)?, tsc 7[\d.]+, ty [\d.]+(, rust.*)?", listed)


def test_a_missing_server_is_no_fault_and_a_broken_one_is(tmp_path: Path) -> None:
    done = doctor()
    assert done.returncode == 0 and "  no clangd for c, cpp: install clangd" in done.stdout
    (tmp_path / "clangd").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "clangd").chmod(0o755)
    done = doctor(PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert done.returncode == 1 and f"  {tmp_path}/clangd does not work" in done.stdout


def test_the_proxy_of_rustup_is_no_server(tmp_path: Path) -> None:
    (tmp_path / "rustup").touch(0o755)
    (tmp_path / "rust-analyzer").symlink_to("rustup")
    done = doctor(PATH=f"{tmp_path}:{os.environ['PATH']}", RUSTUP_HOME=str(tmp_path))
    assert done.returncode == 0 and "  no rust-analyzer for rust: run `rustup" in done.stdout


def test_a_journal_that_cannot_be_written_is_a_fault(file: Path, tmp_path: Path) -> None:
    assert (
        f"the journal in {tmp_path}"
        in doctor(XDG_STATE_HOME=str(file), TMPDIR=str(tmp_path)).stdout
    )
    (tmp_path / f"neovain-{os.getuid()}").touch()
    done = doctor(XDG_STATE_HOME=str(file), TMPDIR=str(tmp_path))
    assert done.returncode == 1 and "undo does not work" in done.stdout
    assert "hosts cannot be checked" in done.stdout


def test_an_editor_is_in_reach_until_it_quits(tmp_path: Path) -> None:
    with editor(tmp_path, runtime=None) as user:
        assert f"in reach at {user.address}, in the safe tier" in doctor(NVIM=user.address).stdout
    done = doctor(NVIM=user.address)
    assert done.returncode == 0 and "editor: none in reach" in done.stdout


def test_a_pause_is_shown(run, home: Path, tmp_path: Path) -> None:
    run("pause")
    assert f"agents are paused in {tmp_path}" in run("doctor").out


def test_variables_that_change_behaviour_are_shown() -> None:
    done = doctor(NEOVAIN_EX_ONLY="1", NEOVAIN_WORKSPACE="")
    assert done.returncode == 0
    assert "NEOVAIN_EX_ONLY=1" in done.stdout.splitlines()
    assert "NEOVAIN_WORKSPACE" not in done.stdout


def test_a_missing_neovim_points_to_setup_and_is_not_fetched(tmp_path: Path) -> None:
    empty = str(tmp_path)
    done = doctor(
        NEOVAIN_NVIM="", NEOVAIN_INSTALL_NVIM="yes", PATH=empty, HOME=empty, XDG_DATA_HOME=empty
    )
    assert done.returncode == 2
    assert "edits do not work" in done.stdout
    assert "neovain setup" in done.stdout
    assert list(tmp_path.iterdir()) == []


def test_a_program_that_is_not_neovim_is_named() -> None:
    done = doctor(NEOVAIN_NVIM=sys.executable)
    assert (done.returncode, done.stderr) == (2, "")
    assert sys.executable in done.stdout.partition("edits do not work")[2]


def test_an_installed_host_is_checked(run, home: Path) -> None:
    run("install", "codex", env={"CODEX_HOME": str(home)})
    done = doctor()
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, f"codex in {home}: ok")

    (home / "hooks.json").unlink()
    (home / "AGENTS.md").write_text((home / "AGENTS.md").read_text().replace("Edit", "Old"))
    done = doctor()
    assert done.returncode == 1
    assert done.stdout.splitlines()[-4:] == [
        f"codex in {home}: needs attention",
        f"  {home}/AGENTS.md is not up to date",
        f"  {home}/hooks.json is missing",
        "  run `neovain install codex`",
    ]
    (home / "config.toml").write_text("[")
    assert "config.toml: line 1: not valid TOML" in doctor().stdout


def test_a_program_that_is_gone_is_named(home: Path, tmp_path: Path) -> None:
    program = copy_of_program(tmp_path / "old")
    subprocess.run([program, "install", "qwen"], check=True, capture_output=True)
    assert doctor().returncode == 0
    os.unlink(program)
    done = doctor()
    assert done.returncode == 1 and f"  {program} does not run" in done.stdout
