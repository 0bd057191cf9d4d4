import json
import os
import shutil
import stat
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from resource import RLIMIT_FSIZE, setrlimit

import msgpack
import pytest
from conftest import COMMAND, tree

import neovain
from neovain.store import expiry
from neovain.store.entry import Caller, Entry, FileChange, packed


@pytest.fixture(autouse=True)
def places(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    state, temporary = tmp_path_factory.mktemp("state"), tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("XDG_STATE_HOME", str(state))
    monkeypatch.setenv("TMPDIR", str(temporary))
    return state / "neovain/journal", temporary / f"neovain-{os.geteuid()}"


def forge(place, kind, path, before, after):
    file = FileChange(str(path), "changed", 1, 1, 0o644, None, None, before, after)
    for folder in (place, place / kind):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    entry = Entry.new("edit", Caller(None, os.getcwd() + "/project"), [file])._replace(id="f0f0f0")
    (place / kind / f"{time.time_ns() // 1000:017d}-f0f0f0-1").write_bytes(b"".join(packed(entry)))


def test_undo_and_redo_are_a_stack(run, file):
    run("f.txt", ":1d")
    run("f.txt", "A!<Esc>")
    assert "(dry run, not written)" in run("undo", "-n").out
    seen = []
    for command in ("undo", "undo", "undo", "redo", "redo", "redo"):
        seen.append((run(command).returncode, file.read_text()))
    expected = [(0, "b\n"), (0, "a\nb\n"), (1, "a\nb\n"), (0, "b\n"), (0, "b!\n"), (1, "b!\n")]
    assert seen == expected


def test_created_renamed_and_removed_files_come_back(run, file, tmp_path):
    (tmp_path / "tool").write_bytes(b"\xff\r\nx")
    (tmp_path / "tool").chmod(0o750)
    (tmp_path / "gone").write_text("gone\n")
    (tmp_path / "gone").chmod(0o600)
    before = tree(tmp_path)
    run("f.txt", ":RenameFile tool bin/tool", ":DeleteFile gone", ":edit a/b/new", ":a\nnew")
    after = tree(tmp_path)
    assert after["bin/tool"] == before["tool"]
    assert "rename to tool" in run("undo", "--diff", "full").out
    assert tree(tmp_path) == before
    run("redo")
    assert tree(tmp_path) == after


def test_changed_file_is_refused(run, file):
    run("f.txt", ":1d")
    file.write_text("mine\n")
    done = run("undo")
    assert (done.returncode, file.read_text()) == (1, "mine\n")
    assert "f.txt has changed since" in done.err


def test_log_and_ids(run, file, tmp_path):
    first = json.loads(run("f.txt", ":1d", "--json").out)["id"]
    second = json.loads(run("g.txt", ":a\nx", "--json").out)["id"]
    run("undo", first)
    rows = run("log").out.splitlines()
    assert [(row[:8], row[21:]) for row in rows] == [
        (second, "g.txt +1 -0  :a"),
        (first, "f.txt +0 -1 (undone)  :1d"),
    ]
    assert run("log", first).out.endswith("@@ -1,2 +1 @@\n-a\n b\n")
    assert [edit["undone"] for edit in json.loads(run("log", "--json").out)["edits"]] == [
        False,
        True,
    ]
    assert "undone already" in run("undo", first).err
    assert run("log", "nope").returncode == 1


def test_named_encoding_is_remembered(run, file):
    file.write_bytes(b"caf\xe9\n")
    run("f.txt", ":s/é/è/", "--encoding", "latin-1")
    assert "+café" in run("undo", "--diff", "full").out
    assert file.read_bytes() == b"caf\xe9\n"


def test_undo_keeps_to_its_folder(file, tmp_path):
    for name in ("in", "other"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "x").write_text("a\n")
    neovain.edit(["in", "f.txt"], [":%s/a/c/"])
    with pytest.raises(neovain.EditFailed, match="nothing to undo"):
        neovain.undo(folder="other")
    with pytest.raises(neovain.EditFailed, match=f"run from {tmp_path}"):
        neovain.undo(folder="in")


@pytest.mark.parametrize("route", ["outside", "symlink", "dots", "git"])
def test_forged_entry_reaches_nothing(places, tmp_path, route):
    project = tmp_path / "project"
    (project / ".git").mkdir(parents=True)
    (project / "link").symlink_to(tmp_path)
    victim = project / ".git/hook" if route == "git" else tmp_path / "victim"
    victim.write_text("mine")
    path = {"symlink": project / "link/victim", "dots": f"{project}/../victim"}.get(route, victim)
    forge(places[1], "entries", Path(path), b"forged", b"mine")
    with pytest.raises(neovain.EditFailed):
        neovain.undo("f0f0f0", folder=project)
    assert victim.read_text() == "mine"


def test_journal_is_private_and_not_trusted_otherwise(places, file):
    neovain.edit(file, [":1d"])
    (entry,) = (places[0] / "entries").iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (places[0], entry)] == [0o700, 0o600]
    places[0].chmod(0o777)
    assert neovain.log() == []
    places[0].chmod(0o700)
    if os.geteuid() == 0:
        os.chown(places[0], 1234, 1234)
        assert neovain.log() == []


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_entries_from_inside_and_outside_a_sandbox(run, places, file, tmp_path):
    sandbox = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-pid"]
    for folder in (tmp_path, places[1].parent):
        sandbox += ["--bind", folder, folder]
    if run("-V", prefix=sandbox).returncode:
        pytest.skip("bubblewrap cannot make namespaces here")
    run("f.txt", "A1<Esc>")
    run("f.txt", "A2<Esc>", prefix=sandbox)
    run("undo")
    assert file.read_text() == "a1\nb\n"
    run("undo", prefix=sandbox)
    assert (file.read_text(), run("log").out.count("(undone)")) == ("a\nb\n", 2)


