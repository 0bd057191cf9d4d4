"""Each table in python_renames/ is a project, and one `:Rename` in it.

    text    the files, each after a line `--- NAME`; the first is a.py unless it has such a line.
            Every `OLD` is an occurrence that must change, `<A|B>` is A before and B afterwards,
            and all else must stay.
    target  what is renamed; `a.py:old` unless given
    old     what `OLD` stands for at first, if not the target's last word
    new     the new name; `new` unless given
    refused texts of the refusal that comes first; the first step that it offers is then taken
    step    how the step that is then taken ends, if it is another; false if none is
    out     texts that the report holds

A project with a main.py must print the same before and after.
"""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

CASES = [
    pytest.param(case, id=f"{path.stem}-{name}")
    for path in sorted(Path(__file__).with_name("python_renames").glob("*.toml"))
    for name, case in tomllib.loads(path.read_text("utf-8")).items()
]


def files_of(text, name, side):
    text = re.sub(r"<([\w ]+)\|([\w ]+)>", lambda found: found[side], text).replace("OLD", name)
    pieces = re.split(r"(?m)^--- (.+)\n", text if text.startswith("--- ") else f"--- a.py\n{text}")
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def printed(folder):
    if not (folder / "main.py").exists():
        return None
    return subprocess.check_output([sys.executable, "-B", "main.py"], cwd=folder)


@pytest.mark.parametrize("case", CASES)
def test_rename(case, run, tmp_path):
    assert case.keys() <= {"text", "target", "old", "new", "refused", "step", "out"}
    target, new = case.get("target", "a.py:old"), case.get("new", "new")
    before = files_of(case["text"], case.get("old", re.split("[.:]", target)[-1]), 1)
    for name, text in before.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    output = printed(tmp_path)

    step = f":Rename {target} {new}"
    done = run(".", step)
    if "refused" in case:
        assert done.returncode == 1, done.out
        assert [text for text in case["refused"] if text not in done.err] == [], done.err
        if case.get("step") is False:
            assert {name: (tmp_path / name).read_text("utf-8") for name in before} == before
            return
        step = f"{step} {case['step']}" if "step" in case else re.search("`(:.*?)`", done.err)[1]
        done = run(".", step)

    assert (done.returncode, "WARNING" in done.out) == (0, False), done.out + done.err
    after = files_of(case["text"], step.split()[2], 2)
    assert {name: (tmp_path / name).read_text("utf-8") for name in before} == after
    assert [text for text in case.get("out", []) if text not in done.out] == [], done.out
    assert printed(tmp_path) == output
