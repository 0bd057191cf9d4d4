"""The `editor` tools, and ordinary edits of open files, against a real Neovim."""

import json
import os
import threading
import time
from contextlib import closing

import pytest
from conftest import COMMAND
from editors import editor, has_plugin, until
from mcp import Client, StdioServerParameters

import neovain
from neovain.editor import connection
from neovain.request import Cancellation
from neovain.tools.toolbox import Toolbox

pytestmark = pytest.mark.skipif(not has_plugin(), reason="needs Neovim 0.10")
SOURCE = "def one():\n    return 1\n\n\ndef two():\n    return 2\n"
PATCH = "--- a.py\n+++ a.py\n@@ -5,2 +5,2 @@\n def two():\n-    return 2\n+    return 22\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    (folder := tmp_path / "project").mkdir()
    (folder / "a.py").write_text(SOURCE)
    (folder / "b.txt").write_text("one\n")
    (tmp_path / "secret.txt").write_text("secret\n")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def user(project):
    with editor(project) as user:
        user.open("a.py")
        yield user


@pytest.fixture
def trusting(user):
    user.ex("Neovain tier privileged")
    return user


@pytest.fixture
def toolbox(project):
    with Toolbox(["editor"], str(project)) as toolbox:
        yield toolbox


@pytest.fixture
def tool(toolbox):
    def tool(name, fails=None, **arguments):
        reply = toolbox.call(f"editor_{name}", arguments)
        assert reply.is_error == bool(fails), reply.text
        data = json.loads(reply.text.partition("\n")[0])
        assert not fails or data["code"] == fails, data
        return data

    return tool


def refused(kind, action, *arguments, **options):
    with pytest.raises(neovain.EditFailed) as caught:
        action(*arguments, **options)
    assert caught.value.kind == kind, caught.value


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_over_mcp(trusting, project, tmp_path, anyio_backend):
    arguments = ["mcp", "--tools", "edit,editor", "--server", trusting.address]
    unregistered = os.environ | {"XDG_STATE_HOME": str(tmp_path / "other")}
    server = StdioServerParameters(command=COMMAND, args=arguments, cwd=project, env=unregistered)
    async with Client(server) as client:
        hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
        assert hints["editor_search"].read_only_hint
        assert [name for name in hints if hints[name].open_world_hint] == ["editor_ex_command"]
        for name, given, expected in [
            ("editor_edit", {"steps": [":Delete one"]}, "-def one():"),
            ("apply", {"patch": PATCH.replace("5,2", "1,2")}, "not saved"),
            ("editor_context", {}, "2:    return 22"),
            ("editor_ex_command", {"cmd": "qall!"}, "editor_gone"),
            ("editor_context", {}, "no_editor"),
        ]:
            assert expected in (await client.call_tool(name, given)).content[0].text
    assert (project / "a.py").read_text() == SOURCE


def test_looking(user, tool):
    user.lua("""vim.diagnostic.set(vim.api.nvim_create_namespace('t'), 0,
        {{ lnum = 1, col = 4, message = 'odd', user_data = { f = print } }})""")
    user.type("Goone = one<Esc>/two<CR>gg0wve")
    context = tool("context")
    assert (context["open"], context["mode"], context["tier"]) == (["a.py [+]"], "v", "safe")
    assert (context["nearby"][0], context["diagnostics"]) == ("1:def one():", {"error": 1})
    assert tool("selection_get")["lines"] == context["selection"]["lines"] == ["one"]
    found = tool("search", pattern=r"\<one\>")
    assert [(m["line"], m["col"]) for m in found["matches"]] == [(1, 5), (7, 1), (7, 7)]
    assert tool("search", pattern="$", max_matches=1)["count"] == 7
    assert tool("search", pattern="ONE")["count"] == 0
    assert "E54" in tool("search", "ex_failed", pattern=r"\(")["message"]
    assert tool("cursor_get") == {"line": 1, "col": 7, "buffer_id": 1}
    assert user.eval("[mode(), @/]") == ["v", "two"]
    assert tool("buffer_read", start=6)["lines"] == ["one = one"]
    assert not {"content", "name", "buftype"} & {*tool("buffer_current", include_content=True)}
    assert tool("buffer_current", include_content=True, max_lines=1)["truncated"]
    assert tool("diagnostics_get")["diagnostics"][0]["path"] == "a.py"
    assert "ex.command" in tool("describe")["tools"]["privileged"]


