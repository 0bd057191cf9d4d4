import json
import tomllib
from pathlib import Path

import pytest

import neovain

SAMPLES = {
    case["file"] + str(len(case["before"])): (case["file"], case["before"])
    for path in sorted(Path(__file__).parent.with_name("cases").glob("verbs-*.toml"))
    for case in tomllib.loads(path.read_text("utf-8")).values()
    if case.get("before") and "file" in case
}
SOURCE = """\
X = {"hidden": 1}


# Comment.
class A(Base):
    async def f(
        self, x: int = 1,
    ) -> str:
        local = 1
X = 2
"""


def test_rows(run, tmp_path):
    (tmp_path / "f.py").write_text(SOURCE)
    assert run("outline", "f.py").out.splitlines()[1:] == [
        '1 X#1 = {"hidden": 1}',
        "4-9 A(Base) class",
        "6-9 A.f(self, x: int = 1) -> str async",
        "10 X#2 = 2",
    ]
    assert run("outline", "f.py", "-d", "1").out.splitlines()[-2:] == [
        "10 X#2 = 2",
        "... 1 deeper; see `outline FILE NAME`",
    ]


def test_json_hash_serves_expect(run, tmp_path):
    (tmp_path / "f.py").write_text(SOURCE)
    (file,) = json.loads(run("outline", "f.py", "--json").out)["files"]
    assert file["definitions"][2]["signature"] == "async def f(self, x: int = 1) -> str"
    assert run("f.py", ":Delete X#2", "--expect", file["hash"]).returncode == 0


def test_large_outline_leaves_out_deep_levels(tmp_path):
    (tmp_path / "f.json").write_text(json.dumps({f"k{n}": {"a": 1, "b": 2} for n in range(200)}))
    (outline,) = neovain.outline(tmp_path / "f.json")
    assert (len(outline.definitions), outline.deeper) == (200, 400)


@pytest.mark.parametrize(
    ("name", "text"), [("f.json", '{"a":' * 3000 + "1" + "}" * 3000), ("f.py", "")]
)
def test_odd_files_give_no_traceback(run, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert run("outline", name).returncode in (0, 2)
    assert run(name, ":Delete b").returncode in (1, 2)


def test_missing_file(run, file):
    done = run("outline", "g.txt")
    assert (done.returncode, done.err) == (2, "neovain: no such file: g.txt\nsimilar: f.txt\n")


@pytest.mark.parametrize(("name", "text"), SAMPLES.values(), ids=SAMPLES)
def test_every_name_is_a_target(engine, tmp_path, name, text):
    (file := tmp_path / Path(name).name).write_text(text)
    for each in neovain.outline(file)[0].definitions:
        shown = engine.edit(file, [f":Show {each.name}"]).printed
        assert shown.startswith(
            f"{each.first}-{each.last}:" if each.last > each.first else f"{each.first}:"
        )


def test_a_target_lists_its_own_members_and_locals(run, tmp_path):
    (tmp_path / "f.ts").write_text("class A {\n  f() {\n    function g() {}\n  }\n}\nlet b\n")
    assert run("outline", "f.ts").out.splitlines()[1:] == ["1-5 A class", "2-4 A.f()", "6 b"]
    assert run("outline", "f.ts", "A").out.splitlines()[1:] == ["1-5 A class", "2-4 A.f()"]
    assert run("outline", "f.ts", "f").out.splitlines()[1:] == ["2-4 A.f()", "3 A.f.g()"]


def test_a_glob_names_files_and_a_string_keeps_its_spaces(run, tmp_path):
    (tmp_path / "f.py").write_text('GAP = "[ x ]"\n')
    assert run("outline", "*.py").out.splitlines()[1:] == ['1 GAP = "[ x ]"']


def test_many_files_give_a_bounded_outline(run, tmp_path):
    for number in range(300):
        (tmp_path / f"m{number}.py").write_text("".join(f"def f{n}(): ...\n" for n in range(40)))
    out = run("outline", ".").out
    assert len(out) < 6000
    assert "250 files left out; give fewer FILEs" in out
