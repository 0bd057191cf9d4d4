"""A file's definitions, named as verbs take them."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, Unpack, cast

from neovain.edits.plan import Plan, is_glob
from neovain.edits.steps.arguments import as_target, take_target
from neovain.engine.transaction import transaction
from neovain.messages.errors import UsageError
from neovain.messages.wording import clip, counted
from neovain.request import Options, Path, Settings, names_of
from neovain.syntax.blocks import Block
from neovain.syntax.definitions import definitions, signature_of
from neovain.syntax.document import Document
from neovain.system.deadline import checkpoint
from neovain.text import short_hash
from neovain.text.drafts import Draft

_MOST_ROWS = 400
_MOST_PRINTED = 150  # rows, for all files together
_MOST_CHARACTERS = 5000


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
            rows.append(f"... {self.deeper} deeper; see `outline FILE NAME`")
        return "".join(row + "\n" for row in rows)

    def down_to(self, depth: int) -> "Outline":
        listed = [each for each in self.definitions if each.depth <= depth]
        deeper = self.deeper + len(self.definitions) - len(listed)
        return self._replace(definitions=listed, deeper=deeper)

    def as_dict(self) -> dict[str, object]:
        return self._asdict() | {"definitions": [each._asdict() for each in self.definitions]}


def outline(
    files: Path | Sequence[Path],
    *,
    target: str | None = None,
    depth: int | None = None,
    folder: Path | None = None,
    **options: Unpack[Options],
) -> list[Outline]:
    """Without a `depth`, list as many levels as fit in 400 rows a file.

    With a `target`, list only that block and what it holds.
    """
    settings = Settings.of(options, folder)
    with transaction(settings, only_reads=True) as work:
        plan = Plan(settings.workspace)
        for name in names_of(files):
            path = settings.workspace.resolve(name)
            if is_glob(name, settings.workspace):
                plan.add_paths(plan.matching(name, to_write=False))
            else:
                plan.add_paths(plan.files_in(name) if os.path.isdir(path) else {name: path})
        work.recover(plan.paths.values())
        with work.editors.buffers({*plan.paths.values()}) as buffers:
            unsaved = buffers.unsaved if buffers else {}
        hashes = {}
        for name, path in plan.paths.items():
            checkpoint()
            data = unsaved[path] if path in unsaved else settings.workspace.read(name)
            draft = Draft(name, data, settings.encoding)
            draft.open_cells()
            hashes[Document(name, (draft.old or draft.blank).lines, path)] = short_hash(data)
        chosen = _blocks_named([*hashes], target) if target else {each: [] for each in hashes}
        outlines = [_outline(each, hashes[each], own, depth) for each, own in chosen.items()]
    if outlines:
        outlines[0] = outlines[0]._replace(notices=work.recovery.notices)
    return outlines


def as_text(outlines: list[Outline], *, is_bounded: bool) -> str:
    """As many levels as fit. If even the first does not, only its names, for as far as those do."""
    found = [each for outline in outlines for each in outline.definitions]
    if not is_bounded or len(found) + len(outlines) <= _MOST_PRINTED:
        return "".join(map(str, outlines))
    depth = _fitting_depth(found, max(_MOST_PRINTED - 2 * len(outlines), 0))
    outlines = [outline.down_to(depth) for outline in outlines]
    if sum(len(outline.definitions) + 2 for outline in outlines) <= _MOST_PRINTED:
        return "".join(map(str, outlines))
    width = max(_MOST_CHARACTERS // len(outlines), 100)
    names = ((each.path, " ".join(d.name for d in each.definitions)) for each in outlines)
    rows = [f"{path}: {clip(own, width)}" for path, own in names][: _MOST_CHARACTERS // width]
    left = len(outlines) - len(rows)
    rest = f", and {counted(left, 'file')} left out" if left else ""
    rows = [f"warning: {notice}" for notice in outlines[0].notices] + rows
    rows.append(f"... only names{rest}; give fewer FILEs, a name after them, or --depth")
    return "".join(row + "\n" for row in rows)


def _blocks_named(documents: list[Document], typed: str) -> dict[Document, list[Block]]:
    from neovain.edits.blocks.targets import find_blocks
    from neovain.edits.verb import VerbContext, VerbFiles

    needs_quotes = " " in typed and not typed.startswith('"')
    target, _ = take_target(as_target(typed) if needs_quotes else typed)
    if target.form not in ("name", "glob") or not documents:
        raise UsageError("usage", "an outline takes a name or a glob, after at least one file")
    context = VerbContext(cast(VerbFiles, None), documents, documents[0])  # names need no files
    blocks = groupby(find_blocks(context, [target]), lambda block: block.document.whole)
    return {document: [*own] for document, own in blocks}


def _outline(document: Document, hash: str, within: list[Block], depth: int | None) -> Outline:
    checkpoint()
    found = _definitions(document, within)
    document.set_folds(None)  # lets go of its tree
    whole = Outline(document.name, hash, len(document.lines), found, 0)
    return whole.down_to(depth or _fitting_depth(found, _MOST_ROWS))


def _definitions(document: Document, within: list[Block]) -> list[Definition]:
    """What a function defines is listed only if that function is asked for."""
    blocks = [(block, ".".join(block.path)) for block in definitions(document)]
    totals, seen, found = Counter(path for _, path in blocks), Counter[str](), []
    for block, path in blocks:
        seen[path] += 1
        outer = next((each for each in within if each.start <= block.start < each.end), None)
        if (within and not outer) or (not outer and block.is_minor):
            continue
        if not _is_local(block) or (outer and (outer.is_function or _is_local(outer))):
            name = as_target(f"{path}#{seen[path]}" if totals[path] > 1 else path)
            lines, parts = (block.first + 1, block.last + 1), len(block.parts())
            depth = max(_depth(block) - (_depth(outer) if outer else 0), 1)
            found.append(Definition(name, *lines, signature_of(block), depth, parts))
    return found


def _is_local(block: Block) -> bool:
    """A function without a name, such as one that wraps a module, hides nothing."""
    owner = block.body.owner
    while owner and not (owner.name and owner.is_function):
        owner = owner.body.owner
    is_in_test = block.body.is_local and block.role != "type" and len(block.path) > 1
    return bool(owner or is_in_test)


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
    if rest.startswith(","):  # the title of a test
        return ""
    if signature.startswith(f"<{own}"):
        return rest.removesuffix(">")
    kind = re.search(r"\b(?:class|struct|enum|interface|trait|async)\b", signature[: found.start()])
    is_value = rest.lstrip()[:1] in ("=", ":")
    return (clip(rest, 40) if is_value else rest) + (f" {kind[0]}" if kind else "")


def _fitting_depth(found: list[Definition], most: int) -> int:
    if len(found) <= most:
        return max((each.depth for each in found), default=1)
    return max(sorted(each.depth for each in found)[most] - 1, 1)