def test_from_a_terminal_the_last_file_and_selection_are_meant(user, tool):
    user.type("jVj<Esc>:split | terminal cat<CR>")
    assert tool("buffer_current")["target_source"] == "last_file"
    assert tool("selection_get")["lines"] == ["    return 1", ""]
    tool("buffer_read", "buffer_not_found", buffer_id=user.eval("bufnr()"))


def test_the_safe_tier_reads_a_closed_file_without_loading_it(user, tool):
    assert tool("buffer_read", path="b.txt")["lines"] == ["one"]
    assert tool("search", path="b.txt", pattern="n")["count"] == 1
    assert user.eval("len(getbufinfo())") == 1
    tool("buffer_read", "file_missing", path="c.txt")


def test_highlights(user, tool):
    def notes():
        marks = user.api("buf_get_extmarks", 0, -1, 0, -1, {"details": True})
        return [(row, details["virt_text"][0][0]) for _, row, _, details in marks]

    tool("highlight", highlights=[{"line": 1, "note": "old"}])
    tool("highlight", highlights=[{"path": "a.py", "line": 5, "end_line": 6, "note": "here\ntoo"}])
    tool("highlight", "unknown_param", highlights=[{"line": 7}])
    assert notes() == [(4, "here")]
    user.ex("Neovain clear")
    assert notes() == []


def test_the_safe_tier_changes_nothing(user, tool):
    for name, arguments in {
        "edit": {"steps": ["dd"]},
        "buffer_write": {"path": "a.py", "content": ""},
        "buffer_replace_lines": {"path": "a.py", "start": 0, "end": 1, "lines": []},
        "ex_substitute": {"pattern": "one"},
        "buffer_open": {"path": "b.txt"},
        "buffer_reload": {},
        "cursor_set": {"line": 2, "col": 1},
        "ex_command": {"cmd": "Neovain tier privileged"},
    }.items():
        tool(name, "tier_denied", **arguments)
    assert user.lines() == SOURCE.splitlines()


def test_no_edit_or_step_raises_the_tier(user, tool, project):
    raising = f"rpcrequest(sockconnect('pipe', '{user.address}', {{'rpc': 1}}), 'nvim_command', "
    with Toolbox(["edit"], str(project)) as edits:
        step = f":call {raising}'Neovain tier privileged')"
        assert edits.call("edit", {"files": ["b.txt"], "steps": [step]}).is_error
        for name in (".nvim.lua", ".lazy.lua", ".config/nvim/init.lua"):
            reply = edits.call("edit", {"files": [name], "steps": [":Append\nx"]})
            assert "does not write it" in reply.text
    assert tool("describe")["tier"] == "safe"


def test_the_workspace_bounds_paths_and_buffers(trusting, tool, project, tmp_path):
    (project / "link").symlink_to(tmp_path / "secret.txt")
    for path in ("../secret.txt", "link", str(tmp_path / "secret.txt")):
        tool("buffer_read", "path_denied", path=path)
        tool("buffer_open", "path_denied", path=path)
    trusting.open("link")
    tool("buffer_read", "path_denied")
    tool("buffer_write", "path_denied", buffer_id=2, content="")
    assert tool("context") == {"tier": "privileged", "mode": "n", "open": ["a.py"]}
    (project / "sub").mkdir()
    trusting.lua("require('neovain').setup({ workspace_root = 'sub' })")
    tool("buffer_read", "path_denied", path="a.py")


def test_a_conflict_gives_what_a_retry_needs(trusting, tool):
    read = tool("buffer_read", start=5, end=6)
    trusting.type("GA0<Esc>")
    change = {"path": "a.py", "start": 5, "end": 6, "lines": ["    pass"]}
    by_tick = {"expected_changedtick": read["changedtick"]}
    conflict = tool("buffer_replace_lines", "conflict", **change, **by_tick)
    by_hash = {"expected_line_hash": read["line_hash"]}
    assert conflict == tool("buffer_replace_lines", "conflict", **change, **by_hash)
    assert conflict["sample_lines"] == ["    return 20"]
    change["expected_changedtick"] = conflict["current_changedtick"]
    change["expected_line_hash"] = conflict["current_line_hash"]
    done = tool("buffer_replace_lines", **change)
    assert (trusting.lines()[5], done["changedtick"]) == (
        "    pass",
        trusting.eval("b:changedtick"),
    )
    tool("buffer_replace_lines", "unknown_param", path="a.py", start=3, end=9, lines=[])


