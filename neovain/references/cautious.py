"""Renaming with no knowledge of scopes or types: only where the spelling leaves no choice."""

from neovain.references.occurrences import (
    Changes,
    Occurrence,
    names,
    receiver_of,
    replacing,
)
from neovain.references.project import Project
from neovain.references.roles import identifier_role, is_bound
from neovain.references.uses import Uses
from neovain.syntax.document import Document


def declarations(document: Document, name: str) -> list[Occurrence]:
    return [each for each in names([document], name) if _declares(each)]


def uses(project: Project, start: Occurrence) -> Uses:
    assert start.document.language
    found = Uses(start)
    documents = project.spelling(start.word, project.sources(start.document.language))
    found.definitions, found.sure = [start], [start]
    for each in names(documents, start.word):
        if each != start:
            found.unsure[receiver_of(each)].append(each)
            if _declares(each) and not found.doubts:
                found.doubts.append(f"{start.word} is declared more than once")
    return found


def rename(uses: Uses, taken: list[Occurrence], new: str) -> Changes:
    return replacing(taken, new)


def _declares(occurrence: Occurrence) -> bool:
    node, language = occurrence.node, occurrence.document.language
    if not (node and language):
        return False
    return is_bound(node, language) or identifier_role(node, language, 0) == "field"
