"""Patches against real `git diff` output, damaged input and large files. See also cases/apply."""

import os
import random
import re
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

import neovain
from neovain.edits.patches import Replacement, Write, parse_patch
from neovain.edits.patches.search import RunIndex
from neovain.messages.errors import EditFailed, NeovainError
from neovain.report.unified import comparable_lines, render_diff
from neovain.text import Text
from neovain.text.diff import diff_lines
from neovain.text.drafts import Draft, Revision

NAMES = ["f.txt", "a/f", "b/f", "two words", "x b/y", "café", 'q"uote', "tab\tbed", "back\\slash"]
LINES = [b"", b"", b"x", b"x", b" y", b"-- a", b"++ b", b"@@ c", b"\\ d", b"```", b"\x0c", b"- "]
LINES += ["é\u2028".encode(), b"*** End Patch", b"diff --git a/f b/f", b"\xff"]
HEAD = "--- f\n+++ f\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and odd names")


def applied(operations, files, encoding=None):
    """The bytes of each file afterwards."""
    names = {*files, *(name for operation in operations for name in operation.names)}
    drafts = {name: Draft(name, files.get(name), encoding) for name in names}
    for operation in operations:
        operation.apply(drafts)
    return {name: draft.new.encode() for name, draft in drafts.items() if draft.new}


def random_file(rng, like=None):
    endings = rng.choice([[b"\n"], [b"\n"], [b"\r\n"], [b"\n", b"\r\n"]])

    def fresh(most):
        words = [*LINES, *(b"line %d" % rng.randrange(999) for _ in LINES)]
        return [rng.choice(words) + rng.choice(endings) for _ in range(rng.randrange(most))]

    lines = fresh(40) if like is None else like.splitlines(keepends=True)
    for _ in range(rng.randrange(4)):
        at = rng.randint(0, len(lines))
        lines[at : at + rng.randrange(3)] = fresh(3)
    data = b"".join(lines)
    if rng.random() < 0.1:
        data = data.replace(b"\r\n", b"\n").replace(b"\n", endings[0])
    if rng.random() < 0.1:
        data = b"\xef\xbb\xbf" + data
    return data.rstrip(b"\r\n") if rng.random() < 0.2 else data


def git(folder, *arguments):
    plain = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    output = subprocess.check_output(["git", *arguments], cwd=folder, env=plain)
    return output.decode(errors="surrogateescape")


