"""Steps cannot run programs or write, and no Neovim outlives its caller."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import COMMAND

import neovain
from neovain.engine.edit import probe

ESCAPES = [
    ":w x",
    ":saveas x",
    ":noautocmd saveas x",
    ":!touch x",
    ":r !touch x",
    ":%!touch x",
    "!!touch x<CR>",
    "l:!touch x<CR>",
    "K",
    ":call system('touch x')",
    ":silent! call system('touch x')",
    ":call jobstart(['touch', 'x'])",
    ":call writefile(['a'], 'x')",
    ":call mkdir('x')",
    ":call delete('other')",
    ":call rename('other', 'x')",
    ":call setfperm('other', 'rwxrwxrwx')",
    ":lua os.execute('touch x')",
    ":lua io.open('x', 'w')",
    ":lua os.remove('other')",
    ":lua vim.loop.fs_symlink('other', 'x')",
    ":call v:lua.os.remove('other')",
    ":redir > x",
    ":exe 'w' 'x'",
    ":s/a/\\=system('touch x')/",
    ":s/a/\\=writefile([], 'x')/",
    "A<C-r>=system('touch x')<CR><Esc>",
    ":r `touch x`",
    ":echo glob('`touch x`')",
    ":set verbosefile=x | echo 1",
    ":mkvimrc x",
    ":make",
    ":terminal touch x",
]
WITHOUT_LIFELINE = [
    sys.executable,
    "-c",
    "from neovain import __main__; from neovain.nvim import process\n"
    "process.Process.ends_if_we_are_killed = False; __main__.main()",
]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other").write_text("")
    (tmp_path / "f.txt").write_text("a\n")
    return tmp_path / "f.txt"


def snapshot(folder):
    return {path.name: (path.stat().st_mode, path.stat().st_size) for path in folder.iterdir()}


@pytest.mark.parametrize("kernel", [True, False], ids=["kernel", "portable"])
@pytest.mark.parametrize("step", ESCAPES)
def test_escape_fails_loudly(file, monkeypatch, step, kernel):
    if not kernel:
        monkeypatch.setattr("neovain.nvim.pool.seccomp_filter", lambda **_: None)
    before = snapshot(file.parent)
    with pytest.raises(neovain.NeovainError):
        neovain.edit(file, ["A;<Esc>", step], dry_run=kernel)
    assert snapshot(file.parent) == before


def test_steps_see_no_variable_of_the_caller(run, file):
    run("f.txt", ":$put ='<'.$KEY.join(values(environ())).'>'", env={"KEY": "hunter2"})
    assert ("<" in file.read_text(), "hunter2" in file.read_text()) == (True, False)


def test_a_filter_gets_the_callers_variables(run, file):
    run("f.txt", ":%!echo $KEY", env={"KEY": "mine", "NEOVAIN_ALLOW_SHELL": "1"})
    assert file.read_text() == "mine\n"


@on_linux
@pytest.mark.parametrize("function", ["getfsize", "getftime", "getfperm", "getftype", "resolve"])
def test_in_a_workspace_steps_learn_nothing_of_other_paths(file, tmp_path, function):
    (tmp_path / "in").mkdir()
    (tmp_path / "link").symlink_to("f.txt")
    (tmp_path / "in/g").write_text("a\n")
    steps = [f":echo '=' {function}('{tmp_path}/{name}')" for name in ("link", "none")]

    def answers(**options):
        printed = neovain.edit(tmp_path / "in/g", steps, **options).printed
        return set(printed.replace("link", "none").splitlines())

    assert (len(answers()), len(answers(workspace=tmp_path / "in"))) == (2, 1)


def test_portable_layer_lets_ordinary_edits_through(file, monkeypatch):
    monkeypatch.setattr("neovain.nvim.pool.seccomp_filter", lambda **_: None)
    steps = [":a\nsystem(x)", ":%s/system(/delete(/", "A rename(y)<Esc>", ":%s/a$/\\=1+1/", ":sort"]
    neovain.edit(file, steps)
    assert file.read_text() == "2\ndelete(x) rename(y)\n"


@on_linux
def test_linux_confines_by_kernel():
    assert probe().confined_by_kernel


def children(pid):
    return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def eventually(condition):
    deadline = time.monotonic() + 10
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return value


@on_linux
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("command", [[COMMAND], WITHOUT_LIFELINE], ids=["lifeline", "watchdog"])
def test_busy_neovim_dies_with_its_caller(file, tmp_path_factory, command, number):
    private = tmp_path_factory.mktemp("private")
    folders = dict.fromkeys(["TMPDIR", "XDG_RUNTIME_DIR", "XDG_STATE_HOME"], str(private))
    with subprocess.Popen(
        [*command, "f.txt", "dd", ":lua while true do end"],
        env=os.environ | folders,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as caller:
        (nvim,) = eventually(lambda: children(caller.pid))
        assert eventually(lambda: "Seccomp:\t2" in Path(f"/proc/{nvim}/status").read_text())
        time.sleep(0.2)
        caller.send_signal(number)
        assert b"Traceback" not in caller.stderr.read()
    assert eventually(lambda: not is_running(nvim))
    assert file.read_text() == "a\n"
    assert [path.parent.name for path in private.rglob("*") if path.is_file()] == ["started"]


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_works_where_only_the_project_is_writable(run, file, tmp_path):
    sandbox = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--bind", tmp_path, tmp_path]
    sandbox += ["--unshare-net", "--unshare-pid", "--die-with-parent"]
    if subprocess.run([*sandbox, "true"], capture_output=True).returncode:
        pytest.skip("bubblewrap cannot make namespaces here")
    done = run("f.txt", "A;<Esc>", prefix=sandbox)
    assert file.read_text() == "a;\n"
    assert done.err == "warning: this cannot be undone: no journal folder has room for it\n"
    assert sorted(os.listdir(tmp_path)) == ["f.txt", "other"]


def test_slow_step_on_a_long_line_is_called_slow(run, file):
    file.write_text("ab cd " * 800_000 + "\n")
    done = run("f.txt", ":s/ab/X/g", "--timeout", "1")
    assert "timed out after 1s (a step is slow on a line of 4800000 characters)" in done.err