def test_damaged_and_later_entries_are_passed_over(places, file):
    neovain.edit(file, [":1d"])
    (entry,) = (places[0] / "entries").iterdir()
    data = entry.read_bytes()
    damaged = [data[:cut] for cut in range(len(data))]
    damaged += [
        data[:at] + bytes([byte]) + data[at + 1 :]
        for at in range(len(data))
        for byte in (2, 0xC0, 0xA1)
    ]
    for each in damaged:
        entry.write_bytes(each)
        try:
            assert all(map(str, neovain.log()))
            neovain.undo(dry_run=True)
        except neovain.NeovainError:
            pass
    entry.write_bytes(msgpack.packb([3, "later"]))
    assert neovain.log() == []


@pytest.fixture
def format_1(places, tmp_path, monkeypatch):
    """journal-1/ is as the first release wrote it in /project. Only that path is changed here.

    If a test of it fails, add a migration: do not edit those files.
    """

    def moved(value):
        if isinstance(value, list):
            return list(map(moved, value))
        return value.replace("/project", str(tmp_path)) if isinstance(value, str) else value

    places[0].mkdir(0o700, parents=True)
    for source in sorted(Path(__file__).with_name("journal-1").glob("*/*")):
        with source.open("rb") as stream:
            parts = [msgpack.packb(moved(part)) for part in msgpack.Unpacker(stream)]
        (places[0] / source.parent.name).mkdir(exist_ok=True)
        (places[0] / source.parent.name / source.name).write_bytes(b"".join(parts))
    monkeypatch.setattr(expiry, "MOST_SECONDS", float("inf"))
    (tmp_path / "sub").mkdir()
    left = {"a": b"a new\n", "sub/b": b"b\r\nnew\r\n", "latin": b"caf\xe9\n", "p": b"p new\n"}
    left |= {"q": b"q old\n", ".neovain-f500ae27.tmp": b"q new\n"}
    for name, data in left.items():
        (tmp_path / name).write_bytes(data)


