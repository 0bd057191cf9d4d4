"""Each file in `cases/` holds a file before, the file after, and the report under its mode."""

import re
from pathlib import Path
from typing import cast

import pytest
from reporting import describe

from neovain.request import DiffMode
from neovain.text import Text
from neovain.text.drafts import Revision

HERE = Path(__file__).parent


@pytest.mark.parametrize("path", sorted(HERE.glob("cases/*.txt")), ids=lambda path: path.stem)
def test_case(path: Path) -> None:
    _, _, before, _, after, mode, report = re.split(r"(?m)^=== (\w+)\n", path.read_text("utf-8"))
    old, new = Text.decode(before.encode()), Text.decode(after.encode())
    change = describe([Revision("file", old, new)], mode=cast(DiffMode, mode))
    assert change.text == report
    assert change.warnings == re.findall(r"(?m)^ *WARNING: (.*)", report)


@pytest.mark.parametrize(
    ("name", "example"),
    [("app.py", "app-rename"), ("app.py", "app-move"), ("store.py", "store")],
)
def test_manual_example(name: str, example: str) -> None:
    before, after, report = (
        (HERE / "manual" / f"{stem}.txt").read_bytes()
        for stem in (name, f"{example}.after", f"{example}.out")
    )
    assert (
        describe([Revision(name, Text.decode(before), Text.decode(after))]).text == report.decode()
    )
