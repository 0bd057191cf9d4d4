"""A long script folds what it does not need. That must never change what a step does."""

import random

import pytest
from random_verbs import outcome, random_step

from neovain.engine.outline import _definitions
from neovain.syntax import folding, folds
from neovain.syntax.document import Document
from neovain.syntax.points import shifted
from neovain.syntax.search import LineIndex
from neovain.text.lines import LineEdit


def many(template, joint="\n", count=60):
    return joint.join(template.replace("N", str(number)) for number in range(count))


SAMPLES = {
    "a.py": many("import mN", count=20)
    + "\n\n\n"
    + many(
        '# Of fN.\n@x\ndef fN(a):\n    """1\n\n    2"""\n    return g(a, N)\n\n\nvN = N\n', "\n\n"
    )
    + "\n\nclass C:\n"
    + many("    def mN(self):\n        return g(self, N)\n"),
    "a.ts": "export class C {\n"
    + many("  /** mN */\n  mN(a: number) {\n    return g(a, N)\n  }\n")
    + "}\n\n"
    + many("const vN = `a\n  bN`\n;[vN].map(g)\nfunction fN(): void\nfunction fN(a) {\n}\n"),
    "a.rs": many("#[derive(Debug)]\nstruct SN {\n    a: i32,\n}\n\nimpl SN {\n    fn fN() {}\n}\n"),
    "a.cpp": "class C {\n"
    + many("public:\n  int fN(int a) {\n    return g(a, N);\n  }\n  int vN;")
    + "\n};",
    "a.json": '{\n  "all": {\n' + many('    "kN": {\n      "vN": [N]\n    }', ",\n") + "\n  }\n}",
    "a.yaml": many("kN: &aN\n  vN: |\n    text\n# On uN.\nuN: N") + "\nlast: *a30",
    "a.toml": many("[tN]\nkN = N\n"),
    "a.md": "# Title\n\n" + many("## hN\n\nText N.\n\n### sN\n\n- item\n"),
    "a.ex": many("# Of fN.\ndef fN(a) do\n  g(a, N)\nend\n"),
}


def compare(name, lines, seed, count):
    """Give how many steps began on a folded document."""
    chance, folded = random.Random(seed), 0
    plain, folding_one = Document(name, lines), Document(name, lines)
    for _ in range(count):
        step = random_step(chance, plain)
        folded += bool(folding_one.folds and folding_one.folds.starts)
        assert outcome(folding_one, step, 100) == outcome(plain, step, 0), step
        if not folding_one.folds:  # a step that reads the whole file puts folding off
            folding_one.folding.readings = 2
        is_broken = plain.language and plain.root.has_error  # it would never be folded again
        is_spent = len(plain.lines) < 0.8 * len(lines) or not _definitions(plain, [])
        if is_spent or (is_broken and chance.random() < 0.7):
            for document in (plain, folding_one):
                document.edit([LineEdit(0, len(document.lines), lines)])
                document.edits, document.folding.readings = [], 2
    return folded


@pytest.mark.parametrize("margin", [1, folds.MARGIN])
@pytest.mark.parametrize("name", SAMPLES)
def test_folding_changes_no_result(name, margin, monkeypatch):
    monkeypatch.setattr(folding, "_pays", lambda *_: True)
    monkeypatch.setattr(folds, "MARGIN", margin)
    assert compare(name, SAMPLES[name].split("\n"), f"{name} {margin}", 50) > 10


def test_search_follows_edits():
    chance = random.Random(1)
    lines = [str(chance.randrange(300)) for _ in range(2000)]
    search = LineIndex(lines)
    for _ in range(400):
        edits, start = [], 0
        for _ in range(chance.choice([1, 1, 3, 9])):
            start = chance.randint(start, len(lines))
            stop = min(start + chance.choice([0, 1, 5, 700]), len(lines))
            new = chance.choices(["17", "3"], k=chance.choice([0, 1, 5, 700]))
            edits.append(LineEdit(start, stop, new))
            start = stop
        for start, stop, new in reversed(edits):
            lines[start:stop] = new
        search.follow(edits, lines)
        if chance.random() < 0.5:
            assert search.rows_with("17", False) == [n for n, x in enumerate(lines) if "17" in x]


def test_points_follow_changes():
    chance = random.Random(1)
    for _ in range(300):
        document = Document("a", ["abcdefgh"] * 3)
        places = sorted(chance.sample([(r, c) for r in range(3) for c in range(8)], 9))
        texts = chance.choices(["", "X", "X\nXY", "\n"], k=3)
        changes = list(zip(places[::3], places[1::3], texts, strict=True))
        document.change(changes)
        for old, (row, column) in zip(places[2::3], shifted(places[2::3], changes), strict=True):
            assert document.lines[row][column] == "abcdefgh"[old[1]]
