"""What agents' edit tools send: an exact replacement, or a whole file."""

from collections.abc import Mapping
from itertools import accumulate
from operator import add
from typing import NamedTuple

from neovain.edits.exact import ExactMatch, find_exact
from neovain.messages.errors import EditFailed
from neovain.messages.wording import numbered
from neovain.syntax.document import Document
from neovain.text import BOM, Text
from neovain.text.drafts import Draft


class Write(NamedTuple):
    """A file that exists keeps its endings, BOM and encoding."""

    path: str
    content: str

    @property
    def names(self) -> list[str]:
        return [self.path]

    def apply(self, drafts: Mapping[str, Draft]) -> None:
        draft, new = drafts[self.path], Text.split(self.content)
        old = draft.new or draft.blank
        if old.lines and old.ending(0):
            kept = old.edited(new.lines, [(0, len(old.lines), 0, 0)])
            new = kept._replace(final_newline=new.final_newline)
        draft.new = new._replace(bom=old.bom or new.bom, encoding=old.encoding)


class Replacement(NamedTuple):
    """`old` must occur once, unless `all` is set. A newline in it matches any line ending."""

    path: str
    old: str
    new: str
    all: bool = False

    @property
    def names(self) -> list[str]:
        return [self.path]

    def apply(self, drafts: Mapping[str, Draft]) -> None:
        draft = drafts[self.path]
        text = draft.new
        if not self.old and not (text and text.lines):
            return Write(self.path, self.new).apply(drafts)
        if text is None:
            raise EditFailed("no_such_file", f"no such file: {draft.name}")
        old, new = (part.replace("\r\n", "\n") for part in (self.old, self.new))
        if text.bom and old.startswith(BOM):
            old, new = old[1:], new.removeprefix(BOM)
        try:
            if not old:
                raise EditFailed("bad_step", "the old text is empty")
            document, count = Document(draft.name, text.lines), None if self.all else 1
            halves = old.split("\n"), new.split("\n")
            found = find_exact(
                [document], *halves, count, _show, "set all", final_newline=text.final_newline
            )
        except EditFailed as failure:
            raise EditFailed(
                failure.kind, f"{draft.name}: {failure.message}", *failure.hints
            ) from None
        draft.new = _replaced(text, found, new)
        return None


def _show(locations: list[tuple[Document, int]], most: int) -> list[str]:
    numbers = list(dict.fromkeys(row + 1 for _, row in locations))
    return numbered(locations[0][0].lines, numbers[:most]) if locations else []


def _replaced(text: Text, matches: list[ExactMatch], new: str) -> Text:
    """New lines end like the line that the match starts on."""
    endings = text.all_endings()
    starts = list(accumulate(map(add, map(len, text.lines), map(len, endings)), initial=0))
    content, pieces, done = text._replace(bom=False).content(), [BOM if text.bom else ""], 0
    for _, (row, column), end, _ in matches:
        pieces += [content[done : starts[row] + column], new.replace("\n", endings[row])]
        done = starts[end[0]] + end[1]
    return Text.split("".join([*pieces, content[done:]]))._replace(encoding=text.encoding)
