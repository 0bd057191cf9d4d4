"""Whatever its layout, a list gains or loses just the items that were meant."""

import random

import pytest

from neovain.references.signatures.lists import ItemList
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of

GAPS = {
    "a.py": ["", " ", "\n  ", "\n\n  ", "  # é, )\n  ", "\n  # above\n  "],
    "a.ts": ["", " ", "\n  ", " // é, )\n  ", " /* a, */ ", " /* a\n b */ ", "\n  // above\n  "],
}


def drawn(name, chance):
    def gap():
        return chance.choice(GAPS[name])

    items = [chance.choice(["x{}", "'é{}'", "[\n{},\n]"]).format(n) for n in range(4)]
    items = items[: chance.randrange(5)]
    listed = ",".join(gap() + item + chance.choice(["", "", gap()]) for item in items)
    comma = chance.choice(["", ","]) if items else ""
    return Document(name, f"f({listed}{comma}{gap()})".split("\n")), items


def list_in(document):
    assert not document.root.has_error, "\n".join(document.lines)
    call = document.root.named_children[0].named_children[0]
    return ItemList(document, call.child_by_field_name("arguments"))


@pytest.mark.parametrize("name", GAPS)
def test_inserting_keeps_all_else(name):
    chance = random.Random(0)
    for _ in range(300):
        document, items = drawn(name, chance)
        before, index = "".join(document.lines), chance.randint(0, len(items))
        document.change(list_in(document).inserting(index, ["NEW"]))
        assert [*map(text_of, list_in(document).nodes)] == [*items[:index], "NEW", *items[index:]]
        after = "".join(document.lines).replace("NEW", "")
        assert after.replace(",", "").replace(" ", "") == before.replace(",", "").replace(" ", "")


@pytest.mark.parametrize("name", GAPS)
def test_removing_keeps_the_other_items(name):
    chance = random.Random(0)
    for _ in range(300):
        document, items = drawn(name, chance)
        listed = list_in(document)
        gone = [node for node in listed.nodes if chance.random() < 0.4]
        kept = [item for item, node in zip(items, listed.nodes, strict=True) if node not in gone]
        document.change(listed.removing(gone))
        assert [*map(text_of, list_in(document).nodes)] == kept
