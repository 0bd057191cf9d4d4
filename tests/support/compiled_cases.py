"""Cases in C, C++ and Rust. Each table is a project and one call in it, judged by a compiler.

text     the files, each after a line `--- NAME`. `«A|B»` is A before and B afterwards, also in
         a file's name, and all else must stay.
steps    the arguments after the first file
refused  texts of the refusal that comes first
then     how the offered step ends that is then taken, if one is
out      texts that the report holds. It may warn only if one of them says so.
broken   true if the project need not compile, before or after
"""

import re
import tomllib

import pytest


def cases_in(folder):
    return [
        pytest.param(case, id=f"{path.stem}-{name}")
        for path in sorted(folder.glob("*.toml"))
        for name, case in tomllib.loads(path.read_text("utf-8")).items()
    ]


def files_of(text, side=1):
    text = re.sub(r"«([^|»]*)\|([^»]*)»", lambda found: found[side], text)
    pieces = re.split(r"(?m)^--- (.+)\n", text)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def read(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in paths}


def check_case(case, run, folder, compile):
    assert case.keys() <= {"text", "steps", "refused", "then", "out", "broken"}
    before, after = files_of(case["text"], 1), files_of(case["text"], 2)
    first = next(iter(before))
    write(folder, before)
    if not case.get("broken"):
        compile(folder)

    done = run(first, *case["steps"])
    if "refused" in case:
        assert done.returncode == 1, done.out
        assert [text for text in case["refused"] if text not in done.err] == [], done.err
        assert read(folder) == before
        if "then" not in case:
            return
        offered = re.findall("`(:[^`]+)`", done.err)
        done = run(first, next(each for each in offered if each.endswith(case["then"])))

    assert done.returncode == 0, done.err
    assert read(folder) == after
    assert [text for text in case.get("out", []) if text not in done.out] == [], done.out
    assert done.out.count("WARNING") == str(case.get("out")).count("WARNING"), done.out
    assert "not checked" not in done.out
    if not case.get("broken"):
        compile(folder)
