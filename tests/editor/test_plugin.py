"""The plugin, in a real Neovim."""

import os
import re
from pathlib import Path

import pytest
from editors import RUNTIME, editor, has_plugin, until

from neovain.editor import finding
from neovain.editor.connection import EditorError

pytestmark = pytest.mark.skipif(not has_plugin(), reason="needs Neovim 0.10")
ROOT = Path(__file__).parents[2]


@pytest.fixture
def user(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    with editor(tmp_path) as user:
        yield user


def test_it_loads_from_the_printed_path_and_from_the_repository(run, tmp_path):
    for runtime in (run("plugin").out.strip(), ROOT):
        with editor(tmp_path, runtime) as user:
            user.lua("require('neovain').setup({ tier = 'privileged' })")
            assert user.ex("Neovain tier") == "neovain: the tier is privileged"
            user.ex("help neovain-tier")
            assert user.eval("expand('%:t')") == "neovain.txt"


def test_start_up_loads_only_the_registration(user):
    loaded = [name for name in user.lua("return vim.tbl_keys(package.loaded)") if "neovain" in name]
    assert sorted(loaded) == ["neovain.config", "neovain.registration"]


def test_completion(user):
    def complete(line):
        return user.api("call_function", "getcompletion", [line, "cmdline"])

    assert {"clear", "health", "tier"} <= {*complete("Neovain ")}
    assert complete("Neovain tier p") == ["privileged"]
    assert complete("Neovain health ") == complete("Neovain nonsense ") == []


def test_the_help_covers_every_subcommand_and_its_tags_are_current(user):
    tags = {*re.findall(r"\*(\S+)\*", Path(RUNTIME, "doc/neovain.txt").read_text())}
    assert tags == {row.split()[0] for row in Path(RUNTIME, "doc/tags").read_text().splitlines()}
    assert {
        f":Neovain-{name}" for name in user.eval("getcompletion('Neovain ', 'cmdline')")
    } <= tags


def test_bad_options_and_words_change_nothing(user):
    for options, message in [
        ("{ tier = 'privileged', teir = 1 }", "no such option: teir"),
        ("{ tier = 'privileged', workspace_root = 'nowhere' }", "must be a folder"),
    ]:
        with pytest.raises(EditorError, match=message):
            user.lua(f"require('neovain').setup({options})")
    assert "must be safe or privileged" in user.ex("Neovain tier root")
    assert "use one of" in user.ex("Neovain")
    assert user.ex("Neovain tier") == "neovain: the tier is safe"


def test_health(user):
    user.ex("Neovain health")
    until(lambda: "agents can only look" in "\n".join(user.lines()))
    assert user.address in "\n".join(user.lines())


def test_the_registration_follows_the_editor(user, file, tmp_path):
    assert finding.serving("", str(tmp_path / "below")) == [user.address]
    assert finding.serving("", str(tmp_path) + "-other") == finding.holding("", [str(file)]) == []
    user.open(file)
    assert finding.holding("", [str(file)]) == [user.address]
    user.ex("doautocmd VimSuspend")
    assert finding.holding("", [str(file)]) == []
    user.ex("normal! x")
    user.ex("doautocmd VimSuspend")
    assert finding.holding("", [str(file)]) == [user.address]
    user.type(":qall!<CR>")
    user.process.wait(20)
    assert os.listdir(finding.folder()) == []
