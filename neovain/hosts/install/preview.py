"""The diff of a dry run. Settings files hold secrets, so it spells out only our own words."""

import re
from difflib import unified_diff

from neovain.hosts.install.merge import added
from neovain.hosts.parts import Part

_WORD = re.compile(r"""[^\s"'{}\[\],:=]+""")


def preview(path: str, old: str | None, new: str | None, parts: list[Part]) -> str:
    """No context lines; but a changed line can be the user's too, if only for a comma."""
    ours = {word for part in parts for word in _WORD.findall(added("", part, None))}

    def masked(row: str) -> str:
        if row.startswith("@@"):
            return row
        return row[0] + _WORD.sub(lambda word: word[0] if word[0] in ours else "***", row[1:])

    rows = [*unified_diff((old or "").splitlines(), (new or "").splitlines(), n=0, lineterm="")]
    names = ["/dev/null" if text is None else path for text in (old, new)]
    return "\n".join([f"--- {names[0]}", f"+++ {names[1]}", *map(masked, rows[2:]), ""])
