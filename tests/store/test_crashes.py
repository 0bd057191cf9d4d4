"""A commit is broken at each of its file-system calls in turn: by an error, and by a real kill."""

import errno
import itertools
import os
import random
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from conftest import tree
from crashing import break_commit, killed

import neovain
from neovain.engine import log
from neovain.store.staging import is_torn

STEPS = [":%s/old/a longer new/", ":RenameFile c sub/deep/c", ":DeleteFile d", ":e e", ":a\nnew"]
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A function that lays the project out afresh; `old` and `new` are its two states."""
    folder = tmp_path / "project"
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    def reset():
        for each in tmp_path.iterdir():
            shutil.rmtree(each)
        folder.mkdir()
        monkeypatch.chdir(folder)
        for name in "abcd":
            (folder / name).write_text(f"{name} old\n")
        (folder / "d").chmod(0o750)
        os.link(folder / "b", folder / "twin")

    reset()
    reset.folder, reset.old = folder, tree(folder)
    reset.proposal = neovain.edit(["a", "b", "c"], STEPS, dry_run=True)
    neovain.commit(reset.proposal)
    reset.new = tree(folder)
    return reset


def killed_at(project, at):
    project()
    return killed(lambda: neovain.commit(project.proposal), at)


def touch(name):
    """A call that might have written the file, and changes nothing."""
    return neovain.edit([name], [":silent! s/zzz//"])


@pytest.mark.parametrize("lasting", [False, True], ids=["once", "from then on"])
@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EACCES], ids=errno.errorcode.get)
def test_error_at_each_call(project, lasting, code):
    def fail(since):
        if lasting or not since:
            raise OSError(code, os.strerror(code))

    for at in itertools.count():
        project()
        expected = project.old
        with pytest.MonkeyPatch.context() as patch, suppress(neovain.UsageError):
            counter = break_commit(patch, at, fail)
            neovain.commit(project.proposal)
            expected = project.new
        if lasting:
            touch("a")
        assert tree(project.folder) == expected, at
        if next(counter) <= at:
            break
    assert at > 30


def test_kill_at_each_call(project):
    outcomes = set()
    for at in itertools.takewhile(lambda at: killed_at(project, at), itertools.count()):
        torn = tree(project.folder) not in (project.old, project.new)
        touch("abcd"[at % 4] if os.path.exists("c") and os.path.exists("d") else ".")
        assert tree(project.folder) in (project.old, project.new), at
        outcomes.add((torn, tree(project.folder) == project.new))
        standing = [r for r in neovain.log() if r.entry.action == "edit" and not r.is_undone]
        assert len(standing) == (tree(project.folder) == project.new)
    assert outcomes == {(False, False), (True, False), (False, True)}


@pytest.fixture
def half_done(project):
    for at in itertools.count():
        assert killed_at(project, at)
        if (project.folder / "b").read_text() == "b a longer new\n":
            break
    return project


def test_recovery_keeps_a_later_change(half_done, run):
    (half_done.folder / "a").write_text("mine\n")
    assert "kept later changes to a" in touch("c").notices[0]
    assert tree(half_done.folder) == half_done.old | {"a": (half_done.old["a"][0], b"mine\n")}


def test_recovery_can_be_undone_and_the_edit_redone(half_done):
    on_disk = {name: facts for name, facts in tree(half_done.folder).items() if facts[1]}
    (notice,) = touch("a").notices
    edit, recovery = re.fullmatch(r"rolled back edit (\w+),.* \(undo id (\w+)\)", notice).groups()
    neovain.undo(recovery)
    assert tree(half_done.folder) == {k: v for k, v in on_disk.items() if ".neovain-" not in k}
    neovain.redo(edit)
    assert tree(half_done.folder) == half_done.new


def test_a_call_that_fails_still_tells_of_its_recovery(half_done):
    with pytest.raises(neovain.EditFailed, match="rolled back edit"):
        neovain.edit("a", [":s/zzz//"])


@pytest.mark.parametrize("left", [[], ["d"]], ids=["all", "all but one"])
def test_recovery_spares_work_that_was_finished_by_other_means(half_done, left):
    Path("sub/deep/c").write_text("c a longer new\n")
    Path("e").write_text("new\n")
    for name in {"c", "d"} - {*left}:
        Path(name).unlink()
    assert "was interrupted, and stands" in touch("a").notices[0]
    assert tree(half_done.folder) == half_done.new | {name: half_done.old[name] for name in left}
    neovain.undo()
    assert tree(half_done.folder) == half_done.old


def test_recovery_takes_back_nothing_that_the_edit_did_not_write(project):
    at = next(at for at in itertools.count() if killed_at(project, at) and any(Path().glob(".n*")))
    Path("a").write_text("a a longer new\n")
    touch("c")
    assert (Path("a").read_text(), list(Path().glob(".n*"))) == ("a a longer new\n", []), at


def test_reading_and_dry_runs_write_nothing(half_done, run):
    before, inside = tree(half_done.folder), ["env", "-C", half_done.folder]
    reads = [["log"], ["outline", "a"], ["a", ":p"], ["a", "dd", "-n"], ["undo", "-n"]]
    for arguments in [*reads, ["apply", "-n"]]:
        done = run(*arguments, prefix=inside, stdin="--- a\n+++ a\n@@\n-a a longer new\n")
        assert "may be half written" in done.out + done.err, arguments
        assert tree(half_done.folder) == before, arguments


def test_undo_after_a_kill_takes_back_that_edit_and_no_other(project):
    outcomes = set()
    for at in itertools.count():
        project()
        neovain.apply([neovain.Write("earlier", "x\n")])
        before = tree(project.folder)
        if not killed(lambda: neovain.commit(project.proposal), at):
            break
        for _ in range(2):
            try:
                outcomes.add(neovain.undo().changed)
                break
            except neovain.EditFailed as error:
                outcomes.add(error.message.partition(":")[0])
        assert tree(project.folder) == before, at
    assert outcomes == {
        True,
        "your last edit is not in the journal",
    }


def test_a_killed_undo_that_is_repeated_goes_no_further(project):
    for at in itertools.count():
        project()
        neovain.apply([neovain.Write("earlier", "x\n")])
        before = tree(project.folder)
        neovain.commit(project.proposal)
        if not killed(neovain.undo, at):
            break
        if at % 2:
            neovain.edit(".", [":silent! s/zzz//"], caller="another")
        with suppress(neovain.EditFailed):
            neovain.undo()
        assert tree(project.folder) == before, at
    assert at > 20


def test_a_killed_recovery_is_finished_by_the_next(half_done):
    if not (child := os.fork()):
        try:
            os.ftruncate = lambda *_: os._exit(0)
            touch("a")
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    touch("a")
    assert tree(half_done.folder) == half_done.old


def test_a_write_that_comes_during_recovery_is_kept(half_done, monkeypatch):
    def ftruncate(*arguments, real=os.ftruncate):
        real(*arguments)
        Path("a").write_text("mine\n")

    monkeypatch.setattr(os, "ftruncate", ftruncate)  # as b is restored, which comes first
    assert "kept later changes to a" in touch("c").notices[0]
    assert Path("a").read_text() == "mine\n"


def test_a_changed_file_that_may_hold_a_part_of_the_edit_is_named(half_done):
    for name in "ab":
        Path(name).write_text(f"{name} a longer new\nand more\n")
    (notice,) = touch("c").notices
    assert "kept later changes to a, b" in notice
    assert "-a old" in log.find(re.search(r"log (\w+)", notice)[1]).report(diff="full")


def test_a_signal_waits_for_recovery_and_is_told_with_it(half_done):
    script = "import os; from neovain.__main__ import main; real = os.ftruncate; "
    script += "os.ftruncate = lambda *given: (os.kill(os.getpid(), 15), real(*given)); main()"
    done = subprocess.run([sys.executable, "-c", script, "a", "dd", "-C0"], capture_output=True)
    assert (done.returncode, b"warning: rolled back" in done.stderr) == (130, True)
    assert tree(half_done.folder) == half_done.old


def test_a_folder_that_became_a_link_blocks_no_recovery(half_done):
    os.rename("sub", "moved")
    os.symlink("moved", "sub")
    assert "kept later changes to sub/deep/c" in touch("a").notices[0]


def test_a_folder_edit_leaves_a_nested_repositorys_crash_alone(half_done, tmp_path):
    for name in (".git", "../.git"):
        Path(name).mkdir()
    before = tree(half_done.folder)
    os.chdir(tmp_path)
    Path("outer").write_text("x\n")
    assert (touch(".").notices, tree(half_done.folder)) == ([], before)


def test_undo_settles_its_callers_interrupted_edit_and_then_goes_no_further(half_done):
    id = re.search(r"edit (\w+)", log.interruptions()[0])[1]
    assert "+new" in log.find(id).report(diff="full")
    with pytest.raises(neovain.EditFailed, match="nothing to redo"):
        neovain.redo()
    assert str(neovain.undo()).startswith(f"undo {id} ")
    assert tree(half_done.folder) == half_done.old
    with pytest.raises(neovain.EditFailed, match="was interrupted, and is rolled back"):
        neovain.undo()


def test_recovery_works_from_a_subfolder(half_done, monkeypatch):
    Path("below").mkdir()
    monkeypatch.chdir("below")
    assert "rolled back" in touch("../a").notices[0]


def test_an_entry_that_a_sandbox_could_have_written_keeps_to_the_project(half_done, tmp_path):
    before = tree(half_done.folder)
    (tmp_path / "state/neovain/journal").rename(tmp_path / f"neovain-{os.geteuid()}")
    for name in ("elsewhere", "project/below"):
        (tmp_path / name).mkdir()
    os.chdir(tmp_path / "elsewhere")
    with pytest.raises(neovain.EditFailed, match=f"run from {half_done.folder}"):
        touch(half_done.folder / "a")
    assert tree(half_done.folder).items() > before.items()
    (half_done.folder / ".git").mkdir()
    os.chdir(half_done.folder / "below")
    assert "rolled back" in touch("../a").notices[0]


def test_names_with_one_checksum_share_no_temporary_file(project):
    names = ["create_item_post_user.py", "parse_account_task_tag.py"]
    for name in names:
        Path(name).write_text(f"old = {name!r}\n")
    neovain.edit(names, [":%s/old/new/"])
    assert [Path(name).read_text() for name in names] == [f"new = {name!r}\n" for name in names]


def test_a_change_made_while_other_files_are_put_in_place_is_kept(project, monkeypatch):
    def replace(source, target, real=os.replace):
        real(source, target)
        if target.endswith("/a") and Path("c").read_text() == "c old\n":
            Path("c").write_text("mine\n")

    project()
    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(neovain.EditFailed, match="another program changed c"):
        neovain.edit(["a", "c"], [":%s/old/new/"])
    assert (Path("a").read_text(), Path("c").read_text()) == ("a old\n", "mine\n")


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_recovery_in_a_sandbox_happens_once(half_done, run, tmp_path):
    sandbox = ["bwrap", "--bind", "/", "/", "--dev", "/dev", "--chdir", half_done.folder]
    sandbox += ["--ro-bind", tmp_path / "state", tmp_path / "state"]
    if run("-V", prefix=sandbox).returncode:
        pytest.skip("bubblewrap cannot make namespaces here")
    assert "rolled back" in run("a", ":s/old/a longer new/", prefix=sandbox).err
    assert run("a", ":p", prefix=sandbox).out.startswith("a a longer new")
    assert not touch("a").notices


def test_torn_is_told_from_changed():
    old, new = b"o" * 2000, b"n" * 3000
    assert is_torn(old + new[2000:2500], old, new)
    assert is_torn(new[:1024] + old[1024:] + new[2000:], old, new)
    assert is_torn(old + new[2000:], new, old)
    assert not is_torn(b"n" * 7 + b"o" * 1993, old, new[:2000])
    assert not is_torn(old + b"mine", old, new)


def test_32_writers_on_overlapping_files(run, tmp_path):
    names = [f"{number}.txt" for number in range(8)]
    for name in names:
        (tmp_path / name).write_text("end\n")
    chosen = [random.Random(writer).sample(names, 4) for writer in range(32)]

    def write(writer):
        return run(*chosen[writer], f":%s/^end/{writer}\\rend/", ":e new/all", f":$a\n{writer}").err

    with ThreadPoolExecutor(32) as pool:
        assert set(pool.map(write, range(32))) == {""}
    order = (tmp_path / "new/all").read_text().split()
    assert sorted(map(int, order)) == list(range(32))
    for name in names:
        expected = [writer for writer in order if name in chosen[int(writer)]]
        assert (tmp_path / name).read_text().split() == [*expected, "end"]
    assert not list(tmp_path.rglob(".*"))


@pytest.mark.parametrize(("old", "new"), [("a", "a/b"), ("a/b", "a")])
def test_a_file_and_a_folder_change_places(tmp_path, monkeypatch, old, new):
    folder = tmp_path / "project"
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    patch = f"diff --git a/{old} b/{new}\nrename from {old}\nrename to {new}\n"

    def reset():
        for each in tmp_path.iterdir():
            shutil.rmtree(each)
        (folder / old).parent.mkdir(parents=True)
        for name in (old, "other"):
            (folder / name).write_text("text\n")
        monkeypatch.chdir(folder)

    reset()
    before, proposal = tree(folder), neovain.apply(patch, dry_run=True)
    neovain.commit(proposal)
    after = tree(folder)
    neovain.undo()
    assert tree(folder) == before != after
    neovain.redo()
    assert tree(folder) == after
    for at in itertools.count():
        reset()
        if not killed(lambda: neovain.commit(proposal), at):
            break
        touch(".")
        assert tree(folder) in (before, after), at
    assert at > 5