@pytest.mark.usefixtures("format_1")
def test_format_1_is_recovered_undone_and_redone(tmp_path):
    assert [(r.entry.id, r.is_undone) for r in neovain.log()] == [
        ("2dcfc7", True),
        ("0ad386", False),
    ]
    assert "rolled back edit 9754ce" in neovain.edit("q", [":s/q/Q/"]).notices[0]
    assert "+cafè" in neovain.redo(diff="full").report
    neovain.undo(neovain.log()[0].entry.id)
    after = tree(tmp_path)
    neovain.undo("0ad386")
    assert {name: data for name, (_, data) in tree(tmp_path).items()} == {
        "a": b"a old\n",
        "b": b"b\r\nold\r\n",
        "gone": b"gone\n",
        "latin": b"caf\xe8\n",
        "p": b"p old\n",
        "q": b"q old\n",
    }
    assert stat.S_IMODE(os.stat("gone").st_mode) == 0o750
    neovain.redo()
    assert tree(tmp_path) == after


@pytest.mark.usefixtures("format_1")
def test_format_1_names_no_caller_so_a_folder_may_undo_it_and_no_agent(places):
    shutil.rmtree(places[0] / "pending")
    with pytest.raises(neovain.EditFailed, match="nothing to undo"):
        neovain.undo(caller="agent")
    assert neovain.undo().id == "0ad386"


@pytest.mark.parametrize("limit", ["PROJECT_ENTRIES", "PROJECT_BYTES"])
def test_a_project_evicts_only_its_own_entries(engine, file, tmp_path_factory, monkeypatch, limit):
    mine = engine.edit(file, ["A1<Esc>"])
    large = tmp_path_factory.mktemp("elsewhere") / "large"
    large.write_text("a\n" + "x" * 2_000_000)
    for name in (limit, "TOTAL_ENTRIES", "TOTAL_BYTES"):
        monkeypatch.setattr(expiry, name, 0)
    ids = [engine.edit(large, ["A1<Esc>"]).id for _ in range(5)]
    assert [record.entry.id for record in neovain.log(large.parent)] == ids[:-4:-1]
    assert [record.entry.id for record in neovain.log()] == [mine.id]


def pass_time(monkeypatch, seconds):
    later = time.time() + seconds
    monkeypatch.setattr(time, "time", lambda: later)


def journal_bytes(places):
    return b"".join(path.read_bytes() for path in places[0].rglob("*") if path.is_file())


@pytest.mark.parametrize(("days", "limit"), [(15, "MOST_SECONDS"), (2, "TOTAL_ENTRIES")])
@pytest.mark.parametrize("call", [neovain.log, lambda: neovain.edit("g", [":a\nx"])])
def test_old_entries_go_at_the_next_call(places, file, monkeypatch, call, days, limit):
    neovain.edit(file, [":1c\nlong ago"])
    monkeypatch.setattr(expiry, "TOTAL_ENTRIES", 0 if limit == "TOTAL_ENTRIES" else 100)
    pass_time(monkeypatch, days * expiry.DAY)
    call()
    assert b"long ago" not in journal_bytes(places)


@pytest.mark.parametrize("name", [".env", "deploy/id_rsa", "config/secrets.yml", "linked.pem"])
def test_secrets_are_never_logged_and_are_kept_an_hour(run, places, file, monkeypatch, name):
    Path(name).parent.mkdir(exist_ok=True)
    if name.startswith("linked"):
        Path(name).symlink_to("plain")
    Path(name).write_text("KEY=first\n")
    earlier = neovain.edit(file, [":1d"]).id
    result = neovain.edit(name, [":s/first/second/"])
    id = result.id
    assert f"(undo id {id}, for an hour" in str(result)
    for arguments in (["log"], ["log", id], ["log", "--json"], ["log", id, "--json"]):
        shown = run(*arguments).out
        assert (id in shown, "first" in shown, "second" in shown) == (True, False, False)
    assert "first" not in str(neovain.undo())
    assert Path(name).read_text() == "KEY=first\n"
    neovain.redo()
    pass_time(monkeypatch, 3601)
    neovain.edit("g", [":a\nx"], caller="another")
    assert [word for word in (b"first", b"second") if word in journal_bytes(places)] == []
    with pytest.raises(neovain.EditFailed, match="kept for an hour"):
        neovain.undo()
    assert neovain.undo(earlier).changed


