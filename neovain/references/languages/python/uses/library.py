"""Whether a base class from outside the project has a member."""

import builtins
import os
import re
import sys

from neovain.references.languages.python.origins import Outside
from neovain.references.languages.python.uses.search import Search
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document

_PLAIN = ("Generic", "Protocol", "ABC", "ABCMeta", "TypedDict", "object")
_KNOWN = {
    "NamedTuple": "count index _asdict _replace _make _fields _field_defaults",
    "Enum": "name value _missing_ _generate_next_value_ _ignore_",
}


def is_plain_base(base: Outside) -> bool:
    """Such a base calls nothing that a subclass adds."""
    top, last = base.name.partition(".")[0], base.name.rpartition(".")[2]
    return top in ("builtins", "enum") or last in (*_PLAIN, *_KNOWN) or last == "namedtuple()"


def is_standard(base: Outside) -> bool:
    return base.name.partition(".")[0] in sys.stdlib_module_names


def has_member(search: Search, base: Outside, name: str) -> bool | None:
    """None if that is not known, as when its package is not installed."""
    parts = base.name.split(".")
    if parts[-1] in _PLAIN:
        return name == "register" and parts[-1] == "ABCMeta"
    if parts[0] == "builtins":
        return hasattr(getattr(builtins, parts[-1], None), name)
    known = "NamedTuple" if parts[-1] == "namedtuple()" else parts[-1]
    if known in _KNOWN:
        return name in _KNOWN[known].split()
    if _definitions(search, base, f"x.{name}", name) or _definitions(
        search, base, f"{{}}.{name}", name
    ):
        return True
    sources = _definitions(search, base, "{}", parts[-1])
    if name.startswith("_") and any(_defines(path, name) for path in sources):
        return True  # stubs leave out what is private
    return False if sources else None


def has_keyword(search: Search, base: Outside, method: str, name: str) -> bool:
    return bool(_definitions(search, base, f"x.{method}({name}=x)", name))


def _definitions(search: Search, base: Outside, code: str, word: str) -> set[str]:
    """The files that define the last such word of some code, in which `x` is an instance."""
    parts = base.name.split(".")
    if not all(map(str.isidentifier, parts)) or parts[-1] in _PLAIN:
        return set()
    if (base, code) not in search.probed:
        lines = []
        for end in range(1, len(parts)):  # where the module's name ends is not known
            owner = ".".join([f"m{end}", *parts[end:]])
            lines.append(f"import {'.'.join(parts[:end])} as m{end}")
            lines.append(f"def f{end}(x: {owner}): {code.format(owner)}")
        probe = Document("probe.py", lines, os.path.join(search.project.root, "_neovain_probe.py"))
        rows = range(1, len(lines), 2)
        asked = [Occurrence(probe, row, lines[row].rindex(word), word, "name") for row in rows]
        answers = search.server.definitions(asked)
        search.probed[base, code] = {e.path for found in answers for e in found} - {probe.path}
    return search.probed[base, code]


def _defines(path: str, name: str) -> bool:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return bool(re.search(rf"(?:  def |self\.){name}\b", file.read()))
    except OSError:
        return False
