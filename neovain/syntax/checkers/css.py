"""CSS, whose grammar rejects much that is valid, and accepts two declarations run together."""

import re

from neovain.syntax.checkers import Fault
from neovain.syntax.checkers.grammar import GrammarChecker
from neovain.syntax.checkers.repairs import places
from neovain.text.lines import Region

_MISTAKES = [
    (r"([ \t]+)[\w-]+: [^;{}\n]*[\w)%\"'](?= *\n\1[\w-]+: [^{\n]*;)", ";", "';'"),
    (r"[ \t]+[a-z][\w-]*:(?= *;)", " x", "value"),
]


class CssChecker(GrammarChecker):
    """Finds such mistakes in the text."""

    def may_lack_token(self, lines: list[str], edits: list[Region]) -> bool:
        return any(places(lines, edits, _MISTAKES))

    def introduced(self, old: list[str], new: list[str], edits: list[Region]) -> Fault | None:
        undone = [(c, d, a, b) for a, b, c, d in edits]
        known = {old[row].strip() for row, _, _ in places(old, undone, _MISTAKES)}
        for row, _, cause in places(new, edits, _MISTAKES):
            is_comment = re.search(r"/\*(?!.*\*/)", "\n".join(new[: row + 1]), re.DOTALL)
            if new[row].strip() not in known and not is_comment:
                return row, cause
        return super().introduced(old, new, edits)
