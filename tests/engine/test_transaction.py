"""The stages of the transaction, and what a call may depend on."""

import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from entry_points import NAMES, entry_point

import neovain
from neovain.edits import verbs
from neovain.edits.plan import Plan
from neovain.engine.check import Checks
from neovain.engine.edit import probe
from neovain.engine.transaction import EditOutcome, Transaction
from neovain.request import Settings

ROOT = Path(__file__).parents[2]
FUNCTIONS = "def a():\n    return 1\n\n\ndef b():\n    return 2\n"


@pytest.fixture
def drop_line(tmp_path_factory, monkeypatch):
    """The verb of the architecture page, added as that page says."""
    page = (ROOT / "docs/architecture.md").read_text()
    folder = tmp_path_factory.mktemp("verbs")
    (folder / "drop_line.py").write_text(re.search("(?s)Adding a verb.*?```py\n(.*?)```", page)[1])
    monkeypatch.setattr(verbs, "__path__", [*verbs.__path__, str(folder)])
    verbs.verb_modules.cache_clear()
    yield
    verbs.verb_modules.cache_clear()
    del sys.modules[f"{verbs.__name__}.drop_line"]


def write(folder, **files):
    for name, text in files.items():
        (folder / name).write_text(text)


def test_a_new_verb_finds_files_that_were_not_named(drop_line, tmp_path):
    write(tmp_path, a="x\n", b="gone\ny\n", c="z\ngone\n")
    result = neovain.edit("a", [":DropLine gone"], tmp_path)
    assert result.printed == "dropped it from b, c\n"
    assert [(tmp_path / name).read_text() for name in "abc"] == ["x\n", "y\n", "z\n"]
    neovain.undo(result.id, tmp_path)
    assert (tmp_path / "b").read_text() == "gone\ny\n"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([":DeleteFile b", ":DropLine gone"], {"a": "y\n"}),
        ([":RenameFile b c", ":DropLine gone"], {"a": "y\n", "c": "y\n"}),
        ([":DropLine gone", ":%s/y/z/"], {"a": "z\n", "b": "y\n"}),
        ([":e b", ":%s/y/z/", ":e a", ":DropLine gone"], {"a": "y\n", "b": "z\n"}),
    ],
)
def test_found_files_are_as_earlier_steps_left_them_and_stay_unselected(
    drop_line, tmp_path, steps, expected
):
    write(tmp_path, a="y\n", b="gone\ny\n")
    neovain.edit("a", steps, tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == expected


def test_a_plan_is_made_again_if_what_it_read_changes(drop_line, tmp_path, monkeypatch):
    write(tmp_path, a="x\n", b="gone\n", c="z\n")
    read, seen = Plan.read, []

    def read_then_change(plan, name):
        lines = read(plan, name)
        seen.append(name)
        if seen == ["a", "b", "c"]:
            write(tmp_path, b="y\n", c="z\ngone\n")
        return lines

    monkeypatch.setattr(Plan, "read", read_then_change)
    assert neovain.edit("a", [":DropLine gone"], tmp_path).printed == "dropped it from c\n"
    assert [(tmp_path / name).read_text() for name in "bc"] == ["y\n", "z\n"]


def test_a_plan_stays_in_the_workspace(drop_line, tmp_path):
    (inner := tmp_path / "inner").mkdir()
    write(inner, a="x\n")
    with pytest.raises(neovain.UsageError, match="outside the workspace"):
        neovain.edit("inner/a", [":DropLine x"], tmp_path, workspace=inner)


def test_every_verb_is_in_the_guide_and_the_manual():
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    for text in (manual, (ROOT / "neovain/guide.md").read_text()):
        assert [name for name in verbs.verb_modules() if not re.search(f"`:{name}\\b", text)] == []


def test_the_reviewer_is_passed_in_and_its_text_stands(tmp_path):
    write(tmp_path, **{"f.py": "a = 1\n"})
    settings, seen = Settings.of({}, tmp_path), []
    plan = Plan(settings.workspace)
    plan.add("f.py")

    def edit(files):
        files.drafts["f.py"].set_bytes(b"a = 2\n\n")
        return EditOutcome(["test"], Checks("error"))

    def reviewer(changes, diagnostics):
        seen.extend(each.code for each in diagnostics)
        return [changes[0]._replace(after=b"a = (\n")]

    editors = SimpleNamespace(buffers=lambda _: nullcontext())
    work = Transaction(settings, settings.workspace.base, editors, reviewer, may_write=True)
    with work.cleanup:
        result = work.run(lambda: plan, edit)
    assert seen == ["final_newline"]
    assert [each.code for each in result.diagnostics] == ["syntax", "amended"]
    assert (tmp_path / "f.py").read_text() == "a = (\n"


def test_calls_in_different_folders_share_a_process_that_has_none(engine, tmp_path, monkeypatch):
    folders = [tmp_path / name for name in "abcd"]
    for folder in folders:
        (folder / "src").mkdir(parents=True)
        write(folder, **{"src/f.py": FUNCTIONS, "head.txt": f"# {folder.name}\n"})
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    steps = [
        ":0r head.txt",
        ":%s/return/yield/",
        ":Move b to src/g.py",
        ":RenameFile src/f.py h.py",
    ]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda folder: engine.edit("src", steps, folder), folders))
    for folder, result in zip(folders, results, strict=True):
        assert {file.path for file in result.files} == {"src/f.py", "src/g.py", "h.py"}
        assert (folder / "h.py").read_text().startswith(f"# {folder.name}\ndef a():\n    yield")
        assert neovain.outline("src", folder=folder)[0].path == "src/g.py"
        neovain.apply([neovain.Write("new.txt", "x\n")], folder)
        with pytest.raises(neovain.UsageError, match=r"similar: h\.py"):
            engine.edit("hh.py", [":Show a"], folder)


