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
    if not all(map(str.isidentifier, parts)):
        return None
    # Where the module's name ends and that of the class begins is not known.
    lines = []
    for end in range(1, len(parts)):
        owner = ".".join([f"m{end}", *parts[end:]])
        lines.append(f"import {'.'.join(parts[:end])} as m{end}")
        lines.append(f"def f{end}(x: {owner}): x.{name}; {owner}.{name}; {owner}")
    probe = Document("probe.py", lines, os.path.join(search.project.root, "_neovain_probe.py"))
    members = _ends(probe, rf"\.({name});")
    answers = search.server.definitions(members + _ends(probe, r"; .*\.(\w+)$"))
    if any(answers[: len(members)]):
        return True
    sources = {place.path for places in answers for place in places}
    if name.startswith("_") and any(_defines(path, name) for path in sources):
        return True  # stubs leave out what is private
    return False if sources else None


def _ends(probe: Document, pattern: str) -> list[Occurrence]:
    return [
        Occurrence(probe, row, each.start(1), each[1], "name")
        for row, line in enumerate(probe.lines)
        for each in re.finditer(pattern, line)
    ]


def _defines(path: str, name: str) -> bool:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return bool(re.search(rf"(?:  def |self\.){name}\b", file.read()))
    except OSError:
        return False
