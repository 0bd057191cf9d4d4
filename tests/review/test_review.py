"""The shared review layer, in a real Neovim with the fake provider."""

import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from conftest import COMMAND
from editors import has_plugin, until
from review_user import APPROVAL, REVIEW, reviewer

import neovain
from neovain.tools.toolbox import Toolbox

pytestmark = pytest.mark.skipif(not has_plugin(), reason="needs Neovim 0.10")

OLD = "def one():\n    return 1\n"
NEW = "def one():\n    return 2\n"


def patch(new="    return 2", name="a.py"):
    return f"--- a/{name}\n+++ b/{name}\n@@ -1,2 +1,2 @@\n def one():\n-    return 1\n+{new}\n"


def answer(process):
    return json.loads(process.communicate(timeout=30)[0])


@pytest.fixture
def file(tmp_path):
    for name in ("a.py", "b.py"):
        (tmp_path / name).write_text(OLD)
    return tmp_path / "a.py"


@pytest.fixture
def user(tmp_path, file):
    with reviewer(tmp_path, "a.py", rows=24, cols=120) as user:
        user.open("fake", "fake>")
        yield user


@pytest.fixture
def ask(tmp_path):
    """Play the agent: send a request, and give the process that waits for its answer."""
    with ExitStack() as stack:

        def ask(**request):
            source, sink = os.pipe()
            with open(source) as stdin:
                process = subprocess.Popen(
                    ["sh", ".fake-agent"], cwd=tmp_path, stdin=stdin, stdout=subprocess.PIPE
                )
            with open(sink, "w") as stream:
                json.dump(request, stream)
            stack.callback(stack.enter_context(process).kill)
            return process

        yield ask


def scratch_of(folder):
    words = (folder / ".fake-agent").read_text().split()
    return Path(next(word for word in words if "hook-" in word)).parent


def helper_pid(user):
    jobs = "filter(nvim_list_chans(), {_, c -> c.stream == 'job' && c.mode == 'rpc'})"
    return int(user.ex(f"echo jobpid({jobs}[0].id)"))


def test_accepting_writes_and_can_be_undone(user, ask, file):
    asked = ask(patch=patch())
    assert "a.py: +1 -1" in user.sees(REVIEW)
    assert file.read_text() == OLD
    user.keys("a")
    assert answer(asked)["outcome"] == "accepted"
    assert file.read_text() == NEW
    assert REVIEW not in user.sees("return 2")
    assert user.ex("echo mode(1)") == "t"
    neovain.undo(folder=file.parent)
    assert file.read_text() == OLD


def test_every_other_way_out_rejects(user, ask, file):
    closings = ":quit<CR>", ":tabclose<CR>", ":bwipeout!<CR>", "<C-w>h:bwipeout<CR>"
    for keys in ("r", "R", ":Neovain reject<CR>", *closings):
        asked = ask(patch=patch())
        user.sees(REVIEW)
        user.keys(keys)
        assert answer(asked) == {"outcome": "rejected", "feedback": ""}, keys
        assert user.ex("echo tabpagenr('$') winnr('$')") == "1 2"
    assert file.read_text() == OLD
    user.sees("the review was closed")


def test_reloading_or_jumping_back_keeps_the_proposal(user, ask, file):
    asked = ask(patch=patch())
    user.sees(REVIEW)
    user.keys("<C-o><C-o>")
    user.keys(":edit<CR>a")
    assert answer(asked)["outcome"] == "accepted"
    assert file.read_text() == NEW


def test_a_narrow_screen_shows_every_key_and_the_count_of_files(user, ask, file):
    file.with_name(name := "long" * 20).write_text(OLD)
    user.ex("set columns=70")
    ask(patch=patch(name=name) + patch())
    shown = user.sees("R send comments")
    assert all(text in shown for text in (REVIEW, "r reject", "c comment", "file 1 of 2"))


def test_a_latin_1_file_is_shown_and_amended_as_such(user, ask, file):
    file.write_bytes(old := f"{OLD}# café\n".encode("latin-1"))
    new = old.replace(b"1", b"2  # \xe9")
    for typed, outcome, after in ("→", "rejected", old), ("é", "accepted", new):
        asked = ask(patch=patch())
        assert "# café" in user.sees(REVIEW)
        user.keys(f"A  # {typed}<Esc>a")
        assert answer(asked)["outcome"] == outcome
        assert file.read_bytes() == after


