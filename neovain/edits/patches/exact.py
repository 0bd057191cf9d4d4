"""What agents' edit tools send: an exact replacement, or a whole file."""

from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate, islice
from typing import NamedTuple

from neovain.errors import EditFailed
from neovain.messages.wording import numbered
from neovain.text import BOM, Text
from neovain.text.drafts import Draft
from neovain.text.lines import offsets_of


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
        if not old or old == new:
            problem = "the old and the new text are the same" if old else "the old text is empty"
            raise EditFailed("bad_step", f"{draft.name}: {problem}")
        offsets = self._find(draft.name, text, old, new)
        draft.new = _replaced(text, offsets, len(old), new)
        return None

    def _find(self, name: str, text: Text, old: str, new: str) -> list[int]:
        flat = "\n".join(text.lines + [""] * text.final_newline)

        def shown(offsets: list[int]) -> list[str]:
            numbers = {flat.count("\n", 0, offset) + 1 for offset in offsets[:5]}
            return numbered(text.lines, sorted(numbers))

        # Matches that overlap make a single replacement ambiguous too.
        every = offsets_of(flat, old, overlapping=not self.all)
        found = list(islice(every, None if self.all else 5))
        if not found:
            from neovain.edits.steps.nearest import explain_absence

            hints = explain_absence(old.removesuffix("\n").split("\n"), text.lines, whole=False)
            if new.strip() and flat.count(new) == 1:
                hints = ["the new text is already there:", *shown([flat.find(new)]), *hints]
            raise EditFailed("no_match", f"{name}: the old text was not found", *hints)
        if len(found) > 1 and not self.all:
            count = flat.count(old)
            how = f"{count} times" if count >= len(found) else "in places that overlap"
            message = f"{name}: the old text matches {how}"
            raise EditFailed("ambiguous", message, *shown(found), "include more text, or set all")
        inset = new.find(old)
        if all(0 <= inset <= at and flat.startswith(new, at - inset) for at in found):
            message = f"{name}: the new text is already there, with the old text inside it"
            hint = "to apply it again, include more text"
            raise EditFailed("no_match", message, *shown(found), hint)
        return found


def _replaced(text: Text, offsets: list[int], length: int, new: str) -> Text:
    """The offsets count each line ending as one character."""
    endings = text.endings or [text.newline] * len(text.lines)
    breaks = list(accumulate((len(line) + 1 for line in text.lines), initial=-1))[1:]
    wide = [at for at, ending in zip(breaks, endings, strict=True) if len(ending) > 1]
    content, pieces, done = text._replace(bom=False).content(), [BOM * text.bom], 0
    for start in offsets:
        pieces.append(content[done : start + bisect_left(wide, start)])
        pieces.append(new.replace("\n", endings[bisect_left(breaks, start)]))
        done = start + length + bisect_left(wide, start + length)
    return Text.split("".join([*pieces, content[done:]]))._replace(encoding=text.encoding)