@pytest.mark.skipif(os.name == "nt", reason="needs mode bits")
def test_a_new_program_gets_the_mode_that_the_umask_gives(run, tmp_path):
    run("apply", stdin="diff --git a/run b/run\nnew file mode 100755\n", umask=0o027)
    assert (tmp_path / "run").stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize("name", NAMES)
def test_verbs_work_without_neovim(name, tmp_path, monkeypatch):
    write(tmp_path, **{"f.py": FUNCTIONS})
    monkeypatch.setenv("NEOVAIN_NVIM", str(tmp_path / "missing"))
    monkeypatch.chdir(tmp_path)
    with entry_point(name) as tool:
        tool.edit(["."], [":Rename a c", ":Move b to g.py", ":edit g.py", ":Append\nx = 1\n."])
        assert (tmp_path / "g.py").read_text().endswith("return 2\n\n\nx = 1\n")
        with pytest.raises(Exception, match="is Neovim installed"):
            tool.edit(["g.py"], [":Delete /x/"])


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
@pytest.mark.parametrize(
    ("step", "starts"), [(":Delete a", 0), (":Delete /return 1/", 1), (":1,4d", 1)]
)
def test_neovim_starts_only_for_a_step_that_needs_it(run, tmp_path, step, starts):
    log, wrapper = tmp_path / "log", tmp_path / "nvim"
    program = probe().program
    write(tmp_path, log="", nvim=f'#!/bin/sh\necho >>"{log}"\nexec "{program}" "$@"\n')
    wrapper.chmod(0o755)
    write(tmp_path, **{"f.py": FUNCTIONS})
    assert run("f.py", stdin=step, env={"NEOVAIN_NVIM": str(wrapper)}).returncode == 0
    assert len(log.read_text()) == starts


def test_diagnostics_are_listed_as_data(run, tmp_path):
    write(tmp_path, **{"f.py": FUNCTIONS, "g.py": "x = 1\n"})
    steps = [":Rename! a b", ":edit g.py", ":s/1/(1/", ":$a\n\n.", ":1m0"]
    failed = json.loads(run("f.py", *steps, "--json").out)["error"]
    forced = json.loads(run("f.py", *steps, "--json", "--force").out)
    assert (failed["kind"], failed["diagnostics"]) == ("syntax", forced["diagnostics"])
    assert [[v for k, v in each.items() if k != "message"] for each in forced["diagnostics"]] == [
        ["error", "syntax", "g.py", 1],
        ["warning", "name_in_use", "f.py", 5],
        ["warning", "no_effect"],
        ["warning", "final_newline", "g.py", 2],
    ]
    assert (len(forced["warnings"]), len(forced["notices"])) == (3, 1)


def test_text_that_looks_like_a_warning_passes_strict(file):
    steps = [":%s/^/WARNING: /"]
    assert neovain.edit(file, steps, strict=True, diff="summary").diagnostics == []


def test_force_in_the_api(tmp_path):
    write(tmp_path, **{"f.py": FUNCTIONS})
    steps = [":Replace\nreturn 1\n:With\nreturn (1"]
    with pytest.raises(neovain.EditFailed) as caught:
        neovain.edit("f.py", steps, tmp_path)
    assert [(each.code, each.line) for each in caught.value.diagnostics] == [("syntax", 2)]
    assert (tmp_path / "f.py").read_text() == FUNCTIONS
    assert neovain.edit("f.py", steps, tmp_path, force=True).changed
