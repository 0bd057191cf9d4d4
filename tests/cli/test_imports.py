"""Start-up is most of a small edit, so what it imports is held to a list."""

import sys

import pytest

# Each of these adds milliseconds, and a small edit has no use for it.
UNWANTED = (
    *("asyncio", "dataclasses", "difflib", "importlib.resources", "inspect", "logging", "pathlib"),
    *("neovain.hosts", "neovain.review", "neovain.screen", "neovain.tools"),
    *("neovain.editor.open_buffers", "neovain.report.summary"),
)


def imported(run, *arguments):
    done = run(*arguments, prefix=[sys.executable, "-X", "importtime"])
    assert done.returncode == 0, done.err
    names = [row.rpartition("|")[2].strip() for row in done.err.splitlines()]
    # What comes before is the interpreter's own start.
    return set(names[names.index("site") + 1 :])


@pytest.mark.parametrize(
    ("step", "libraries"),
    [(":%s/1/3/", set()), (":Move a to end", {"tree_sitter"}), (":Rename a c", {"tree_sitter"})],
)
def test_a_small_edit_imports_only_what_it_needs(run, tmp_path, step, libraries):
    (tmp_path / "app.py").write_text("def a():\n    return 1\n\n\ndef b():\n    return 2\n")
    modules = imported(run, "app.py", step)
    packages = {name.split(".")[0] for name in modules}
    assert packages - sys.stdlib_module_names == {"neovain", "msgpack", *libraries}
    assert not [name for name in modules if name.startswith(UNWANTED)]
