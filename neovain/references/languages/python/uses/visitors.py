"""Methods such as `visit_Name`, which are found by the name of a class."""

import re
from collections.abc import Callable

from neovain.references.languages.python.definitions import Class, class_of
from neovain.references.languages.python.identifiers import binds
from neovain.references.languages.python.scopes import variable_of
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.lookups import assembled
from neovain.references.occurrences import Occurrence


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


SPELLINGS: list[Callable[[str], str]] = [str, str.lower, snake_case, str.upper]


def add_visitors(found: Found) -> None:
    search, name = found.search, found.name
    if not search.matches(".__name__", r"(\)|__class__|cls|type)\.__name__"):
        return
    for spelling in dict.fromkeys(spell(name) for spell in SPELLINGS):
        lines = search.code.lines_with(spelling)
        pattern = rf"(?:def |^\s+| = )(\w+_|\w*[a-z](?=[A-Z])){spelling}(?:\(| = )"
        for prefix in dict.fromkeys(each for line in lines for each in re.findall(pattern, line)):
            for start in search.names(prefix + spelling):
                variable = (
                    start.node and binds(start.node) and variable_of(start.document, start.node)
                )
                if variable and variable.is_member:
                    _add_visitor(found, start, class_of(variable), spelling)


def _add_visitor(found: Found, start: Occurrence, owner: Class, spelling: str) -> None:
    from neovain.references.languages.python.uses.members import add_member

    search, prefix = found.search, start.word.removesuffix(spelling)
    where = assembled(search, prefix + "X", [owner])
    if not (where and where.word == prefix and where.document.holds("__name__")):
        return
    label, lines = (
        f"{owner.name}.{start.word}",
        where.document.lines[max(where.row - 5, 0) : where.row + 5],
    )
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
    for each in (class_of(member) for member in other.variables):
        own = (parts[e] for e in each.definitions(start.word) if e in parts)
        found.joined |= dict.fromkeys(own, f"{each.name}.{start.word}")
    found.spelling = next(each for each in SPELLINGS if each(found.name) == spelling)
    if spelling != found.name and re.search(r"\bsub\(|findall|snake|split", "\n".join(lines)):
        found.spelling = snake_case
    if len(other.doubts) > 1:
        found.doubt(f"{start.word} is found by its name, and has uses that are unsure")
