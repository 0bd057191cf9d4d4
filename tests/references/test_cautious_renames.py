"""Each table in cautious_renames/ is a project, and one `:Rename` in it with no server.

text     the files, each after a line `--- NAME`. Every `OLD` is an occurrence that must
         change, `«A|B»` is A before and B afterwards, and all else must stay.
target   what is renamed; its last word is what `OLD` stands for at first
new      the new name; `fresh` unless given
refused  texts of the refusal that comes first
choice   what then settles it, if anything does
"""

import re
import tomllib
from pathlib import Path

import pytest

import neovain

CASES = [
    pytest.param(case, id=f"{path.stem}-{name}")
    for path in sorted(Path(__file__).with_name("cautious_renames").glob("*.toml"))
    for name, case in tomllib.loads(path.read_text("utf-8")).items()
]


def project(text, name, side):
    text = re.sub("«(.*?)\\|(.*?)»", lambda found: found[side], text).replace("OLD", name)
    pieces = re.split(r"(?m)^--- (.+)\n", text)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


@pytest.mark.parametrize("case", CASES)
def test_rename(case, tmp_path, monkeypatch, serverless_path):
    assert case.keys() <= {"text", "target", "new", "refused", "choice"}
    monkeypatch.setenv("PATH", serverless_path)
    monkeypatch.chdir(tmp_path)
    new = case.get("new", "fresh")
    expected = project(case["text"], re.findall(r"[^\W\d]\w*", case["target"])[-1], 1)
    for name, text in expected.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")

    step = f":Rename {case['target']} {new}"
    if "refused" in case:
        with pytest.raises(neovain.EditFailed) as caught:
            neovain.edit(".", [step])
        assert [text for text in case["refused"] if text not in str(caught.value)] == [], (
            caught.value
        )
    if "refused" not in case or "choice" in case:
        assert neovain.edit(".", [f"{step} {case.get('choice', '')}"]).warnings == []
        expected = project(case["text"], new, 2)

    files = [path for path in Path().rglob("*") if path.is_file()]
    assert {path.as_posix(): path.read_text("utf-8") for path in files} == expected
