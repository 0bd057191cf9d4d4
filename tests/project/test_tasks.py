"""The benchmark's checkers tell right from wrong, and its solutions and figures hold."""

import pytest
import sizes
from tasks import TASKS, Replacement

import neovain

each_task = pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)


@each_task
def test_checker(task, tmp_path):
    assert task.check(tmp_path) == "fail"
    task.lay_out(tmp_path)
    assert task.check(tmp_path) == "fail"
    for path, text in task.after.items():
        (tmp_path / path).write_text(text)
    assert task.check(tmp_path) == "pass"
    for path, text in task.after.items():
        for wrong, verdict in [
            (text.replace("\n", "\n\n", 1), "blank lines"),
            (text + "\n", "blank lines"),
            (" " + text, "fail"),
            (text + "x\n", "fail"),
        ]:
            (tmp_path / path).write_text(wrong)
            assert task.check(tmp_path) == verdict
        (tmp_path / path).write_text(text)


@each_task
def test_neovain_applies_the_patch_too(task, tmp_path):
    task.lay_out(tmp_path)
    neovain.apply(task.patch, tmp_path)
    assert task.check(tmp_path) == "pass"


def test_tasks_are_as_the_page_describes_them():
    assert len({task.name for task in TASKS}) == len(TASKS)
    for task in TASKS:
        assert task.kind in sizes.KINDS
        assert (len(task.changes()) > 1) == (task.kind == "multi-file")
        if task.kind == "structural":
            assert all(text.count("\n") >= 2000 for text in task.before.values())


@pytest.mark.parametrize("old", ["\n", "c"])
def test_replacement_needs_one_match(file, old):
    with pytest.raises(ValueError, match="matches"):
        Replacement(file.name, old, "x").apply(file.parent)


def test_every_solution_passes():
    """Measuring a solution raises unless its task's checker accepts it."""
    tables = sizes.tables()
    assert [task.name for task in TASKS if task.name not in tables] == []
