"""Let the compiler tell whether any code relies on two types having the same shape."""

from collections import defaultdict

from neovain.references.languages.javascript.linked_uses import LinkedUses
from neovain.references.languages.javascript.nodes import COMPONENTS
from neovain.references.servers.server import Server
from neovain.syntax.document import Document
from neovain.syntax.points import TextEdit

_MOST_FILES = 500
_ERROR = 1


def compiles_alone(found: LinkedUses, server: Server) -> bool:
    """Whether renaming only the sure uses brings no new error. False where that takes too long.

    Any file may pass the one type for the other, without spelling a name of either.
    """
    modules = found.links.modules
    paths = [path for path in modules.sources if not path.endswith(COMPONENTS)]
    if len(paths) > _MOST_FILES:
        return False
    documents = [e for e in map(modules.project.document, paths) if e and not modules.is_built(e)]
    edits: defaultdict[Document, list[TextEdit]] = defaultdict(list)
    for each in found.sure:
        edits[each.document].append(found.edit(each, f"{found.name}Zq9"))
    trials = [Document(each.name, each.lines, each.path) for each in documents]
    for trial, document in zip(trials, documents, strict=True):
        if document in edits:
            trial.change(edits[document])
    after = dict(zip(documents, _errors(server, trials), strict=True))
    faulty = [each for each in documents if after[each]]
    before = _errors(server, faulty)
    return all(after[each] <= count for each, count in zip(faulty, before, strict=True))


def _errors(server: Server, documents: list[Document]) -> list[int]:
    found = server.diagnostics(documents)
    return [sum(each.get("severity") == _ERROR for each in its) for its in found]