def test_stopping_and_opening_again(user):
    assert "nope is not running" in user.ex("Neovain stop nope")
    user.ex("""exe 'Neovain stop' | Neovain open fake -c "echo last' 'words; exit 3\"""")
    user.sees("last words")
    user.sees("exited 3")
    user.ex("Neovain open fake 'unclosed")
    user.sees("no closing quotation")
    assert "last words" not in user.open("fake", "fake>")


def test_comments_on_several_files_go_back_and_warnings_stand_above(user, ask):
    asked = ask(patch=patch("    return (2") + patch(name="b.py"))
    assert "WARNING" in "".join(user.sees("file 1 of 2").lines[:6])
    user.comment("unclosed")
    user.keys("]f")
    user.sees("file 2 of 2")
    user.comment("why?")
    user.keys("R")
    rows = answer(asked)["feedback"].splitlines()[1:]
    assert rows == ["a.py:2 `return (2`: unclosed", "b.py:2 `return 2`: why?"]


@pytest.mark.parametrize("writes", [None, {"a.py": NEW}], ids=["we write", "the host writes"])
def test_the_reviewers_changes_are_kept(user, ask, file, writes):
    asked = ask(patch=patch(), writes=writes)
    user.sees(REVIEW)
    user.keys("A + 1<Esc>a")
    assert ("changed your edit" in answer(asked)["feedback"]) == bool(writes)
    assert file.read_text() == "def one():\n    return 2 + 1\n"


def test_what_a_host_writes_is_checked_and_journalled(user, ask, file):
    asked = ask(patch=patch(), writes={"a.py": "other = 1\n"})
    user.sees(REVIEW)
    user.keys("a")
    assert "differs from what the user accepted" in answer(asked)["feedback"]
    assert "other = 1" in user.sees("did not write what you accepted")
    neovain.undo(folder=file.parent)
    assert file.read_text() == OLD


def test_nothing_is_accepted_against_a_changed_file_or_buffer(user, ask, file):
    for name, disturb in (
        ("b.py", lambda: file.with_name("b.py").write_text(OLD + "x = 1\n")),
        ("a.py", lambda: user.ex("call appendbufline(1, '$', 'x = 1')")),
    ):
        asked = ask(patch=patch(name=name), writes={name: NEW})
        user.sees(REVIEW)
        disturb()
        user.keys("a")
        assert f"{name} changed during the review" in answer(asked)["feedback"]
    for line in 3, 2:  # beside the hunk, and in it
        user.ex(f"call setbufline(1, {line}, 'typed')")
        assert "unsaved changes" in answer(ask(patch=patch()))["feedback"]
    assert file.read_text() == OLD


def test_proposals_queue_and_can_be_withdrawn(user, ask, file):
    first = ask(patch=patch())
    user.sees(REVIEW)
    second = ask(patch=patch(name="b.py"))
    user.sees("1 more waiting")
    first.kill()
    user.sees("Fake: b.py")
    user.keys("a")
    assert answer(second)["outcome"] == "accepted"
    assert (file.read_text(), file.with_name("b.py").read_text()) == (OLD, NEW)


def test_commands_are_approved_once_or_always(user, ask):
    for command, keys, allowed in (
        ("ls", "a", True),
        ("ls", "d", False),
        ("ls", "<Esc>", False),
        ("ls", "A", True),
        ("ls -l", "D", False),
    ):
        asked = ask(command=command)
        user.sees(APPROVAL)
        user.keys(keys)
        assert answer(asked) == {"allowed": allowed}
    assert [answer(ask(command=command))["allowed"] for command in ("ls", "ls -l")] == [True, False]


