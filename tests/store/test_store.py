"""Links, metadata, locks, full disks and kills, on real files."""

import errno
import fcntl
import os
import resource
import shutil
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import COMMAND

import neovain

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="changes owners")
# Without its capabilities, root is bound by permissions as any user is.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
needs_plain_user = pytest.mark.skipif(
    bool(UNPRIVILEGED) and not shutil.which("setpriv"), reason="needs setpriv"
)
SLOW_EDIT = [":1d", ":sleep 700m"]


def wait_until_locked(path):
    with open(path) as other:
        for _ in range(2000):
            try:
                fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(0.1)  # it reads the file just after taking the lock
                return
            fcntl.flock(other, fcntl.LOCK_UN)
            time.sleep(0.005)
    pytest.fail("the edit never locked its file")


def test_symlink_is_edited_through(run, file, tmp_path):
    (tmp_path / "link").symlink_to("f.txt")
    run("link", ":1d")
    assert (tmp_path / "link").is_symlink()
    assert file.read_text() == "b\n"


def test_dangling_symlink_gets_its_target(run, tmp_path):
    (tmp_path / "link").symlink_to("target")
    run("link", ":a\nx")
    assert (tmp_path / "target").read_text() == "x\n"


@pytest.mark.parametrize(("step", "after"), [(":1d", "b\n"), (":t.", "a\na\nb\n")])
def test_hard_links_stay_joined(run, file, tmp_path, step, after):
    os.link(file, tmp_path / "twin")
    run("f.txt", step)
    assert (tmp_path / "twin").read_text() == after
    assert file.samefile(tmp_path / "twin")


@needs_root
def test_owner_and_setuid_survive(run, file):
    os.chown(file, 1234, 4321)
    file.chmod(0o6754)
    run("f.txt", ":1d")
    status = file.stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (1234, 4321, 0o6754)
    assert file.read_text() == "b\n"


@needs_root
@needs_plain_user
def test_owner_survives_an_edit_by_someone_else(run, file, tmp_path):
    os.chown(file, 1234, 4321)
    file.chmod(0o666)
    run("f.txt", ":1d", prefix=UNPRIVILEGED)
    assert (file.stat().st_uid, file.read_text(), os.listdir(tmp_path)) == (1234, "b\n", ["f.txt"])


def test_extended_attributes_survive(run, file):
    try:
        os.setxattr(file, "user.note", b"kept")
    except (OSError, AttributeError):
        pytest.skip("no extended attributes here")
    run("f.txt", ":1d")
    assert (os.getxattr(file, "user.note"), file.read_text()) == (b"kept", "b\n")


def test_new_file_follows_the_umask(run, tmp_path):
    run("new", ":a\nx", umask=0o027)
    assert stat.S_IMODE((tmp_path / "new").stat().st_mode) == 0o640


def test_unchanged_file_is_not_written(run, file):
    before = file.stat()
    run("f.txt", ":s/a/a/")
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_read_only_file_is_refused(run, file):
    file.chmod(0o444)
    done = run("f.txt", ":1d")
    assert (done.returncode, file.read_text()) == (1, "a\nb\n")
    assert "f.txt is read-only" in done.err


@needs_plain_user
def test_read_only_folder(run, file, tmp_path):
    tmp_path.chmod(0o555)
    assert run("f.txt", ":1d", prefix=UNPRIVILEGED).returncode == 0
    assert "write failed: Permission denied" in run("new", ":a\nx", prefix=UNPRIVILEGED).err
    assert (file.read_text(), os.listdir(tmp_path)) == ("b\n", ["f.txt"])


@needs_plain_user
def test_unreadable_file(run, file):
    file.chmod(0o200)
    done = run("f.txt", ":1d", prefix=UNPRIVILEGED)
    assert (done.returncode, done.err) == (2, "neovain: cannot open f.txt: Permission denied\n")


def test_only_regular_files_are_opened(run, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    with open(tmp_path / "huge", "wb") as huge:
        huge.truncate(257 * 2**20)
    causes = {"pipe": "a pipe", "/dev/zero": "device", "loop": "symbolic", "huge": "256 MB"}
    for name, cause in causes.items():
        done = run(name, ":1d")
        assert done.returncode == 2
        assert cause in done.err


def test_workspace_sees_through_links_and_dots(run, file, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/link").symlink_to(file)
    for name in ("in/link", "in/../f.txt", "in/../new", "inner"):
        assert "is outside the workspace" in run(name, ":a\nx", "--workspace", "in").err
    assert file.read_text() == "a\nb\n"


@pytest.mark.parametrize("kind", ["plain", "linked", "new"])
def test_full_disk_leaves_the_old_file(run, file, tmp_path, kind):
    if kind == "linked":
        os.link(file, tmp_path / "twin")
    names = sorted(os.listdir(tmp_path))
    done = run(
        "deep/new" if kind == "new" else "f.txt",
        ":0a\n" + "x" * 9000,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert (done.returncode, file.read_text()) == (2, "a\nb\n")
    assert "write failed: File too large" in done.err
    assert sorted(os.listdir(tmp_path)) == names


def test_data_is_synced_before_the_rename(engine, file, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(neovain.UsageError, match="write failed"):
        engine.edit(file, [":1d"])
    assert (file.read_text(), os.listdir(tmp_path)) == ("a\nb\n", ["f.txt"])


def test_kill_before_the_rename(run, file, tmp_path):
    script = "import neovain, os; os.replace = lambda *_: os.kill(os.getpid(), 9); "
    script += "neovain.edit('f.txt', [':1d'])"
    killed = subprocess.run(
        [COMMAND.removesuffix("neovain") + "python", "-c", script], cwd=tmp_path
    )
    assert (killed.returncode, file.read_text()) == (-9, "a\nb\n")
    run("f.txt", ":2d")
    assert (file.read_text(), os.listdir(tmp_path)) == ("a\n", ["f.txt"])


@pytest.mark.parametrize("name", ["f.txt", "new/deep/f.txt"])
def test_parallel_calls_lose_nothing(run, file, tmp_path, name):
    file.write_text("")
    with ThreadPoolExecutor(16) as pool:
        done = list(pool.map(lambda n: run(name, f":$a\n{n}"), range(16)))
    assert [each.err for each in done] == [""] * 16
    assert sorted(map(int, (tmp_path / name).read_text().split())) == list(range(16))
    assert not list(tmp_path.rglob(".*"))


def test_lock_is_not_awaited_for_ever(run, file):
    with open(file) as other:
        fcntl.flock(other, fcntl.LOCK_EX)
        done = run("f.txt", ":1d", "--timeout", "0.2")
    assert done.returncode == 1
    assert "another process holds the lock" in done.err


@pytest.mark.parametrize("how", ["write", "replace", "remove"])
def test_change_by_another_program_is_kept(run, file, tmp_path, how):
    with ThreadPoolExecutor() as pool:
        edit = pool.submit(run, "f.txt", *SLOW_EDIT)
        wait_until_locked(file)
        if how != "write":
            file.unlink()
        if how != "remove":
            file.write_text("c\nd\n")
    assert edit.result().returncode == 1
    assert "another program changed f.txt" in edit.result().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["c\nd\n"] * (how != "remove")
