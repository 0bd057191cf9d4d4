"""The report on several files. Each file in `several/` holds their texts and then the report."""

import os
import re
import subprocess
from pathlib import Path
from random import Random
from typing import cast

import pytest
from reporting import describe

from neovain.messages.diagnostics import Diagnostic
from neovain.report.comparison import Comparison
from neovain.request import DiffMode
from neovain.text import Text
from neovain.text.drafts import Revision

HERE = Path(__file__).parent


def read_case(path: Path) -> tuple[list[Revision], DiffMode, str]:
    """Sections are `=== before NAME`, `=== after NAME [OLD_NAME]` and, last, `=== MODE`."""
    _, *parts, mode, report = re.split(r"(?m)^=== (.+)\n", path.read_text("utf-8"))
    sections = [(h.split(), Text.split(t)) for h, t in zip(parts[::2], parts[1::2], strict=True)]
    old = {head[1]: text for head, text in sections if head[0] == "before"}
    revisions = [
        Revision(head[1], old.pop(head[-1], None), text, head[2] if head[2:] else None)
        for head, text in sections
        if head[0] == "after"
    ]
    revisions += [Revision(name, text, None) for name, text in old.items()]
    return revisions, cast(DiffMode, mode), report


@pytest.mark.parametrize("path", sorted(HERE.glob("several/*.txt")), ids=lambda path: path.stem)
def test_case(path: Path) -> None:
    revisions, mode, report = read_case(path)
    assert describe(revisions, mode=mode).text == report


def random_revision(random: Random, number: int, size: int) -> Revision:
    name = random.choice(["f{}", "d/f {}", 'é"{}']).format(number)
    old = [
        line
        for n in range(random.randint(0, size))
        for line in ("", f"def f{number}_{n}():", f"    return get({n})")
    ][1:]
    new = [line.replace("get", "fetch") for line in old] if random.random() < 0.5 else old.copy()
    for _ in range(random.randint(0, size)):
        at = random.randint(0, len(new))
        new[at : at + random.randint(0, 2)] = random.choice([[], [""], ["import x"], [f"y{at}"]])
    before = Text(old, random.choice(["\n", "\r\n"]))
    after = before._replace(lines=new, final_newline=random.random() < 0.9 or not new).as_saved()
    modes = random.choice([None, None, (0o644, 0o755), (0o755, 0o644)])
    return random.choice(
        [
            Revision(name, before, after, None, modes),
            Revision(name, before, after, None, modes),
            Revision(name, before, after, f"old/{name}", modes),
            Revision(name, None, after, None, modes),
            Revision(name, before, None),
        ]
    )


def random_revisions(seed: int, most: int, size: int) -> list[Revision]:
    random = Random(seed)
    return [random_revision(random, number, size) for number in range(random.randint(1, most))]


@pytest.mark.parametrize("seed", range(60))
def test_the_diffs_apply_as_one_patch(seed: int, tmp_path: Path) -> None:
    revisions = random_revisions(seed, 6, 2)
    revisions.insert(0, Revision("empty", None, Text([])))
    for name, before, _, old_name, modes in revisions:
        if before:
            path = tmp_path / (old_name or name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(before.encode())
            path.chmod(modes[0] if modes else 0o644)
    report = describe(revisions, mode="full").text
    assert describe(revisions).text == report or describe(revisions).text.startswith("summary")
    done = subprocess.run(
        ["git", "-c", "core.autocrlf=false", "apply", "-p0", "--whitespace=nowarn"],
        input=report.encode(),
        cwd=tmp_path,
        env={**os.environ, "GIT_CEILING_DIRECTORIES": str(tmp_path.parent)},
        capture_output=True,
    )
    assert done.returncode == 0, (done.stderr, report)
    found = {
        path.relative_to(tmp_path).as_posix(): (path.read_bytes(), os.access(path, os.X_OK))
        for path in tmp_path.rglob("*")
        if path.is_file()
    }
    assert found == {
        name: (after.encode(), modes == (0o644, 0o755))
        for name, _, after, _, modes in revisions
        if after
    }


@pytest.mark.parametrize("seed", range(60))
def test_the_report_fits_with_exact_totals_and_every_warning(seed: int) -> None:
    revisions = random_revisions(seed, [4, 20, 150][seed % 3], [2, 12][seed % 2])
    remaining = [revision.name for revision in revisions if revision.after]
    errors = [Diagnostic("error", "syntax", f"syntax error in {n}", n) for n in remaining]
    given = [*errors, Diagnostic("warning", "test", "mine")]
    told = describe(revisions, diagnostics=given, is_of_several=True, checks_layout=False)
    assert told.warnings == re.findall(r"(?m)^WARNING: (.*)", told.text)
    assert all("syntax error" in text for text in told.warnings[: min(len(remaining), 20)])
    alone = [describe([revision], checks_layout=False) for revision in revisions]
    expected = len(remaining) + 1 + sum(len(each.warnings) for each in alone)
    assert sum(map(warnings_in, told.warnings)) == expected

    diffs = [Comparison([revision]).files[0].diff for revision in revisions]
    added, removed = sum(diff.added for diff in diffs), sum(diff.removed for diff in diffs)
    for report in (told.text, describe(revisions, is_of_several=True).text):
        assert report.count("\n") <= 80
        assert f": +{added} -{removed} lines" in report.splitlines()[-1]


def warnings_in(text: str) -> int:
    if counted := re.match(r"(\d+) more warning", text):
        return int(counted[1])
    names = text.partition(": ")[0]
    more = re.search(r" and (\d+) more$", names)
    return names.count(", ") + 1 + (int(more[1]) if more else 0)


def test_a_small_change_stays_readable_next_to_a_big_one() -> None:
    lines = [f"line {n}" for n in range(2000)]
    big = Revision("big", Text(lines), Text([x for n, x in enumerate(lines) if n % 10]))
    report = describe([big, Revision("small", Text(["a", "b"]), Text(["a", "c"]))]).text
    assert "blocks not shown" in report
    assert "\n     1:a\n    -2:b\n    +2:c\n" in report


def test_an_unchanged_file_only_counts_towards_what_is_left() -> None:
    old, new = Text(["f(a)"]), Text(["g(a)"])
    revisions = [*(Revision(name, old, new) for name in "abc"), Revision("d", old, old)]
    assert describe(revisions, mode="summary").text.splitlines()[1:] == [
        "replaced on 3 lines in 3 files: f -> g (1 line still has f)",
        "nothing else changed in a, b, c",
        "3 files: +3 -3 lines",
    ]


def test_running_out_of_time_is_told() -> None:
    revisions = [Revision(name, Text(["a"]), Text(["b"])) for name in "xy"]
    report = describe(revisions, mode="summary", seconds=-1).text
    assert "\nnote: x, y: the time ran out" in report
    assert report.endswith("\n2 files: +2 -2 lines\n")
