"""A file's definitions, named as verbs take them."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Unpack

from neovain.edits.plan import Plan
from neovain.edits.steps.arguments import as_target
from neovain.engine.transaction import transaction
from neovain.messages.wording import clip, counted
from neovain.request import Options, Path, Settings, names_of
from neovain.syntax.blocks import Block
from neovain.syntax.definitions import definitions, signature_of
from neovain.syntax.document import Document
from neovain.system.deadline import checkpoint
from neovain.text import codec, short_hash

_MOST_ROWS = 400


class Definition(NamedTuple):
    """One row of an outline. Its lines count from 1."""

    name: str
    first: int
    last: int
    signature: str
    depth: int
    parts: int
    """More than one for overloads, or a getter and its setter."""


class Outline(NamedTuple):
    """`str(outline)` is what the command prints."""

    path: str
    hash: str
    lines: int
    definitions: list[Definition]
    deeper: int
    """How many definitions lie below the depth that is listed."""
    notices: Sequence[str] = ()
    """The first outline of a call tells of any interrupted edit of its files."""

    def __str__(self) -> str:
        rows = [f"warning: {notice}" for notice in self.notices]
        rows += [f"{self.path}: {counted(self.lines, 'line')}, hash {self.hash}"]
        for name, first, last, signature, _, parts in self.definitions:
            lines = f"{first}-{last}" if last > first else first
            several = f" ({parts} parts)" if parts > 1 else ""
            rows.append(f"{lines} {name}{_after_name(name, signature)}{several}")
        if self.deeper:
            rows.append(f"... {self.deeper} deeper; see --depth")
        return "".join(row + "\n" for row in rows)

    def as_dict(self) -> dict[str, object]:
        return self._asdict() | {"definitions": [each._asdict() for each in self.definitions]}


def outline(
    files: Path | Sequence[Path],
    *,
    depth: int | None = None,
    folder: Path | None = None,
    **options: Unpack[Options],
) -> list[Outline]:
    """Without a `depth`, list as many levels as fit in 400 rows a file."""
    settings = Settings.of(options, folder)
    with transaction(settings, only_reads=True) as work:
        plan = Plan(settings.workspace)
        for name in names_of(files):
            path = settings.workspace.resolve(name)
            plan.add_paths(plan.files_in(name) if os.path.isdir(path) else {name: path})
        work.recover(plan.paths.values())
        with work.editors.buffers({*plan.paths.values()}) as buffers:
            unsaved = buffers.unsaved if buffers else {}
        outlines = []
        for name, path in plan.paths.items():
            checkpoint()
            data = unsaved[path] if path in unsaved else settings.workspace.read(name)
            outlines.append(_outline(name, data, settings.encoding, depth))
    if outlines:
        outlines[0] = outlines[0]._replace(notices=work.recovery.notices)
    return outlines


def _outline(name: str, data: bytes, encoding: str | None, depth: int | None) -> Outline:
    lines = codec.decode(name, data, encoding).lines
    found = _definitions(Document(name, lines))
    limit = depth or _fitting_depth(found)
    listed = [each for each in found if each.depth <= limit]
    return Outline(name, short_hash(data), len(lines), listed, len(found) - len(listed))


def _definitions(document: Document) -> list[Definition]:
    blocks = [(block, ".".join(block.path)) for block in definitions(document)]
    totals, seen, found = Counter(path for _, path in blocks), Counter[str](), []
    for block, path in blocks:
        seen[path] += 1
        if not block.is_minor:
            name = as_target(f"{path}#{seen[path]}" if totals[path] > 1 else path)
            lines, parts = (block.first + 1, block.last + 1), len(block.parts())
            found.append(Definition(name, *lines, signature_of(block), _depth(block), parts))
    return found


def _depth(block: Block) -> int:
    depth, owner = 1, block.body.owner
    while owner:
        depth, owner = depth + bool(owner.name), owner.body.owner
    return depth


def _after_name(name: str, signature: str) -> str:
    """The row has the name already, and a word such as `def` before it says little."""
    own = re.sub(r'#\d+"?$|"', "", name).rpartition(".")[2]
    found = re.search(rf"(?<!\w){re.escape(own)}(?!\w)[\"'\]]*", signature) if own else None
    if not found:
        return ""
    rest = signature[found.end() :]
    kind = re.search(r"\b(?:class|struct|enum|interface|trait|async)\b", signature[: found.start()])
    is_value = rest.lstrip()[:1] in ("=", ":")
    return (clip(rest, 40) if is_value else rest) + (f" {kind[0]}" if kind else "")


def _fitting_depth(found: list[Definition]) -> int:
    if len(found) <= _MOST_ROWS:
        return max((each.depth for each in found), default=1)
    return max(sorted(each.depth for each in found)[_MOST_ROWS] - 1, 1)
