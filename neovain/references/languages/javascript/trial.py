"""Let the compiler tell whether any code relies on two types having the same shape."""

from collections import defaultdict

from neovain.references.languages.javascript.linked_uses import LinkedUses
from neovain.references.languages.javascript.links import Sense
from neovain.references.languages.javascript.nodes import COMPONENTS, has_token
from neovain.references.occurrences import Changes
from neovain.references.servers.server import Server
from neovain.syntax.document import Document

_MOST_FILES = 500
_ERROR = 1
_MEMBERS = ("property_signature", "method_signature", "public_field_definition")


def compiles_with(
    found: LinkedUses, server: Server, rivals: tuple[Sense, ...], along: tuple[Sense, ...]
) -> bool:
    """Whether renaming the sure uses, and some others `along`, brings no new error.

    Any file may pass our type for one of the `rivals`, without spelling a name of either. So all
    are compiled, and the answer is no where that would take too long.
    """
    modules = found.links.modules
    paths = [path for path in modules.sources if not path.endswith(COMPONENTS)]
    if len(paths) > _MOST_FILES:
        return False
    documents = [e for e in map(modules.project.document, paths) if e and not modules.is_built(e)]
    edits = _edits(found, rivals, along)
    trials = [Document(each.name, each.lines, each.path) for each in documents]
    for trial, document in zip(trials, documents, strict=True):
        if document in edits:
            trial.change(edits[document])
    after = dict(zip(documents, _errors(server, trials), strict=True))
    faulty = [each for each in documents if after[each]]
    before = _errors(server, faulty)
    return all(after[each] <= count for each, count in zip(faulty, before, strict=True))


def _edits(found: LinkedUses, rivals: tuple[Sense, ...], along: tuple[Sense, ...]) -> Changes:
    """Each side also forbids the other's name, or an optional member would go unnoticed."""
    links, new = found.links, f"{found.name}Zq9"
    senses = found.senses.union(*map(links.group, along)) & links.found.keys()
    edits: Changes = defaultdict(list)
    forbidden = dict.fromkeys(found.declared, found.name) | dict.fromkeys(rivals, new)
    for sense, name in forbidden.items():
        document, member = links.found[sense].document, links.node(sense).parent
        if member and has_token(member, "?") and member.type in _MEMBERS:
            start = document.point(member.start_point)
            edits[document].append((start, start, f"{name}?: never; "))
    for each in dict.fromkeys(links.found[sense] for sense in senses):
        edits[each.document].append(found.edit(each, new, senses))
    return edits


def _errors(server: Server, documents: list[Document]) -> list[int]:
    found = server.diagnostics(documents)
    return [sum(each.get("severity") == _ERROR for each in its) for its in found]