def test_a_killed_edit_of_a_secret_goes_after_an_hour_too(places, monkeypatch):
    Path(".env").write_text("KEY=first\n")
    script = "import neovain, os; os.replace = lambda *_: os._exit(0); "
    subprocess.run([sys.executable, "-c", script + "neovain.edit('.env', [':s/first/second/'])"])
    assert (len(os.listdir()), b"first" in journal_bytes(places)) == (2, True)
    pass_time(monkeypatch, 3601)
    neovain.edit("secretary.json", [":a\n1"])
    assert (sorted(os.listdir()), b"first" in journal_bytes(places)) == (
        [".env", "secretary.json"],
        False,
    )
    assert not neovain.log()[0].entry.is_secret


def test_undo_after_a_kill_that_came_while_the_steps_were_read(run, file, places):
    run("f.txt", ":1d")
    with subprocess.Popen([COMMAND, "f.txt"], stdin=subprocess.PIPE) as waiting:
        while not any((places[0] / "started").iterdir()):
            time.sleep(0.01)
        waiting.kill()
    assert (run("undo").returncode, file.read_text()) == (1, "b\n")


def test_every_write_gives_its_id(run, file):
    for arguments, stdin in (["f.txt", ":1d"], ""), (["apply"], "--- f.txt\n+++ f.txt\n@@\n-b\n"):
        id = run(*arguments, stdin=stdin).out.splitlines()[-1].removeprefix("(undo id ")[:-1]
        assert run("undo", id).out.startswith(f"undo {id} ")
        assert json.loads(run("redo", "--json").out)["id"] == id


