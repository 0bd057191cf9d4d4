"""Every kind of step over 1,000 files and over 5,000 blocks, spread over the entry points.

Nothing is timed here, but work that grew with the square of the size would pass the default limit.
"""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from entry_points import NAMES, entry_point

FILES, BLOCKS = 1000, 5000


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(params=NAMES)
def tool(request, _own_folders):
    with entry_point(request.param) as tool:
        yield tool


def only_through(name):
    """For the slow tests, whose time is spent in the engine that all entry points share."""
    return pytest.mark.parametrize("tool", [name], indirect=True)


def write(texts):
    for name, text in texts.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def read():
    paths = [path for path in Path().rglob("*") if path.is_file() and path.parts[0] != ".git"]
    return {path.as_posix(): path.read_text() for path in paths}


def function(name, *body):
    return f"def {name}(a):\n" + "".join(f"    {line}\n" for line in body)


def module(*blocks):
    return "\n\n".join(blocks)


def check(tool, files, steps, expected):
    """A string in place of steps is a patch."""
    before = read()
    report = tool.apply(steps) if isinstance(steps, str) else tool.edit(files, steps)
    assert read() == expected
    assert "(undo id " in report
    assert len(report.splitlines()) < 2100
    tool.undo()
    assert read() == before


def each_file(text, name="d{part}/m{n}.py"):
    return {name.format(n=n, part=n % 10): text(n) for n in range(FILES)}


def original(n):
    return module(function(f"f{n}", f"return old(a, {n})"), function(f"gone{n}", "return 0"))


@only_through("api")
def test_steps_that_take_every_file(tool):
    subprocess.run(["git", "init", "--quiet"], check=True)
    write(each_file(original))
    steps = [
        ":%s/return old/return one/",
        ":g/return one/normal A  # x",
        ":v/./d",
        ":Rename! one two",
        ":Rewrite two($A, $B) => three($B, $A)",
        ":Replace all\n# x\n:With\n# y\n.",
        ":Delete gone*",
    ]
    check(tool, ["."], steps, each_file(lambda n: function(f"f{n}", f"return three({n}, a)  # y")))
    kept = each_file(lambda n: function(f"f{n}", f"return old(a, {n})"))
    check(tool, ["."], [":g/^def gone/Delete"], kept)


@only_through("mcp")
def test_a_step_for_each_file(tool):
    write(each_file(original))
    steps = []
    for n in range(FILES):
        old, new = f"d{n % 10}/m{n}.py", f"e/m{n}.py"
        steps += [f"@^def f{n}(", "jA  # x<Esc>"]
        steps += [f":ReplaceBody gone{n}\nreturn 1\n.", f":RenameFile! {old} {new}"]
    steps += [f":Move! gone{n} to all.py" for n in range(FILES)]
    steps += [f":DeleteFile e/m{n}.py" for n in range(0, FILES, 2)]
    steps += [step for n in range(FILES) for step in (f":edit new/{n}.txt", f":a\n{n}\n.")]
    expected = {
        f"e/m{n}.py": function(f"f{n}", f"return old(a, {n})  # x") for n in range(1, FILES, 2)
    }
    expected["all.py"] = module(*(function(f"gone{n}", "return 1") for n in range(FILES)))
    check(tool, ["."], steps, expected | each_file(lambda n: f"{n}\n", "new/{n}.txt"))


def test_a_patch_of_every_file(tool):
    write(each_file(original))
    hunk = "--- a/{name}\n+++ b/{name}\n@@\n-    return 0\n+    return 1\n"
    patch = "".join(hunk.format(name=name) for name in each_file(original))
    check(tool, [], patch, each_file(lambda n: original(n).replace("return 0", "return 1")))


def test_steps_that_take_every_block(tool):
    write({"a.py": module(*(function(f"f{n}", f"return old(a, {n})") for n in range(BLOCKS)))})
    steps = [
        ":%s/return old/return one/",
        ":g/return one/normal A  # x",
        ":Rename! one two",
        ":Rewrite two($A, $B) => three($B, $A)",
        ":Replace all\n# x\n:With\n# y\n.",
    ]
    blocks = [function(f"f{n}", f"return three({n}, a)  # y") for n in range(BLOCKS)]
    check(tool, ["a.py"], steps, {"a.py": module(*blocks)})


