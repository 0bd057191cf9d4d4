"""Methods such as `visit_Name`, which are found by the name of a class."""

import re
from collections.abc import Callable

from neovain.references.languages.python.definitions import Function
from neovain.references.languages.python.identifiers import identifiers
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.lookups import assembled


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


SPELLINGS: list[Callable[[str], str]] = [str, str.lower, snake_case, str.upper]


def add_visitors(found: Found) -> None:
    search, name = found.search, found.name
    if not search.matches(".__name__", r"(\)|__class__|cls|type)\.__name__"):
        return
    for spelling in dict.fromkeys(spell(name) for spell in SPELLINGS):
        lines = search.code.lines_with(f"{spelling}(")
        pattern = rf"^\s+(?:async )?def (\w+_|\w*[a-z](?=[A-Z])){spelling}\("
        for prefix in dict.fromkeys(each for line in lines for each in re.findall(pattern, line)):
            for method in search.functions_named(prefix + spelling):
                _add_visitor(found, method, prefix, spelling)


def _add_visitor(found: Found, method: Function, prefix: str, spelling: str) -> None:
    from neovain.references.languages.python.uses.members import add_member

    owner, search = method.owner, found.search
    where = owner and assembled(search, prefix + "X", [owner])
    if not (owner and where and where.word == prefix and where.document.holds("__name__")):
        return
    label, lines = (
        f"{owner.name}.{method.name}",
        where.document.lines[max(where.row - 5, 0) : where.row + 5],
    )
    start = identifiers(method.document, method.name)[
        method.node.child_by_field_name("name") or method.node
    ]
    if any(each.location[:2] == start.location[:2] for each in found.joined):
        return
    if not re.search(r"__name__|(cls|class|type)_?name", "\n".join(lines)):
        return
    other = Found(start, search)
    add_member(other, owner)
    other.finish()
    parts = {
        e: e._replace(column=e.column + len(prefix), word=spelling)
        for e in other.taking(other.likely)
    }
    found.add_unsure(parts.values(), label, likely=True)
    found.joined |= {
        parts[e]: f"{m.owner.name}.{m.name}"
        for e in other.definitions
        if e.node and e.node.parent and (m := Function(e.document, e.node.parent)).owner
    }
    found.spelling = next(each for each in SPELLINGS if each(found.name) == spelling)
    if spelling != found.name and re.search(r"\bsub\(|findall|snake|split", "\n".join(lines)):
        found.spelling = snake_case
    if len(other.doubts) > 1:
        found.doubt(f"{method.name} is found by its name, and has uses that are unsure")
