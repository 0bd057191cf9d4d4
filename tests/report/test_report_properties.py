"""What holds for any edit."""

import re
from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from reporting import describe

from neovain.report.blocks import BlockAnalysis
from neovain.report.layout_check import LayoutCheck
from neovain.text import Text
from neovain.text.align import few_edits, few_lines
from neovain.text.diff import diff_lines
from neovain.text.drafts import Revision
from neovain.text.lines import Region

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
randoms = st.integers(0, 2**32).map(Random)
short_lists = st.lists(st.sampled_from(["a", "b", "", "  c"]), max_size=14)
FOREVER = float("inf")


def functions(random: Random, count: int) -> list[list[str]]:
    """Make functions that each own the blank lines above them, and that share their endings."""
    return [
        [
            *("", "", f"def f{n}():"),
            *(f"    v{n}_{k} = get({k})" for k in range(random.randint(2, 6))),
            *random.choice([["    return out"], ["", "    if out:", "        return out"]]),
        ]
        for n in range(count)
    ]


def joined(units: list[list[str]]) -> list[str]:
    return ["import os", *(line for unit in units for line in unit)]


def mangled(random: Random, lines: list[str], times: int) -> list[str]:
    lines = lines.copy()
    for n in range(times):
        start = random.randint(0, len(lines))
        stop = start + random.randint(1, 9)
        block = lines[start:stop]
        lines[start:stop] = random.choice(
            [
                [],
                block,
                ["  " + line for line in block],
                [line.replace("get", "fetch") for line in block],
                [f"new {n}", "", *block],
            ]
        )
        if random.random() < 0.4:
            at = random.randint(0, len(lines))
            lines[at:at] = block
    return lines


def analysed(old: list[str], new: list[str]) -> BlockAnalysis:
    return BlockAnalysis(old, new, diff_lines(old, new).edits, FOREVER)


def applied(old: list[str], new: list[str], edits: list[Region]) -> list[str]:
    result, at = [], 0
    for a, b, c, d in edits:
        result += old[at:a] + new[c:d]
        at = b
    return result + old[at:]


def cost(edits: list[Region]) -> int:
    return sum(b - a + d - c for a, b, c, d in edits)


@seeded
@given(short_lists, short_lists)
def test_every_method_finds_the_fewest_edits(old: list[str], new: list[str]) -> None:
    old, new = ["old", *old], ["new", *new]
    region = (0, len(old), 0, len(new))
    myers, table = few_edits(old, new, region, 30), few_lines(old, new, region)
    assert myers
    for edits in (myers, table, diff_lines(old, new).edits):
        assert applied(old, new, edits) == new
        assert cost(edits) == cost(table)


@settings(seeded, max_examples=10)
@given(randoms, st.booleans())
def test_large_diffs_turn_old_into_new(random: Random, has_unique_lines: bool) -> None:
    old = joined(functions(random, 900)) if has_unique_lines else random.choices("abc", k=9000)
    new = mangled(random, old, 60)
    assert applied(old, new, diff_lines(old, new).edits) == new


@seeded
@given(randoms)
def test_every_line_is_accounted_for(random: Random) -> None:
    old = joined(functions(random, random.randint(1, 40)))
    new = mangled(random, old, random.randint(1, 8))
    analysis = analysed(old, new)
    blocks = analysis.blocks
    patched = analysis.replacer.patched

    def rest(lines: list[str], spans: list[range]) -> list[str]:
        covered = {index for span in spans for index in span}
        return [line for index, line in enumerate(lines) if index not in covered and line.strip()]

    assert rest(patched, [b.old for b in blocks]) == rest(new, [b.new for b in blocks])
    altered = [block for block in blocks if block.kind not in ("moved", "reindented")]
    carried_old = map(str.strip, rest(patched, [block.old for block in altered]))
    carried_new = map(str.strip, rest(new, [block.new for block in altered]))
    assert Counter(carried_old) == Counter(carried_new)


@seeded
@given(randoms)
def test_a_move_is_recovered(random: Random) -> None:
    units = functions(random, 12)
    old = joined(units)
    source = random.randrange(12)
    unit = units.pop(source)
    units.insert(random.choice([n for n in range(12) if abs(n - source) > 1]), unit)
    new = joined(units)
    analysis = analysed(old, new)
    (block,) = analysis.blocks
    assert block.kind == "moved"
    assert old[block.old.start : block.old.stop] == unit[2:]
    assert new[block.new.start : block.new.stop] == unit[2:]
    assert not LayoutCheck(analysis, "f").warnings


@seeded
@given(randoms)
def test_a_reindent_is_recovered(random: Random) -> None:
    old = joined(functions(random, 12))
    start, last = sorted(random.sample([n for n, line in enumerate(old) if line], 2))
    span = range(start, last + 1)
    new = ["\t" + line if line and n in span else line for n, line in enumerate(old)]
    (block,) = analysed(old, new).blocks
    assert (block.kind, block.old, block.new, block.shift) == ("reindented", span, span, "+1 tab")


@settings(seeded, max_examples=40)
@given(randoms)
def test_a_summary_fits_and_loses_no_warning(random: Random) -> None:
    old = joined(functions(random, 150))
    new = mangled(random, old, random.randint(1, 200))
    rows = describe([Revision("f", Text(old), Text(new))], "summary").text.splitlines()
    assert len(rows) <= 80
    findings = LayoutCheck(analysed(old, new), "f")
    assert all(f"WARNING: {each.message}" in rows for each in findings.warnings)
    counted = re.findall(r"WARNING: (\d+) more blocks? with", "\n".join(rows))
    shown = [row for row in rows if row.startswith("  WARNING: ")]
    assert len(shown) + sum(map(int, counted)) == len(findings.overruns)


@settings(seeded, max_examples=60)
@given(randoms)
def test_warnings_do_not_depend_on_the_mode(random: Random) -> None:
    old = joined(functions(random, 6))
    before, after = Text(old), Text(mangled(random, old, 2))
    full, summary = (
        describe([Revision("f", before, after)], mode=mode) for mode in ("full", "summary")
    )
    assert full.warnings == summary.warnings