def test_context_mentions_and_toggling(user, ask, file):
    user.to_file()
    user.ex(
        "lua vim.diagnostic.set(1, 0, {{ lnum = 1, col = 4, message = 'odd' }})".replace(
            "set(1", "set(vim.api.nvim_create_namespace('t')"
        )
    )
    user.keys("jwve<C-w>l")
    until(lambda: "selected:\nreturn\n" in answer(ask())["context"])
    assert f"{file}:2: Error: odd" in answer(ask())["context"]
    user.to_file()
    user.keys("gg")
    until(lambda: "selected" not in answer(ask())["context"])
    user.keys("Vj:Neovain send<CR>")
    user.sees("@a.py#L1-2")
    user.ex("Neovain toggle")
    user.sees_no("fake>")
    user.ex("Neovain toggle")
    user.sees("@a.py#L1-2")


def test_changes_lists_shell_edits_but_not_the_users_and_reverts(user, file):
    user.keys("echo x=1 >new.py; rm b.py; echo do''ne<CR>")
    user.sees("done")
    user.to_file()
    user.keys("Gox = 2<Esc>:write<CR>:Neovain changes<CR>")
    listed = user.sees("removed b.py  +0 -2")
    assert "created new.py  +1 -0" in listed
    assert "changed a.py" not in listed
    user.keys("<CR>")
    user.sees("b.py removed in this run")
    user.keys("qX")
    user.sees_no("removed b.py")
    assert file.with_name("b.py").read_text() == OLD
    file.with_name("new.py").write_text("later = 1\n")
    user.keys("X")
    user.sees("not reverted: new.py")
    assert file.with_name("new.py").exists()


def test_the_agents_own_neovain_edits_are_reviewed(user, file):
    edit = f"clear; {COMMAND} a.py :2s/1/2/; echo exit=$?<CR>"
    user.keys(edit)
    user.sees(REVIEW)
    user.comment("not so")
    user.keys("R")
    assert "not so" in user.sees("exit=1")
    assert file.read_text() == OLD
    user.keys(edit)
    user.sees(REVIEW)
    user.keys("A0<Esc>a")
    user.sees("exit=0")
    assert file.read_text() == "def one():\n    return 20\n"


@pytest.mark.parametrize(
    ("tool", "target"), [("edit", {"files": ["a.py"]}), ("editor_edit", {"path": "a.py"})]
)
def test_the_agents_mcp_edits_are_reviewed(user, file, tool, target):
    user.ex("Neovain tier privileged")
    toolbox = Toolbox(["edit", "editor"], str(file.parent), str(scratch_of(file.parent) / "nvim"))
    with toolbox, ThreadPoolExecutor() as pool:
        for keys, line in (("r", "return 1"), ("A0<Esc>a", "return 20")):
            reply = pool.submit(toolbox.call, tool, target | {"steps": [":2s/1/2/"]})
            user.sees(REVIEW)
            user.keys(keys)
            assert reply.result(30).is_error == (keys == "r")
            assert user.ex("echo trim(getbufoneline(1, 2))") == line


@pytest.mark.parametrize("end", ["stop", "helper killed", "editor killed"])
def test_an_end_never_accepts_and_leaves_nothing_behind(user, ask, file, end):
    script, scratch = file.with_name(".fake-agent"), scratch_of(file.parent)
    asked = ask(patch=patch())
    user.sees(REVIEW)
    if end == "stop":
        user.ex("Neovain stop")
    else:
        os.kill(helper_pid(user) if end == "helper killed" else user.session.pid, signal.SIGKILL)
    assert answer(asked)["outcome"] != "accepted"
    until(lambda: not script.exists() and not scratch.exists())
    assert file.read_text() == OLD
    if end != "editor killed":
        assert "fake>" not in user.sees_no(REVIEW)


def test_keys_presenter_and_chooser_are_replaceable(user, ask, file):
    user.ex(
        """lua require('neovain').setup({ keymaps = { accept = 'Y' },
        chooser = function(request, choose) choose(request.command == 'ls' and 'allow_once') end,
        presenter = function(view)
          local window = vim.api.nvim_open_win(view.proposed_buf, true, { split = 'above' })
          vim.wo.winbar = 'mine: ' .. view.hints
          return function() vim.api.nvim_win_close(window, true) end
        end })""".replace("\n", " ")
    )
    assert [answer(ask(command=command))["allowed"] for command in ("ls", "rm")] == [True, False]
    asked = ask(patch=patch())
    user.sees("mine: Y accept")
    user.keys("Y")
    assert answer(asked)["outcome"] == "accepted"
