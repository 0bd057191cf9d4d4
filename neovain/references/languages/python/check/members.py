"""Uses of a member that a class has lost, and calls that no longer fit a changed signature."""

import re
from typing import TYPE_CHECKING

from neovain.references.findings import Finding, ProjectEdit
from neovain.references.languages.python.check.changes import Change
from neovain.references.languages.python.check.expected import first_node_on
from neovain.references.languages.python.identifiers import (
    binder_of,
    enclosing,
    identifiers,
    kind_of,
    parts_of,
    spelled,
)
from neovain.references.occurrences import Occurrence
from neovain.references.server_check import new_faults
from neovain.syntax.nodes import text_of

if TYPE_CHECKING:
    from neovain.references.languages.python import PythonResolver


_SEVERAL_WORDS = "[a-z]_[a-z]|[a-z][A-Z]|^_[a-z]"


def broken_members(
    changes: list[Change], edit: ProjectEdit, resolver: "PythonResolver"
) -> list[Finding]:
    """ty is asked for its diagnostics only on files that may hold such a fault."""
    lost = sorted({name for each in changes for name in each.lost_members})
    callees = {_callee(path) for each in changes for path in each.changed_signatures}
    reads = [each for name in lost for each in _reads(resolver, name)]
    answers = resolver.server.definitions(reads) if reads else []
    unknown = [each for each, answer in zip(reads, answers, strict=True) if not answer]
    documents = [each.document for each in unknown]
    documents += [each for name in sorted(callees) for each in resolver.spelling(name)]
    if not documents:
        return []
    missing, found = {each.word for each in unknown}, []
    for each in new_faults(resolver, edit, [*dict.fromkeys(documents)]):
        quoted = ".".join(re.findall(r"`([\w.]+)`", each.message)).split(".")
        plain = each._replace(message=each.message.replace("`", ""))
        if each.code == "missing_member" and quoted[-1] in missing:
            found.append(plain._replace(name=quoted[-1]))
        elif each.code == "bad_call" and (called := callees & {*quoted, *_called_at(each)}):
            found.append(plain._replace(name=" ".join([*called, *quoted])))
    known = {(each.document, each.row, each.name) for each in found}
    gone = {name for name in missing if _is_gone(name, unknown, changes, resolver)}
    for document, row, _, name, _, _ in unknown:
        if name in gone and (document, row, name) not in known:
            found.append(Finding("missing_member", document, row, name, f"no class has {name} now"))
    return found


def _callee(path: tuple[str, ...]) -> str:
    return path[-2] if len(path) > 1 and path[-1] in ("__init__", "__new__") else path[-1]


def _called_at(finding: Finding) -> list[str]:
    """What the statement calls. ty's message does not name a dataclass."""
    node = first_node_on(finding)
    while node and node.parent and node.parent.type not in ("block", "module"):
        node = node.parent
    return re.findall(r"(\w+)\(", text_of(node))


def _reads(resolver: "PythonResolver", name: str) -> list[Occurrence]:
    return [
        each
        for document in resolver.spelling(f".{name}")
        for node, each in identifiers(document, name).items()
        if kind_of(node) == "attribute" and node.parent and not binder_of(node.parent)
    ]


def _is_gone(
    name: str, unknown: list[Occurrence], changes: list[Change], resolver: "PythonResolver"
) -> bool:
    """Whether nothing is likely to have a member, so that even an untyped read of it is a fault."""
    if not re.search(_SEVERAL_WORDS, name) or _may_be_inherited(name, changes):
        return False
    found = (e for document in resolver.spelling(name) for e in spelled(document, name))
    return set(unknown).issuperset(
        each for each in found if each.role == "name" or _is_quoted(each)
    )


def _is_quoted(occurrence: Occurrence) -> bool:
    """As it is for `setattr` or `namedtuple`."""
    return occurrence.before.endswith(("'", '"'))


def _may_be_inherited(name: str, changes: list[Change]) -> bool:
    """Whether a class that had it has a base, which may come from a library that ty cannot see."""
    for old in (each.edit.old for each in changes if name in each.lost_members):
        for node in identifiers(old, name) if old else ():
            owner = enclosing(node, "class_definition")
            if owner and parts_of(owner.child_by_field_name("superclasses")):
                return True
    return False
