"""What must hold on every system. Nothing here may rely on Unix."""

import ast
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import neovain
from neovain import system

PACKAGE = Path(neovain.__file__).parent


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(params=["native", "in place"])
def _either_write(request, monkeypatch):
    """The second is how Windows writes."""
    if request.param == "in place":
        monkeypatch.setattr(system, "CAN_REPLACE_OPEN_FILES", False)


def start(script, *arguments):
    """Run Python until it prints a line."""
    command = [sys.executable, "-uc", f"import os, sys\nfrom neovain import system\n{script}"]
    child = subprocess.Popen([*command, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert child.stdout.readline()
    return child


@pytest.mark.parametrize("module", ["system/{}.py", "system_install/path_{}.py"])
def test_both_systems_define_the_same_functions(module):
    def signatures(name):
        nodes = ast.walk(ast.parse((PACKAGE / module.format(name)).read_text()))
        functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        return {f.name: ast.unparse(f.args) for f in functions if not f.name.startswith("_")}

    assert signatures("unix") == signatures("windows") != {}


@pytest.mark.usefixtures("_either_write")
def test_bytes_survive_an_edit_and_its_undo(engine):
    file, old = Path("é 文.txt"), b"a\r\nb\n\x1a\xff\r\nlast"
    file.write_bytes(old)
    engine.edit(file, [":1s/a/longer/"])
    assert file.read_bytes() == b"longer" + old[1:]
    neovain.undo()
    assert file.read_bytes() == old


@pytest.mark.usefixtures("_either_write")
def test_files_are_created_renamed_and_removed(engine):
    for name in "abc":
        Path(name).write_bytes(b"old\n")
    engine.edit(["a"], [":s/old/new/", ":RenameFile b sub/b", ":DeleteFile c", ":e d", ":a\nd"])
    found = {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert found == {"a": b"new\n", "sub/b": b"old\n", "d": b"d\n"}
    neovain.undo()
    assert sorted(os.listdir()) == ["a", "b", "c"]


@pytest.mark.usefixtures("_either_write")
def test_file_that_another_program_has_open_is_edited(engine, file):
    with file.open():
        engine.edit(file, ["dd"])
    assert file.read_text() == "b\n"


def test_write_in_place_that_is_cut_short_is_restored(engine):
    Path("a").write_bytes(b"old old old\n")
    script = (
        "import neovain; system.CAN_REPLACE_OPEN_FILES = False\n"
        "os.ftruncate = lambda *_: (print(), os._exit(1))\n"
        "neovain.edit('a', [':s/.*/new/'])"
    )
    start(script).communicate()
    assert Path("a").read_bytes() == b"new\nold old\n"
    assert "rolled back" in engine.edit("a", [":s/old/old/"]).notices[0]
    assert Path("a").read_bytes() == b"old old old\n"


@pytest.mark.parametrize("name", ["f.txt", "."], ids=["file", "folder"])
def test_lock_ends_with_its_holder(file, name):
    script = "assert system.try_lock(system.open_path(sys.argv[1], 0)); print()"
    descriptor = system.open_path(name, os.O_RDONLY)
    with start(f"{script}; sys.stdin.read(); os._exit(1)", name):
        assert not system.try_lock(descriptor)
        assert file.read_text() == "a\nb\n"  # readers are not held up
    assert system.try_lock(descriptor)
    system.release(descriptor)


def test_parallel_calls_take_turns(run, file):
    with ThreadPoolExecutor(6) as pool:
        errors = set(pool.map(lambda n: run("f.txt", f":$a\n{n}").err, range(6)))
    assert (errors, sorted(file.read_text().split())) == ({""}, [*"012345ab"])


@pytest.mark.skipif(
    not system.ProcessGroup.ends_if_we_are_killed, reason="Neovim watches its parent instead"
)
def test_child_ends_with_a_parent_that_cannot_clear_up():
    script = (
        "import subprocess; group = system.ProcessGroup()\n"
        "sleep = [sys.executable, '-c', 'import time; time.sleep(60)']\n"
        "group.attach(subprocess.Popen(sleep, stdout=sys.stdout, **group.popen_options).pid)\n"
        "print(); os._exit(1)"
    )
    # The child holds the pipe, which therefore ends only when the child does.
    assert start(script).communicate(timeout=20)[0] == b""


def test_report_is_utf8_with_slashes_and_plain_newlines(run):
    Path("sub").mkdir()
    Path("sub/a.txt").write_bytes("文 old\n".encode())
    done = run("sub", ":%s/old/new/", "--diff", "full", env={"PYTHONIOENCODING": "cp1252"})
    assert "+++ sub/a.txt\n" in done.out
    assert "+文 new\n" in done.out
