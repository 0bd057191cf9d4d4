"""Where comments, strings and docs speak of a thing. A rename leaves those, and counts them."""

from neovain.references.occurrences import Occurrence, occurrences
from neovain.references.owners import owner_of
from neovain.references.resolver import Resolver
from neovain.references.uses import Uses
from neovain.store.secrets import holds_secrets
from neovain.syntax.document import Document
from neovain.text.lines import word_offsets

_DOCS = (".md", ".mdx", ".rst", ".txt", ".adoc", ".toml", ".cfg", ".ini", ".yaml", ".yml")


def mentions(resolver: Resolver, uses: Uses, taken: list[Occurrence]) -> list[Occurrence]:
    """Those nearest to the thing come first. A local one can be meant only in its function."""
    project, name, own = resolver.project, uses.name, uses.start.document
    owner = owner_of(uses.start)
    if owner and owner.is_function and not _is_member(uses):
        found = [*occurrences(own, name, range(owner.first, owner.last + 1))]
    else:
        sources = dict.fromkeys([own, *(each.document for each in taken), *resolver.spelling(name)])
        found = [each for document in sources for each in occurrences(document, name)]
        docs = [path for path in project.paths(_DOCS) if not holds_secrets(path)]
        found += [each for doc in project.spelling(name, docs) for each in words_in(doc, name)]
    renamed, holds = {each.location for each in taken}, project.files.workspace.holds
    left = (each for each in found if each.role == "text" and each.location not in renamed)
    return [each for each in left if holds(each.document.path)]


def _is_member(uses: Uses) -> bool:
    return uses.start.before.endswith((".", "@"))


def words_in(document: Document, word: str) -> list[Occurrence]:
    """Without parsing: nothing in these files is a name."""
    return [
        Occurrence(document, row, column, word, "text")
        for row in document.rows_with(word)
        for column in word_offsets(document.lines[row], word)
    ]