@pytest.mark.parametrize(
    "variable", ["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "NEOVAIN_CALLER"]
)
def test_each_agent_undoes_its_own(run, tmp_path, variable):
    for name, env in ("one", {variable: "1"}), ("two", {variable: "2"}), ("user", {}):
        run(name, ":a\nx", env=env)
    assert run("undo", env={variable: "1"}).returncode == 0
    assert "nothing to undo" in run("undo", env={variable: "1"}).err
    assert "nothing to redo" in run("redo", env={variable: "2"}).err
    assert sorted(os.listdir()) == ["two", "user"]
    run("undo")
    assert os.listdir() == ["two"]


def test_without_an_agent_the_folder_is_the_caller(monkeypatch, tmp_path):
    for name in (".git", "sub"):
        Path(name).mkdir()
    neovain.edit("top", [":a\nx"])
    monkeypatch.chdir("sub")
    inner = neovain.edit("inner", [":a\nx"])
    monkeypatch.chdir("..")
    assert [file.path for file in neovain.undo().files] == ["top"]
    assert neovain.undo(inner.id).changed


def test_an_agent_may_change_folder_within_its_project(monkeypatch):
    for name in (".git", "sub"):
        Path(name).mkdir()
    neovain.edit("top", [":a\nx"], caller="agent")
    monkeypatch.chdir("sub")
    assert neovain.undo(caller="agent").changed


@pytest.mark.parametrize("caller", [None, "the same agent"])
def test_undo_stays_out_of_a_nested_worktree(monkeypatch, tmp_path, caller):
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for command in ("init", "commit --allow-empty -m a", "worktree add tree"):
        subprocess.run([*git, *command.split()], check=True, capture_output=True)
    neovain.edit("outer", [":a\nx"], caller=caller)
    monkeypatch.chdir("tree")
    inner = neovain.edit("inner", [":a\nx"], caller=caller)
    monkeypatch.chdir("..")
    assert [file.path for file in neovain.undo(caller=caller).files] == ["outer"]
    with pytest.raises(neovain.EditFailed, match="nothing to undo"):
        neovain.undo(caller=caller)
    with pytest.raises(neovain.EditFailed, match=f"run from {tmp_path}/tree"):
        neovain.undo(inner.id, caller=caller)
    reaching = neovain.edit("tree/inner", [":a\ny"], caller=caller)
    with pytest.raises(neovain.EditFailed, match=f"if that is meant: undo {reaching.id}"):
        neovain.undo(caller=caller)
    neovain.undo(reaching.id, caller=caller)
    assert Path("tree/inner").read_text() == "x\n"
    neovain.edit(["tree/inner"], [":1d", ":edit outer", ":a\nz"], caller=caller)
    monkeypatch.chdir("tree")
    with suppress(neovain.EditFailed):
        neovain.undo(caller=caller)
    assert Path("../outer").read_text() == "z\n"


def test_an_edit_that_another_caller_undid_still_counts_as_the_last(file):
    neovain.edit(file, [":1d"], caller="one")
    neovain.undo(neovain.edit("g", [":a\nx"], caller="one").id, caller="two")
    with pytest.raises(neovain.EditFailed, match="undone already, by another caller"):
        neovain.undo(caller="one")


def test_a_failed_call_or_a_look_is_no_edit(run, file):
    run("f.txt", ":1d")
    for arguments in (["@missing"], [":p"], [":s/b/b/"], ["-n", "dd"]):
        run("f.txt", *arguments)
    assert (run("undo").returncode, file.read_text()) == (0, "a\nb\n")


def test_undo_after_an_edit_that_the_journal_had_no_room_for(run, file):
    earlier = json.loads(run("f.txt", ":1d", "--json").out)["id"]
    Path("large").write_text("a\n" + "x" * 9000 + "\n")
    done = run("large", ":2d", preexec_fn=lambda: setrlimit(RLIMIT_FSIZE, (4096, 4096)))
    assert ("cannot be undone" in done.err, "undo id" in done.out) == (True, False)
    for _ in range(2):
        refusal = run("undo").err
        assert ("not in the journal" in refusal, earlier in refusal) == (True, True)
    assert file.read_text() == "b\n"


def test_a_damaged_entry_does_not_uncover_the_one_before(places, file):
    neovain.edit(file, [":1d"])
    neovain.edit("g", [":a\nx"])
    max((places[0] / "entries").iterdir()).write_bytes(b"")
    with pytest.raises(neovain.EditFailed, match="damaged"):
        neovain.undo()


def test_two_edits_may_share_an_id(file, tmp_path_factory, monkeypatch):
    other = tmp_path_factory.mktemp("other")
    monkeypatch.setattr(os, "urandom", bytes)
    id = neovain.edit(file, [":1d"]).id
    assert neovain.apply([neovain.Write("g", "x")], other).id == id
    neovain.undo(id)
    assert (file.read_text(), [record.is_undone for record in neovain.log(other)]) == (
        "a\nb\n",
        [False],
    )


def test_files_that_were_put_back_by_hand_are_passed_over(file):
    Path("g").write_text("a\n")
    neovain.edit(["f.txt", "g"], [":%s/a/x/"])
    file.write_text("a\nb\n")
    assert [each.path for each in neovain.undo().files] == ["g"]
    assert len(neovain.redo().files) == 2


def test_proposal_is_committed_only_onto_unchanged_files(file, tmp_path):
    proposal = neovain.edit(file, [":1d", ":RenameFile g.txt"], dry_run=True)
    file.write_text("mine\n")
    with pytest.raises(neovain.EditFailed, match="has changed since"):
        neovain.commit(proposal)
    file.write_text("a\nb\n")
    assert neovain.commit(proposal).id
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("g.txt", "b\n")]


def test_an_edit_that_was_put_back_by_hand_is_no_obstacle(run, file):
    run("f.txt", ":1d")
    run("g", ":a\nx")
    os.unlink("g")
    assert (run("undo").out.endswith("no change\n"), file.read_text()) == (True, "b\n")
    assert (run("undo").returncode, file.read_text()) == (0, "a\nb\n")


def test_a_removed_worktree_takes_its_history_along(file, monkeypatch):
    for name in (".git", "tree/.git"):
        os.makedirs(name)
    id = neovain.edit(file, [":1d"], caller="agent").id
    neovain.apply([neovain.Write("a", "x")], "tree", caller="agent")
    shutil.rmtree("tree")
    assert neovain.undo(caller="agent").id == id


def test_text_that_is_read_in_from_a_secret_is_one(file):
    Path(".env").write_text("KEY=first\n")
    neovain.edit(file, [":r .env"])
    assert neovain.log()[0].report() == ""
