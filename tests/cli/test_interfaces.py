"""JSON, terminals, completion and the Python API."""

import hashlib
import json
import os
import pickle
import pty
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import COMMAND

import neovain
from neovain.engine.edit import probe


def test_help_and_version(run):
    assert run("-V").out == f"neovain {neovain.__version__}\n"
    text = run("f.txt", "dd", "--help").out
    assert all(
        word in text for word in ("--safe", "--workspace", "NEOVAIN_SAFE", "NEOVAIN_WORKSPACE")
    )
    assert len(text) < 1500


def test_two_dashes_may_come_before_the_file(run, tmp_path):
    (tmp_path / "-n").write_text("a\n")
    run("--", "-n", "dd")
    assert (tmp_path / "-n").read_text() == ""


def test_json_hash_serves_expect(run, file):
    result = json.loads(run("f.txt", ":1d", "--json").out)
    digest = hashlib.sha256(b"b\n").hexdigest()[:12]
    expected = {"path": "f.txt", "status": "changed", "added": 0, "removed": 1, "hash": digest}
    assert (result["ok"], result["files"]) == (True, [expected])
    assert json.loads(run("f.txt", ":1d", "--json", "-n").out)["files"][0]["hash"] == digest
    assert run("f.txt", ":1d", "--expect", digest).returncode == 0
    assert run("f.txt", ":a\nx", "--expect", digest).returncode == 1


def test_json_errors(run, file):
    failed = run("f.txt", "j", "@zzz", "--json")
    error = json.loads(failed.out)["error"]
    assert (failed.returncode, failed.err) == (1, "")
    assert (error["kind"], error["step_number"], error["cursor"]) == ("no_match", 2, 2)
    misused = run("--nonsense", "--json")
    assert (misused.returncode, json.loads(misused.out)["error"]["kind"]) == (2, "usage")


def test_colour_only_on_a_terminal(run, file):
    assert "\x1b" not in run("f.txt", ":1d", "-n").out
    ours, theirs = pty.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run([COMMAND, file, ":1d"], stdout=theirs, env=environment, check=True)
    assert b"\x1b[31m-a\x1b[0m" in os.read(ours, 4096)
    assert subprocess.run([COMMAND, file], stdin=theirs, timeout=20).returncode == 2
    os.close(ours)
    os.close(theirs)


def test_closed_output_does_not_undo_the_edit(file):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([COMMAND, file, ":1d"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr, file.read_text()) == (0, b"", "b\n")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("doc", "plain,doctor"),
        ("f.txt --dry", "plain,--dry-run"),
        ("f", "file,f"),
        ("--diff su", "plain,summary"),
    ],
)
def test_shell_completion(run, file, typed, offered):
    words = {"COMP_WORDS": f"neovain {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert run(env={"_NEOVAIN_COMPLETE": "bash_complete", **words}).out.split() == [offered]


def test_plain_edit_imports_little(run, file):
    done = run("f.txt", "@a", "A;<Esc>", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.err.splitlines()}
    assert "msgpack" in imported
    assert imported.isdisjoint({"click", "rich", "json", "difflib", "dataclasses", "tempfile"})


def test_older_neovim_on_path_is_passed_over(run, file, tmp_path):
    fake = tmp_path / "bin/nvim"
    fake.parent.mkdir()
    fake.write_text("#!/bin/sh\nprintf '\\224\\001\\000\\300\\000'\nread line\n")  # has() gives 0
    fake.chmod(0o755)
    environment = {"NEOVAIN_NVIM": "", "PATH": str(fake.parent), "XDG_DATA_HOME": str(tmp_path)}
    assert "is older than Neovim 0.9" in run("f.txt", "dd", env=environment).err
    private = tmp_path / "neovain/nvim/bin/nvim"
    private.parent.mkdir(parents=True)
    private.symlink_to(probe().program)
    assert run("f.txt", "dd", env=environment).returncode == 0


def test_api_gives_the_commands_text(run, file):
    expected = run(str(file), "@b", "dd", "-n").out
    result = neovain.edit(file, "@b\ndd\n", dry_run=True)
    assert (str(result), result.changed, result.files[0].after) == (expected, True, b"a\n")


def test_api_errors_have_fields(engine, file):
    with pytest.raises(neovain.EditFailed) as caught:
        engine.edit(file, ["dd", "@zzz"])
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.step_number, error.step) == ("no_match", 2, "@zzz")
    with pytest.raises(TypeError, match="dryrun"):
        engine.edit(file, ["dd"], dryrun=True)
    with pytest.raises(neovain.UsageError, match="over the limit"):
        engine.edit(file, ["l"] * 10_001)


def test_nothing_leaks_between_edits(engine, file):
    engine.edit(file, ["yy", "A;<Esc>", ":s/a/x/"])
    for step in ("p", ".", ":s"):
        with pytest.raises(neovain.EditFailed):
            engine.edit(file, [step])


def test_threads_share_an_engine(engine, file):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: engine.edit(file, [f":$a\n{n}"]), range(24)))
    assert sorted(file.read_text().split()[2:], key=int) == [str(n) for n in range(24)]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_dead_spare_is_replaced_and_none_is_left(file):
    def children():
        listings = Path("/proc/self/task").glob("*/children")
        return {pid for listing in listings for pid in listing.read_text().split()}

    time.sleep(0.5)  # for any other engine to start its own
    before = children()
    with neovain.Engine() as engine:
        while not (new := children() - before):
            time.sleep(0.01)
        (spare,) = new
        time.sleep(0.5)
        os.kill(int(spare), 9)
        os.waitid(os.P_PID, int(spare), os.WEXITED | os.WNOWAIT)
        assert engine.edit(file, ["dd"]).changed
    assert children() == before


@pytest.mark.parametrize(("arguments", "code"), [([], 2), (["--recover"], 0)])
def test_helper_without_an_editor_ends(arguments, code):
    quiet = {"stdin": subprocess.DEVNULL, "capture_output": True, "timeout": 30}
    assert subprocess.run([COMMAND, "helper", *arguments], **quiet).returncode == code