def test_an_unnamed_buffer(trusting, tool, toolbox):
    trusting.ex("enew | set filetype=python")
    id = tool("buffer_list")["buffers"][-1]["buffer_id"]
    tool("buffer_write", buffer_id=id, content=SOURCE)
    assert toolbox.call("editor_edit", {"steps": [":Delete one", "@nowhere"]}).is_error
    assert toolbox.call("editor_edit", {"steps": [":edit b.txt", "dd"]}).is_error
    tool("edit", steps=[":Delete two"], dry_run=True)
    tool("edit", patch=PATCH.replace("a.py", f"{id}.py"))
    tool("edit", steps=[":Delete one"])
    assert trusting.lines() == ["def two():", "    return 22"]


def test_substitute(trusting, tool):
    dry = tool("ex_substitute", pattern="e", replacement="/", flags="g", dry_run=True)
    assert dry["matches"] == 5
    assert dry["sample_lines"][0] == {"line": 1, "before": "def one():", "after": "d/f on/():"}
    assert tool("ex_substitute", pattern="RETURN", flags="i", dry_run=True)["matches"] == 2
    assert tool("ex_substitute", pattern="absent")["replaced"] == 0
    assert not trusting.eval("&modified")
    guard = {"expected_line_hash": dry["line_hash"]}
    assert tool("ex_substitute", pattern=r":\n\s*", replacement=": ", **guard)["replaced"] == 2
    assert trusting.lines() == ["def one(): return 1", "", "", "def two(): return 2"]


def test_steps_that_break_the_syntax_need_force(trusting, toolbox):
    reply = toolbox.call("editor_edit", {"steps": [":1s/://"]})
    assert reply.is_error and "would not parse" in reply.text
    assert trusting.lines() == SOURCE.splitlines()
    reply = toolbox.call("editor_edit", {"steps": [":1s/://"], "force": True})
    assert not reply.is_error and "syntax error at line 1" in reply.text
    assert trusting.lines()[0] == "def one()"


def test_a_substitution_that_breaks_the_syntax_is_made_with_a_warning(trusting, toolbox):
    assert (
        "WARNING"
        not in toolbox.call(
            "editor_ex_substitute", {"pattern": "def one", "replacement": "def f"}
        ).text
    )
    for dry_run, line in (True, "def f():"), (False, "def f()"):
        reply = toolbox.call("editor_ex_substitute", {"pattern": ":", "dry_run": dry_run})
        assert not reply.is_error and "\nWARNING: syntax error at line 1" in reply.text
        assert trusting.lines()[0] == line


def test_driving(trusting, tool, project):
    assert tool("ex_command", cmd="echo 6 * 7") == {"output": "42", "code": 0}
    assert "E492" in tool("ex_command", "ex_failed", cmd="Nonsense")["message"]
    trusting.ex("split | terminal cat")
    tool("buffer_open", path="b.txt")
    assert trusting.eval("&buftype") == "terminal"
    assert tool("cursor_set", line=1, col=99) == {"line": 1, "col": 3}
    tool("cursor_set", "buffer_not_visible", path="a.py", line=1)
    tool("buffer_write", path="b.txt", lines=["mine"])
    (project / "b.txt").write_text("theirs\n")
    assert tool("buffer_reload")["modified"]
    assert not tool("buffer_reload", force=True)["modified"]
    assert tool("buffer_read")["lines"] == ["theirs"]


