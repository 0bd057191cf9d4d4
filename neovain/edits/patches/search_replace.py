"""Read and apply SEARCH/REPLACE blocks, as Aider and Cline have models write them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from neovain.edits.patches.files import FilePatch
from neovain.edits.patches.hunks import Hunk, HunkRow
from neovain.edits.patches.source import PatchLines
from neovain.text.drafts import Draft

OPENING = r"(?:<{5,9}|-{5,9}) ?SEARCH>?\s*$"
CLOSING = r"(?:>{5,9}|\+{5,9}) ?REPLACE\s*$"

_DIVIDER = r"={5,9}\s*$"
_HOW_TO_NAME = "put its path alone on the line above the block"
_NAME = r"(?:#+ |(?i:file(?:name)?|path): *)?[*`]*([^*`<>|]*?[^\s*`<>|:])[*`]*:?[*`]*$"


class SearchReplace(NamedTuple):
    """The old lines must be there once, and whole. With none, it makes a file."""

    path: str
    old: list[str]
    new: list[str]

    @property
    def names(self) -> list[str]:
        return [self.path]

    def apply(self, drafts: Mapping[str, Draft]) -> None:
        text = drafts[self.path].new
        rows = [HunkRow.of("-", line) for line in self.old]
        hunk = Hunk([*rows, *(HunkRow.of("+", line) for line in self.new)], at_end=not self.old)
        is_new = not (self.old or (text and not text.lines))
        return FilePatch(None if is_new else self.path, self.path, [hunk]).apply(drafts)


def read_block(source: PatchLines, earlier: SearchReplace | None) -> SearchReplace:
    """It is for the file that is named above it, or else for that of the block before."""
    start, lines = source.index, list[str]()
    name = _name_above(source) or (earlier and earlier.path)
    if not name:
        raise source.fault("no file is named", _HOW_TO_NAME)
    source.take()
    while not re.match(CLOSING, source.peek()):
        if not source or re.match(OPENING, source.peek()):
            hint = "send it again, with >>>>>>> REPLACE as its last line"
            raise source.fault("this block looks cut off", hint, at=start)
        lines.append(source.take())
    source.take()
    dividers = [row for row, line in enumerate(lines) if re.match(_DIVIDER, line)]
    dividers = [row for row in dividers if len(lines[row].strip()) == 7] or dividers
    if len(dividers) != 1:
        problem = f"a block needs one line =======, and this has {len(dividers)}"
        raise source.fault(problem, "if the text holds such a line, use a diff", at=start)
    return SearchReplace(name, lines[: dividers[0]], lines[dividers[0] + 1 :])


def _name_above(source: PatchLines) -> str | None:
    """Prose may speak of another file, and so cannot be passed over."""
    for back in range(1, source.index + 1):
        line = source.peek(-back).strip()
        if re.match(CLOSING, line):
            return None
        if line and not line.startswith(("```", "~~~")):
            name = re.match(_NAME, line)
            if name and re.fullmatch(r"\S+|\S*/.*\.\w+", name[1]):
                return name[1]
            problem = "cannot tell which file the block below is for"
            raise source.fault(problem, _HOW_TO_NAME, at=source.index - back)
    return None
