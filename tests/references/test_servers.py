"""How servers are started, kept and ended. ty stands for all; scripts play those that fail."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from conftest import COMMAND, tree
from editors import until
from hypothesis import given
from hypothesis import strategies as st

import neovain
from neovain.references.languages.python.ty import TY
from neovain.references.servers import connection, pool
from neovain.references.servers.positions import path_of, point_of, position_of, uri_of
from neovain.store.scratch import cache_folder, scratch_folder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

CLASSES = "class A:\n    def go(self): ...\n\n\nclass B:\n    def go(self, x): ...\n"
MAKER = "from a import A, B\n\n\ndef make() -> {0}:\n    return {0}()\n"
RENAME = [":Rename A.go start"]


def make_project(folder):
    folder.mkdir()
    (folder / "a.py").write_text(CLASSES)
    (folder / "maker.py").write_text(MAKER.format("A"))
    (folder / "use.py").write_text("from maker import make\n\nmake().go()\n")
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(folder := make_project(tmp_path / "project"))
    return folder


def children(parent=None, name="ty"):
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{pid}/stat") as file:
                head, _, tail = file.read().rpartition(") ")
        except OSError:
            continue
        if head.endswith(f"({name}") and int(tail.split()[1]) == (parent or os.getpid()):
            found.append(int(pid))
    return found


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as file:
            return file.read().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def renamed_files(engine, folder=None):
    return {file.path for file in engine.edit("a.py", RENAME, folder, dry_run=True).files}


def test_a_server_ends_with_its_call(project):
    neovain.edit("a.py", RENAME)
    assert (project / "use.py").read_text().endswith("make().start()\n")
    assert children() == []


def test_an_engine_keeps_one_warm_and_never_answers_from_stale_files(project):
    """maker.py does not spell the name, so the server has only the disk to go by."""
    with neovain.Engine() as engine:
        assert renamed_files(engine) == {"a.py", "use.py"}
        (first,) = children()
        for name, expected in [("B", {"a.py"}), ("A", {"a.py", "use.py"})] * 3:
            (project / "maker.py").write_text(MAKER.format(name))
            assert renamed_files(engine) == expected
        (project / "maker.py").unlink()
        (project / "maker").mkdir()
        (project / "maker/__init__.py").write_text(MAKER.format("B"))
        assert renamed_files(engine) == {"a.py"}
        assert children() == [first]
        (project / "pyproject.toml").write_text("")
        renamed_files(engine)
        assert len(children()) == 1 and children() != [first]
    assert children() == []


def test_a_draft_is_forgotten_after_a_dry_run(project):
    with neovain.Engine() as engine:
        steps = [":edit maker.py", ":4,5s/A/B/", ":args", *RENAME]
        changed = {file.path for file in engine.edit("a.py", steps, dry_run=True).files}
        assert changed == {"a.py", "maker.py"}
        assert renamed_files(engine) == {"a.py", "use.py"}


def test_a_server_that_died_between_calls_is_replaced(project):
    with neovain.Engine() as engine:
        renamed_files(engine)
        (first,) = children()
        os.kill(first, signal.SIGKILL)
        until(lambda: not pool.POOL._idle[0].server.connection.is_open)
        assert renamed_files(engine) == {"a.py", "use.py"}


@pytest.mark.parametrize(
    ("bound", "value", "kept"), [("MOST_IDLE", 2, 2), ("MOST_IDLE_BYTES", 9, 0)]
)
def test_warm_servers_are_bounded(tmp_path, monkeypatch, bound, value, kept):
    monkeypatch.setattr(pool, bound, value)
    with neovain.Engine() as engine:
        for name in "xyz":
            renamed_files(engine, make_project(tmp_path / name))
        assert len(children()) == kept


def test_no_server_outlives_a_caller_that_is_killed(project):
    program = f"import neovain; e = neovain.Engine(); e.edit('a.py', {RENAME}); print(); input()"
    with subprocess.Popen([sys.executable, "-uc", program], stdin=-1, stdout=-1) as caller:
        caller.stdout.readline()
        (server,) = children(caller.pid)
        caller.kill()
    until(lambda: not is_running(server))


def answer(result):
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "result": result})
    return f"printf 'Content-Length: {len(body)}\\r\\n\\r\\n%s' '{body}'"


@pytest.mark.parametrize(
    ("script", "kind", "said"),
    [
        ("echo 'out of memory' >&2; exit 3", "server", "ty stopped before it answered\nout of"),
        ("echo 'Content-Length: x'; sleep 9", "server", "ty stopped before it answered"),
        (f"{answer({'serverInfo': {'version': '0.0.1'}})}; sleep 9", "server", "0.0.1 is too old"),
        (f"{answer({})}; sleep 9", "slow_server", "ty did not answer in time"),
    ],
    ids=["crashes", "babbles", "old", "hangs"],
)
def test_a_server_that_fails(project, tmp_path, monkeypatch, script, kind, said):
    (program := tmp_path / "ty").write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setattr(TY, "program", lambda root: str(program))
    monkeypatch.setattr(connection, "SILENT_SECONDS", 1 if kind == "slow_server" else 60)
    before = tree(project)
    with neovain.Engine() as engine:
        with pytest.raises(neovain.EditFailed) as caught:
            engine.edit("a.py", RENAME)
        assert (caught.value.kind, said in str(caught.value)) == (kind, True), caught.value
        assert (tree(project), children()) == (before, [])
        # What the caller spelled out is written all the same.
        result = engine.edit("a.py", [":2s/go/run/"])
        assert [each.code for each in result.diagnostics] == ["unchecked"]
        assert result.changed and not result.warnings


def test_ty_and_ruff_run_nothing_of_the_project_and_write_nothing(project, tmp_path):
    marker, packages = tmp_path / "ran", project / ".venv/lib/python3.11/site-packages"
    packages.mkdir(parents=True)
    (packages / "x.pth").write_text(f"import os; open({str(marker)!r}, 'w')\n")
    (project / ".venv/pyvenv.cfg").write_text(f"home = {project}/.venv/bin\n")
    (project / ".venv/bin").mkdir()
    for name in ("python", "python3", "uv", "ty", "ruff"):
        (project / ".venv/bin" / name).write_text(f"#!/bin/sh\ntouch {marker}\n")
        (project / ".venv/bin" / name).chmod(0o755)
    settings = "[project]\nname = 'p'\n[tool.uv]\n[tool.ruff]\nfix = true\ncache-dir = 'cache'\n"
    (project / "pyproject.toml").write_text(settings + "[tool.ty.rules]\nall = 'ignore'\n")
    before = tree(project)
    env = os.environ | {"PATH": f"{project}/.venv/bin:{os.environ['PATH']}"}
    env |= {"VIRTUAL_ENV": f"{project}/.venv", "RUFF_OUTPUT_FILE": f"{project}/out"}
    steps = [*RENAME, ":2s/(self)/(self, y)/", "-n"]
    done = subprocess.run([COMMAND, "a.py", *steps], env=env, capture_output=True, text=True)
    assert "No argument provided for required parameter y" in done.stdout + done.stderr
    assert (tree(project), marker.exists()) == (before, False)


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_in_a_sandbox_with_a_read_only_home_and_no_network(project, tmp_path):
    """Without a cache folder, ty would not know that `get` is a method of dict."""
    (project / "a.py").write_text("class A:\n    def get(self): ...\n\n\nA().get(), {}.get(1)\n")
    (tmp_path / "tmp").mkdir()
    sandbox = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-pid", "--unshare-net"]
    sandbox += ["--bind", tmp_path, tmp_path, "--setenv", "TMPDIR", tmp_path / "tmp"]
    if subprocess.run([*sandbox, "true"]).returncode:
        pytest.skip("bubblewrap cannot make namespaces here")
    subprocess.run([*sandbox, COMMAND, "a.py", ":Rename A.get take", "--strict"], check=True)
    assert (project / "a.py").read_text().endswith("A().take(), {}.get(1)\n")


def test_what_a_killed_call_left_is_swept_away(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with scratch_folder() as in_use:
        os.makedirs(os.path.join(left := os.path.join(cache_folder("scratch"), "left"), "inner"))
        for folder in (in_use, left):
            os.utime(folder, (time.time() - 3600,) * 2)
        with scratch_folder():
            assert (os.path.exists(in_use), os.path.exists(left)) == (True, False)


@given(st.text(st.characters(exclude_characters="\n")), st.data())
def test_a_position_leads_back_to_its_point(line, data):
    point = 0, data.draw(st.integers(0, len(line)))
    assert point_of([line], position_of([line], point)) == point


@given(st.binary(min_size=1).filter(lambda name: not {*name} & {*b"/\0."}))
def test_a_uri_leads_back_to_its_path(name):
    path = os.fsdecode(b"/" + name)
    assert path_of(uri_of(path)) == path and uri_of(path).isascii()


@given(
    st.lists(st.sampled_from([b"Content-Length", b":", b"2", b"-1", b"\r\n", b"{}", b"\xff", b"1"]))
)
def test_any_bytes_are_a_message_or_an_error(pieces):
    try:
        message = connection.read_message(io.BytesIO(b"".join(pieces)))
    except ValueError:
        return
    assert message in (None, {})
