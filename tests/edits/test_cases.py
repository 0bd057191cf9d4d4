"""Each table of each file in cases/ is one run of the real command.

    command  the first arguments; FILE unless given
    steps    the arguments after those
    stdin    its standard input
    env      variables to set
    file     FILE's name; f.txt unless given
    before   its text; DEFAULT unless given, and false for a missing file
    after    its text afterwards; unchanged unless given
    others   other files in the folder, by name; `others_after` has those that change, or false
    codec    how these texts become bytes; UTF-8 unless given ("latin-1" spells any byte)
    exit     the exit code; 0 unless given
    out      texts that standard output holds; `stdout` gives all of it but the id
    err      texts that standard error holds; `stderr` gives all of it
    absent   texts that neither holds

A case that expects no warning fails on one, and no case may leave any other file behind.
Only those in references-*.toml get the language servers and the check for dangling names.
"""

import re
import tomllib
from pathlib import Path

import pytest
from conftest import REFERENCES_ON

DEFAULT = "foo a\nbar b\nbaz c\n"
KEYS = {"steps", "stdin", "env", "file", "before", "after", "others", "codec", "exit"}
KEYS |= {"out", "stdout", "err", "stderr", "absent", "command", "others_after"}
CASES = [
    pytest.param(case, path.stem.startswith("references"), id=f"{path.stem}-{name}")
    for path in sorted(Path(__file__).parent.with_name("cases").glob("*.toml"))
    for name, case in tomllib.loads(path.read_text("utf-8")).items()
]


@pytest.mark.parametrize(("case", "has_references"), CASES)
def test_case(case, has_references, run, tmp_path):
    assert case.keys() <= KEYS
    name, codec = case.get("file", "f.txt"), case.get("codec", "utf-8")
    before = case.get("before", DEFAULT)

    def folder(text, changed=()):
        texts = {name: text, **case.get("others", {}), **dict(changed)}
        return {name: text.encode(codec) for name, text in texts.items() if text is not False}

    for path, data in folder(before).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(data)

    arguments = [*case.get("command", [name]), *case.get("steps", [])]
    env = (REFERENCES_ON if has_references else {}) | case.get("env", {})
    done = run(*arguments, stdin=case.get("stdin", ""), env=env)

    output = done.out + done.err
    assert done.returncode == case.get("exit", 0), output
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    found = {str(path.relative_to(tmp_path)): path.read_bytes() for path in files}
    assert found == folder(case.get("after", before), case.get("others_after", {}))
    if found != folder(before) and not {"--json", "undo"} & {*arguments}:
        done.out, ids = re.subn(r"\(undo id \w+(?:; syntax and names checked)?\)\n\Z", "", done.out)
        assert ids == 1, output
    assert done.out == case.get("stdout", "" if done.returncode else done.out)
    assert done.err == case.get("stderr", done.err)
    assert [text for text in case.get("out", []) if text not in done.out] == [], output
    assert [text for text in case.get("err", []) if text not in done.err] == [], output
    assert [text for text in [*case.get("absent", []), "v:lua.Neovain"] if text in output] == []
    if "warning" not in str(case).lower():
        assert "warning" not in output.lower()
