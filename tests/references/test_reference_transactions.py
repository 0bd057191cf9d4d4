"""A refactoring is part of the one transaction, although it finds its files as it goes."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import entry_points
import pytest
from conftest import REFERENCES_ON, tree
from editors import editor, has_plugin

import neovain
from neovain.engine import names
from neovain.store import sources

FILES = {
    "p/__init__.py": "",
    "p/a.py": "def load():\n    return 1\n",
    "p/b.py": "from .a import load\n\nload()\n",
    "main.py": "from p.a import load\n\nload()\n",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    (folder := tmp_path / "project").mkdir()
    (folder / "p").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    subprocess.run(["git", "init", "-q", folder], check=True)
    monkeypatch.chdir(folder)
    return folder


def refusal(*arguments, **options):
    with pytest.raises(neovain.NeovainError) as caught:
        neovain.edit(*arguments, **options)
    return caught.value


@pytest.mark.parametrize("name", entry_points.NAMES)
def test_steps_mix_and_undo_as_one(project, name):
    before = tree(project)
    steps = [":Move load to p/c.py", ":Rename load read", ":%s/1/2/", ":RenameFile p q"]
    with entry_points.entry_point(name) as caller:
        assert "WARNING" not in caller.edit(["p/a.py"], steps)
        assert (project / "main.py").read_text() == "from q.c import read\n\nread()\n"
        assert (project / "q/c.py").read_text() == "def read():\n    return 2\n"
        assert not (project / "p").exists()
        caller.undo()
    assert tree(project) == before


def test_the_project_is_the_work_tree_less_what_git_ignores(project):
    (project / ".gitignore").write_text("build/\n")
    for folder in ("build", "env/site-packages"):
        (project / folder).mkdir(parents=True)
        (project / folder / "x.py").write_text(FILES["main.py"])
    (project / "link.py").symlink_to("main.py")
    result = neovain.edit("a.py", [":Rename load read"], project / "p")
    assert {file.path for file in result.files} == {"a.py", "b.py", "../main.py"}
    assert (project / "link.py").is_symlink()


def test_a_use_outside_the_workspace_fails_and_is_not_shown(project):
    (project / "main.py").write_text("from p.a import load\n\nload()  # private load\n")
    before = tree(project)
    for step in (":Rename load read", ":Move load to p/c.py", ":RenameFile p/a.py p/c.py"):
        error = refusal("p/a.py", [step], workspace="p")
        assert (error.kind, "main.py" in str(error)) == ("outside_workspace", True)
        assert "private" not in str(error)
    printed = neovain.edit("p/a.py", [":Uses load"], workspace="p").printed
    assert "lines not shown: main.py 2" in printed and "private" not in printed
    assert tree(project) == before


def test_a_file_that_changes_before_it_is_locked_is_read_again(project):
    runs = []

    def progress(what, done, total):
        if (what, done) == ("steps", 1):
            runs.append(what)
            if len(runs) == 1:
                (project / "main.py").write_text(FILES["main.py"] + "print(load)\n")

    neovain.edit("p/a.py", [":Rename load read", ":Show read"], progress=progress)
    assert (project / "main.py").read_text() == "from p.a import read\n\nread()\nprint(read)\n"
    assert len(runs) == 2


def test_parallel_refactorings_of_the_same_files_all_land(project):
    numbers = range(6)
    for n in numbers:
        (project / f"m{n}.py").write_text(f"def f{n}(): ...\n")
    user = "".join(f"from m{n} import f{n}\n" for n in numbers)
    (project / "main.py").write_text(user)
    with ThreadPoolExecutor(6) as threads:
        [*threads.map(lambda n: neovain.edit(f"m{n}.py", [f":Rename f{n} g{n}"]), numbers)]
    assert (project / "main.py").read_text() == user.replace("import f", "import g")


def test_found_files_keep_their_bytes_and_modes(project):
    data = "from p.a import load  # é😀\r\n\r\nx = 'é😀', load()"
    saved = {"wide.py": data.encode("utf-16"), "bom.py": data.encode("utf-8-sig")}
    saved["tool"] = b"#!/usr/bin/env python3\n# caf\xe9\nfrom p.a import load\n"
    for name, content in saved.items():
        (project / name).write_bytes(content)
    (project / "tool").chmod(0o755)
    neovain.edit("p/a.py", [":Rename load read"])
    for name, content in saved.items():
        old, new = (
            word.encode("utf-16-le" if name == "wide.py" else "ascii") for word in ("load", "read")
        )
        assert (project / name).read_bytes() == content.replace(old, new)
    assert os.access(project / "tool", os.X_OK)


def test_a_generated_file_follows_with_a_warning(project):
    (project / "main.py").write_text("# @generated\n" + FILES["main.py"])
    (warning,) = neovain.edit("p/a.py", [":Rename load read"]).warnings
    assert warning.startswith("main.py: this file is generated")
    assert "import read" in (project / "main.py").read_text()


def test_a_project_over_the_limit_is_refused(project, monkeypatch):
    monkeypatch.setattr(sources, "MAX_PROJECT_FILES", 3)
    assert refusal("p/a.py", [":Rename load read"]).kind == "limit"


def test_a_check_that_runs_out_of_time_says_so(project, monkeypatch):
    monkeypatch.setattr(names, "SECONDS", 1e-9)
    (note,) = neovain.edit("p/a.py", [":%s/load/read/"], dry_run=True).diagnostics
    assert (note.severity, note.code) == ("note", "unchecked")
    assert "has no load" in str(refusal("p/a.py", [":%s/load/read/"], strict=True))


@pytest.mark.skipif(not has_plugin(), reason="needs Neovim 0.10")
def test_a_use_that_is_only_in_an_unsaved_buffer(project):
    (project / "new.py").write_text("x = 1\n")
    with editor(project) as user:
        user.open("new.py")
        user.api("buf_set_lines", 0, 0, 0, True, ["from p.a import load"])
        assert refusal("p/a.py", [":Rename load read"]).kind == "tier_denied"
        user.ex("Neovain tier privileged")
        neovain.edit("p/a.py", [":Rename load read"])
        assert user.lines() == ["from p.a import read", "x = 1"]
        assert (project / "new.py").read_text() == "x = 1\n"
        neovain.undo()
        assert user.lines() == ["from p.a import load", "x = 1"]


def test_a_very_long_file_is_checked_only_on_request(run, tmp_path):
    (tmp_path / "a.py").write_text("size = 1\n" * 10_001)
    step = ":$s/1/gone/"
    done = run("a.py", step, "-n", env=REFERENCES_ON)
    assert "names were not checked, as it has over 10,000 lines" in done.out
    done = run("a.py", step, "--strict", env=REFERENCES_ON)
    assert done.returncode == 1 and "gone is not defined" in done.err
