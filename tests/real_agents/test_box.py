"""What a launched program can and cannot reach."""

import sys

import pytest
import tasks
from agents.box import Box

import neovain


@pytest.fixture
def box(tmp_path):
    return Box(tmp_path / "box")


def test_environment_is_not_inherited(box, monkeypatch):
    monkeypatch.setenv("OF_THE_USER", "1")
    lines = box.run(["env"], {"GIVEN": "1"}).stdout.splitlines()
    names = {line.partition("=")[0] for line in lines}
    assert names == {"HOME", "PATH", "PWD", "SHELL", "TERM", "LANG", "NEOVAIN_NVIM", "GIVEN"}


def test_only_network_is_loopback(box):
    launch = box.run([sys.executable, "-c", "import socket; print(socket.if_nameindex())"])
    assert launch.stdout == "[(1, 'lo')]\n"


def test_solutions_and_other_files_are_out_of_sight(box, file):
    assert box.run(["test", "-e", neovain.__file__]).code == 0
    assert box.run(["test", "-w", neovain.__file__]).code == 1
    assert box.run(["test", "-e", tasks.__file__]).code == 1
    assert box.run(["test", "-e", file]).code == 1


def test_timeout_ends_children_and_keeps_output(box):
    launch = box.run(["sh", "-c", "echo begun; (sleep 5; touch late) & wait"], timeout=3)
    assert (launch.code, launch.stdout) == (None, "begun\n")
    box.run(["sleep", "4"])
    assert not (box.project / "late").exists()
