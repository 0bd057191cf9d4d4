"""A disk that keeps the case of names but ignores it, as on macOS and Windows. It is simulated."""

import itertools
import os
from pathlib import Path

import pytest
from crashing import killed

import neovain

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")

RENAME = "diff --git a/Util.py b/util.py\nrename from Util.py\nrename to util.py\n"
REPLACE = "*** Begin Patch\n*** Delete File: Util.py\n*** Add File: util.py\n+a\n*** End Patch\n"


@pytest.fixture(autouse=True)
def _disk(tmp_path, tmp_path_factory, monkeypatch):
    listdir, top = os.listdir, str(tmp_path)

    def on_disk(path):
        if isinstance(path, int) or not os.path.abspath(path).startswith(top + "/"):
            return path
        folder, name = os.path.split(os.path.abspath(path))
        folder = on_disk(folder)
        try:
            names = listdir(folder)
        except OSError:
            names = []
        return os.path.join(folder, next((n for n in names if n.lower() == name.lower()), name))

    def blind(call, paths):
        return lambda *given, **more: call(*map(on_disk, given[:paths]), *given[paths:], **more)

    for name in ("stat", "lstat", "open", "access", "unlink", "listdir", "mkdir", "replace"):
        monkeypatch.setattr(os, name, blind(getattr(os, name), 2 if name == "replace" else 1))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    Path("Util.py").write_text("a\n")


def files():
    return {name: Path(name).read_text() for name in os.listdir(".")}


@pytest.mark.parametrize(
    "call",
    [
        lambda: neovain.edit("Util.py", [":RenameFile Util.py util.py"]),
        lambda: neovain.edit(".", [":RenameFile Util.py util.py"]),
        lambda: neovain.apply(RENAME),
        lambda: neovain.apply(REPLACE),
    ],
)
def test_a_rename_may_change_only_the_case(call):
    call()
    assert files() == {"util.py": "a\n"}
    neovain.undo()
    assert files() == {"Util.py": "a\n"}


def test_a_kill_during_such_a_rename_loses_nothing():
    for at in itertools.takewhile(lambda at: killed(lambda: neovain.apply(RENAME), at), range(99)):
        neovain.edit(".", [":silent! s/absent//"])
        if files() != {"Util.py": "a\n"}:
            assert files() == {"util.py": "a\n"}, at
            neovain.undo()
    assert at > 10


def test_two_new_names_for_one_file_are_refused():
    with pytest.raises(neovain.EditFailed, match=r"N\.py and n\.py would be one file"):
        neovain.apply([neovain.Write("n.py", "1\n"), neovain.Write("N.py", "2\n")])
    assert files() == {"Util.py": "a\n"}


def test_a_copy_under_another_case_is_refused():
    with pytest.raises(neovain.EditFailed, match="would be one file"):
        neovain.edit("Util.py", [":edit util.py", ":a\nb"])
    assert files() == {"Util.py": "a\n"}


def test_the_case_of_a_folder_is_not_changed_in_silence():
    neovain.apply([neovain.Write("Src/a", "a\n")])
    for call in (
        lambda: neovain.edit("Src/a", [":RenameFile src/a"]),
        lambda: neovain.apply("diff --git a/Src/a b/src/a\nrename from Src/a\nrename to src/a\n"),
    ):
        with pytest.raises(neovain.EditFailed, match="both names lead to"):
            call()
