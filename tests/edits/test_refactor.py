"""Whole jobs across files, checked by running the result."""

import shutil
import subprocess
import sys
from pathlib import Path

import rich

import neovain

SCRIPT = r"""
:Rename cell_len cell_width
:Rewrite Segment($TEXT, $STYLE) => Segment($TEXT, style=$STYLE)
:Rewrite loop_first($X) => ((not i, x) for i, x in enumerate($X))
:Delete rich/_loop.py:loop_first
:g/^from \._loop import loop_first$/d
:%s/import loop_first, /import /
:Move pick_bool to rich/_choose.py
:DeleteFile rich/_pick.py
"""
RENDER = """
from rich import cells, markdown, print, table, tree
grid = table.Table("a", "界")
grid.add_row("1", markdown.Markdown("- x"))
print(grid, tree.Tree("root").add("leaf"), cells.cached_cell_len("界"))
"""


def test_package_wide_refactor_in_one_call(run, tmp_path):
    def render():
        return subprocess.run([sys.executable, "-Bc", RENDER], cwd=tmp_path, capture_output=True)

    package = Path(rich.__file__).parent
    shutil.copytree(package, tmp_path / "rich", ignore=shutil.ignore_patterns("__pycache__"))
    before = render()
    done = run("rich", "--strict", stdin=SCRIPT)
    assert done.returncode == 0, done.err
    assert (render().stdout, render().stderr) == (before.stdout, b"")
    source = "".join(path.read_text() for path in (tmp_path / "rich").glob("*.py"))
    assert "def cell_width(" in source
    assert "def loop_first(" not in source
    assert "def loop_first_last(" in source
    assert "Segment(text, style)" not in source
    assert len(done.out.splitlines()) < 100


def test_printed_diff_applies_under_folders_named_as_prefixes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for steps, name in (
        ([":a\nx"], "b/new"),
        ([":RenameFile a/old"], "b/new"),
        ([":DeleteFile"], "a/old"),
    ):
        proposal = neovain.edit(name, steps, dry_run=True)
        applied = neovain.apply(proposal.report)
        assert {(f.path, f.after) for f in applied.files} == {
            (f.path, f.after) for f in proposal.files
        }