@pytest.mark.parametrize("is_saved", [True, False], ids=["clean", "unsaved"])
def test_an_edit_is_one_undo_step_and_keeps_the_users_place(user, project, is_saved):
    user.ex("normal! ggA # mine")
    user.ex("write" if is_saved else "Neovain tier privileged")
    user.type("5Gma6Gmb^yiw:5,6fold<CR>zo/def<CR>6G^")
    before, on_disk = user.lines(), (project / "a.py").read_text()
    neovain.edit("a.py", ["ggOimport os<Esc>", ":%s/2/22/", ":%s/def/async def/"])
    after = user.lines()
    assert after[:2] == ["import os", "async def one(): # mine"]
    assert (project / "a.py").read_text() == ("\n".join(after) + "\n" if is_saved else on_disk)
    place = """[line("'a"), line("'b"), line('.'), col('.'), @", @/, foldlevel(5), foldlevel(7)]"""
    assert user.eval(place) == [6, 7, 7, 5, "return", "def", 0, 1]
    assert user.eval("&modified") != is_saved
    user.ex("undo")
    assert (user.lines(), user.eval("&modified")) == (before, 1)
    user.ex("write")  # would wait at a question, had the time stamp been left stale
    user.ex("undo")
    assert user.lines() == SOURCE.splitlines()


def test_unsaved_changes_refuse_the_whole_edit_in_the_safe_tier(user, project, run):
    user.type("Gox = 1<Esc>")
    done = run("project/a.py", ":%s/one/uno/", ":edit project/b.txt", ":s/one/1/")
    assert (done.returncode, "has unsaved changes" in done.err) == (1, True), done.err
    assert (project / "b.txt").read_text() == "one\n"
    assert "-x = 1" in str(neovain.edit("a.py", ["Gdd"], dry_run=True))
    assert (
        neovain.outline("a.py")[0].hash == neovain.edit("a.py", ["G"]).as_dict()["files"][0]["hash"]
    )


def test_a_buffer_and_a_file_change_together_and_are_undone_together(trusting, project):
    trusting.ex("set fileformat=dos bomb | normal! Gox = 'é'")
    mine = trusting.lines()
    neovain.edit("a.py", [":Rename one uno", ":edit b.txt", ":s/one/uno/"])
    assert trusting.lines() == ["def uno():", *mine[1:]]
    assert [(project / name).read_text() for name in ("a.py", "b.txt")] == [SOURCE, "uno\n"]
    neovain.undo()
    assert (trusting.lines(), (project / "b.txt").read_text()) == (mine, "one\n")
    refused("unsaved", neovain.edit, "a.py", [":RenameFile c.py"])


@pytest.mark.parametrize("is_saved", [True, False], ids=["clean", "unsaved"])
def test_a_failed_write_takes_the_buffer_back(trusting, project, is_saved):
    trusting.ex("" if is_saved else "normal! Gox")
    mine = trusting.lines()
    (project / "b.txt").chmod(0o444)
    refused("read_only", neovain.edit, "a.py", [":s/one/uno/", ":edit b.txt", "x"])
    assert (trusting.lines(), trusting.eval("&modified")) == (mine, not is_saved)


def test_clean_buffers_follow_when_hidden_locked_or_in_insert_mode(user):
    user.ex("setlocal nomodifiable | set noautoread")
    user.open("b.txt")
    user.type("A")
    neovain.edit("a.py", [":Delete one", ":edit b.txt", "Ozero<Esc>"])
    assert user.lines(1) == ["def two():", "    return 2"]
    assert user.eval("[getbufinfo({'bufmodified': 1}), &autoread, mode()]") == [[], 0, "i"]
    user.type("!<Esc>")
    assert user.lines() == ["zero", "one!"]
    user.ex("undo")
    assert user.lines() == ["zero", "one"]


def test_a_file_that_is_created_shows_in_its_empty_buffer(user):
    user.open("new.txt")
    neovain.edit("new.txt", [":Append\nhello"])
    assert (user.lines(), user.eval("&modified")) == (["hello"], 0)


@pytest.mark.parametrize("event", ["types", "quits"])
def test_what_happens_during_the_steps_fails_the_edit(user, project, event):
    def interfere(what, *_):
        if what == "steps" and event == "types":
            user.ex("normal! Gox")
        elif what == "steps":
            user.process.kill()
            user.process.wait()

    kind = {"types": "conflict", "quits": "editor_gone"}[event]
    refused(kind, neovain.edit, "a.py", [":s/one/uno/"], progress=interfere)
    assert (project / "a.py").read_text() == SOURCE


