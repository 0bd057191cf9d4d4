"""Add a key, and the mappings or the table that lead to it."""

from os.path import commonprefix

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.destinations import into
from neovain.edits.blocks.snippet import Snippet, indent_unit
from neovain.edits.blocks.targets import label
from neovain.edits.verb import VerbContext
from neovain.edits.verbs.set.changing import change_value, old_value, value_lines
from neovain.edits.verbs.set.keys import is_list_of_values
from neovain.messages.errors import EditFailed
from neovain.syntax.blocks import Block, Body, top_level
from neovain.syntax.document import Document

_FEWEST_SORTED = 3


def add_key(
    context: VerbContext, document: Document, owner: Block | None, keys: list[str], typed: list[str]
) -> tuple[int, str]:
    """Give its row, and its value as it is written."""
    language = document.language
    assert language
    if not (
        owner or "".join(document.lines).strip() or language.has_tables or language.empty_bodies
    ):
        document.change([insertion.rows(0, len(document.lines), ["{}"])])
    document.indent_unit = indent_unit(document) or "  "
    body = next(iter(owner.bodies), None) if owner else top_level(document)
    is_listed = bool(body and body.is_list and (body.members or not language.empty_bodies))
    value = value_lines(document, typed, "", "", is_listed=is_listed)
    if owner and not body and language.empty_bodies and old_value(owner) in ("", "null", "~"):
        context.changing(owner)
        change_value(owner, [*_nested(document, keys, value, is_inline=False), ""])
        return owner.start[0] + 1, value[0]
    if not body or body.is_text or (body.owner and is_list_of_values(body.owner)):
        name = label(owner) if owner else document.name
        hint = ":Set gives it another value, and :Append adds to a list"
        raise EditFailed("bad_target", f"{name} holds no keys", hint)
    if owner:
        guards.check_body(context, owner, body)
    if language.has_tables:
        placement = _in_table(body, keys, value)
    else:
        is_inline = is_listed and (
            bool(language.empty_bodies) or (body.is_inline and bool(body.members))
        )
        keys = _as_its_siblings(body, keys)
        placement = _among(body, keys[0], _nested(document, keys, value, is_inline=is_inline))
    document.change(placement.changes)
    return placement.first, value[0]


def _as_its_siblings(body: Body, keys: list[str]) -> list[str]:
    """Dots may be part of one key, as in `editor.fontSize` and `lodash.merge`."""
    siblings, joined = [*body.blocks()] if len(keys) > 1 else [], ".".join(keys)
    if any(f"{each.name}".startswith(f"{keys[0]}.") for each in siblings):
        return [joined]
    if any("." in f"{each.name}" for each in siblings) or (
        body.owner and f"{body.owner.name}".lower().endswith("dependencies") and siblings
    ):
        path = ".".join([*(body.owner.path if body.owner else ()), ""])
        hint = f'write {path}"{joined}" for one key, or first `:Set {path}{keys[0]} {{}}`'
        raise EditFailed("ambiguous", f"{joined} could be one key, or a key in another", hint)
    return keys


def _nested(document: Document, keys: list[str], value: list[str], *, is_inline: bool) -> list[str]:
    language, unit = document.language, document.indent_unit
    assert language
    data, lines = language.format(), value
    for depth, key in enumerate(reversed(keys)):
        if depth and is_inline:
            lines = ("{ " + "\n".join(lines) + " }").split("\n")
        elif depth:
            inside = [line and unit + line for line in lines]
            lines = ["", *inside] if language.empty_bodies else ["{", *inside, "}"]
        lines = [(data.key(key) + data.joint + lines[0]).rstrip(), *lines[1:]]
    return lines


def _among(body: Body, key: str, lines: list[str]) -> insertion.Placement:
    """In its place if the keys are in alphabetical order, else last."""
    snippet = Snippet.typed(lines, body.document)
    siblings = [each for each in body.blocks() if each.name and not each.is_table]
    names = [f"{each.name}".lower() for each in siblings]
    if len(names) >= _FEWEST_SORTED and names == sorted(names):
        above = [each for each in siblings if f"{each.name}".lower() < key.lower()]
        return insertion.beside([siblings[0], *above][-1], snippet, after=bool(above))
    if siblings and not body.is_list:  # comments at the end may be about what follows
        return insertion.beside(siblings[-1], snippet, after=True)
    return into(body, snippet)


def _in_table(body: Body, keys: list[str], value: list[str]) -> insertion.Placement:
    """As a dotted key where its neighbours are such, and else in a new table."""
    document, owner, data = body.document, body.owner, body.language.format()

    def entry(path: list[str]) -> list[str]:
        return [".".join(map(data.key, path)) + data.joint + value[0], *value[1:]]

    dotted = [b for b in body.blocks() if not b.is_table and f"{b.name}".startswith(f"{keys[0]}.")]
    if dotted:
        return insertion.beside(dotted[-1], Snippet.typed(entry(keys), document), after=True)
    is_item = owner and owner.node.type in body.language.array_tables
    if len(keys) == 1 or body.is_list or is_item:
        return _among(body, keys[0], entry(keys))
    name = ".".join(map(data.key, keys[:-1]))
    if owner:
        name = document.lines[owner.start[0]].strip().partition("]")[0][1:] + "." + name
    path = (*(owner.path if owner else ()), *keys[:-1])
    snippet, top = Snippet.typed([f"[{name}]", *entry(keys[-1:])], document), top_level(document)
    tables = [each for each in top.blocks() if each.is_table]
    if inner := [each for each in tables if each.path[: len(path)] == path]:
        return insertion.beside(inner[0], snippet, after=False)
    if not tables:
        return into(top, snippet)
    nearest = max(reversed(tables), key=lambda each: len(commonprefix([each.path, path])))  # noqa: RUF071
    return insertion.beside(nearest, snippet, after=True)