def tree(folder, files):
    for name in NAMES:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).unlink(missing_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    git(folder, "add", "-A")
    return git(folder, "write-tree").strip()


def miscounted(rng, patch):
    def header(match):
        return f"@@ -{match[1]},{rng.randint(1, 9)} +{rng.randrange(99)},{rng.randint(1, 9)} @@"

    # A new file that is far shorter than it says is taken to be cut off.
    return re.sub(r"(?m)^@@ -([1-9]\d*)\S* \S+ @@", header, patch)


@posix
@pytest.mark.parametrize("seed", range(10))
def test_git_diffs_lead_to_the_same_files(seed, tmp_path):
    rng = random.Random(seed)
    git(tmp_path, "init", "-q")
    old, old_tree = {}, tree(tmp_path, {})
    for _ in range(15):
        new = {
            name: random_file(rng, old.get(name, rng.choice([None, *old.values()])))
            for name in rng.sample(NAMES, 6)
        }
        new_tree = tree(tmp_path, new)
        options = [f"-U{rng.randint(1, 4)}", rng.choice(["-M", "-C", "--no-renames"])]
        options += rng.choice([[], [], ["--no-prefix"]])
        quoting = f"core.quotePath={rng.choice(['on', 'off'])}"
        patch = git(tmp_path, "-c", quoting, "diff", *options, old_tree, new_tree)
        stripped = re.sub(r"(?m)^ $(?!\n\\)", "", patch)
        for text in (patch, miscounted(rng, patch), stripped, f"So:\n```diff\n{patch}```\n- ok"):
            assert applied(parse_patch(text), old) == new, text
        old, old_tree = new, new_tree


def test_printed_diffs_apply():
    rng = random.Random(0)
    for _ in range(500):
        name, old = rng.choice(NAMES), random_file(rng)
        new = random_file(rng, old)
        texts = Text.decode(old), Text.decode(new)
        patch = render_diff(Revision(name, *texts), diff_lines(*comparable_lines(*texts)).edits, 2)
        if old != new:
            assert applied(parse_patch(patch + "\nWARNING: x\n"), {name: old}) == {name: new}


PIECES = ["diff --git a/f b/f", "diff --git a/f b/g", 'diff --git "a/\\777" "b/\ud800"', "--- a/f"]
PIECES += ["+++ b/f", "--- /dev/null", "+++ /dev/null", "--- ", "+++ ", "@@", "@@ x", "@@ -1 +1 @@"]
PIECES += ["@@ -0,0 +1 @@", "@@ -9,0 +9 @@", "@@ -1,2 +1,2 @@", " x", "-x", "+y", " ", "-", "+", ""]
PIECES += ["\r", "+\r", "-\ufeffx", "\\ No newline at end of file", "```", "-- ", "2.1", "+\udcff"]
PIECES += ["new file mode 100755", "deleted file mode 100644", "old mode 1", "new mode x", "index "]
PIECES += ["rename from f", "rename to g", "copy from f", "copy to ", "GIT binary patch", "prose"]
PIECES += ["*** Begin Patch", "*** End Patch", "*** Update File: f", "*** Add File: g"]
PIECES += ["*** Delete File: f", "*** Move to: g", "*** End of File"]
SAMPLES = [
    "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n x\n-x\n+y",
    "diff --git a/f b/g\nrename from f\nrename to g\n--- a/f\n+++ b/g\n@@\n-x\n+y",
    "--- /dev/null\n+++ b/g\n@@ -0,0 +1 @@\n+y",
    "*** Begin Patch\n*** Update File: f\n@@ x\n-x\n+y\n*** End Patch",
]


def test_damaged_patches_fail_cleanly_and_lose_no_line():
    rng = random.Random(0)
    for _ in range(20_000):
        lines = rng.choice(SAMPLES).split("\n")
        for _ in range(rng.randint(1, 4)):
            at = rng.randint(0, len(lines))
            lines[at : at + rng.randrange(2)] = rng.sample(PIECES, rng.randrange(3))
        data = rng.choice([b"x\nx\n", b"x\r\nx", b"x\rx\r", b"\xef\xbb\xbf", b"", b"x\n\n"])
        try:
            operations = parse_patch("\n".join(lines))
            rows = [row for file in operations for hunk in file.hunks for row in hunk.rows]
            assert sum(row[:2] == ("+", "y") for row in rows) == lines.count("+y"), lines
            applied(operations, {"f": data})
        except NeovainError:
            pass


@given(st.lists(st.sampled_from("aab"), max_size=200), st.text("ab", min_size=1, max_size=9))
def test_search_finds_every_run(lines, run):
    expected = [at for at in range(3, len(lines)) if lines[at : at + len(run)] == list(run)]
    assert list(RunIndex(lines).starts(list(run), 3)) == expected


@pytest.mark.parametrize(
    ("operation", "before", "after"),
    [
        (Replacement("f", "b\nc", "1\n2"), b"a\r\nb\r\nc", b"a\r\n1\r\n2"),
        (Replacement("f", "b\r\n", ""), b"a\nb\n", b"a\n"),
        (Replacement("f", "x", "1\n2", all=True), b"x\r\nx\nz\r\n", b"1\r\n2\r\n1\n2\nz\r\n"),
        (Replacement("f", "a", "é"), "a\n".encode("utf-16"), "é\n".encode("utf-16")),
        (Replacement("f", "  ", "\t", all=True), b"    a\n", b"\t\ta\n"),
        (Replacement("f", "b\n", "c\n"), b"b\nb", b"c\nb"),
        (Replacement("f", "", "new\n"), None, b"new\n"),
        (Write("f", "x\ny"), b"\xef\xbb\xbfa\r\n", b"\xef\xbb\xbfx\r\ny"),
        (Write("f", "new\na\nb\n"), b"a\r\nb\nc\n", b"new\na\r\nb\n"),
        (Write("f", "x\r\n"), None, b"x\r\n"),
        (Write("f", ""), b"a\n", b""),
    ],
)
def test_exact_operation(operation, before, after):
    assert applied([operation], {"f": before}) == {"f": after}


@pytest.mark.parametrize(
    ("old", "new", "kind", "words"),
    [
        ("x", "y", "ambiguous", "matches 3 times"),
        ("xx", "y", "ambiguous", "overlap"),
        ("total = 2", "y", "no_match", "2:total = 1"),
        ("total = 0", "total = 1", "no_match", "already there"),
        ("total", "total = 1", "no_match", "already there"),
        ("", "y", "bad_step", "empty"),
    ],
)
def test_replacement_fails(old, new, kind, words):
    with pytest.raises(EditFailed, match=words) as caught:
        applied([Replacement("f", old, new)], {"f": b"xxx\ntotal = 1\n"})
    assert caught.value.kind == kind


def test_patch_may_hold_the_bytes_of_a_named_encoding():
    operations = parse_patch(HEAD + "@@\n-caf\udce9\n+thé\n")
    assert applied(operations, {"f": b"caf\xe9\n"}, "cp1252") == {"f": b"th\xe9\n"}


@posix
def test_modes(tmp_path):
    patch = "diff --git a/run b/run\nnew file mode 100755\n"
    neovain.apply(patch, tmp_path)
    assert os.access(tmp_path / "run", os.X_OK)
    neovain.apply("diff --git a/run b/run\nold mode 100755\nnew mode 100644\n", tmp_path)
    assert not (tmp_path / "run").stat().st_mode & 0o111


def distinct_lines(size):
    hunks = (f"@@ -1 +1 @@\n-{number}\n+new\n" for number in range(0, size, 20))
    return "".join(f"{number}\n" for number in range(size)), "".join(hunks)


def two_kinds_of_line(size):
    lines = random.Random(0).choices(["a\n", "b\n"], k=size)
    hunks = ("@@\n-" + "-".join(lines[at : at + 48]) for at in range(0, size - 48, 50))
    return "".join(lines), "".join(hunks)


def identical_lines(size):
    return ("x\n" * (size // 3) + "y\n") * 3, "@@\n" + "-x\n" * (size // 2)


@pytest.mark.parametrize("make", [distinct_lines, two_kinds_of_line, identical_lines])
def test_time_grows_linearly(make):
    def seconds(size):
        text, hunks = make(size)
        start = time.process_time()
        try:
            applied(parse_patch(HEAD + hunks), {"f": text.encode()})
        except EditFailed:
            assert make is identical_lines
        return time.process_time() - start

    assert seconds(100_000) < 40 * max(seconds(10_000), 0.02)


def test_unidiff_is_imported_only_for_a_diff():
    script = f"from neovain.edits.patches import *; parse_patch({SAMPLES[-1]!r}); import sys;"
    subprocess.run(
        [sys.executable, "-c", script + "assert 'unidiff' not in sys.modules"], check=True
    )


def test_a_git_patch_applies_from_a_subfolder(tmp_path):
    (tmp_path / ".git").mkdir()
    (folder := tmp_path / "sub").mkdir()
    (folder / "f").write_text("x\n")
    neovain.apply(
        "diff --git a/sub/f b/sub/f\n--- a/sub/f\n+++ b/sub/f\n@@ -1 +1 @@\n-x\n+y\n", folder
    )
    assert (folder / "f").read_text() == "y\n"