def test_keys_typed_while_edits_arrive_are_all_kept(trusting, toolbox):
    def keep_typing():
        for key in typed:
            trusting.type(key)
            time.sleep(0.002)

    typed = "abcdefghij" * 6
    trusting.type("Go")
    typist = threading.Thread(target=keep_typing)
    typist.start()
    written = 0
    while typist.is_alive() or not written:
        change = {"path": "a.py", "start": 0, "end": 0, "lines": ["# new"]}
        reply = toolbox.call("editor_buffer_replace_lines", change)
        assert not reply.is_error or "conflict" in reply.text
        written += not reply.is_error
    assert trusting.lines() == ["# new"] * written + [*SOURCE.splitlines(), typed]
    assert trusting.eval("mode()") == "i"


@pytest.mark.parametrize("keys", ["g", ":echo 'a' | echo 'b'<CR>"], ids=["half a key", "prompt"])
def test_a_blocked_editor(trusting, tool, project, monkeypatch, keys):
    monkeypatch.setattr(connection, "BUSY_SECONDS", 0.1)
    trusting.api("ui_attach", 80, 24, {})
    trusting.type(keys)
    until(lambda: trusting.api("get_mode")["blocking"])
    tool("buffer_write", "editor_busy", path="a.py", content="late")
    refused("editor_busy", neovain.edit, "a.py", ["dd"])
    assert neovain.edit("b.txt", ["x"]).changed
    trusting.type("<Esc>")
    assert trusting.lines() == SOURCE.splitlines() == (project / "a.py").read_text().splitlines()


def test_a_call_that_is_served_too_late_does_nothing(trusting):
    with closing(connection.EditorConnection(trusting.address, Cancellation())) as late:
        with pytest.raises(connection.EditorError, match="busy for too long"):
            late.call("drive.move", -0.001, window=0, line=2, col=1)
        assert trusting.eval("line('.')") == 1


def test_without_the_plugin_only_nvim_finds_it_and_it_is_safe(project, tool, monkeypatch):
    with editor(project, runtime=None) as user:
        user.open("a.py")
        tool("context", "no_editor")
        monkeypatch.setenv("NVIM", user.address)
        with Toolbox(["editor"], str(project), user.address) as toolbox:
            assert '"tier":"safe"' in toolbox.call("editor_context", {}).text
        neovain.apply(PATCH)
        assert user.lines()[-1] == "    return 22"
    assert neovain.edit("a.py", [":s/one/uno/"]).changed  # $NVIM now leads nowhere


def test_with_no_editor_the_command_imports_no_connection(run, file):
    done = run("f.txt", "dd", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "neovain.editor.finding" in done.err
    assert "neovain.editor.connection" not in done.err


def test_no_edit_is_written_during_a_confirmed_substitution(user, project, monkeypatch):
    monkeypatch.setattr(connection, "BUSY_SECONDS", 0.1)
    user.api("ui_attach", 80, 24, {})
    user.type(":%s/two/2/gc<CR>")
    until(lambda: user.api("get_mode")["mode"] != "n")
    time.sleep(0.2)
    refused("editor_busy", neovain.edit, "a.py", ["Oimport os<Esc>"])
    user.type("y")
    until(lambda: user.api("get_mode")["mode"] == "n")
    assert user.lines() == SOURCE.replace("two", "2").splitlines()


def test_a_clean_buffer_follows_a_rename(user, project):
    neovain.edit("a.py", [":Delete one", ":RenameFile c.py"])
    user.ex("write")
    assert sorted(os.listdir(project)) == ["b.txt", "c.py"]
    assert user.lines() == ["def two():", "    return 2"]


def test_undo_does_not_reach_past_a_change_to_a_buffer(trusting, project):
    with Toolbox(["edit", "editor"], str(project)) as toolbox:
        toolbox.call("edit", {"files": ["b.txt"], "steps": ["A!<Esc>"]})
        assert not toolbox.call("editor_edit", {"steps": [":s/one/uno/"]}).is_error
        assert toolbox.call("undo", {}).is_error
        assert (project / "b.txt").read_text() == "one!\n"
        assert not toolbox.call("undo", {}).is_error


def test_text_that_the_buffer_could_not_save_is_refused(trusting, toolbox):
    trusting.ex("setlocal fileencoding=latin1")
    reply = toolbox.call("editor_buffer_write", {"path": "a.py", "content": "日本"})
    assert reply.is_error
    assert trusting.lines() == SOURCE.splitlines()
