"""The printed diff is one that the real tools apply."""

import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reporting import describe

from neovain.text import Text
from neovain.text.drafts import Revision

TOOLS = {
    "patch": ["patch", "-p0", "--binary", "--batch", "--fuzz=0"],
    "git": ["git", "-c", "core.autocrlf=false", "apply", "-p0", "--whitespace=nowarn"],
}
BOM = b"\xef\xbb\xbf"
EDITS = {
    "crlf": (b"a\r\nb\r\nc\r\n", b"a\r\nB\r\nc\r\n"),
    "mixed": (b"a\r\nb\nc\r\nd", b"a\r\nB\nc\r\nd"),
    "crlf to lf": (b"a\r\nb\r\n", b"a\nb\n"),
    "lf to crlf": (b"a\nb", b"a\r\nb"),
    "bom in context": (BOM + b"a\nb\n", BOM + b"a\nB\n"),
    "line above the bom's": (BOM + b"a\n", BOM + b"new\na\n"),
    "bom removed": (BOM + b"a\n", b"a\n"),
    "only a bom left": (BOM + b"a\n", BOM),
    "invalid bytes": (b"caf\xe9\nb\n", b"caf\xe9\n\xff\n"),
    "nul": (b"a\0b\nc\n", b"a\0b\nd\0\n"),
    "form feed": (b"a\x0cb\nc\n", b"a\x0cb\n"),
    "newline added": (b"a\nb", b"a\nb\n"),
    "line after an open end": (b"a\r\nb", b"a\r\nb\r\nc"),
    "filled": (b"", b"a\n"),
    "emptied": (b"a\n", b""),
    "created": (None, b"a\nb"),
}


def apply(tool: str, folder: Path, name: str, before: bytes | None, after: bytes) -> bytes:
    if before is not None:
        (folder / name).write_bytes(before)
    old = None if before is None else Text.decode(before)
    report = describe([Revision(name, old, Text.decode(after))], mode="full").text
    diff = report.encode("utf-8", "surrogateescape")
    environment = {**os.environ, "GIT_CEILING_DIRECTORIES": str(folder.parent)}
    done = subprocess.run(TOOLS[tool], input=diff, cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, (done.stdout, done.stderr, diff)
    return (folder / name).read_bytes()


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("edit", EDITS)
def test_contents(tool: str, edit: str, tmp_path: Path) -> None:
    before, after = EDITS[edit]
    assert apply(tool, tmp_path, "file", before, after) == after


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("name", ["a b", " a ", 'a"b', "a\\b", "a\tb c", "a\nb", "é", "a\udce9"])
def test_names(tool: str, name: str, tmp_path: Path) -> None:
    assert apply(tool, tmp_path, name, b"a\n", b"b\n") == b"b\n"


pieces = st.sampled_from([b"a\n", b"b\n", b"\n", b"a\r\n", b"c", b"\xe9\n", b"-- x\n", BOM])
contents = st.lists(pieces, max_size=20).map(b"".join)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.sampled_from(list(TOOLS)), contents, contents)
def test_the_diff_turns_old_into_new(
    tmp_path_factory: pytest.TempPathFactory, tool: str, before: bytes, after: bytes
) -> None:
    after += b"!" * (before == after)
    assert apply(tool, tmp_path_factory.mktemp("patch"), "file", before, after) == after


@pytest.mark.parametrize(("encoding", "newline"), [("utf-16-le", "\r\n"), ("utf-8", "\r")])
def test_other_files_are_shown_with_plain_newlines(encoding: str, newline: str) -> None:
    before = Text(["é", "b"], newline, bom=True, encoding=encoding)
    report = describe([Revision("f", before, before._replace(lines=["é", "c"]))]).text
    assert report == "--- f\n+++ f\n@@ -1,2 +1,2 @@\n é\n-b\n+c\n"


def test_a_deleted_file_ends_in_dev_null() -> None:
    report = describe([Revision("f", Text(["a"]), None)]).text
    assert report.startswith("--- f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n")
