"""Damaged notebooks, components, rules and SEARCH/REPLACE blocks fail cleanly, or not at all."""

import json
import random
from contextlib import suppress

import pytest

from neovain.edits.patches import parse_patch
from neovain.messages.errors import NeovainError

CELL = {"cell_type": "code", "metadata": {}, "outputs": [], "source": ["def f():\n", "    g(1)"]}
NOTEBOOK = json.dumps({"cells": [CELL, CELL | {"source": "x = 1"}], "metadata": {}}, indent=1)
COMPONENT = "<script>\nfunction f() {\n  g(1)\n}\n</script>\n<style>\np { top: 0 }\n</style>\n"
MARKUP = ["<script>", "</script>", '<script lang="ts">', "<style", "<!--", "-->", "---", "\n", ">"]
JSON = [*'[]{}",:\\\n', "null", "1", '"cells"', '"source"', "# %% cell1", '"\\ud800"']


def damaged(chance, text, pieces):
    for _ in range(chance.randint(1, 3)):
        at = chance.randint(0, len(text))
        text = text[:at] + chance.choice([*pieces, ""]) + text[at + chance.choice([0, 1, 9]) :]
    return text


@pytest.mark.parametrize(
    ("name", "text", "pieces"),
    [
        ("a.ipynb", NOTEBOOK, JSON),
        *((f"a.{each}", COMPONENT, MARKUP) for each in ("vue", "astro", "html")),
    ],
    ids=["notebook", "vue", "astro", "html"],
)
def test_damaged_file(engine, name, text, pieces):
    chance, edited = random.Random(0), 0
    for _ in range(200):
        data = damaged(chance, text, pieces).encode()
        step = chance.choice([":Delete! f", ":After f\nh()", ":Rewrite g($A) => g($A, 2)"])
        with suppress(NeovainError):
            after = engine.edit_text(name, data, [step]).files[0].after
            edited += 1
            assert after.count(b"</script>") == data.count(b"</script>"), data
    assert edited > 10


@pytest.mark.parametrize("step", [":Rewrite g($A, $$$B) => h($$$B, $A) in f", ":Set a.b [1, 2]"])
def test_damaged_step(engine, step):
    chance, edited = random.Random(0), 0
    pieces = [*'$(){}[],."\n ', "$$$", "=>", " in ", ":With", "#", "\\"]
    name, data = (
        ("a.py", b"def f():\n    g(1, 2)\n") if "=>" in step else ("a.yaml", b"a:\n b: 1\n")
    )
    for _ in range(300):
        verb, _, argument = step.partition(" ")
        with suppress(NeovainError):
            edited += engine.edit_text(
                name, data, [f"{verb} {damaged(chance, argument, pieces)}"]
            ).changed
    assert edited > 10


def test_damaged_search_and_replace_loses_no_block():
    block = ["f", "```", "<<<<<<< SEARCH", "x", "=======", "y", ">>>>>>> REPLACE", "```"]
    chance, read = random.Random(0), 0
    for _ in range(5000):
        lines = block * 2
        for _ in range(chance.randint(1, 3)):
            at = chance.randint(0, len(lines))
            lines[at : at + chance.randrange(2)] = chance.sample([*block, ""], chance.randrange(2))
        with suppress(NeovainError):
            blocks = parse_patch("\n".join(lines))
            assert len(blocks) == lines.count(block[2]) == lines.count(block[6]), lines
            read += 1
    assert read > 100
