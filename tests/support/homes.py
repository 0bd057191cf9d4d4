"""An empty home folder for the hosts' settings, and ways to fill and read it."""

import shutil

import pytest
from conftest import COMMAND

from neovain.hosts import NAMES, host_named
from neovain.hosts.formats import format_of


@pytest.fixture
def home(tmp_path_factory, monkeypatch):
    """An empty home and state folder. The project is the test's own folder."""
    home = tmp_path_factory.mktemp("home")
    for name in NAMES:
        for variable in host_named(name).variables:
            monkeypatch.delenv(variable, raising=False)
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    return home


@pytest.fixture
def install(run, home):
    def install(*arguments, code=0, **options):
        done = run("install", *arguments, **options)
        assert done.returncode == code, done.err
        return done.out + done.err

    return install


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def parsed(path):
    return format_of(str(path)).parse(path.read_text("utf-8-sig"))


def copy_of_program(folder):
    folder.mkdir(parents=True)
    return shutil.copy(COMMAND, folder)
