"""Whatever a file holds, an outline or a verb ends in a result or in one of our errors."""

import random
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest
from random_verbs import outcome, random_step

from neovain.engine.outline import _definitions
from neovain.syntax.document import Document

TEXTS = defaultdict(list)
for path in sorted(Path(__file__).parent.with_name("cases").glob("*.toml")):
    for case in tomllib.loads(path.read_text("utf-8")).values():
        if len(case.get("before") or "") > 60 and not case.get("file", "").endswith(".ipynb"):
            TEXTS[Path(case.get("file", "f.txt")).suffix].append(case["before"])


def damaged(lines, chance):
    row = chance.randrange(len(lines))
    line, above, below = lines[row], lines[:row], lines[row + 1 :]
    column = chance.randrange(len(line) + 1)
    opener = chance.choice(["(", "[", "{", '"', "}", "/*", "<", "`", " do", "é("])
    return chance.choice(
        [
            [*above, line[:column] + opener + line[column:], *below],
            [*above, "<<<<<<< HEAD", line, "=======", *below[:1], ">>>>>>> other", *below[1:]],
            [*above, "", *below],
            [*above, line[:column]],
        ]
    )


@pytest.mark.parametrize("suffix", sorted(s for s, texts in TEXTS.items() if len(texts) > 2))
def test_damaged_files(suffix):
    chance, outlined = random.Random(suffix), 0
    for _ in range(40):
        lines = "\n".join(chance.choices(TEXTS[suffix], k=3)).split("\n")
        for _ in range(chance.choice([1, 3])):
            lines = damaged(lines, chance)
        document = Document(f"a{suffix}", lines)
        if _definitions(document, []):
            outlined += 1
            outcome(document, random_step(chance, document), 0)
    assert outlined


@pytest.mark.parametrize(
    "text",
    ["".join(f"{' ' * n}k{n}:\n" for n in range(260)), "- " * 260 + "a\n", "? " * 260 + "a\n"],
    ids=["mappings", "lists", "keys"],
)
def test_yaml_that_would_crash_its_parser_is_refused(run, tmp_path, text):
    (tmp_path / "a.yaml").write_text(text)
    for arguments in (["outline", "a.yaml"], ["a.yaml", ":Delete ."]):
        done = run(*arguments)
        assert (done.returncode, "over the limit of 100 levels" in done.err) == (2, True)
    assert run("a.yaml", ":0a\nb: (").returncode == 0


def test_yaml_with_a_wide_margin_is_not_deep(run, tmp_path):
    (tmp_path / "a.yaml").write_text(f"a: |\n  {'-' * 200}\n  {' ' * 200}x\nb: 1\n")
    assert run("a.yaml", ":Delete a").returncode == 0