@pytest.mark.parametrize(
    ("name", "opening", "block", "rest", "step"),
    [
        ("a.py", "", "def kN():\n    pass\n\n\n", "z = 0\n", ":g/^def k/Delete"),
        ("a.json", "{\n", '  "kN": 0,\n', '  "z": 0\n}\n', ":Delete k*"),
        ("a.json", "{", '"kN": 0, ', '"z": 0}\n', ":Delete k*"),
    ],
    ids=["functions", "keys", "keys on one line"],
)
@only_through("api")
def test_deleting_every_block(tool, name, opening, block, rest, step):
    write({name: opening + "".join(block.replace("N", str(n)) for n in range(BLOCKS)) + rest})
    check(tool, [name], [step], {name: opening + rest})


def test_a_patch_of_every_block(tool):
    write({"a.py": module(*(function(f"f{n}", f"return {n}") for n in range(BLOCKS)))})
    hunks = [f"@@\n-    return {n}\n+    return -{n}\n" for n in range(BLOCKS)]
    expected = module(*(function(f"f{n}", f"return -{n}") for n in range(BLOCKS)))
    check(tool, [], "--- a/a.py\n+++ b/a.py\n" + "".join(hunks), {"a.py": expected})


@only_through("command")
def test_a_step_for_each_block(tool):
    def block(n, *body, name="f"):
        return function(f"{name}{n}", *(body or [f"return g{n}(a)"]))

    # Each gives the steps for one block, the blocks that then stand in its place, and at the end.
    kinds = [
        lambda n: ([f":Delete f{n}"], [], []),
        lambda n: ([f":Delete /^def f{n}(/"], [], []),
        lambda n: ([f":Move f{n} to end"], [], [block(n)]),
        lambda n: ([f":Copy f{n} to end"], [block(n)], [block(n)]),
        lambda n: ([f":Before f{n}\n{block(n, name='h')}."], [block(n, name="h"), block(n)], []),
        lambda n: (
            [f":After f{n}\n{block(n, name='h')}.", f":Swap f{n} h{n}"],
            [block(n, name="h"), block(n)],
            [],
        ),
        lambda n: ([f":Append f{n}\nb = 1\n."], [block(n, f"return g{n}(a)", "b = 1")], []),
        lambda n: ([f":ReplaceBlock f{n}\n{block(n, name='h')}."], [block(n, name="h")], []),
        lambda n: ([f":ReplaceBody f{n}\npass\n."], [block(n, "pass")], []),
        lambda n: ([f":Wrap f{n} with b:"], [block(n, "with b:", f"    return g{n}(a)")], []),
        lambda n: ([f":Rename! f{n} h{n}"], [block(n, name="h")], []),
        lambda n: ([f":Rename! g{n} k in f{n}"], [block(n, "return k(a)")], []),
        lambda n: ([f":Rewrite g{n}($A) => k($A)"], [block(n, "return k(a)")], []),
        lambda n: ([f":Replace\ng{n}(\n:With\nk(\n."], [block(n, "return k(a)")], []),
        lambda n: ([f":In f{n} s/g{n}/k/", f":Show f{n}"], [block(n, "return k(a)")], []),
        lambda n: ([f"@g{n}(", "ciwk<Esc>"], [block(n, "return k(a)")], []),
    ]
    write({"a.py": module(*map(block, range(BLOCKS)))})
    parts = [kinds[n % len(kinds)](n) for n in range(BLOCKS)]
    steps, in_place, at_end = ([each for part in parts for each in part[i]] for i in range(3))
    check(tool, ["a.py"], steps, {"a.py": module(*in_place, *at_end)})


@pytest.mark.parametrize("limits", ["1024:4096", "1024:1024", "256:256"])
def test_parallel_calls_need_no_descriptor_for_each_file(limits):
    write({f"{folder}/{n}": "old\n" for folder in "ab" for n in range(900)})
    jobs = [("a", ":%s/$/1/"), ("b", ":%s/$/1/"), ("a", ":%s/^/2/")]
    with (
        entry_point("mcp", ["prlimit", f"--nofile={limits}"]) as tool,
        ThreadPoolExecutor() as pool,
    ):
        list(pool.map(lambda job: tool.edit([job[0]], [job[1]]), jobs))
    assert {(name[0], text) for name, text in read().items()} == {("a", "2old1\n"), ("b", "old1\n")}
