"""Constants and variables that share a declaration, where one value can depend on the others."""

from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few
from neovain.references.languages.go.source import (
    declared_by,
    descendants,
    extent,
    specs_of,
    top_level_names,
)
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of


def refuse_changing_values(blocks: list[Block]) -> None:
    """Refuse to delete members without which others would count or repeat differently."""
    specs = [part.node for block in blocks for part in block.parts()]
    specs = [each for each in specs if each.type == "const_spec"]
    for group in dict.fromkeys(filter(None, (each.parent for each in specs))):
        blocks[0].document.need(group.start_point[0], group.end_point[0] + 1)
        members = specs_of(group)
        if changed := _changed(members, [each for each in members if each not in specs]):
            gone = [text_of(n) for each in members if each in specs for n in declared_by(each)]
            steps = " ".join(f"`:Rename {blocks[0].document.name}:{name} _`" for name in gone)
            hint = f"{steps} keeps their values; `:Delete! {' '.join(gone)}` lets them change"
            raise EditFailed("still_used", f"that would change {a_few(changed)}", hint)


def separate(document: Document, name: str) -> None:
    """Make two declarations of `var a, b = 1, 2`, unless the names share a value."""
    for spec in filter(None, (each.parent for each in top_level_names(document).get(name, []))):
        names, listed = declared_by(spec), spec.child_by_field_name("value")
        values = [each for each in listed.named_children if not each.is_extra] if listed else []
        if len(names) < 2 or len(values) not in (0, len(names)) or not stands_alone(spec):
            continue
        kind = f" {text_of(spec.child_by_field_name('type'))}".rstrip()
        tails = [f" = {text_of(each)}" for each in values] or [""] * len(names)
        start, end = extent(document, spec)
        margin = document.lines[start[0]][: start[1]]
        if margin.strip() in ("", "var", "const"):
            specs = (text_of(each) + kind + tail for each, tail in zip(names, tails, strict=True))
            document.change([(start, end, f"\n{margin}".join(specs))])
            return


def stands_alone(spec: Node) -> bool:
    """Whether a member can leave its group, with no value changed."""
    if spec.type != "const_spec" or not spec.parent:
        return True
    members = specs_of(spec.parent)
    rest = [each for each in members if each != spec]
    is_own = bool(spec.child_by_field_name("value")) and not _counts(spec)
    return is_own and not _changed(members, rest)


def _changed(members: list[Node], left: list[Node]) -> list[str]:
    before = _values(members)
    changed = [spec for spec, value in _values(left).items() if value != before[spec]]
    return [name for spec in changed for name in map(text_of, declared_by(spec)) if name != "_"]


def _values(members: list[Node]) -> dict[Node, tuple[Node | None, int]]:
    """The member whose expression each one has, and its `iota` if that is used."""
    values, written, counts = {}, None, False
    for index, spec in enumerate(members):
        if spec.child_by_field_name("value"):
            written, counts = spec, _counts(spec)
        values[spec] = written, index if counts else 0
    return values


def _counts(spec: Node) -> bool:
    return any(each.type == "iota" for each in descendants(spec))
